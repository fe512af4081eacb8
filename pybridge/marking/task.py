"""Marking one student's work. This is what runs on a thread, or on an executor's worker."""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..checker.results import Report
from ..checking import Options, checker_for
from .choosing import choose
from .gathering import Work


def mark_work(options: Options, pattern: str | None, hidden: Sequence[Path], work: Work) -> Report:
    """Choose the project and check it. The copy of the work is removed afterwards."""
    try:
        checker = checker_for(options)
        project, remarks = choose(work, checker, pattern)
        if project is None:
            return Report("", checker.max_score, found=False, errors=remarks)
        report = checker.check(project, name=work.shown(project), home=work.home, hidden=hidden)
        report.notes[:0] = remarks
        cleaned: Report = _without(_marker_folders(options, work), report)
        return cleaned
    finally:
        shutil.rmtree(work.home, ignore_errors=True)


def teachers_paths(options: Options) -> list[Path]:
    """The suite, the assignment and the helpers, where they are given as files or folders."""
    given = (options.suite, options.assignment, options.helpers)
    return [Path(path).resolve() for path in given if isinstance(path, str) and os.path.isabs(path)]


def _marker_folders(options: Options, work: Work) -> re.Pattern[str]:
    """The marker's folders that a message of Prolog's may name. Their paths differ between runs, and are private."""
    folders = [work.home, *(path if path.is_dir() else path.parent for path in teachers_paths(options))]
    spellings = {text for folder in folders if folder.name for text in (f"{folder}{os.sep}", f"{folder.as_posix()}/")}
    return re.compile("|".join(rf"(?<![\w/]){re.escape(text)}" for text in sorted(spellings, key=len, reverse=True)))


def _without(unwanted: re.Pattern[str], value: Any) -> Any:
    """A copy of a report, or of a part of one, with `unwanted` taken out of every text but the student's source."""
    if isinstance(value, str):
        return unwanted.sub("", value)
    if type(value) in (list, tuple):  # not a Clause, which is a named tuple
        return type(value)(_without(unwanted, item) for item in value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.replace(value, **{name: _without(unwanted, item) for name, item in vars(value).items()})
    return value
