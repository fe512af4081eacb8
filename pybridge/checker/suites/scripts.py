"""Tests that run goals and compare what they print: the annotated and the Mooshak formats."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import PrologError
from ...engine.terms import String, Term
from ..differences import output_difference, output_lines
from ..project import Project, Setting, printing_note
from ..results import Failure, Report, Result, clipped
from ..run import Suite
from ..sandbox import Sandbox, failure_of
from .common import TIMEOUT, as_missing, selected, stand_in, suite_errors


class Step(NamedTuple):
    goals: str
    output: str | None  # with none, the goals only have to succeed


class Script(NamedTuple):
    name: str
    predicate: str
    marks: Fraction
    steps: list[Step]


class ScriptSuite(Suite):
    """`preamble` is code that all the tests need. `stray_dots` forgives a final dot in expected text."""

    def __init__(
        self,
        path: Path,
        scripts: Sequence[Script],
        only: Sequence[str],
        *,
        helpers: Sequence[Path] = (),
        preamble: str = "",
        stray_dots: bool = False,
    ) -> None:
        self._path = path
        self._scripts = selected(scripts, only, lambda script: (script.name, script.predicate), path)
        self._text = "\n".join(step.goals for script in scripts for step in script.steps)
        self._preamble = preamble
        self._stray_dots = stray_dots
        self.files = [path, *helpers]
        self.setting = Setting(TIMEOUT, helpers=tuple(helpers), folder=path if path.is_dir() else path.parent)
        self.max_score = sum((script.marks for script in self._scripts), Fraction(0))

    def run(self, project: Project, report: Report) -> None:
        if project.printed_while_loading:
            report.notes.append(printing_note(project, "while it loads", project.printed_while_loading))
        stand_in(project.path, self._path, project.sandbox)
        if self._preamble:
            messages = project.sandbox.load(text=self._preamble)
            report.errors += suite_errors(
                one._replace(file=str(self._path)) if one.file.startswith("<text") else one for one in messages
            )
        for script in self._scripts:
            failure = self._first_failure(script, project.sandbox)
            report.tests.append(Result(script.name, script.predicate, "suite", script.marks, failure))

    def _first_failure(self, script: Script, sandbox: Sandbox) -> Failure | None:
        with sandbox.fresh():
            for step in script.steps:
                failure, exceptions = self._take(step, sandbox)
                if failure:
                    break
        return failure and as_missing(failure, exceptions, self._text, sandbox)

    def _take(self, step: Step, sandbox: Sandbox) -> tuple[Failure | None, list[Any]]:
        """How a step fails, and the exceptions that its goals raised."""
        goal = step.goals.strip().removeprefix(":-").strip()
        with sandbox.capture() as output:
            try:
                problems = sandbox.prolog.call(
                    "pysolve_harness:run_script", String(step.goals), timeout=sandbox.timeout
                )
            except PrologError as error:
                return failure_of(error, goal, output), []
        errors = [problem.args for problem in problems if isinstance(problem, Term)]
        expected, actual = output_lines(step.output or ""), output_lines(output.stdout)
        if self._stray_dots and expected and expected[-1].endswith(".") and expected != actual:
            without_dot = output_lines("\n".join(expected).removesuffix("."))
            expected = without_dot if without_dot == actual else expected
        # As in the course, the output alone decides; but printing nothing is no proof of success.
        if not problems if step.output is None else expected == actual and (expected or not errors):
            return None, []
        shown = clipped("\n".join(expected)), clipped("\n".join(actual))
        if errors:
            message = clipped(str(errors[0][1]), 500)
            return Failure("error", message, goal, *shown), [ball for ball, _ in errors]
        if step.output is None:
            return Failure("failed", "the goal fails", goal, output=clipped(output.stdout)), []
        message = "wrong output" + "; a goal fails" * bool(problems)
        difference = output_difference(expected, actual)
        return Failure("failed", message, goal, *shown, difference, clipped(output.stderr)), []
