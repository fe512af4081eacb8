"""Reports for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from ...escaping import visible
from ...render.terminal import Look
from ..scoring import Grade
from .findings import findings, is_unwritten, summary, verdict
from .overview import averages
from .wording import counted, coverage, deduction, figure, total

_PLAIN = Look()


def full_report(grade: Grade, look: Look = _PLAIN) -> str:
    """The marks, then each fault, penalty and note."""
    rows = []
    unwritten = [group for group in grade.groups if is_unwritten(group)]
    for group in (group for group in grade.groups if group not in unwritten or len(unwritten) == 1):
        words = look.paint(verdict(group), "alert" if group.failure else "good")
        rows.append((visible(group.name), f"{figure(group.score)}/{figure(group.marks)}", words))
    if len(unwritten) > 1:  # they are named below
        marks = f"0/{figure(sum(group.marks for group in unwritten))}"
        rows.append((f"{len(unwritten)} others", marks, look.paint("missing", "alert")))
    rows.append(("Total", total(grade), coverage(grade) if grade.tests else look.paint(coverage(grade), "alert")))
    sections = [visible(grade.evidence.file) + "\n" + textwrap.indent(table(rows), "  ")]
    for title, items in findings(grade).items():
        sections.append("\n".join([title, *("  " + item.replace("\n", "\n    ") for item in items)]))
    return "\n\n".join(sections)


def class_table(grades: Sequence[Grade], look: Look = _PLAIN) -> str:
    """One line for each student, or else for each file."""
    rows = [(*(("Student", "Grade") if grades[0].student else ("File", "Score")), "Penalty", "Notes", "To fix")]
    for grade in grades:
        words = textwrap.shorten(visible(summary(grade)), 100, placeholder=" ...")
        name, outcome = (
            visible(grade.student or grade.evidence.file),
            look.paint(words or "nothing", "alert" if words else "good"),
        )
        rows.append((name, total(grade), deduction(grade.penalty), str(len(grade.notes) or ""), outcome))
    if grades[0].student:
        mean, median = map(figure, averages(grades))
        return f"{table(rows)}\n\n{counted(len(grades), 'student')}; the mean grade is {mean}, and the median {median}"
    passed, mean = sum(grade.passed for grade in grades), figure(sum(grade.score for grade in grades) / len(grades))
    return f"{table(rows)}\n\n{passed} of {len(grades)} passed; the mean score is {mean}"


def table(rows: Sequence[tuple[str, ...]]) -> str:
    """The first column is aligned left, the last not at all, and those between right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, middle, widths[1:]), last]).rstrip()
        for first, *middle, last in rows
    )
