"""Running both sets of a run's tests on students' work, for `check` and `mark`.

Each set has a runner, with its own plan, processes and evidence. Nothing passes from the hidden one to the visible one.
"""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Collection, Sequence
from pathlib import Path

from ..source.files import has_prolog_suffix, read_text
from .intake.choosing import choose, is_handout
from .intake.gathering import Work
from .options import Course, Options
from .planning.plan import Plan
from .planning.sets import loading_only, make_plans
from .records import HIDDEN, PENALTY_KINDS, Evidence, Remark, Scheme, clipped
from .runner import Runner, confine
from .workspace.scratch import remove_folder
from .workspace.submission import Submission

_MOST_SOURCES, _LONGEST_SOURCE = 12, 200_000


class Grader:
    """Threads may share one, and it can be sent to another process."""

    def __init__(self, options: Options, course: Course, students: Collection[Path]) -> None:
        """Raises `CheckError` for a fault of the teacher's."""
        with contextlib.ExitStack() as cleanup:
            owned = cleanup.enter_context(contextlib.ExitStack())
            confinement, self.warnings = confine(options, owned)
            self.visible, self.hidden = make_plans(options, course, confinement, students)
            first = self.visible or (self.hidden and loading_only(self.hidden))
            assert first
            self._runner = Runner(first, owned)
            self._runner.validate()
            self.warnings += self._runner.warnings
            self._hidden_runner: Runner | None = None
            if self.hidden:
                self._hidden_runner = Runner(self.hidden, owned.enter_context(contextlib.ExitStack()))
                self._hidden_runner.validate()
                self.warnings += [HIDDEN + warning for warning in self._hidden_runner.warnings]
            cleanup.pop_all()
        self.plans = [plan for plan in (self.visible, self.hidden) if plan]
        self.plan, self.scheme = _for_choosing(self.plans), first.scheme
        if self.hidden:
            hidden = self.hidden.scheme
            penalties = {**hidden.penalties, **first.scheme.penalties}
            self.scheme = dataclasses.replace(
                first.scheme, penalties=penalties, hidden=Scheme(hidden.tests, hidden.skipped)
            )

    def close(self) -> None:
        self._runner.close()

    def run(self, submission: Submission, name: str) -> Evidence:
        """The visible tests are over before a hidden one starts, so they cannot find anything that it left behind."""
        visible = self._runner.run(submission, name)
        if self._hidden_runner is None or not visible.found:
            return visible
        hidden = self._hidden_runner.run(submission, name)
        if self.visible is None:
            visible = _confirmed(visible, hidden)
        errors = tuple(error for error in hidden.errors if error not in visible.errors)
        notes = tuple(note for note in hidden.notes if note not in visible.notes)
        loaded = (*visible.loaded, *(HIDDEN + file for file in hidden.loaded if file not in visible.loaded))
        return dataclasses.replace(visible, loaded=loaded, hidden=Evidence(name, True, hidden.outcomes, errors, notes))

    def run_work(self, patterns: Sequence[str], others: Collection[Path], work: Work) -> Evidence:
        """The same for all that a student handed in, of which the copy is removed afterwards."""

        def choose_and_run() -> Evidence:
            files, remarks = choose(work, self.plan, patterns)
            if not files:
                return Evidence("", found=False, errors=tuple(remarks))
            sources = self._sources(work, files)  # an unconfined project could change them as it runs
            evidence = self.run(Submission(files[0], work.home, tuple(files[1:]), others), work.shown(files[0]))
            return dataclasses.replace(evidence, notes=(*remarks, *evidence.notes), sources=sources)

        try:
            return self._runner.contained("", choose_and_run)
        finally:
            remove_folder(work.home)

    def _sources(self, work: Work, chosen: Sequence[Path]) -> dict[str, str]:
        """The student's own Prolog, for the teacher to read."""
        others = [path for path in work.files() if has_prolog_suffix(path) and path not in chosen]
        files = [*chosen, *(path for path in others if path.suffix != ".qlf" and not is_handout(path, self.plan))]
        return {work.shown(path): clipped(read_text(path), _LONGEST_SOURCE) for path in files[:_MOST_SOURCES]}


def _for_choosing(plans: Sequence[Plan]) -> Plan:
    """The plan by which the project is found among a student's files. It counts what either set tests and loads."""
    tables = [plan.setting.files for plan in plans]
    table = dataclasses.replace(
        tables[0],
        wanted=frozenset().union(*(one.wanted for one in tables)),
        suite_loads=tuple(dict.fromkeys(name for one in tables for name in one.suite_loads)),
    )
    return dataclasses.replace(plans[0], setting=plans[0].setting._replace(files=table))


def _confirmed(loading: Evidence, hidden: Evidence) -> Evidence:
    """What a student is told where all tests are hidden. `loading` comes from a load without the teacher's files.

    An error counts only if the hidden run had it too, and is otherwise due to a missing hand-out. The hidden run
    decides the penalties, but never their words.
    """
    errors = tuple(error for error in loading.errors if error in hidden.errors)
    offences = [note for note in hidden.notes if note.kind in PENALTY_KINDS]
    notes = tuple(note if note in loading.notes else Remark(note.kind, PENALTY_KINDS[note.kind]) for note in offences)
    return Evidence(loading.file, errors=errors, notes=notes)
