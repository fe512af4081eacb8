"""A failed test's smallest case and its explanation, with the predicate and the clauses to blame."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple, TypeVar

from ...engine.terms import String
from ...source.outline import Indicator
from ...source.tokens import Clause
from ..failures import Failure
from ..suites.assignment.case_runner import Finding
from ..suites.assignment.definition import Predicate, Test
from ..suites.assignment.examiner import Examiner
from ..suites.assignment.reference import Case
from ..suites.assignment.suite import BACKTRACKING
from ..workspace.sandbox import contained, is_cancelled
from .blame import Blame
from .calls import Calls
from .explaining import MOST_SUSPECTS, Explained, rerun, wrong_part_options
from .repairs import Repairs
from .shrinking import Shrinker

_Result = TypeVar("_Result")
_MOST_COMPARED = 60  # cases of each predicate, among which the mutants' are chosen
_CASES_FOR_MUTANTS = 10  # of those that fail, and as many that pass


class _Trace(NamedTuple):
    explained: Explained
    called: list[Indicator]


class Diagnosis:
    """The predicates in `examined` have had all their tests."""

    def __init__(self, examiner: Examiner, examined: Collection[Predicate] = ()) -> None:
        self._examiner, self._cases, self._calls = examiner, examiner.cases, Calls(examiner)
        self._blame = Blame(examiner, self._calls, examined)
        self._shrinker = Shrinker(examiner.runner, examiner.cases)
        self._culprit = functools.cache(self._find_culprit)
        self._own = functools.cache(self._own_finding)
        self._suspects = functools.cache(self._suspect_clauses)
        self._traces: dict[tuple[Case, int], _Trace | None] = {}

    def failure(self, test: Test) -> Failure | None:
        """How a test fails; None if it passes. Where the diagnosis goes wrong, the bare failure still stands."""
        bare = self._examiner.failure(test)
        if bare is None or (self._examiner.unfit(test.predicate) and bare.status != "missing"):
            return bare
        if bare.status == "missing":
            return _or_else(bare, lambda: self._missing(test.predicate, bare))
        return _or_else(bare, lambda: self._diagnosed(self._examiner.deciding(test)))

    def cause(self, test: Test) -> Hashable:
        """Failed advisory tests of one kind that have the same cause need only one diagnosis.

        On backtracking, the cause is the clause that Prolog goes back to. Otherwise it is the predicate to blame.
        """

        return (
            _or_else(None, lambda: self._choice(test)) or _or_else(None, lambda: self._culprit(test)) or test.predicate
        )

    def distance(self, test: Test) -> int:
        """Of the tests that have one cause, this is least for the one that shows it best."""
        finding = self._examiner.finding(test)
        if finding and test.advisory is BACKTRACKING and (trace := self._traces.get((finding.case, finding.answer))):
            return len(trace.called)
        return self.cause(test) is not test.predicate

    def _choice(self, test: Test) -> tuple[str, int] | None:
        finding = self._examiner.finding(test) if test.advisory is BACKTRACKING else None
        trace = finding and self._trace(finding)
        return trace.explained.clauses[0] if trace and trace.explained.clauses else None

    def _find_culprit(self, test: Test) -> Predicate | None:
        finding = self._examiner.finding(test)
        assert finding
        if test.advisory is BACKTRACKING and not self._cases.suite.binds(test):
            return None  # one note serves all the predicates that share a cause
        return self._blame.culprit(test, finding)

    def _missing(self, predicate: Predicate, bare: Failure) -> Failure:
        trace = self._trace(Finding(self._cases.of(predicate.tests[0])[0], bare))
        return dataclasses.replace(bare, why=trace and trace.explained.why)

    def _diagnosed(self, test: Test) -> Failure:
        finding = self._examiner.finding(test)
        assert finding
        own, advisory = self._own(test), test if test.advisory else None
        if isinstance(own, Predicate):
            return dataclasses.replace(finding.failure, caused_by=own.label, suspects=self._suspects(own, advisory))
        trace = self._trace(own)
        suspects = self._suspects(test.predicate, advisory)
        return dataclasses.replace(own.failure, why=trace and trace.explained.why, suspects=suspects)

    def _own_finding(self, test: Test) -> Finding | Predicate:
        """The smallest failure that is the predicate's own, or else the predicate to blame.

        Tests that share a generator would shrink to the same case, so only the first that fails is shrunk.
        """
        finding, tests = self._examiner.finding(test), test.predicate.tests
        assert finding
        earlier = [
            other
            for other in (tests[: tests.index(test)] if test in tests else [])
            if other.generator is test.generator and self._examiner.finding(other)
        ]
        if culprit := self._culprit(test):
            finding = self._blame.own_failure(test) if self._cases.suite.binds(test) else None
            if finding is None:
                return culprit
        if test.generator and not any(isinstance(self._own(other), Finding) for other in earlier):
            with contained():
                smaller = self._shrinker.smallest(test, finding)
                return finding if smaller is not finding and self._blame.culprit(test, smaller) else smaller
        return finding

    def _trace(self, finding: Finding) -> _Trace | None:
        key = finding.case, finding.answer
        if key not in self._traces:
            self._traces[key] = None
            with rerun(self._examiner.project.sandbox, "explaining", finding.failure, finding.case.time_limit) as again:
                again.watch("pysolve_explaining:watch_case", String(finding.case.text), answer=finding.answer)
                called = again.prolog.call("pysolve_explaining:predicates_called") or []
                options = wrong_part_options(*finding.compared) if finding.compared else []
                explained = again.explain(*options, *["further"] * finding.is_further)
                self._traces[key] = _Trace(explained, [(name, arity) for name, arity in called])
        return self._traces[key]

    def _suspect_clauses(self, predicate: Predicate, advisory: Test | None) -> tuple[Clause, ...]:
        """The clauses that a predicate's own failures point to: by mutants first, and then by the trace."""
        tests = predicate.marked_tests
        if advisory and (advisory.predicate is predicate or self._examiner.is_sound(predicate)):
            tests = [advisory] if advisory.predicate is predicate else self._blame.like(predicate, advisory)
        failed = [] if self._examiner.unfit(predicate) else list(filter(self._examiner.finding, tests))
        found = {test: own for test in failed if isinstance(own := self._own(test), Finding)}
        test = min(found, key=lambda one: len(found[one].case.text), default=None)
        if test is None or (trace := self._trace(found[test])) is None:
            return ()
        source, cleared = self._examiner.project.source, self._cleared(test)
        lines = trace.explained.lines_in(self._examiner.project)
        if self._cases.suite.binds(test) and test.advisory is not BACKTRACKING and not test.judging.output:
            lines = self._repairs(tests, test, found[test]).ranking(sorted(set(trace.called) - cleared), lines) + lines
        clauses = source.clauses_at(lines)
        names = {name for name, _ in cleared} - {predicate.name}
        return tuple(sorted(clauses, key=lambda clause: clause.name in names))[:MOST_SUSPECTS]

    def _cleared(self, test: Test) -> set[Indicator]:
        """The other predicates of the assignment. None of them is to blame for a failure that is this one's own."""
        return set(self._cases.assignment.predicates) - {test.predicate.indicator}

    def _repairs(self, tests: list[Test], test: Test, shown: Finding) -> Repairs:
        alike = [one for one in tests if one.judging.answers == test.judging.answers and not one.judging.output]
        cases = sorted((case for one in alike for case in self._cases.of(one)), key=lambda case: len(case.text))
        verdicts = list(self._calls.verdicts(cases[:_MOST_COMPARED]))
        failing, passing = ([case for case, fails in verdicts if fails == wanted] for wanted in (True, False))
        some_failing, some_passing = (some[:: len(some) // _CASES_FOR_MUTANTS + 1] for some in (failing, passing))
        return Repairs(self._examiner, [shown.case, *some_failing], some_passing)


def _or_else(default: _Result, find: Callable[[], _Result]) -> _Result:
    try:
        return find()
    except Exception as error:
        if is_cancelled(error):
            raise
        return default
