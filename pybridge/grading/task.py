"""Marking one student's work. This is what runs on a thread, or on an executor's worker."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .api import Options, checker_for
from .intake.choosing import choose
from .intake.gathering import Work
from .records import Report


def mark_work(options: Options, pattern: str | None, hidden: Sequence[Path], work: Work) -> Report:
    """Choose the project and check it. The copy of the work is removed afterwards."""
    try:
        checker = checker_for(options)
        project, remarks = choose(work, checker, pattern)
        if project is None:
            return Report("", checker.max_score, found=False, errors=remarks)
        report = checker.check(project, name=work.shown(project), home=work.home, hidden=hidden)
        report.notes[:0] = remarks
        return report
    finally:
        shutil.rmtree(work.home, ignore_errors=True)


def teachers_paths(options: Options) -> list[Path]:
    """The suite, the assignment and the helpers, where they are given as files or folders."""
    given = (options.suite, options.assignment, options.helpers)
    return [Path(path).resolve() for path in given if isinstance(path, str) and os.path.isabs(path)]
