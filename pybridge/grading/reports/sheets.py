"""Grades as CSV, for a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from ..scoring import Grade
from .findings import summary
from .wording import number, visible

BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@")


def gradebook(grades: Sequence[Grade]) -> str:
    """A row for each student or project, and a column for each predicate, or for each test that names none."""
    scores = [{group.name: group.score for group in grade.groups} for grade in grades]
    parts = list(dict.fromkeys(name for row in scores for name in row))
    names = ["student", "file", "grade"] if grades[0].student else ["file"]
    rows: list[Sequence[object]] = [[*names, "score", "max_score", "penalty", *map(text_cell, parts), "to_fix"]]
    for grade, row in zip(grades, scores):
        file = text_cell(grade.evidence.file)
        start = [text_cell(grade.student), file, number(grade.final)] if grade.student else [file]
        totals = map(number, (grade.score, grade.max_score, grade.penalty))
        rows.append(
            [*start, *totals, *(number(row[name]) if name in row else 0 for name in parts), text_cell(summary(grade))]
        )
    text = csv_text(rows)
    # Without the mark, Excel does not take the file for UTF-8, and garbles every accent.
    return text if text.isascii() else BYTE_ORDER_MARK + text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even one that splits cells at semicolons."""
    parts = visible(text).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)
