"""A file of plunit tests. Each is worth 1."""

from __future__ import annotations

import collections
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import LoadMessage, PrologError
from ...engine.sources import from_file
from ...engine.terms import Term
from ..records import Failure, Remark, clipped
from ..workspace.outline import names_in, outline, words_in
from ..workspace.project import Project
from ..workspace.sandbox import Sandbox, failure_of, printed
from .listed import ListedSuite, Test, load_code, suite_faults, timed
from .suite import Openers, Outcome

_BEGIN_TESTS = re.compile(r"^\s*:-\s*begin_tests\(", re.MULTILINE)
# A name or a run of symbols that is not followed by a bracket could be an operator.
_POSSIBLE_OPERATOR = re.compile(r"(?<!\w)[a-z]\w*\b(?!\()|[-+*/\\^<>=~:?@#&$]+")


class UnitTest(NamedTuple):
    unit: str
    label: str
    line: int
    blocked: bool


def uses_plunit(text: str) -> bool:
    return bool(_BEGIN_TESTS.search(text))


class PlunitSuite(ListedSuite):
    modules = ("units",)
    no_tests = "expected begin_tests and test/1"
    not_run = "the test did not run: its condition fails, or its forall finds no case"

    def __init__(self, path: Path, arguments: Sequence[str] = ()) -> None:
        super().__init__(path)
        self.text = from_file(path).text
        self._arguments = arguments
        self._outline = outline(self.text)
        self.names, self.words = names_in(self.text), words_in(self.text)
        self.called = self._outline.called - set(self._outline.defined)
        self.asked = self._outline.asked
        self.solution_names = {path.stem}
        self.units: dict[str, UnitTest] = {}  # by the test's name

    def load(self, project: Project) -> list[LoadMessage]:
        return self.load_as(project.sandbox.scratch.work / self.path.name, project.sandbox)

    def load_as(self, path: Path, sandbox: Sandbox) -> list[LoadMessage]:
        return load_code(sandbox, path, self.text, self._outline.defined, self._arguments)

    def find_tests(self, sandbox: Sandbox) -> dict[str, UnitTest]:
        """The tests that are loaded, each under `unit:label`, and its line too where that is not enough."""
        rows = dict.fromkeys(map(tuple, sandbox.prolog.call("pysolve_units:unit_tests")))
        uses = collections.Counter((unit, label) for unit, label, _, _ in rows)
        tests = {}
        for unit, label, line, blocked in rows:
            name = f"{unit}:{label}" if uses[unit, label] == 1 else f"{unit}:{label}@{line}"
            tests[name] = UnitTest(unit, label, line, blocked == "true")
        return tests

    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        for name, unit_test in self.find_tests(project.sandbox).items():
            test = Test(name, "", Fraction(1), (unit_test.unit, unit_test.label))
            yield test, self.run_alone(name, unit_test, project.sandbox)

    def _survey_empty(self, openers: Openers) -> list[tuple[Test, Outcome]]:
        """A test that uses an operator of the project's cannot be read without it, so such operators are guessed."""
        operators: list[str] = []
        while True:
            with openers.empty() as project:
                project.sandbox.set_up("pysolve_units", "guess_operators", operators)
                messages = self.load(project)
                if operators or not (operators := self._possible_operators(messages)):
                    self.warnings += suite_faults(messages)
                    self.units = self.find_tests(project.sandbox)
                    return list(self.survey(project))

    def _possible_operators(self, messages: Sequence[LoadMessage]) -> list[str]:
        lines, names = self.text.split("\n"), set()
        for message in messages:
            match message.term:
                case Term("error", (Term("syntax_error", _), _)) if message.line:
                    if Path(message.file).name == self.path.name:
                        # The error is reported at the clause's start or at its faulty token.
                        start = "\n".join(lines[message.line - 1 :])
                        names.update(_POSSIBLE_OPERATOR.findall(re.split(r"\.\s", start, maxsplit=1)[0]))
        return sorted(names)

    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        sandbox = project.sandbox
        for test in tests:
            yield timed(test, sandbox, functools.partial(self.run_alone, test.name, self.units[test.name], sandbox))

    def attempt_in_order(self, project: Project, tests: Sequence[Test]) -> list[bool]:
        sandbox, verdicts = project.sandbox, []
        with sandbox.fresh(), sandbox.capture():
            for _, group in itertools.groupby((self.units[test.name] for test in tests), lambda test: test.unit):
                verdicts += _run_unit(list(group), sandbox, 3 * sandbox.timeout)
        return [isinstance(verdict, Term) and verdict.name == "passed" for verdict in verdicts]

    def run_alone(self, name: str, test: UnitTest, sandbox: Sandbox) -> Outcome:
        if test.blocked:
            return Outcome(skipped=True)
        goal = f"run_tests({test.unit}:{test.label})."
        with sandbox.fresh(), sandbox.capture() as output:
            try:
                [verdict] = _run_unit([test], sandbox, sandbox.timeout)
            except PrologError as error:
                return Outcome(failure_of(error, goal, output), stopped=True)
        match verdict:
            case "not_run":
                return Outcome(skipped=True)
            case Term("passed", ("true",)):
                message = f"{name} passes, but leaves a choice point, and the test is not marked nondet"
                return Outcome(notes=(Remark("choice_point", message),))
            case Term("passed", _):
                return Outcome()
            case Term("failed", (complaints, exceptions)):
                words = clipped("\n".join(dict.fromkeys(complaints)))
                failure = Failure("error" if exceptions else "failed", words, goal, output=printed(output))
                return self.as_missing(failure, exceptions, sandbox)
        return Outcome(Failure("error", "this test did not load; it may need an operator of the project's", goal))


def _run_unit(tests: Sequence[UnitTest], sandbox: Sandbox, timeout: float) -> list[Any]:
    chosen = [[test.label, test.line] for test in tests]
    return sandbox.prolog.call("pysolve_units:run_unit", tests[0].unit, chosen, timeout=timeout) or []
