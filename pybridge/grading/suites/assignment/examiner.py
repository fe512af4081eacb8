"""The verdict on each of an assignment's tests, for one project."""

from __future__ import annotations

import functools
import time

from ...failures import Failure
from ...workspace.project import Project
from .case_runner import CaseRunner, Finding
from .cases import Cases
from .definition import Predicate, Test
from .reference import Case
from .rules import broken_rule
from .suite import BACKTRACKING

MOST_BACKTRACKED = 24


class Examiner:
    """Runs each test when it is first asked about."""

    def __init__(self, project: Project, cases: Cases) -> None:
        self.project, self.cases = project, cases
        self.runner = CaseRunner(project, cases)
        self.seconds: dict[Test, float] = {}
        self.slowest: dict[Test, float] = {}  # the largest share of its time limit that a case used
        self.unfit = functools.cache(self._why_unfit)
        self.finding = functools.cache(self._run)

    def failure(self, test: Test) -> Failure | None:
        """How a test fails, with no search for the cause; None if it passes."""
        if failure := self.unfit(test.predicate):
            return failure
        finding = self.finding(self.deciding(test))
        return finding.failure if finding else None

    def deciding(self, test: Test) -> Test:
        """The test that decides this one. A predicate whose first answers are wrong fails on backtracking too."""
        earlier = test.predicate.marked_tests if test.advisory is BACKTRACKING else []
        return next(filter(self.finding, earlier), test)

    def is_missing(self, test: Test) -> bool:
        return not self.runner.goals.defines(test.predicate.indicator)

    def is_sound(self, predicate: Predicate) -> bool:
        """Whether it passes all the tests that always carry marks."""
        return not any(map(self.failure, predicate.marked_tests))

    def _why_unfit(self, predicate: Predicate) -> Failure | None:
        """What fails all of a predicate's tests: that it is missing, or breaks a rule on what to use."""
        if self.runner.goals.defines(predicate.indicator):
            return broken_rule(predicate, self.runner, self.cases)
        taken = [name for name, _ in self.cases.assignment.predicates]
        return Failure("missing", self.project.sandbox.absence(*predicate.indicator, taken), suspects=())

    def _run(self, test: Test) -> Finding | None:
        started = time.perf_counter()
        if test.advisory is BACKTRACKING:
            finding = self.runner.first_backtracking_failure(test.predicate, self._open_cases(test.predicate))
        else:
            budgeted = test not in self.cases.suite.counted(test.predicate)
            finding = self.runner.first_failure(test.predicate, self.cases.of(test), budgeted=budgeted)
            self.slowest[test] = self.runner.seen[test.predicate].largest_share
        self.seconds[test] = time.perf_counter() - started
        return finding

    def _open_cases(self, predicate: Predicate) -> list[Case]:
        """The examples that left a choice point, and a spread of the first generator's cases that did."""
        left_open = self.runner.seen[predicate].open_cases
        tests = predicate.marked_tests
        examples = [case for test in tests if not test.generator for case in self.cases.of(test) if case in left_open]
        generated = [test for test in tests if test.generator][:1]
        drawn = [case for test in generated for case in self.cases.of(test) if case in left_open]
        return sorted(examples + drawn[:: len(drawn) // MOST_BACKTRACKED + 1], key=lambda case: len(case.text))
