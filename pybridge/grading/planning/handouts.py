"""Choosing the files around each project: the teacher's helpers and data, and the student's own."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...paths import PROLOG
from ..records import CheckError, Remark
from ..workspace.layout import Layout
from ..workspace.outline import (
    Indicator,
    has_prolog_suffix,
    has_tests,
    named_files,
    names_in,
    outline,
    read_text,
    words_in,
)
from .solutions import SolutionFinder, Trial
from .teacher_files import PROJECT_NAMES, TeacherFiles

_IS_SOLUTION = "it is a solution of the teacher's, and only your own code earns marks"
_IS_CLASSMATES = "it is another project, and only your own code earns marks"
_SUITE_NAME = re.compile(r"testes?_?(publicos|privados)", re.IGNORECASE)
_MOST_OWN_FILES = 200


class _Named(NamedTuple):
    """What a student's code names."""

    own: dict[str, Path]  # their own files, by the path that spells each
    foreign: set[Path]  # the files outside their folder, and other projects
    names: set[str]  # everything that could be a file's name


class Handouts:
    """Threads may share one. `projects` are those known in advance, which are not the teacher's files."""

    def __init__(self, files: TeacherFiles, projects: Collection[Path], trial: Trial) -> None:
        self._files, suite = files, files.suite
        named = files.named(suite.names, [*files.folders, *suite.folders[:1]], suite.first)
        # `check *.pl` names the suite's data among the projects. A project of facts alone is still found out below.
        named = {
            name: path for name, path in named.items() if path not in projects or not files.outline(path).has_rules
        }
        self._data = {name: path for name, path in named.items() if not files.is_prolog(path)}
        candidates = {
            name: path for name, path in named.items() if name not in self._data and path.stem not in files.stand_ins
        }
        files.stand_ins.update({path.stem for path in projects} - {path.stem for path in candidates.values()})
        self._finder = SolutionFinder(files, self._data, trial)
        self._helpers, self._solutions = self._finder.sort(candidates, {})
        for solution in self._solutions:
            self._refuse_comparison_with(solution)
        for helper in self._helpers.values():
            if has_tests(files.text(helper)):  # the suite comes in several files
                suite.called |= files.outline(helper).called
                suite.names |= files.names(helper)
                suite.words |= words_in(files.text(helper))

    def _refuse_comparison_with(self, solution: Path) -> None:
        """The suite gets the project in a solution's place, so it would hold the project against itself."""
        files, path = self._files, self._files.suite.path
        module = re.search(r"^:-\s*module\((\w+)", files.text(solution), re.MULTILINE)
        text = files.text(path) if module and path and path.is_file() else ""
        for name in re.findall(rf"\b{module[1]}:(\w+)\(", text) if module else ():
            if re.search(rf"(?<![\w:]){name}\(", text):
                raise CheckError(
                    f"{path}: it compares {name} with that of {solution.name}, but a solution is never loaded beside"
                    " a project; use it as the model of an --assignment instead"
                )

    def _is_template_of(self, helper: Path, project: Path) -> bool:
        """Whether the project is this very helper, or a copy of it that the student has filled in."""
        if helper.stem != project.stem or not project.is_file():
            return False
        return helper == project or not set(self._files.outline(helper).defined).isdisjoint(
            outline(read_text(project)).defined
        )

    def _why_solution(self, path: Path) -> str:
        test = self._finder.earned.get(path)
        return f"{_IS_SOLUTION} (by itself it passes {test})" if test else _IS_SOLUTION

    def for_empty_project(self) -> Layout:
        return self._files.layout(None, self._helpers, self._data, self._solutions)

    def for_project(
        self, project: Path, home: Path, others: Collection[Path], hidden: Sequence[Path], confined: bool
    ) -> Layout:
        """`home` is the student's own folder. `others` are the run's projects, and `hidden` holds their work."""
        files, named = self._files, self._named_by(project, home, others)
        asked = self._asked_by_student(named.names, home, [*others, *hidden])
        candidates = {name: path for name, path in asked.items() if files.is_prolog(path)}
        helpers, solutions = self._finder.sort(candidates, self._helpers)
        helpers = {name: path for name, path in helpers.items() if not self._is_template_of(path, project)}
        solutions += self._solutions

        for_helpers = files.named({name for path in helpers.values() for name in files.names(path)}, files.folders)
        data = {name: path for name, path in for_helpers.items() if not files.is_prolog(path)} | self._data
        notes = []
        for name, path in asked.items():
            if name not in candidates and name not in data:
                if files.hands_out_all or not confined:
                    data[name] = path
                elif name not in named.own:
                    message = f"the project names {name}, which is not handed out; a --helpers folder can hold it"
                    notes.append(Remark("helper", message))
        for name, path in named.own.items():
            if not has_prolog_suffix(path):
                data.setdefault(name, path)

        layout = files.layout(project, helpers, data, solutions)
        layout.notes = notes
        layout.barred = {path: self._why_solution(path) for path in solutions if not self._is_own(path, home)}
        layout.barred |= self._barred(named.foreign, others, helpers, confined)
        layout.hidden += hidden
        self._add_copies(layout, named.own)
        is_shared = any(place.is_relative_to(home) for place in [*layout.hidden, *others] if place != project)
        layout.readable = [project, *named.own.values()] if is_shared else [home]
        return layout

    def is_handout(self, path: Path) -> bool:
        """Whether a file among the students' work is a copy of a suite or of a helper."""
        files = self._files
        if path.stem.lower() in files.spares or path.name in (file.name for file in files.suite.files):
            return True
        if _SUITE_NAME.fullmatch(path.stem) or path in self._helpers.values():
            return True
        for original in [*(folder / path.name for folder in files.folders), *self._helpers.values()]:
            is_namesake = original.name == path.name and original != path and original.is_file()
            if is_namesake and original.stem not in files.stand_ins:
                if self._finder.is_solution(original, self._helpers):
                    return False
                # The student's copy may be an older one, or else a template that they have filled in.
                return read_text(path) == files.text(original) or not self.tested_in(path)
        return False

    def tested_in(self, path: Path) -> set[Indicator]:
        """The predicates that the suite calls, and no helper defines, that a file defines."""
        given = {one for helper in self._helpers.values() for one in self._files.outline(helper).defined}
        return set(outline(read_text(path)).defined) & (self._files.suite.called - given)

    def _asked_by_student(self, names: set[str], home: Path, out_of_bounds: Sequence[Path]) -> dict[str, Path]:
        """The teacher's files that a student's code names. A path that it spells never leads out of their folders."""
        files = self._files
        bare = {os.path.basename(name) for name in names}
        inside = {name for name in names if not os.path.isabs(name) and ".." not in name}
        asked = files.named(bare, files.folders) | files.named(inside, files.folders[:1])
        secrets = [place for place in out_of_bounds if not any(one.is_relative_to(place) for one in files.folders)]
        return {
            name: path
            for name, path in asked.items()
            if not self._is_own(path, home)
            and not any(map(path.is_relative_to, secrets))
            and not self._is_other_suite(path)
            and path.stem not in (helper.stem for helper in self._helpers.values())
        }

    def _is_other_suite(self, path: Path) -> bool:
        """The teacher's private tests are no helper, although they earn no marks."""
        files = self._files
        if not files.is_prolog(path) or not has_tests(files.text(path)):
            return False
        return not files.outline(path).defined or path.suffix == ".plt"

    def _named_by(self, project: Path, home: Path, others: Collection[Path]) -> _Named:
        """What the project names, and its own files in turn. The student's files that the suite names count too."""
        suite, found = self._files.suite, _Named({}, set(), set())
        pending = [project]
        while pending and len(found.own) < _MOST_OWN_FILES:
            file = pending.pop()
            try:
                names = names_in(read_text(file)) if file.is_file() else set()
            except OSError:
                continue
            found.names.update(names)
            for name, path in (named_files(names, file.parent) | named_files(names, project.parent)).items():
                if path == project or path in found.own.values() or path in suite.files:
                    continue
                if not self._is_own(path, home) or (path in others and self.tested_in(path)):
                    found.foreign.add(path)
                else:
                    found.own[name if name not in found.own else os.path.relpath(path, project.parent)] = path
                    if has_prolog_suffix(path):
                        pending.append(path)
        for name, path in named_files(suite.names, project.parent).items():
            if self._is_own(path, home) and path != project and path not in others and path not in suite.files:
                found.own.setdefault(name, path)
        return found

    def _is_own(self, path: Path, home: Path) -> bool:
        """A link counts as the file that it leads to. A teacher's folder below the student's stays the teacher's."""
        real, home = path.resolve(), home.resolve()
        teachers = [folder.resolve() for folder in (*self._files.folders, *self._files.suite.folders[:1])]
        below = [folder for folder in teachers if home in folder.parents]
        return real.is_relative_to(home) and not any(map(real.is_relative_to, below))

    def _barred(
        self, foreign: set[Path], others: Collection[Path], helpers: Mapping[str, Path], confined: bool
    ) -> dict[Path, str]:
        """Those files, of the ones outside the student's folder that the project names, that it may not load."""
        files, barred = self._files, {}
        for path in sorted(foreign):
            real = path.resolve()
            is_teachers = not confined and any(map(real.is_relative_to, files.folders)) and files.is_prolog(real)
            is_model = real in files.suite.solutions or (
                real.parent == PROLOG / "course" and real.stem in PROJECT_NAMES
            )
            if path in others and path not in helpers.values():
                barred[path] = _IS_CLASSMATES
            elif is_model or (is_teachers and self._finder.is_solution(real, helpers)):
                barred[path] = _IS_SOLUTION
        return barred

    def _add_copies(self, layout: Layout, own: Mapping[str, Path]) -> None:
        """The student's versions of helpers: to compare with the teacher's, or to use where there is none."""
        helpers = {path.stem: path for path in layout.helpers.values()}
        wanted = {Path(name).stem for name in self._files.suite.names}
        for path in filter(has_prolog_suffix, own.values()):
            if path.stem in helpers:
                if read_text(path).strip() != self._files.text(helpers[path.stem]).strip():
                    layout.differing.add(path.stem)
            elif path.stem in wanted:
                # A second file that defines what the project does is another version of it, and no helper.
                copy = outline(read_text(path))
                if set(copy.defined).isdisjoint(outline(read_text(layout.project)).defined):
                    layout.copies[path.stem] = path
                    layout.modules.update([path] if copy.is_module else [])
