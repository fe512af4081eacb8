"""The class's marks as a gradebook, as pages and as a table for the terminal."""

from __future__ import annotations

import csv
import io
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..scoring import Mark
from .data import text_cell
from .overview import Overview
from .page import templates
from .text import Paint, plain, table
from .wording import counted, deduction, figure, visible

BYTE_ORDER_MARK = "\ufeff"


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(row)
        yield line.getvalue()


def gradebook(overview: Overview) -> str:
    """CSV: a row for each student, and a column for each predicate, or for each test that names none."""
    header = ["student", "file", "grade", "score", "max_score", "penalty", *map(text_cell, overview.parts), "to_fix"]
    rows: list[Sequence[object]] = [header]
    for row in overview.rows():
        names = text_cell(row.student), text_cell(row.file or "")
        parts = [row.parts.get(name, 0) for name in overview.parts]
        rows.append([*names, row.grade, row.score, row.max_score, row.penalty, *parts, text_cell(row.to_fix)])
    text = "".join(csv_lines(rows))
    # Without the mark, Excel does not take the file for UTF-8, and garbles every accent.
    return text if text.isascii() else BYTE_ORDER_MARK + text


def student_page(mark: Mark) -> str:
    """It is made from this student's result alone, and links to no other page."""
    return templates().get_template("student.html").render(record=mark.record, report=mark.report)


def class_page(overview: Overview, pages: Mapping[str, str], unmarked: Sequence[str]) -> str:
    return templates().get_template("class.html").render(overview=overview, pages=pages, unmarked=unmarked)


def class_table(overview: Overview, paint: Paint = plain) -> str:
    lines = [("Student", "Grade", "Penalty", "Notes", "To fix")]
    for row in overview.rows():
        words = textwrap.shorten(visible(row.to_fix), 100, placeholder=" ...")
        outcome = paint(words or "nothing", not words)
        grade = f"{figure(row.grade)}/{figure(row.max_score)}"
        lines.append((visible(row.student), grade, deduction(row.penalty), str(row.notes or ""), outcome))
    averages = f"the mean grade is {figure(overview.mean)}, and the median {figure(overview.median)}"
    return f"{table(lines)}\n\n{counted(len(overview), 'student')}; {averages}"
