"""Which file a load means. Prolog asks here whenever a project or a suite loads one, and decides nothing itself.

The questions come from the project's process, so they may be lies. Whoever asks, only a hand-out is ever given.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from ...engine.sources import prolog_path
from ...engine.terms import String, Term
from ...source.files import named_files, read_text
from ...source.tokens import clauses, code_of
from ..records import Remark, clipped
from .scratch import Scratch
from .submission import EMPTY, OwnFiles, Submission
from .table import FileTable, Role, TeacherFile

SKIP = "skip"
_OWN_CODE = "and only your own code earns marks"
_REFUSALS = {
    Role.SOLUTION: f"it is a solution of the teacher's, {_OWN_CODE}",
    Role.STARTER: f"it is a starter of the teacher's, {_OWN_CODE}",
}
_MOST_NOTES = 20


class LoadPolicy:
    """One serves one project. For the stems in `damaged`, pysolve's copy is used in place of any other."""

    def __init__(
        self, submission: Submission, table: FileTable, scratch: Scratch, confined: bool, damaged: Collection[str]
    ) -> None:
        self._submission, self._table, self._scratch = submission, table, scratch
        self._confined, self._damaged = confined, damaged
        self.own = OwnFiles(submission, table)
        self.asked_by_suite: list[str] = []
        self.own_loaded: set[Path] = set()
        self.teachers_loaded: list[str] = []  # the hand-outs that the project got by loading them
        self._spares_loaded: set[str] = set()
        self._asked: set[str] = set()
        self._notes: list[Remark] = []

    def sources(self) -> list[Path]:
        """The student's files to load, in the order in which the suite loads them."""
        project, table = self._submission.project, self._table
        unmet = [name for name in table.suite_loads if not self._given(name, self.own.for_suite.get(name))]
        files = [self.own.for_suite.get(name, project) for name in unmet]
        return list(dict.fromkeys([*self._submission.parts, *([] if project in files else [project]), *files]))

    def stage(self) -> None:
        """Copy to the scratch folder what code may read without loading it. Do it before any code runs."""
        table, names = self._table, self.own.names
        through_handouts = {name for file in table.given_among(names) for name in file.names}
        data = table.data_named(table.suite_names | through_handouts | set(table.suite_loads))
        # A path that a student spells never leads out of the teacher's folders.
        inside = {os.path.basename(name) if _leads_out(name) else name for name in names}
        asked = table.data_named(inside)
        for name in sorted(asked.keys() - data.keys()):
            if not self._confined or (table.helpers and asked[name].is_relative_to(table.helpers)):
                data[name] = asked[name]
            elif name not in self.own.named:
                self._note(f"the project names {name}, which is not handed out; --helpers or --no-confine allows it")
        listed = table.given_among(names | table.suite_names) if table.helpers else []
        handouts = {file.name: file.path for file in [*listed, *table.loaded_by_suite] if file.is_given}
        for file in [*table.files, *table.spares.values()]:
            if file.is_given:
                self._scratch.place(file.name).parent.mkdir(parents=True, exist_ok=True)
        for name, source in {**self.own.named, **data, **handouts}.items():
            self._scratch.place(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, self._scratch.place(name))

    def decide(self, name: str, asking: str, plain: str) -> Term | str | None:
        """What the load of `name` does, or None for what it always does.

        `asking` is the file that is being loaded, and `plain` the file that Prolog finds. Either may be empty.
        """
        found = Path(plain) if plain else None
        self._asked.add(name)
        if plain in map(prolog_path, (self._submission.project, self._table.suite)):
            return SKIP
        is_loaded_by_suite = not asking and name in self._table.suite_loads
        if self._submission == EMPTY or is_loaded_by_suite or self._scratch.holds(asking):
            return self._for_suite(name, found)
        return self._for_student(name, Path(asking or self._submission.project).parent, found)

    def _for_suite(self, name: str, found: Path | None) -> Term | str | None:
        """The student's files are loaded already, so the load of one is skipped."""
        table, own = self._table, self.own.for_suite.get(name)
        teachers = table.find(name)
        if self._submission == EMPTY:
            self.asked_by_suite.append(name)
            if teachers and teachers.role is Role.TESTS:  # this is how the plan learns that it is part of the suite
                return self._give(teachers)
        if given := self._given(name, own):
            return self._give(given, own)
        if teachers is None and own is None and Path(name).stem not in self._project_names():
            if found and self._scratch.holds(found) and found not in map(self._scratch.place, self.own.named):
                return None  # the suite wrote it
            self._note(f"the suite loads {Path(name).stem}, which is not there, so it got the project instead", "suite")
        return SKIP

    def _for_student(self, name: str, folder: Path, found: Path | None) -> Term | str | None:
        table, teachers = self._table, self._table.find(name)
        meant = found if found and not self._scratch.holds(found) else file_named(name, folder)
        own = meant if meant and self.own.has(meant) else None
        if given := self._given(name, own):
            if given == teachers and given.name not in self.teachers_loaded:
                self.teachers_loaded.append(given.name)
            return self._give(given, own)
        if own and found:
            self.own_loaded.add(own)
            return None
        if meant and self.own.is_another_project(meant):
            return _refusal(name, f"it is another project, {_OWN_CODE}")
        if teachers and not own:
            if teachers.role in _REFUSALS:
                return _refusal(name, _REFUSALS[teachers.role])
            self._note(f"the project loads {teachers.name}, which is not handed out; a --helpers folder can hold it")
            return SKIP
        if Path(name).stem == table.suite.stem and not own:
            return SKIP
        if not found and file_named(name, table.folders[0]) and not _leads_out(name):
            return _refusal(name, "it is not handed out; a --helpers folder can hold it")
        if not found and self._confined and (own or _leads_out(name)):
            return _refusal(name, "it is not there, or confinement hides it; --no-confine lets a project load any file")
        return None

    def _given(self, name: str, own: Path | None) -> TeacherFile | None:
        """The teacher's copy; failing that None, if the student has one; failing that pysolve's copy."""
        table, stem = self._table, Path(name.replace("\\", "/")).stem
        teachers, spare = table.find(name), table.spares.get(stem)
        if stem in self._damaged:
            return spare
        if stem == self._submission.project.stem:
            own = self._submission.project
        if teachers and teachers.is_given and not (own and self._is_own_work(own, teachers)):
            return teachers
        return None if own or teachers else spare

    def _is_own_work(self, own: Path, teachers: TeacherFile) -> bool:
        """Whether a student's file is more than a copy of the hand-out of its name."""
        if own == teachers.path and own != self._submission.project:
            return teachers not in self._table.loaded_by_suite
        defined = self.own.defined(own)
        is_unrelated = bool(defined) and defined.isdisjoint(teachers.defined)
        return is_unrelated or teachers.role is Role.STARTER or not defined.isdisjoint(self._table.wanted)

    def _give(self, file: TeacherFile, own: Path | None = None) -> Term:
        """Prolog writes the file itself, since a project may have left a link in its place."""
        if file in self._table.spares.values():
            self._spares_loaded.update([] if self._damaged else [file.path.name])
        elif own and _has_own_code(read_text(own), read_text(file.path)):
            self._note(f"your {own.name} differs from the teacher's, and the teacher's was used")
        content = String(file.path.read_bytes().decode("latin-1"))
        return Term("give", prolog_path(self._scratch.place(file.name)), content, file.is_module)

    def _project_names(self) -> set[str]:
        return {self._submission.project.stem, self._table.suite.stem, *self._table.project_names}

    def _note(self, message: str, kind: str = "helper") -> None:
        note = Remark(kind, clipped(message, 300))
        if note not in self._notes and len(self._notes) < _MOST_NOTES:
            self._notes.append(note)

    def remarks(self, has_failed: bool, announce_spares: bool) -> list[Remark]:
        """The notes on the project's files. Ask once the tests have run, since they may load files too."""
        for name in sorted(self._spares_loaded) if announce_spares else ():
            self._note(f"neither the teacher nor the project has {name}, so pysolve's copy was used")
        for name in sorted(self.own.names) if self._confined and has_failed else ():
            if re.fullmatch(r"(\.\.|~|/[\w.-]+)/[\w ./-]*\w", name) and name not in self._asked:
                self._note(f"the project names {name}, which confinement hides; --no-confine allows it")
        return self._notes


def file_named(name: str, folder: Path) -> Path | None:
    return next(
        (path for path in named_files([name], folder).values() if Path(name).name in (path.name, path.stem)), None
    )


def _has_own_code(copy: str, handout: str) -> bool:
    """Whether a student's copy has clauses that the hand-out lacks. Its facts may differ, as a secret one's do."""
    theirs, ours = ({code_of(clause.source) for clause in clauses(text)} for text in (copy, handout))
    names = {clause[0] for clause in ours}
    return any(":-" in clause or "-->" in clause or clause[0] not in names for clause in theirs - ours)


def _leads_out(name: str) -> bool:
    return os.path.isabs(name) or ".." in Path(name).parts or name.startswith("~")


def _refusal(name: str, reason: str) -> Term:
    return Term("refuse", String(f"{clipped(name, 200)} is not loaded: {reason}"))
