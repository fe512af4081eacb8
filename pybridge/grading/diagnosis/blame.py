"""Which other predicate a failure is really the fault of."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...source.outline import Indicator
from ..records import CheckError
from ..suites.assignment.case_runner import Finding
from ..suites.assignment.definition import Predicate, Test
from ..suites.assignment.examiner import MOST_BACKTRACKED, Examiner
from ..suites.assignment.suite import BACKTRACKING, advisory_tests
from .calls import Calls

_MOST_SEARCHED, _MOST_WATCHED = 40, 8  # the cases of a test, and those of them that fail
_MOST_CALLS = 30  # of each other predicate


class Blame:
    """The predicates in `examined` have had all their tests. Others are tested only if a failing goal calls them."""

    def __init__(self, examiner: Examiner, calls: Calls, examined: Collection[Predicate]) -> None:
        self._examiner, self._calls, self._examined = examiner, calls, examined
        self._assignment = examiner.cases.assignment

    def culprit(self, test: Test, finding: Finding, *callers: Predicate) -> Predicate | None:
        """Another predicate that fails its own tests, and also fails on what this very goal passed to it."""
        if finding.lacks in self._assignment.predicates:
            return self._assignment.predicates[finding.lacks]
        callers = (*callers, test.predicate)
        others = self._doubted(test, callers)
        [calls] = self._calls.made([finding.case], others, test.advisory is BACKTRACKING)
        for indicator, other in others.items():
            own = self.failed_test(other, test) if indicator in calls else None
            if own and (deeper := self._failing_call(own, calls[indicator])):
                return self.culprit(own, deeper, *callers) or other
        return None

    def own_failure(self, test: Test) -> Finding | None:
        """A failing case of the test in which every call of another predicate goes well, if one is found quickly."""
        first = next((other for other in test.predicate.marked_tests if other.generator), None)
        if test is not first or test.judging.output:
            return None
        verdicts = self._calls.verdicts(self._examiner.cases.of(test)[:_MOST_SEARCHED])
        failing = [case for case, fails in verdicts if fails]
        some, others = failing[:: len(failing) // _MOST_WATCHED + 1], self._doubted(test, [test.predicate])
        made = dict(zip(some, self._calls.made(some, others, False)))
        for indicator, other in others.items():
            texts = {text for calls in made.values() for text in calls.get(indicator, ())}
            if texts and (own := self.failed_test(other, test)):
                cases = self._calls.as_cases(sorted(sorted(texts), key=len)[:_MOST_CALLS], own.judging, own.timeout)
                right = {case.text for case, fails in self._calls.verdicts(cases) if not fails}
                made = {case: calls for case, calls in made.items() if right.issuperset(calls.get(indicator, ()))}
        finding = next(filter(None, map(self._calls.attempt, made)), None)
        return finding if finding and not self.culprit(test, finding) else None

    def _doubted(self, test: Test, callers: Collection[Predicate]) -> dict[Indicator, Predicate]:
        """The predicates that have failed, or have not been tested."""
        return {
            indicator: other
            for indicator, other in self._assignment.predicates.items()
            if other not in callers and (other not in self._examined or self.failed_test(other, test))
        }

    def like(self, predicate: Predicate, advisory: Test) -> list[Test]:
        """The predicate's advisory tests of the same kind."""
        return [test for test in advisory_tests(predicate, self._assignment) if test.name == advisory.name]

    def failed_test(self, predicate: Predicate, like: Test) -> Test | None:
        """A test of its own that a predicate fails. An advisory one counts only where `like` is of its kind."""
        same_kind = self.like(predicate, like) if like.advisory else []
        if not self._examiner.runner.goals.defines(predicate.indicator):
            return None
        try:
            failed = next(filter(self._examiner.finding, predicate.marked_tests + same_kind), None)
        except CheckError:  # that predicate was not asked for, and its cases cannot be made
            return None
        return same_kind[0] if failed and like.advisory is BACKTRACKING and same_kind else failed

    def _failing_call(self, test: Test, texts: Sequence[str]) -> Finding | None:
        cases = self._calls.as_cases(texts, test.judging, test.timeout)
        if test.advisory is BACKTRACKING:
            return self._examiner.runner.first_backtracking_failure(test.predicate, cases[:MOST_BACKTRACKED])
        findings = (self._calls.attempt(case) for case, fails in self._calls.verdicts(cases) if fails)
        return next(filter(None, findings), None)
