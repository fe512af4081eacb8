"""A file of plunit tests. Each is worth 1, and its aliases are its unit and its label."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...engine.errors import LoadMessage, PrologError
from ...engine.printing import as_prolog
from ...engine.terms import Term
from ...source.outline import outline
from ...source.tokens import bare_code, clauses
from ..diagnosis.explaining import rerun, with_explanation, wrong_part_options
from ..failures import Failure
from ..records import Outcome, Remark, Test, clipped
from ..workspace.project import Project
from ..workspace.sandbox import Sandbox, failure_of, printed
from .differences import first_difference, term_text
from .listed import ListedSuite, timed
from .suite import Usage

# A name or a run of symbols that is not followed by a bracket could be an operator.
_POSSIBLE_OPERATOR = re.compile(r"(?<!\w)[a-z]\w*\b(?!\()|[-+*/\\^<>=~:?@#&$]+")


def read_plunit(path: Path, text: str, arguments: tuple[str, ...] = ()) -> PlunitSuite:
    folders, usage, defined = (path.parent, path.parent.parent), Usage.of(text), outline(text).defined
    return PlunitSuite(
        path=path, files=(path,), folders=folders, usage=usage, code=text, defined=defined, arguments=arguments
    )


@dataclasses.dataclass(frozen=True, kw_only=True)
class PlunitSuite(ListedSuite):
    modules = ("units",)
    no_tests = "expected begin_tests and test/1"
    not_run = "the test did not run: its condition fails, or its forall finds no case"

    def load_without_project(self, project: Project) -> list[LoadMessage]:
        """A test that uses an operator of the project's cannot be read without it, so such operators are guessed."""
        faults = self.load(project)
        lines = {one.line or 0 for one in faults if Path(one.file).name == self.path.name and "Syntax" in one.text}
        broken = [
            source
            for start, source in clauses(self.code)
            if lines.intersection(range(start, start + source.count("\n") + 1))
        ]
        if not broken:
            return faults
        names = sorted(set(_POSSIBLE_OPERATOR.findall(bare_code("\n".join(broken)))))
        project.sandbox.set_up("pysolve_units", "guess_operators", names)
        return self.load(project)

    def find_tests(self, sandbox: Sandbox) -> dict[Test, bool]:
        """The tests that are loaded, and whether each is blocked. A name is `unit:label`, with a line if need be."""
        rows = dict.fromkeys(map(tuple, sandbox.prolog.call("pysolve_units:unit_tests")))
        uses = collections.Counter((unit, label) for unit, label, _, _ in rows)
        tests = {}
        for unit, label, line, blocked in rows:
            name = f"{unit}:{label}" if uses[unit, label] == 1 else f"{unit}:{label}@{line}"
            tests[Test(name, "", Fraction(1), aliases=(unit, label), line=line)] = blocked == "true"
        return tests

    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        for test, is_blocked in self.find_tests(project.sandbox).items():
            yield test, Outcome(skipped=True) if is_blocked else self.run_alone(test, project.sandbox)

    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        return (timed(test, project.sandbox, self.run_alone) for test in tests)

    def attempt_in_order(self, project: Project, tests: Sequence[Test]) -> list[bool]:
        sandbox, verdicts = project.sandbox, []
        with sandbox.fresh(), sandbox.capture():
            for _, group in itertools.groupby(tests, lambda test: test.aliases[0]):
                verdicts += _run_unit(list(group), sandbox, 3 * sandbox.timeout)
        return [isinstance(verdict, Term) and verdict.name == "passed" for verdict in verdicts]

    def run_alone(self, test: Test, sandbox: Sandbox) -> Outcome:
        goal = f"run_tests({':'.join(map(as_prolog, test.aliases))})."
        with sandbox.fresh(), sandbox.capture() as output:
            try:
                [verdict] = _run_unit([test], sandbox, sandbox.timeout)
            except PrologError as error:
                return Outcome(failure_of(error, goal, output), stopped=True)
        match verdict:
            case "not_run":
                return Outcome(skipped=True)
            case Term("passed", ("true",)):
                message = f"{test.name} passes, but leaves a choice point, and the test is not marked nondet"
                return Outcome(notes=(Remark("choice_point", message),))
            case Term("passed", _):
                return Outcome()
            case Term("failed", (complaints, exceptions)):
                words = clipped("\n".join(dict.fromkeys(complaints)))
                failure = Failure("error" if exceptions else "failed", words, goal, output=printed(output))
                return self.as_missing(failure, exceptions, sandbox)
        return Outcome(Failure("error", "this test did not load; it may need an operator of the project's", goal))

    def explained(self, test: Test, failure: Failure, sandbox: Sandbox, project: Project | None) -> Failure:
        """Where the test compares two terms, the failure also gets those."""
        with rerun(sandbox, "explaining_units", failure) as again:
            if goal := again.prolog.call("pysolve_units:test_goal", *test.aliases, test.line):
                failure = dataclasses.replace(failure, goal=clipped(str(goal)))
            again.watch("pysolve_explaining_units:watch_test", *test.aliases, test.line)
            terms = again.prolog.call("pysolve_explaining_units:compared") if failure.status == "failed" else None
            if isinstance(terms, list) and len(terms) == 2:
                failure = with_comparison(failure, *terms)
                return with_explanation(failure, again.explain(*wrong_part_options(*terms)), project)
            return with_explanation(failure, again.explain(), project)
        return failure


def with_comparison(failure: Failure, expected: Any, actual: Any) -> Failure:
    """plunit's own message has both terms on one line, and says of neither which it is."""
    right, given = (clipped(term_text(term)) for term in (expected, actual))
    found = first_difference(expected, actual, lambda one, other: term_text(one) == term_text(other))
    difference = f"{found.place}: expected {found.left}, got {found.right}" if found else "their variables differ"
    return dataclasses.replace(failure, message="wrong answer", expected=right, actual=given, difference=difference)


def _run_unit(tests: Sequence[Test], sandbox: Sandbox, timeout: float) -> list[Any]:
    chosen = [[test.aliases[1], test.line] for test in tests]
    return sandbox.prolog.call("pysolve_units:run_unit", tests[0].aliases[0], chosen, timeout=timeout) or []
