"""Running goals on one loaded file, which is a project or the model answer."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....engine.errors import PrologError
from ....engine.terms import String
from ....source.outline import Indicator
from ...failures import Failure
from ...workspace.project import Project
from ...workspace.sandbox import contained, failure_of, printed

UNLIMITED = 0  # as a budget of inferences
MOST_ANSWERS = 10_000


class Summary(NamedTuple):
    """What a goal did, without its answers."""

    fingerprint: str
    answers: int
    left_choice_point: bool
    inferences: int


class Run(NamedTuple):
    """What a goal did. Each answer is the list of its arguments after the call."""

    answers: list[list[Any]]
    left_choice_point: bool
    inferences: int
    stdout: str
    printed: str  # on both streams, for a report


class Stopped(Exception):
    """A goal gave no answers to compare. `error` is what Prolog raised, if it did."""

    def __init__(self, failure: Failure, error: PrologError | None = None) -> None:
        super().__init__(failure.message)
        self.failure, self.error = failure, error


class GoalRunner:
    """Each request starts from the freshly loaded file."""

    def __init__(self, project: Project) -> None:
        self.project, self.sandbox, self.prolog = project, project.sandbox, project.sandbox.prolog
        self.printed = ""  # by the latest call of `summaries`
        self.defines = functools.cache(self._defines)
        self.keeps_state = True
        with contained(), self.sandbox.capture():
            self.keeps_state = not project.is_loaded or self.prolog.holds("pysolve_uses:keeps_state")
        # Copying the process for each request takes more time than most goals do.
        self.needs_copies = self.keeps_state

    def _defines(self, predicate: Indicator) -> bool:
        with self.sandbox.fresh(copy=False):
            return self.prolog.holds("pysolve_program:visible", *predicate)

    def summaries(
        self, goals: Sequence[str], mode: str, budget: int, timeout: float, *, copy: bool = False
    ) -> list[Summary | str]:
        """Run the goals one after another in one request, which is fast.

        A goal that stops the request ends the list with "raised", "exhausted" or "stopped".
        """
        with self.sandbox.fresh(copy=copy or self.needs_copies), self.sandbox.capture() as output:
            results: list[Any] = ["stopped"]
            with contained():
                texts = list(map(String, goals))
                results = self.prolog.call("pysolve_cases:results", texts, mode, budget, timeout=timeout) or results
        self.printed = printed(output)
        self.recover(results[-1])
        return [one if isinstance(one, str) else Summary(one[0], one[1], one[2] == "true", one[3]) for one in results]

    def run(
        self, name: str, arguments: list[Any], mode: str, budget: int, timeout: float, *, copy: bool = False
    ) -> Run:
        """Run one goal and fetch its answers. Raises `Stopped`, whose failure has no goal yet."""
        with self.sandbox.fresh(copy=copy or self.needs_copies), self.sandbox.capture() as output:
            try:
                result = self.prolog.call("pysolve_cases:answers", name, arguments, mode, budget, timeout=timeout)
            except PrologError as error:
                raise Stopped(failure_of(error, "", output), error) from None
        shown = printed(output)
        self.recover(result)
        if result == "exhausted":
            raise Stopped(Failure("timeout", endless(budget), output=shown))
        if not isinstance(result, list):
            cause = "it is a cyclic term" if result == "cyclic" else "it is far too large"
            raise Stopped(Failure("failed", f"wrong answer: {cause}", output=shown))
        return Run(result[0], result[1] == "true", result[2], output.stdout, shown)

    def recover(self, result: object) -> None:
        """A budget may run out in the middle of loading a library, which spoils it for the rest of that process."""
        if result == "exhausted" and not self.needs_copies:
            self.prolog.end_worker()
            self.needs_copies = True  # copies are cheaper than new processes, should it happen again

    def locate(self, name: str, arguments: list[Any], mode: str, timeout: float) -> PrologError | None:
        """Run a goal that raised once more, in the slower way that tells exactly which clause raised."""
        with self.sandbox.fresh(), self.sandbox.capture():
            try:
                self.prolog.holds("pysolve_cases:locate_errors")
                self.prolog.call("pysolve_cases:answers", name, arguments, mode, UNLIMITED, timeout=timeout)
            except PrologError as error:
                return error if type(error) is PrologError and error.line else None
        return None


def endless(budget: int) -> str:
    return f"no end after {budget / 1_000_000:.0f} million inferences, so it probably loops"
