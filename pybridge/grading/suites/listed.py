"""What a course's suites share, whatever their format: a fixed list of tests, each run alone."""

from __future__ import annotations

import abc
import dataclasses
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import LoadMessage, PrologError
from ...engine.sources import spelled
from ..records import CheckError, Failure, Remark, Report, Result, clipped
from ..workspace.outline import Indicator
from ..workspace.project import Project, loading_notes
from ..workspace.sandbox import Sandbox, contained, fault, unknown_procedure
from .suite import Openers, Outcome, Suite, slow_note

_MOST_NAMED = 10


class Test(NamedTuple):
    name: str
    predicate: str
    marks: Fraction
    aliases: tuple[str, ...] = ()  # the other names that --only knows it by


class ListedSuite(Suite):
    """The tests are settled on an empty project, so that no student's code can change the list or the maximum."""

    path: Path
    no_tests = "it defines none"  # what to tell a teacher whose suite has no test
    # Why a test counts as failed when it does not run, although it does run or fail without the student's code.
    not_run = "the test did not run"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.tests: list[Test] = []
        self.skipped: list[str] = []
        self.free: list[str] = []  # the tests that an empty project passes
        self._is_all_free = False

    @abc.abstractmethod
    def load(self, project: Project) -> list[LoadMessage]:
        """Load the suite's own code after the project's."""

    @abc.abstractmethod
    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        """Find the tests, and run each. The suite is loaded."""

    @abc.abstractmethod
    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        """Run each test alone."""

    def attempt_in_order(self, project: Project, tests: Sequence[Test]) -> list[bool]:
        """Whether each test passes when they all share one database, as in a plain run. Empty if there is none."""
        return []

    def trial(self, project: Project) -> Iterator[tuple[str, Outcome]]:
        self.load(project)
        return ((test.name, outcome) for test, outcome in self.survey(project))

    def settle(self, openers: Openers, only: Sequence[str]) -> None:
        try:
            surveyed = self._survey_empty(openers)
        except PrologError as error:
            raise CheckError(f"{self.path}: the suite does not load: {fault(error)[1]}") from None
        if all(outcome.skipped for _, outcome in surveyed):
            cause = "all are blocked or skipped" if surveyed else next(iter(self.warnings), self.no_tests)
            raise CheckError(f"{self.path}: no tests found; {cause}")
        self._is_all_free = not any(outcome.failure for _, outcome in surveyed)
        for name in only:
            if not any(name in (test.name, test.predicate, *test.aliases) for test, _ in surveyed):
                raise CheckError(f"{self.path}: no test or predicate of this suite is called {name}")
        for test, outcome in surveyed:
            if only and set(only).isdisjoint((test.name, test.predicate, *test.aliases)):
                continue
            if outcome.skipped:
                self.skipped.append(test.name)
            else:
                self.tests.append(test)
            if outcome.passed:
                self.free.append(test.name)
        self.max_score = sum((test.marks for test in self.tests), Fraction(0))
        if self.free:
            self.warnings.append(f"{self.path.name}: even an empty project passes {', '.join(self.free)}")

    def validate(self) -> None:
        if self._is_all_free:
            raise CheckError(
                f"{self.path}: an empty project passes every test ({named(self.free)}), so none could earn a mark;"
                " does the suite hold a solution, or test only built-in predicates?"
            )

    def _survey_empty(self, openers: Openers) -> list[tuple[Test, Outcome]]:
        with openers.empty() as project:
            self.warnings += suite_faults(self.load(project))
            return list(self.survey(project))

    def run(self, project: Project, report: Report) -> None:
        faults = suite_faults(self.load(project))
        report.notes += [Remark("suite", f"in the suite: {one}") for one in faults]
        report.notes += loading_notes(project)
        report.skipped = list(self.skipped)
        outcomes = dict(zip(self.tests, self.attempt(project, self.tests)))
        for test, outcome in outcomes.items():
            failure = Failure("failed", self.not_run) if outcome.skipped else outcome.failure
            report.tests.append(Result(test.name, test.predicate, "suite", test.marks, failure, outcome.seconds))
            report.notes += outcome.notes
        if self.skipped:
            message = f"the suite skips {named(self.skipped)} (blocked, fixme or a false condition)"
            report.notes.append(Remark("skipped", message))
        with contained():
            report.notes += self._order_notes(project, outcomes)

    def _order_notes(self, project: Project, alone: Mapping[Test, Outcome]) -> Iterator[Remark]:
        tests = [test for test, outcome in alone.items() if not outcome.stopped]
        if len(tests) < 2:
            return
        together = self.attempt_in_order(project, tests)
        gained = [test.name for test, passes in zip(tests, together) if passes and not alone[test].passed]
        lost = [test.name for test, passes in zip(tests, together) if not passes and alone[test].passed]
        changes = [f"{verb} {named(names)}" for verb, names in (("pass", gained), ("fail", lost)) if names]
        if changes:
            message = f"each test is run alone; one run of them all, in order, would {' and '.join(changes)}"
            yield Remark("order", f"{message}, because an earlier test leaves facts or files behind")

    def as_missing(self, failure: Failure, exceptions: Iterable[Any], sandbox: Sandbox) -> Outcome:
        """The failure, or `missing` if it comes of an undefined predicate that the suite itself calls."""
        lacks = next(filter(None, map(unknown_procedure, exceptions)), None)
        if lacks and lacks[0] in self.words:
            failure = dataclasses.replace(failure, status="missing", message=sandbox.absence(*lacks, self.words))
        return Outcome(failure, lacks=lacks)


def timed(test: Test, sandbox: Sandbox, attempt: Callable[[], Outcome]) -> Outcome:
    """The outcome of an attempt, with its time, and a note if it passed only slowly."""
    started = time.perf_counter()
    sandbox.prolog.largest_share()
    outcome = attempt()
    note = slow_note(test.name, sandbox.prolog.largest_share()) if outcome.passed else None
    notes = (*outcome.notes, note) if note else outcome.notes
    return outcome._replace(notes=notes, seconds=time.perf_counter() - started)


def load_code(
    sandbox: Sandbox, path: Path, text: str, defined: Sequence[Indicator], arguments: Sequence[str]
) -> list[LoadMessage]:
    """Load a suite's text as the content of `path`."""
    indicators = [list(one) for one in defined]
    return sandbox.set_up("pysolve_files", "load_suite", spelled(path), text, indicators, list(arguments))


def suite_faults(messages: Iterable[LoadMessage]) -> list[str]:
    """What went wrong as the suite loaded. Its warnings are nobody's fault."""
    errors = (message for message in messages if message.severity == "error")
    return [clipped(str(error._replace(file=Path(error.file).name)), 500) for error in errors]


def named(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
