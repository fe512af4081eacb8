"""Telling a teacher's solutions from their helpers.

A Prolog file is a solution if, as a project, it earns marks that an empty project does not. The only way to know
is to try it, which is done once for each run.
"""

from __future__ import annotations

import dataclasses
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from ..suites.suite import Outcome
from ..workspace.layout import Layout
from ..workspace.outline import has_prolog_suffix, has_tests, words_in
from .teacher_files import TeacherFiles

_SOLUTION_NAME = re.compile(r"sol|model|answer|refer|proj", re.IGNORECASE)

# Runs the whole suite on a layout, and gives the name and outcome of each test.
Trial = Callable[[Layout], Iterator[tuple[str, Outcome]]]


class SolutionFinder:
    """Threads may share one. `data` are the files that the suite reads."""

    def __init__(self, files: TeacherFiles, data: Mapping[str, Path], trial: Trial) -> None:
        self._files, self._data, self._trial = files, data, trial
        self.earned: dict[Path, str] = {}  # a test that each solution passes
        self._lock = threading.Lock()
        self._verdicts: dict[tuple[Path, tuple[Path, ...]], bool] = {}
        self._baselines: dict[tuple[Path, ...], dict[str, Outcome]] = {}

    def sort(self, candidates: Mapping[str, Path], known: Mapping[str, Path]) -> tuple[dict[str, Path], list[Path]]:
        """The helpers, those already `known` included, and the solutions.

        A solution may earn its marks only with a helper's aid, and then the helper would also earn marks with
        the solution's. So the files that look most like helpers are tried first, and each is tried beside the
        helpers that were found before it.
        """
        helpers, solutions = dict(known), []
        for name, path in sorted(candidates.items(), key=lambda item: self._rank(item[1], candidates.values())):
            if self.is_solution(path, helpers):
                solutions.append(path)
            else:
                helpers.setdefault(name, path)
        return helpers, solutions

    def is_solution(self, path: Path, helpers: Mapping[str, Path]) -> bool:
        if path in helpers.values():
            return False
        key = path, tuple(helpers.values())
        with self._lock:
            if key not in self._verdicts:
                self._verdicts[key] = self._files.is_known_solution(path) or self._try(path, helpers)
            return self._verdicts[key]

    def _rank(self, path: Path, others: Iterable[Path]) -> tuple[bool, bool, int, bool, int, str]:
        """Data comes first, and then any further files of tests, without which nothing could earn a mark.

        Other helpers are called by solutions, and mostly check or print what a solution works out.
        """
        files, own = self._files, self._files.outline(path)
        needs = sum(not own.called.isdisjoint(files.outline(other).defined) for other in others if other != path)
        results = len(files.suite.asked.intersection(own.defined))
        is_named_so = bool(_SOLUTION_NAME.search(path.stem))
        return own.has_rules, not has_tests(files.text(path)), needs, is_named_so, results, path.name

    def _try(self, path: Path, helpers: Mapping[str, Path]) -> bool:
        files = self._files
        has_benefit_of_doubt = not files.outline(path).has_rules or (
            files.hands_out_all and path.parent in files.folders
        )
        first = [name for name, helper in helpers.items() if not has_tests(files.text(helper))]
        beside = tuple(helpers.values())
        if beside not in self._baselines:
            empty = dataclasses.replace(files.layout(None, helpers, self._data, []), first=first)
            self._baselines[beside] = dict(self._trial(empty))
        baseline = self._baselines[beside]

        named = files.named(files.names(path), [path.parent, *files.folders])
        loads = {name: file for name, file in named.items() if has_prolog_suffix(file) and file != path}
        tried = dataclasses.replace(
            files.layout(path, loads | dict(helpers), named | dict(self._data), []), first=first
        )
        pairs: list[tuple[Outcome, Outcome]] = []
        for name, after in self._trial(tried):
            pairs.append((baseline.get(name, Outcome(skipped=True)), after))
            if after.passed and not pairs[-1][0].passed:
                self.earned.setdefault(path, name)
                if not has_benefit_of_doubt:
                    return True
        if any(after.passed and not before.passed for before, after in pairs):
            # Facts or handouts that tests use on the way to other predicates are helpers,
            # even if one test checks them alone.
            return not any(before.lacks and after.lacks and before.lacks != after.lacks for before, after in pairs)
        # A template earns nothing, but defines all that was missing. Where exceptions are caught, that cannot be told.
        is_complete = any(before.lacks for before, _ in pairs) and not any(after.lacks for _, after in pairs)
        return is_complete and "catch" not in files.suite.words | words_in(files.text(path))
