"""Tests that run goals and compare what they print: the annotated and the Mooshak formats."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ...engine import pool
from ...engine.errors import PrologError
from ...engine.terms import String, Term
from ...source.tokens import clauses, code_of
from ..diagnosis.explaining import rerun, with_explanation, wrong_part_options
from ..failures import Failure
from ..records import CheckError, Outcome, Test, clipped
from ..workspace.project import Project
from ..workspace.sandbox import Sandbox, contained, failure_of, printed
from .differences import output_difference, output_lines
from .listed import ListedSuite, timed
from .suite import Usage


class Step(NamedTuple):
    goals: str
    output: str | None  # with none, the goals only have to succeed


def read_marks(text: str, place: str) -> Fraction:
    """The first figure of `text`, with a decimal point or comma."""
    figure = re.match(r"\s*(\d+(?:[.,]\d+)?|[.,]\d+)", text)
    if figure is None:
        raise CheckError(f"{place}: the marks should be a number, not {clipped(text.strip(), 40)!r}")
    return Fraction(figure[1].replace(",", "."))


def usage_of(scripts: Mapping[Test, Sequence[Step]], code: str = "") -> Usage:
    """Each goal is read as a clause of a predicate that stands for its test."""
    rules = [
        f"pysolve_test_{number} :- {goal.source.removeprefix(':-').removeprefix('?-')}"
        for number, steps in enumerate(scripts.values())
        for step in steps
        for goal in clauses(step.goals)
    ]
    return Usage.of("\n".join([code, *rules]), [(f"pysolve_test_{number}", 0) for number in range(len(scripts))])


@dataclasses.dataclass(frozen=True, kw_only=True)
class ScriptSuite(ListedSuite):
    modules = ("scripts",)

    scripts: Mapping[Test, Sequence[Step]]
    is_typed: bool = False  # then the expected text is forgiven a typist's slips

    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        return zip(self.scripts, self.attempt(project, list(self.scripts)))

    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        return (timed(test, project.sandbox, self._run_alone) for test in tests)

    def attempt_in_order(self, project: Project, tests: Sequence[Test]) -> list[bool]:
        if self.path.is_dir():  # Mooshak, too, starts afresh for each test
            return []
        passed = []
        with project.sandbox.fresh():
            for test in tests:
                outcome = self._take_steps(test, project.sandbox)
                passed.append(outcome.passed)
                if outcome.stopped:
                    break
        return passed

    def _run_alone(self, test: Test, sandbox: Sandbox) -> Outcome:
        with sandbox.fresh():
            return self._take_steps(test, sandbox)

    def _take_steps(self, test: Test, sandbox: Sandbox) -> Outcome:
        """The outcome of the first step that does not pass, or else of the last."""
        for index, step in enumerate(self.scripts[test]):
            outcome = self._take(step, sandbox, is_first=index == 0)
            if outcome.failure:
                break
        return outcome

    def _take(self, step: Step, sandbox: Sandbox, is_first: bool) -> Outcome:
        goal = step.goals.strip().removeprefix(":-").strip()
        with sandbox.capture() as output:
            try:
                ending = sandbox.prolog.call(
                    "pysolve_scripts:run_script", String(step.goals), is_first, timeout=sandbox.timeout
                )
            except PrologError as error:
                # In swipl a halt only ends the test, and what was printed before it still decides.
                halted = isinstance(error.term, Term) and error.term.name == "halt"
                if halted and step.output and self._expected(step.output, output.stdout) == output_lines(output.stdout):
                    return Outcome(stopped=True)
                return Outcome(failure_of(error, goal, output), stopped=True)
        problems = ending.args[0] if isinstance(ending, Term) and ending.name == "ended" else ["failed"]
        errors = [problem.args for problem in problems if isinstance(problem, Term)]
        expected, actual = self._expected(step.output or "", output.stdout), output_lines(output.stdout)
        if step.output is None and not problems:
            return Outcome()
        # As in the course, the output alone decides; but printing nothing is no proof of success.
        if step.output is not None and expected == actual and (expected or not errors):
            return Outcome()
        shown = clipped("\n".join(expected)), clipped("\n".join(actual))
        if errors:
            message = clipped(errors[0][1], 500)
            return self.as_missing(Failure("error", message, goal, *shown), [ball for ball, _ in errors], sandbox)
        if step.output is None:
            return Outcome(Failure("failed", "the goal fails", goal, output=printed(output)))
        message = "wrong output; a goal fails" if problems else "wrong output"
        difference = output_difference(expected, actual)
        return Outcome(Failure("failed", message, goal, *shown, difference, clipped(output.stderr)))

    def explained(self, test: Test, failure: Failure, sandbox: Sandbox, project: Project | None) -> Failure:
        """Of a test's goals, the one at which it goes wrong is explained."""
        goals = [(step, goal.source) for step in self.scripts[test] for goal in clauses(step.goals)]
        goals = [(step, goal) for step, goal in goals if code_of(goal)[-2:] != ("halt", ".") or len(code_of(goal)) > 3]
        with rerun(sandbox, "explaining", failure) as again:
            wrong = self._first_wrong(goals, sandbox) if len(goals) > 1 else 0
            again.prolog.holds("pysolve_program:reset_random_seed")
            for _, goal in goals[:wrong]:
                again.prolog.call("pysolve_scripts:run_script", String(goal), False, timeout=sandbox.timeout)
            for _, goal in goals[wrong : wrong + 1]:
                again.watch("pysolve_explaining:watch_script_goal", String(goal))
                return with_explanation(failure, again.explain(*_wrong_line_options(failure)), project)
        return failure

    def _first_wrong(self, goals: Sequence[tuple[Step, str]], sandbox: Sandbox) -> int:
        """The first goal that stops the test, prints what is not expected, or fails where nothing may."""
        printed_in: dict[Step, str] = {}
        with sandbox.fresh():
            for index, (step, goal) in enumerate(goals):
                ending = None
                with sandbox.capture() as output, contained():
                    run = "pysolve_scripts:run_script"
                    ending = sandbox.prolog.call(run, String(goal), index == 0, timeout=sandbox.timeout)
                printed_in[step] = so_far = printed_in.get(step, "") + _without_layout(output.stdout)
                wanted = _without_layout(step.output or "")
                is_complete = step.output is not None and wanted.removesuffix(".") == so_far.removesuffix(".")
                has_strayed = step.output is not None and not wanted.startswith(so_far)
                if ending is None or has_strayed or (ending != Term("ended", []) and not is_complete):
                    return index
        return len(goals) - 1

    def _expected(self, text: str, stdout: str) -> list[str]:
        """The expected lines. Of the readings that a typed text allows, this is the one that fits, if any does."""
        actual = output_lines(stdout)
        if self.is_typed:
            aligned = re.sub(r"\n {8}", "\n", text)  # further lines may stand under the first, past `output: `
            for indented in (text, text.lstrip(" \t"), textwrap.dedent(text), textwrap.dedent(aligned)):
                for reading in (indented, indented.rstrip().removesuffix(".")):
                    lines = output_lines(reading)
                    if len(lines) == len(actual) and all(map(_same_but_for_spaces, lines, actual)):
                        return actual
        return output_lines(text.lstrip(" \t") if self.is_typed else text)


def _without_layout(output: str) -> str:
    return "".join("".join(output_lines(output)).split())


def _wrong_line_options(failure: Failure) -> list[Any]:
    """If the first lines that differ are terms, their difference is followed. They are read in a process of ours."""
    pairs = zip(failure.expected.split("\n"), failure.actual.split("\n"))
    lines = next((pair for pair in pairs if pair[0] != pair[1]), None)
    if lines and all(lines) and "false" not in lines:
        with contextlib.suppress(PrologError), pool.borrow() as reader:
            return wrong_part_options(*(reader.parse(line, timeout=10) for line in lines))
    return []


def _same_but_for_spaces(expected: str, actual: str) -> bool:
    """Whether the lines are the same, once some of the spaces that follow a comma in `expected` are left out."""
    wanted, found = expected.split(","), actual.split(",")
    return (
        len(wanted) == len(found)
        and wanted[0] == found[0]
        and all(
            one.endswith(other) and re.fullmatch(" *", one.removesuffix(other)) for one, other in zip(wanted, found)
        )
    )
