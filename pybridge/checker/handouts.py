"""Sorting the files near a suite and a project into helpers, data, solutions and the student's own.

Only files that some code names are looked at. A teacher's Prolog file is a solution if, as a project, it earns
marks that an empty project does not. The only way to know is to try it, which is done once for each run.
"""

from __future__ import annotations

import dataclasses
import functools
import os
import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..paths import PROLOG
from .layout import Layout
from .outline import Outline, has_prolog_suffix, has_tests, named_files, names_in, outline, read_text
from .results import Remark
from .suite import Outcome, Suite

# What a suite may call the file under test, when it loads that file itself.
PROJECT_NAMES = ("projeto", "projecto", "project")
_SOLUTION_NAME = re.compile(r"sol|model|answer|refer|proj", re.IGNORECASE)
_IS_SOLUTION = "it is a solution of the teacher's, and only your own code earns marks"
_IS_CLASSMATES = "it is another project, and only your own code earns marks"
_MOST_OWN_FILES = 200

Trial = Callable[[Layout], Iterator[tuple[str, Outcome]]]


class Handouts:
    """Threads may share one. `folder` is the one that `--helpers` names, and `trial` runs the suite on a layout."""

    def __init__(
        self, suite: Suite, folder: Path | None, spares: Mapping[str, Path], projects: Collection[Path], trial: Trial
    ) -> None:
        self._suite, self._spares, self._trial = suite, dict(spares), trial
        self._folders = [folder] if folder else suite.folders
        # All that lies in a folder of its own is handed out. The suite's folder holds the teacher's secrets too.
        self._hands_out_all = folder is not None and folder not in suite.folders
        self._stand_ins = {*PROJECT_NAMES, *suite.solution_names}
        self._lock = threading.RLock()
        self._verdicts: dict[tuple[Path, tuple[Path, ...]], bool] = {}
        self._baselines: dict[tuple[Path, ...], dict[str, Outcome]] = {}
        self._text = functools.cache(read_text)
        self._outline: Callable[[Path], Outline] = functools.cache(lambda path: outline(self._text(path)))
        self._names: Callable[[Path], set[str]] = functools.cache(lambda path: names_in(self._text(path)))

        first = {name: path for name, path in suite.first.items() if path not in projects}
        named = self._follow(suite.names, [*self._folders, *suite.folders[:1]], first)
        named = {name: path for name, path in named.items() if path not in projects}
        self._data = {name: path for name, path in named.items() if not self._is_prolog(path)}
        candidates = {
            name: path for name, path in named.items() if name not in self._data and path.stem not in self._stand_ins
        }
        self._stand_ins.update(path.stem for path in projects if path.stem not in map(_stem, candidates))
        self._helpers, self._solutions = self._sort(candidates, {})
        self._first = [name for name in first if name in self._helpers]

    def for_empty_project(self) -> Layout:
        return self._layout(_EMPTY, self._helpers, self._data, self._solutions, text="")

    def for_project(
        self, project: Path, home: Path, others: Collection[Path], hidden: Sequence[Path], confined: bool
    ) -> Layout:
        """`home` is the student's own folder. `others` are the run's projects, and `hidden` holds their work."""
        own, foreign, names = self._own_files(project, home, others)
        asked = self._asked_by_student(names, home, [*others, *hidden])
        candidates = {name: path for name, path in asked.items() if self._is_prolog(path)}
        helpers, solutions = self._sort(candidates, self._helpers)
        helpers = {name: path for name, path in helpers.items() if path != project}
        solutions += self._solutions

        for_helpers = self._follow({name for path in helpers.values() for name in self._names(path)}, self._folders)
        data = {name: path for name, path in for_helpers.items() if not self._is_prolog(path)} | self._data
        notes = []
        for name, path in asked.items():
            if name not in candidates and name not in data:
                if self._hands_out_all or not confined:
                    data[name] = path
                elif name not in own:
                    message = f"the project names {name}, which is not handed out; a --helpers folder can hold it"
                    notes.append(Remark("helper", message))
        for name, path in own.items():
            if not has_prolog_suffix(path):
                data.setdefault(name, path)

        layout = self._layout(project, helpers, data, solutions)
        layout.notes = notes
        layout.barred = {path: _IS_SOLUTION for path in solutions if not self._is_own(path, home)}
        layout.barred |= self._barred(foreign, others, helpers, confined)
        layout.hidden += hidden
        self._add_copies(layout, own)
        is_shared = any(place.is_relative_to(home) for place in [*layout.hidden, *others] if place != project)
        layout.readable = [project, *own.values()] if is_shared else [home]
        return layout

    def is_handout(self, path: Path) -> bool:
        """Whether a file among the students' work is a copy of the suite or of a helper."""
        if path.stem.lower() in self._spares or path.name in (file.name for file in self._suite.files):
            return True
        originals = [folder / path.name for folder in self._folders] + list(self._helpers.values())
        for original in originals:
            if original.name != path.name or not original.is_file() or original.stem in self._stand_ins:
                continue
            if original in self._helpers.values() and original == path:
                return True
            # A teacher's template has the name of the finished project, but not its rules.
            if original != path and not self._sort({original.name: original}, self._helpers)[1]:
                copy, known = outline(read_text(path)), self._outline(original)
                return not copy.has_rules or (read_text(path) == self._text(original) and bool(known.defined))
        return False

    def tested_in(self, path: Path) -> int:
        """How many of the predicates that the suite calls, and no helper defines, a file defines."""
        given = {one for helper in self._helpers.values() for one in self._outline(helper).defined}
        return len(set(outline(read_text(path)).defined) & (self._suite.called - given))

    def _layout(
        self,
        project: Path,
        helpers: Mapping[str, Path],
        data: Mapping[str, Path],
        solutions: Iterable[Path],
        text: str | None = None,
    ) -> Layout:
        suite = self._suite
        return Layout(
            project,
            text,
            helpers=dict(helpers),
            first=[name for name in suite.first if name in helpers],
            data=dict(data),
            spares=self._spares,
            modules={path for path in helpers.values() if self._outline(path).is_module} | set(self._spares.values()),
            solutions={*self._stand_ins, project.stem, *(path.stem for path in solutions)},
            suite=suite.path,
            hidden=[PROLOG, *self._folders, *suite.folders, *suite.files, *suite.solutions],
        )

    def _follow(
        self, names: Collection[str], folders: Sequence[Path], start: Mapping[str, Path] | None = None
    ) -> dict[str, Path]:
        """The teacher's files that `names` spell, and those that the Prolog among them names in turn."""
        found = dict(start or {})
        pending = [set(names), *map(self._names, found.values())]
        while pending:
            wanted = pending.pop()
            for folder in folders:
                for name, path in named_files(wanted, folder).items():
                    if name not in found and path not in found.values() and path not in self._suite.files:
                        found[name] = path
                        if has_prolog_suffix(path) and not self._is_known_solution(path):
                            pending.append(self._names(path))
        return found

    def _asked_by_student(self, names: set[str], home: Path, out_of_bounds: Sequence[Path]) -> dict[str, Path]:
        """The teacher's files that a student's code names. A path that it spells never leads out of their folders."""
        bare = {os.path.basename(name) for name in names}
        inside = {name for name in names if not os.path.isabs(name) and ".." not in name}
        asked = self._follow(bare, self._folders) | self._follow(inside, self._folders[:1])
        secrets = [place for place in out_of_bounds if not any(map(_lies_in(place), self._folders))]
        return {
            name: path
            for name, path in asked.items()
            if not self._is_own(path, home)
            and not any(map(path.is_relative_to, secrets))
            and not (self._is_prolog(path) and has_tests(self._text(path)))
            and path.stem not in (helper.stem for helper in self._helpers.values())
        }

    def _own_files(
        self, project: Path, home: Path, others: Collection[Path]
    ) -> tuple[dict[str, Path], set[Path], set[str]]:
        """The student's files that their code or the suite names, the other files that it names, and all names."""
        own: dict[str, Path] = {}
        foreign: set[Path] = set()
        names: set[str] = set()
        pending = [project]
        while pending and len(own) < _MOST_OWN_FILES:
            file = pending.pop()
            try:
                found = names_in(read_text(file)) if file.is_file() else set()
            except OSError:
                continue
            names |= found
            near = named_files(found, file.parent) | named_files(found, project.parent)
            for name, path in near.items():
                if path == project or path in own.values() or path in self._suite.files:
                    continue
                if not self._is_own(path, home) or (path in others and self.tested_in(path)):
                    foreign.add(path)
                else:
                    own[name if name not in own else os.path.relpath(path, project.parent)] = path
                    if has_prolog_suffix(path):
                        pending.append(path)
        for name, path in named_files(self._suite.names, project.parent).items():
            if self._is_own(path, home) and path != project and path not in others and path not in self._suite.files:
                own.setdefault(name, path)
        return own, foreign, names

    def _is_own(self, path: Path, home: Path) -> bool:
        """A link counts as the file that it leads to. A teacher's folder below the student's stays the teacher's."""
        real, home = path.resolve(), home.resolve()
        teachers = [folder.resolve() for folder in (*self._folders, *self._suite.folders[:1])]
        below = [folder for folder in teachers if home in folder.parents]
        return real.is_relative_to(home) and not any(map(real.is_relative_to, below))

    def _barred(
        self, foreign: set[Path], others: Collection[Path], helpers: Mapping[str, Path], confined: bool
    ) -> dict[Path, str]:
        """Those files, of the ones outside the student's folder that the project names, that it may not load."""
        barred = {}
        for path in sorted(foreign):
            real = path.resolve()
            if path in others:
                barred[path] = _IS_CLASSMATES
            elif real in self._suite.solutions or (real.parent == PROLOG / "course" and real.stem in PROJECT_NAMES):
                barred[path] = _IS_SOLUTION
            elif not confined and any(map(real.is_relative_to, self._folders)) and self._is_prolog(real):
                barred |= dict.fromkeys([path] if self._sort({real.name: real}, helpers)[1] else [], _IS_SOLUTION)
        return barred

    def _add_copies(self, layout: Layout, own: Mapping[str, Path]) -> None:
        """The student's versions of helpers: to compare with the teacher's, or to use where there is none."""
        helpers = {path.stem: path for path in layout.helpers.values()}
        for path in filter(has_prolog_suffix, own.values()):
            if path.stem in helpers:
                if read_text(path).strip() != self._text(helpers[path.stem]).strip():
                    layout.differing.add(path.stem)
            elif path.stem in map(_stem, self._suite.names):
                # A second file that defines what the project does is another version of it, and no helper.
                copy = outline(read_text(path))
                if set(copy.defined).isdisjoint(outline(read_text(layout.project)).defined):
                    layout.copies[path.stem] = path
                    layout.modules.update([path] if copy.is_module else [])

    def _is_prolog(self, path: Path) -> bool:
        """Code under another name, such as `model.txt`, counts too."""
        if has_prolog_suffix(path):
            return True
        return path.stat().st_size < 1_000_000 and not self._suite.called.isdisjoint(self._outline(path).defined)

    def _is_known_solution(self, path: Path) -> bool:
        return path in self._suite.solutions or path.stem in PROJECT_NAMES or path.suffix == ".qlf"

    def _sort(self, candidates: Mapping[str, Path], known: Mapping[str, Path]) -> tuple[dict[str, Path], list[Path]]:
        """The helpers, those already `known` included, and the solutions.

        A solution may earn its marks only with a helper's aid, and then the helper would also earn marks with
        the solution's. So the files that look most like helpers are tried first, and each is tried beside the
        helpers that were found before it.
        """
        helpers, solutions = dict(known), []
        for name, path in sorted(candidates.items(), key=lambda item: self._rank(item[1], candidates.values())):
            if self._is_known_solution(path) or self._earns_marks(path, helpers, candidates):
                solutions.append(path)
            else:
                helpers.setdefault(name, path)
        return helpers, solutions

    def _rank(self, path: Path, others: Iterable[Path]) -> tuple[bool, int, bool, int, str]:
        """Helpers are often only facts, are called by solutions, and check or print what a solution works out."""
        own = self._outline(path)
        needs = sum(not own.called.isdisjoint(self._outline(other).defined) for other in others if other != path)
        results = len(self._suite.asked.intersection(own.defined))
        return own.has_rules, needs, bool(_SOLUTION_NAME.search(path.stem)), results, path.name

    def _earns_marks(self, path: Path, helpers: Mapping[str, Path], candidates: Mapping[str, Path]) -> bool:
        if path in helpers.values() or has_tests(self._text(path)):  # the suite may come in several files
            return False
        beside = tuple(helpers.values())
        with self._lock:
            if (path, beside) not in self._verdicts:
                self._verdicts[path, beside] = self._try(path, helpers, candidates)
            return self._verdicts[path, beside]

    def _try(self, path: Path, helpers: Mapping[str, Path], candidates: Mapping[str, Path]) -> bool:
        undecided = [other for other in candidates.values() if other not in helpers.values()]
        empty = self._layout(_EMPTY, helpers, self._data, undecided, text="")
        empty.first = [name for name, helper in helpers.items() if not has_tests(self._text(helper))]
        beside = tuple(helpers.values())
        if beside not in self._baselines:
            self._baselines[beside] = dict(self._trial(empty))
        baseline = self._baselines[beside]

        named = self._follow(self._names(path), [path.parent, *self._folders])
        loads = {name: file for name, file in named.items() if has_prolog_suffix(file) and file != path}
        tried = self._layout(path, {**loads, **helpers}, {**named, **self._data}, undecided)
        tried = dataclasses.replace(tried, first=empty.first)
        earns = feeds_tests = False
        for name, outcome in self._trial(tried):
            before = baseline.get(name, Outcome(skipped=True))
            earns |= outcome.passed and not before.passed
            feeds_tests |= bool(before.lacks and outcome.lacks and before.lacks != outcome.lacks)
            if earns and self._outline(path).has_rules:
                return True
        # Facts that tests feed to other predicates are data, even if one test checks the data alone.
        return earns and not feeds_tests


_EMPTY = Path(os.path.abspath(os.sep), "no folder", "empty project.pl")


def _stem(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0]


def _lies_in(place: Path) -> Callable[[Path], bool]:
    return lambda path: path.is_relative_to(place)
