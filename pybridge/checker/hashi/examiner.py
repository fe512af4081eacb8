"""The verdict on each predicate of one project, with each fault traced to its root."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence

from ...engine.errors import PrologError
from ..results import Failure
from ..sandbox import Sandbox
from .cases import SMALL, TOUCHING, Cases, names_of_tests
from .examples import EXAMPLES
from .predicates import PREDICATES, Predicate
from .reference import Case, cases_for
from .trials import Trials

BACKTRACKING = "backtracking"
# The two tests that the course does not mark.
OPTIONAL_TESTS = (TOUCHING, BACKTRACKING)
_MOST_BACKTRACKED = 24


class Examiner:
    """Runs each test when it is first asked about."""

    def __init__(self, sandbox: Sandbox, cases: Cases) -> None:
        self.trials = Trials(sandbox)
        self._sandbox = sandbox
        self._cases = cases
        self._absences: dict[str, Failure | None] = {}
        self._outcomes: dict[tuple[str, str], Failure | None] = {}

    def failure(self, predicate: Predicate, test: str) -> Failure | None:
        """How a test fails, and whose fault that is; None if it passes."""
        failure = self._outcome(predicate, test)
        if failure is None or failure.status == "missing" or failure.caused_by:
            return failure
        return dataclasses.replace(failure, caused_by=self._culprit(predicate, test, failure, ()))

    def is_sound(self, predicate: Predicate) -> bool:
        """Whether it passes all the tests that carry marks."""
        return not any(self._outcome(predicate, test) for test in names_of_tests(predicate))

    def _outcome(self, predicate: Predicate, test: str) -> Failure | None:
        key = predicate.name, test
        if key not in self._outcomes:
            self._outcomes[key] = self._absence(predicate) or self._run(test, self._cases_of(predicate, test))
        return self._outcomes[key]

    def _absence(self, predicate: Predicate) -> Failure | None:
        name, arity = predicate.name, predicate.arity
        if name not in self._absences:
            defined = self._sandbox.prolog.holds("pysolve_harness:visible", name, arity)
            absence = None if defined else Failure("missing", self._sandbox.absence(name, arity, PREDICATES))
            self._absences[name] = absence
        return self._absences[name]

    def _cases_of(self, predicate: Predicate, test: str) -> list[Case]:
        if test != BACKTRACKING:
            return self._cases.of(predicate, test)
        self.is_sound(predicate)  # which shows where choice points are left
        examples = [case for name in EXAMPLES[predicate.name] for case in self._cases.of(predicate, name)]
        examples, drawn = (
            [case for case in cases if case in self.trials.open_cases]
            for cases in (examples, self._cases.of(predicate, SMALL))
        )
        return sorted(examples + drawn[:: len(drawn) // _MOST_BACKTRACKED + 1], key=lambda case: len(case.goal))

    def _run(self, test: str, cases: Sequence[Case], *, frugal: bool = False) -> Failure | None:
        if test == BACKTRACKING:
            return self.trials.first_backtracking_failure(cases)
        return self.trials.first_failure(cases, frugal=frugal or test == TOUCHING)

    def _culprit(self, predicate: Predicate, test: str, failure: Failure, callers: tuple[str, ...]) -> str:
        """Another predicate that fails its own tests, and also fails on what this very goal passed to it."""
        calls = self.trials.calls_made(failure.goal.removesuffix(".").removesuffix(", fail"), predicate.name)
        for other in PREDICATES.values():
            if other.name not in calls or other.name in callers:
                continue
            if self.is_sound(other) and not (test in OPTIONAL_TESTS and self._outcome(other, test)):
                continue
            if deeper := self._run(test, _replayed(other, calls[other.name], test), frugal=True):
                return self._culprit(other, test, deeper, (*callers, predicate.name)) or other.name
        return ""


def _replayed(predicate: Predicate, calls: list[list[str]], test: str) -> list[Case]:
    cases = []
    for inputs in calls[: _MOST_BACKTRACKED if test == BACKTRACKING else None]:
        with contextlib.suppress(PrologError):  # inputs that mean nothing to the reference prove nothing
            cases += cases_for(predicate, [inputs], timeout=5)
    return cases
