"""Which other predicate a failure is really the fault of."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..records import CheckError
from ..suites.assignment.case_runner import Finding
from ..suites.assignment.definition import Predicate, Test
from ..suites.assignment.examiner import MOST_BACKTRACKED, Examiner
from ..suites.assignment.suite import BACKTRACKING, advisory_tests
from .calls import Calls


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
        others = {
            indicator: other
            for indicator, other in self._assignment.predicates.items()
            if other not in callers and (other not in self._examined or self.failed_test(other, test))
        }
        calls = self._calls.made(finding.case, tuple(others), test.advisory is BACKTRACKING)
        for indicator, other in others.items():
            own = self.failed_test(other, test) if indicator in calls else None
            if own and (deeper := self._failing_call(own, calls[indicator])):
                return self.culprit(own, deeper, *callers) or other
        return None

    def failed_test(self, predicate: Predicate, like: Test) -> Test | None:
        """A test of its own that a predicate fails. An advisory one counts only where `like` is of its kind."""
        same_kind = [
            test for test in advisory_tests(predicate, self._assignment) if like.advisory and test.name == like.name
        ]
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
