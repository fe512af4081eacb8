"""Grades as CSV, for a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ...escaping import visible
from ..scoring import Grade
from .findings import summary
from .wording import number

BYTE_ORDER_MARK = "\ufeff"
OWN_COLUMNS = ("student", "file", "grade", "score", "max_score", "penalty", "adjustment", "max_grade", "to_fix")
_FORMULA_STARTS = ("=", "+", "-", "@")


def gradebook(grades: Sequence[Grade]) -> str:
    """A row for each student or project, and a column for each predicate, or for each test that names none.

    Those columns and the penalty are as the teacher adjusted them, so that they add up to the grade.
    """
    columns = list(dict.fromkeys(name for grade in grades for name in grade.scheme.columns))
    manual, has_added = list(grades[0].scheme.manual), any(grade.added for grade in grades)
    names = ["student", "file", "grade"] if grades[0].student else ["file"]
    by_hand = [*map(text_cell, manual), *["adjustment"] * has_added, *["max_grade"] * bool(manual)]
    rows: list[Sequence[object]] = [
        [*names, "score", "max_score", "penalty", *map(text_cell, columns), *by_hand, "to_fix"]
    ]
    for grade in grades:
        file, scores = text_cell(grade.evidence.file), grade.adjusted_scores
        start = [text_cell(grade.student), file, number(grade.final)] if grade.student else [file]
        marks = [grade.score, grade.max_score, grade.penalty, *(scores.get(name, Fraction(0)) for name in columns)]
        given = [*map(grade.given.get, manual), *[grade.added] * has_added, *[grade.max_grade] * bool(manual)]
        cells = ["" if one is None else number(one) for one in (*marks, *given)]
        rows.append([*start, *cells, text_cell(summary(grade))])
    return for_excel(csv_text(rows))


def for_excel(text: str) -> str:
    """Without the mark, Excel does not take the file for UTF-8, and garbles every accent."""
    return text if text.isascii() else BYTE_ORDER_MARK + text


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",", line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even one that splits cells at semicolons."""
    parts = visible(text).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)
