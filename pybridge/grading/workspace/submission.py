"""A student's work: the project, and the other files that are their own."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ...source.files import has_prolog_suffix, named_files, read_text
from ...source.outline import Indicator, outline
from ...source.tokens import names_in
from .table import FileTable

_MOST_OWN_FILES = 200


class Submission(NamedTuple):
    """Its paths are absolute."""

    project: Path
    home: Path  # the student's own folder
    parts: tuple[Path, ...] = ()  # further files that were named as theirs, to load before the project
    others: Collection[Path] = ()  # the other projects of the run, and the places that hold other people's work
    text: str | None = None  # loaded in place of the project's own content

    @classmethod
    def of(cls, path: str | os.PathLike[str]) -> Submission:
        project = Path(os.path.abspath(path))
        return cls(project, project.parent)


_NOWHERE = Path(os.path.abspath(os.sep), "no folder")
EMPTY = Submission(_NOWHERE / "empty project.pl", _NOWHERE, text="")


class OwnFiles:
    """The files of a student's that the suite loads by name, and those that the student's code names."""

    def __init__(self, submission: Submission, table: FileTable) -> None:
        self._submission, self._table = submission, table
        self.defined = functools.cache(self._defined)
        self.for_suite = {name: file for name in table.suite_loads if (file := self._namesake(name))}
        self.named: dict[str, Path] = {}  # by their path from the project's folder
        self.names: set[str] = set()  # all that their code spells, which could be a file's name
        project = submission.project
        pending = [project, *submission.parts, *self.for_suite.values()]
        while pending and len(self.named) < _MOST_OWN_FILES:
            file = pending.pop()
            with contextlib.suppress(OSError):
                names = names_in(read_text(file)) if file.is_file() else frozenset()
                self.names |= names
                for folder in (file.parent, project.parent):
                    pending += filter(has_prolog_suffix, self._add(names, folder))
        self._add(table.suite_names, project.parent)

    def _add(self, names: Collection[str], folder: Path) -> list[Path]:
        """Note the student's files that `names` spell, and give those that are new."""
        known = {self._submission.project, *self.named.values()}
        new = [path for path in named_files(names, folder).values() if path not in known and self.has(path)]
        self.named.update((os.path.relpath(path, self._submission.project.parent), path) for path in new)
        return new

    def has(self, path: Path) -> bool:
        """A link counts as the file that it leads to. A teacher's folder below the student's stays the teacher's."""
        real, home = path.resolve(), self._submission.home.resolve()
        folders = (*self._table.folders, *self._table.secrets)
        teachers = [folder for folder in map(Path.resolve, folders) if home in folder.parents]
        if not real.is_relative_to(home) or any(map(real.is_relative_to, teachers)) or path in self._table.secrets:
            return False
        return real.is_file() and not self.is_another_project(path)

    def is_another_project(self, path: Path) -> bool:
        return path in self._submission.others and path.is_file() and bool(self.defined(path) & self._table.wanted)

    def _defined(self, path: Path) -> frozenset[Indicator]:
        with contextlib.suppress(OSError):
            return frozenset(outline(read_text(path)).defined if path.is_file() else ())
        return frozenset()

    def _namesake(self, name: str) -> Path | None:
        """The student's file of a name that the suite loads, unless the project is meant to take its place."""
        project, home, table = self._submission.project, self._submission.home, self._table
        places = [(name, project.parent), (Path(name).name, project.parent), (name, home)]
        found = (path for spelling, folder in places for path in named_files([spelling], folder).values())
        file = next((path for path in found if path.stem == Path(name).stem and has_prolog_suffix(path)), None)
        if file is None or file.resolve() == project.resolve() or not file.resolve().is_relative_to(home.resolve()):
            return None
        if project.stem in (Path(loaded).stem for loaded in table.suite_loads):
            return file  # the work is laid out as the suite expects, as in a clone of the course's repository
        is_teachers = any(file == teachers.path for teachers in table.files)
        is_other_version = self.defined(file) & self.defined(project) & table.wanted
        return file if self.has(file) and not is_teachers and not is_other_version else None
