"""Reports for a terminal."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Sequence
from fractions import Fraction

import click

from ..records import Report
from .wording import coverage, deduction, figure, findings, summary, total, verdict, visible

# Takes text, and whether it is good news.
Paint = Callable[[str, bool], str]


def plain(text: str, _good: bool) -> str:
    return text


def coloured(text: str, good: bool) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, fg="green" if good else "red")


def full_report(report: Report, paint: Paint = plain) -> str:
    """The marks, then each fault, penalty and note."""
    rows = [
        (
            visible(group.name),
            f"{figure(group.score)}/{figure(group.marks)}",
            paint(verdict(group), not group.failure),
        )
        for group in report.groups()
    ]
    rows.append(("Total", total(report), coverage(report) if report.tests else paint(coverage(report), False)))
    sections = [visible(report.file) + "\n" + textwrap.indent(table(rows), "  ")]
    for title, items in findings(report).items():
        sections.append("\n".join([title, *("  " + item.replace("\n", "\n    ") for item in items)]))
    return "\n\n".join(sections)


def class_table(reports: Sequence[Report], paint: Paint = plain) -> str:
    """One line for each file."""
    rows = [("File", "Score", "Penalty", "Notes", "To fix")]
    for report in reports:
        words = textwrap.shorten(visible(summary(report)), 90, placeholder=" ...")
        outcome = paint(words or ("nothing" if report.passed else "penalties"), report.passed)
        notes = str(len(report.notes) or "")
        rows.append((visible(report.file), total(report), deduction(report.penalty), notes, outcome))
    passed = sum(report.passed for report in reports)
    mean = figure(sum(report.score for report in reports) / Fraction(len(reports)))
    return f"{table(rows)}\n\n{passed} of {len(reports)} passed; the mean score is {mean}"


def table(rows: Sequence[tuple[str, ...]]) -> str:
    """The first column is aligned left, the last not at all, and those between right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, middle, widths[1:]), last]).rstrip()
        for first, *middle, last in rows
    )
