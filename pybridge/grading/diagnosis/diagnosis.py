"""A failed test's smallest case, with the predicate and the clauses to blame."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Collection

from ...source.outline import Indicator
from ..failures import Failure
from ..suites.assignment.case_runner import Finding
from ..suites.assignment.definition import Judging, Predicate, Test
from ..suites.assignment.examiner import Examiner
from ..suites.assignment.reference import Case
from ..workspace.sandbox import contained, is_cancelled
from .blame import Blame
from .calls import Calls
from .shrinking import Shrinker
from .suspects import MOST_SUSPECTS, suspects

_MOST_COMPARED = 60  # cases of each predicate, when looking for its suspect clauses
_EXACTLY = Judging()


class Diagnosis:
    """The predicates in `examined` have had all their tests."""

    def __init__(self, examiner: Examiner, examined: Collection[Predicate] = ()) -> None:
        self._examiner, self._cases, self._calls = examiner, examiner.cases, Calls(examiner)
        self._blame = Blame(examiner, self._calls, examined)
        self._shrinker = Shrinker(examiner.runner, examiner.cases)
        self._smallest = functools.cache(self._shrunk)
        self._lines = functools.cache(self._suspect_lines)

    def failure(self, test: Test) -> Failure | None:
        """How a test fails; None if it passes. Where the diagnosis goes wrong, the bare failure still stands."""
        bare = self._examiner.failure(test)
        if bare is None or self._examiner.unfit(test.predicate):
            return bare
        try:
            return self._diagnosed(self._examiner.deciding(test))
        except Exception as error:
            if is_cancelled(error):
                raise
            return bare

    def _diagnosed(self, test: Test) -> Failure:
        finding = self._examiner.finding(test)
        assert finding
        culprit = self._blame.culprit(test, finding)
        finding = finding if culprit else self._smallest(test)
        lines = [finding.raised_at] if finding.raised_at else []
        if self._cases.suite.binds(test):
            lines += self._lines(culprit or test.predicate, test if test.advisory else None)
        clauses = self._examiner.project.source.clauses_at(lines)[:MOST_SUSPECTS]
        return dataclasses.replace(finding.failure, caused_by=culprit.label if culprit else "", suspects=clauses)

    def _shrunk(self, test: Test) -> Finding:
        """Tests that share a generator would shrink to the same case, so only the first that fails is shrunk."""
        finding, tests = self._examiner.finding(test), test.predicate.tests
        assert finding
        earlier = tests[: tests.index(test)] if test in tests else []
        if not any(other.generator is test.generator and self._examiner.finding(other) for other in earlier):
            with contained():
                return self._shrinker.smallest(test, finding)
        return finding

    def _suspect_lines(self, predicate: Predicate, advisory: Test | None) -> list[int]:
        """The clauses that a predicate's own failures point to."""
        tests = [test for test in predicate.tests if test.name == advisory.name] if advisory else predicate.marked_tests
        failed = [] if self._examiner.unfit(predicate) else list(filter(self._examiner.finding, tests))
        if not failed:
            return []
        test = min(failed, key=lambda one: len(self._smallest(one).case.text))
        shown = self._smallest(test)
        alike = [one for one in tests if one.judging.answers == test.judging.answers]
        cases = sorted((case for one in alike for case in self._cases.of(one)), key=lambda case: len(case.text))
        verdicts = list(self._calls.verdicts(cases[:_MOST_COMPARED]))
        failing = [shown.case, *(case for case, fails in verdicts if fails)]
        passing = [case for case, fails in verdicts if not fails]

        def cleared(indicator: Indicator) -> bool:
            other = self._cases.assignment.predicates.get(indicator)
            return other is not None and self._blame.failed_test(other, test) is None

        differing = self._smallest_differing(test, shown, cleared)
        lines = suspects(self._examiner.runner.goals, failing, passing, differing, cleared, predicate.indicator)
        return [shown.raised_at, *lines] if shown.raised_at else lines

    def _smallest_differing(
        self, test: Test, finding: Finding, cleared: Callable[[Indicator], bool]
    ) -> tuple[Indicator, Case] | None:
        """Of the calls on the way to a failure that go wrong, the one that takes the model the least work."""
        wrong = []
        written = ((name, arity) for _, name, arity in self._examiner.project.sandbox.written())
        shared = tuple(filter(self._cases.reference.defines, written))
        for indicator, texts in self._calls.made(finding.case, shared, False).items():
            is_own = indicator == test.predicate.indicator
            if is_own or not cleared(indicator):
                cases = self._calls.as_cases(texts, test.judging if is_own else _EXACTLY, test.timeout)
                first = next((case for case, fails in self._calls.verdicts(cases[:_MOST_COMPARED]) if fails), None)
                wrong += [(indicator, first)] if first else []
        return min(wrong, key=lambda pair: pair[1].model.inferences, default=None)
