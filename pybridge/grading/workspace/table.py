"""The teacher's files, with the plan's verdict on each."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from ...source.files import has_prolog_suffix, named_files
from ...source.outline import Indicator


class Role(enum.Enum):
    HANDOUT = enum.auto()
    STARTER = enum.auto()
    SOLUTION = enum.auto()
    DOUBTFUL = enum.auto()  # it may be a hand-out or a solution
    TESTS = enum.auto()  # it holds tests that are not the suite's
    UNLISTED = enum.auto()  # it would be a hand-out, but --helpers does not have it


class TeacherFile(NamedTuple):
    name: str  # its path from the folder that goals run in
    path: Path
    role: Role
    is_given: bool  # whether code that loads it gets it
    is_module: bool
    has_tests: bool
    defined: frozenset[Indicator]
    names: frozenset[str]  # all that it spells, which could be a file's name


class HiddenFolder(NamedTuple):
    """Where hidden tests lie, as the visible ones know it. Its paths have no links."""

    path: Path
    files: tuple[Path, ...]  # the hidden tests and their model, wherever those lie
    open_folders: tuple[Path, ...]  # those inside it that hold the visible tests or --helpers

    def holds(self, file: Path) -> bool:
        real = file.resolve()
        is_inside = real.is_relative_to(self.path) and not any(map(real.is_relative_to, self.open_folders))
        return is_inside or real in self.files


@dataclasses.dataclass(frozen=True)
class FileTable:
    suite: Path
    files: tuple[TeacherFile, ...]  # of two with one name, the first counts
    spares: Mapping[str, TeacherFile]  # pysolve's copies of hand-outs, by their stem
    folders: tuple[Path, ...]  # where the teacher's files lie
    helpers: Path | None  # a folder of its own that --helpers names, in which nothing is secret
    secrets: tuple[Path, ...]  # the files that hold the tests and their answers, and any folder of hidden tests
    wanted: frozenset[Indicator]  # the predicates that are the students' to write
    suite_names: frozenset[str]  # all that the suite spells, which could be a file's name
    suite_loads: tuple[str, ...]  # the names that it loads, in order
    project_names: tuple[str, ...]  # the stems that always mean the work to test
    first: tuple[str, ...] = ()  # those of them that are loaded before every project
    hidden: HiddenFolder | None = None  # nothing that it holds is handed out

    def find(self, name: str) -> TeacherFile | None:
        """The file that a load means: the one at that path, or else one of that name in any folder."""
        wanted = Path(name.replace("\\", "/"))
        namesakes = [file for file in self.files if wanted.name in (file.path.name, file.path.stem)]
        exact = [file for file in namesakes if Path(file.name).parent == wanted.parent]
        return next(iter(exact + namesakes), None)

    @property
    def loaded_by_suite(self) -> list[TeacherFile]:
        return list(dict.fromkeys(filter(None, map(self.find, self.suite_loads))))

    def predicates_handed_out(self) -> dict[Indicator, str]:
        """The name of the hand-out that defines each predicate, but for those that are the students' to write."""
        given = [file for file in self.files[::-1] if file.is_given and not file.has_tests]
        return {predicate: file.name for file in given for predicate in file.defined - self.wanted}

    def data_named(self, names: Collection[str]) -> dict[str, Path]:
        """The files other than Prolog that `names` spell, or that the hand-outs among them name in turn."""
        names = set(names)
        while more := {name for file in self.given_among(names) for name in file.names} - names:
            names |= more
        places = [named_files(names, folder) for folder in self.folders[::-1]]
        found = {name: path for place in places for name, path in place.items() if not self.is_hidden(path)}
        judged = {*self.secrets, *(file.path for file in self.files)}
        return {name: path for name, path in found.items() if path not in judged and not has_prolog_suffix(path)}

    def is_hidden(self, path: Path) -> bool:
        return bool(self.hidden and self.hidden.holds(path))

    def given_among(self, names: Collection[str]) -> list[TeacherFile]:
        last_parts = {name.rpartition("/")[2] for name in names}
        return [file for file in self.files if file.is_given and {file.path.name, file.path.stem} & last_parts]
