"""Taking out of a report what differs from one run to the next, or is private to the marker."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..records import Report

_SCRATCH = r"""(?:\w:)?/[^\s'"]*?/pysolve-\w+/scratch/(?:work/)?"""
_VARIABLE_NUMBER = r"(?<=\b_)G?\d{3,}\b"


def tidy(report: Report, folders: Iterable[Path]) -> None:
    """Name files without the scratch folder or one of `folders`, and unbound variables without their numbers."""
    spellings = {text for folder in folders if folder.name for text in (f"{folder}{os.sep}", f"{folder.as_posix()}/")}
    places = [rf"(?<![\w/]){re.escape(text)}" for text in sorted(spellings, key=len, reverse=True)]
    unwanted = re.compile("|".join([_SCRATCH, _VARIABLE_NUMBER, *places]))
    report.errors, report.penalties, report.notes = _without(unwanted, [report.errors, report.penalties, report.notes])
    report.tests = [dataclasses.replace(test, failure=_without(unwanted, test.failure)) for test in report.tests]


def _without(unwanted: re.Pattern[str], value: Any) -> Any:
    """A copy of a part of a report, with `unwanted` taken out of every text but the student's source."""
    if isinstance(value, str):
        return unwanted.sub("", value)
    if isinstance(value, list):
        return [_without(unwanted, item) for item in value]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.replace(value, **{name: _without(unwanted, item) for name, item in vars(value).items()})
    return value
