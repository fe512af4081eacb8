"""Looking for the smallest case on which a project fails in the same way. It never changes a mark."""

from __future__ import annotations

import math
import time

from ..suites.assignment.case_runner import CaseRunner, Finding
from ..suites.assignment.cases import Cases
from ..suites.assignment.definition import Test
from ..suites.assignment.goals import Summary
from ..suites.assignment.reference import Case
from .choices import Choices, OutOfBudget, shrink

# The budget is counted in steps, so that two runs show the same case. A step is about half a millisecond's work.
_STEPS_PER_PROJECT, _STEPS_PER_TEST = 2400, 1200
_INFERENCES_PER_STEP, _CHOICES_PER_STEP = 5000, 12
# The clock is for what steps do not count, such as a slow generator. It is processor time.
_MOST_SECONDS = 1.5
_TRIES_PER_SIZE = 25


class Shrinker:
    """One serves one project, whose failures share the budget."""

    def __init__(self, runner: CaseRunner, cases: Cases) -> None:
        self._runner, self._cases = runner, cases
        self._steps = _STEPS_PER_PROJECT
        self._seconds = _MOST_SECONDS

    def smallest(self, test: Test, finding: Finding) -> Finding:
        """A failing case that the test's generator can make, no larger than `finding`'s."""
        if test.generator is None or finding.overran:
            return finding
        search = _Search(test, finding, self._runner, self._cases, min(self._steps, _STEPS_PER_TEST), self._seconds)
        best = search.run()
        self._steps -= search.steps_used
        self._seconds -= search.seconds_used
        if best is finding.case:
            return finding
        smaller = self._runner.attempt(best, self._runner.budget(best))
        return smaller if smaller and smaller.failure.status == finding.failure.status else finding


class _Search:
    def __init__(
        self, test: Test, finding: Finding, runner: CaseRunner, cases: Cases, steps: int, seconds: float
    ) -> None:
        self._test, self._runner, self._cases = test, runner, cases
        self._raises = finding.failure.status == "error"
        self._best = finding.case
        # A case that has no choices gives way to any of the same length that has.
        first = finding.case.choices
        self._best_rank = len(finding.case.text), len(first) if first else math.inf, first or ()
        self._current: str | None = None if finding.case.choices is None else finding.case.text
        self._verdicts: dict[str, Case | None] = {}
        self._steps, self._seconds, self._started = steps, seconds, time.thread_time()
        self._slow_seconds = 0.0
        self.steps_used = 0

    @property
    def seconds_used(self) -> float:
        return time.thread_time() - self._started + self._slow_seconds

    def run(self) -> Case:
        try:
            start = self._best.choices or self._find_start()
        except OutOfBudget:
            start = None
        if start:
            shrink(start, lambda choices: self._consider(self._cases.replayed(self._test, choices)))
        return self._best

    def _find_start(self) -> Choices | None:
        """A case that came from a sample has no choices. Draw from the generator, smallest first, until one fails."""
        for number in range(_TRIES_PER_SIZE * self._test.size):
            if choices := self._consider(self._cases.extra(self._test, number // _TRIES_PER_SIZE + 1, number)):
                return choices
        return None

    def _consider(self, made: tuple[str, Choices] | None) -> Choices | None:
        """The choices, if their case fails and is no larger than the last one that did."""
        self.steps_used += 1 + (len(made[1]) // _CHOICES_PER_STEP if made else 0)
        if self.steps_used > self._steps or self.seconds_used > self._seconds:
            raise OutOfBudget
        if made is None:
            return None
        text, choices = made
        if self._current is not None and len(text) > len(self._current):
            return None
        if text not in self._verdicts:
            case = self._cases.candidate(self._test, text)
            self._verdicts[text] = case if case and self._fails(case) else None
        if (failing := self._verdicts[text]) is None:
            return None
        self._current = text
        rank = len(text), len(choices), choices
        if rank < self._best_rank:
            self._best, self._best_rank = failing, rank
        return choices

    def _fails(self, case: Case) -> bool:
        """Whether the project raises, or else gives a wrong answer, as it did on the first case."""
        budget = min(self._runner.budget(case), (self._steps - self.steps_used + 1) * _INFERENCES_PER_STEP)
        [result] = self._runner.summaries([case], budget, _MOST_SECONDS / 3)
        if result == "stopped":
            self._slow_seconds += _MOST_SECONDS / 3
        inferences = result.inferences if isinstance(result, Summary) else budget if result == "exhausted" else 0
        self.steps_used += 1 + (inferences + case.model.inferences) // _INFERENCES_PER_STEP
        if self._runner.goals.needs_copies:
            self.steps_used += 6  # for copying the process
        if not isinstance(result, Summary):
            return self._raises and result == "raised"
        if self._raises or result.fingerprint in case.accepted:
            return False
        if not case.judging.is_lenient:
            return True
        self.steps_used += 4
        return self._runner.attempt(case, budget) is not None
