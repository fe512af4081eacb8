"""What a course's suites share, whatever their format: a fixed list of tests, each run alone."""

from __future__ import annotations

import abc
import dataclasses
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from ...engine.errors import LoadMessage
from ...engine.sources import prolog_path
from ...source.outline import Indicator
from ..failures import Failure
from ..records import Evidence, Outcome, Remark, Scheme, Test, clipped
from ..workspace.project import Project, load_error, loading_notes
from ..workspace.sandbox import Sandbox, contained, unknown_procedure
from .suite import Suite, slow_note, unloaded_notes

_MOST_NAMED = 10


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListedSuite(Suite, abc.ABC):
    """The tests are settled on an empty project, so that no student's code can change the list or the maximum."""

    no_tests: ClassVar[str] = "it defines none"  # what to tell a teacher whose suite has no test
    # Why a test counts as failed when it does not run, although it does run or fail without the student's code.
    not_run: ClassVar[str] = "the test did not run"

    code: str = ""  # the Prolog that is loaded after the project
    defined: tuple[Indicator, ...] = ()  # by that code
    arguments: tuple[str, ...] = ()  # its argv

    @abc.abstractmethod
    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        """Find the tests, and run each. The suite is loaded."""

    @abc.abstractmethod
    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        """Run each test alone."""

    def attempt_in_order(self, project: Project, tests: Sequence[Test]) -> list[bool]:
        """Whether each test passes when they all share one database, as in a plain run. Empty if there is none."""
        return []

    def explained(self, test: Test, failure: Failure, sandbox: Sandbox, project: Project | None) -> Failure:
        """The failure, with an explanation if one can be had. Only with a `project` does it get suspects."""
        return failure

    def load(self, project: Project) -> list[LoadMessage]:
        """Load the suite's own code. If the suite is the project too, that is loaded here and nowhere else."""
        is_project = project.submission.project == self.path
        return self.load_as(self.path if is_project else project.sandbox.scratch.work / self.path.name, project.sandbox)

    def load_as(self, path: Path, sandbox: Sandbox) -> list[LoadMessage]:
        """The errors that arise. A suite's warnings are nobody's fault."""
        arguments = prolog_path(path), self.code, list(map(list, self.defined)), list(self.arguments)
        return [one for one in sandbox.set_up("pysolve_files", "load_suite", *arguments) if one.severity == "error"]

    def load_without_project(self, project: Project) -> list[LoadMessage]:
        return self.load(project)

    def run(self, project: Project, scheme: Scheme) -> Evidence:
        faults, errors, notes = self.load(project)[:_MOST_NAMED], [], []
        if project.submission.project == self.path:
            errors = [load_error(fault, self.path, project.source) for fault in faults]
        else:
            notes = [Remark("suite", f"in the suite: {in_words(fault)}") for fault in faults]
        notes += loading_notes(project)
        alone = dict(zip(scheme.tests, self.attempt(project, scheme.tests)))
        notes += [note for outcome in alone.values() for note in outcome.notes]
        if scheme.skipped:
            message = f"the suite skips {named(scheme.skipped)} (blocked, fixme or a false condition)"
            notes.append(Remark("skipped", message))
        with contained():
            notes += self._order_notes(project, alone)
        not_run = Outcome(Failure("failed", self.not_run))
        outcomes = {test.name: not_run if outcome.skipped else outcome for test, outcome in alone.items()}
        for test, outcome in alone.items():
            if outcome.failure:
                failure = self.explained(test, outcome.failure, project.sandbox, project)
                outcomes[test.name] = outcome._replace(failure=failure)
        return Evidence("", outcomes=outcomes, errors=tuple(errors), notes=(*unloaded_notes(outcomes), *notes))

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
        lacks, words = next(filter(None, map(unknown_procedure, exceptions)), None), self.usage.words
        if lacks and lacks[0] in words:
            failure = dataclasses.replace(failure, status="missing", message=sandbox.absence(*lacks, words))
        return Outcome(sandbox.advised(failure, lacks))


def timed(test: Test, sandbox: Sandbox, attempt: Callable[[Test, Sandbox], Outcome]) -> Outcome:
    """The outcome of an attempt, with its time, and a note if it passed only slowly."""
    started = time.perf_counter()
    sandbox.prolog.largest_share()
    outcome = attempt(test, sandbox)
    slow = slow_note(test.name, sandbox.prolog.largest_share()) if outcome.passed else ()
    return outcome._replace(notes=outcome.notes + slow, seconds=time.perf_counter() - started)


def in_words(fault: LoadMessage) -> str:
    return clipped(str(fault._replace(file=Path(fault.file).name)), 500)


def named(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
