"""The files that lie near a suite. Only those that some code names are looked at, and each is read once."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ...paths import PROLOG
from ..suites.suite import Suite
from ..workspace.layout import Layout
from ..workspace.outline import Outline, has_prolog_suffix, named_files, names_in, outline, read_text

# What a suite may call the file under test, when it loads that file itself.
PROJECT_NAMES = ("projeto", "projecto", "project")
_EMPTY_PROJECT = Path(os.path.abspath(os.sep), "no folder", "empty project.pl")


class TeacherFiles:
    """`folder` is the one that `--helpers` names, and `spares` are pysolve's copies of helpers, by their stem."""

    def __init__(self, suite: Suite, folder: Path | None, spares: Mapping[str, Path]) -> None:
        self.suite, self.spares = suite, dict(spares)
        self.folders = [folder] if folder else suite.folders
        # All that lies in a folder of its own is handed out. The suite's folder holds the teacher's secrets too.
        self.hands_out_all = folder is not None and folder not in suite.folders
        self.stand_ins = {*PROJECT_NAMES, *suite.solution_names}  # the stems that mean the project to the suite
        self.text = functools.cache(read_text)
        self.outline: Callable[[Path], Outline] = functools.cache(lambda path: outline(self.text(path)))
        self.names: Callable[[Path], set[str]] = functools.cache(lambda path: names_in(self.text(path)))

    def named(
        self, names: Collection[str], folders: Sequence[Path], start: Mapping[str, Path] | None = None
    ) -> dict[str, Path]:
        """The files that `names` spell, and those that the Prolog among them names in turn, beside `start`."""
        found = dict(start or {})
        pending = [set(names), *map(self.names, found.values())]
        while pending:
            wanted = pending.pop()
            for folder in folders:
                for name, path in named_files(wanted, folder).items():
                    if name not in found and path not in found.values() and path not in self.suite.files:
                        found[name] = path
                        if has_prolog_suffix(path) and not self.is_known_solution(path):
                            pending.append(self.names(path))
        return found

    def is_prolog(self, path: Path) -> bool:
        """Code under another name, such as `model.txt`, counts too."""
        if has_prolog_suffix(path):
            return True
        return path.stat().st_size < 1_000_000 and not self.suite.called.isdisjoint(self.outline(path).defined)

    def is_known_solution(self, path: Path) -> bool:
        """A compiled file counts as one, since there is no telling what it holds."""
        return path in self.suite.solutions or path.stem in PROJECT_NAMES or path.suffix == ".qlf"

    def layout(
        self, project: Path | None, helpers: Mapping[str, Path], data: Mapping[str, Path], solutions: Iterable[Path]
    ) -> Layout:
        """The layout of a project, or with None of an empty one, among these files of the teacher's."""
        suite = self.suite
        return Layout(
            project or _EMPTY_PROJECT,
            text=None if project else "",
            helpers=dict(helpers),
            first=[name for name in suite.first if name in helpers],
            data=dict(data),
            spares=self.spares,
            modules={*(path for path in helpers.values() if self.outline(path).is_module), *self.spares.values()},
            solutions={*self.stand_ins, *(path.stem for path in (project or _EMPTY_PROJECT, *solutions))},
            suite=suite.path,
            hidden=[PROLOG, *self.folders, *suite.folders, *suite.files, *suite.solutions],
        )
