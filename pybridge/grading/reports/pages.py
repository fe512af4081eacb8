"""Reports as HTML pages, with no script and nothing to fetch."""

from __future__ import annotations

import functools
import html
import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from ...escaping import visible, visible_if_text
from ..scoring import Grade
from . import findings, overview, wording
from .sheets import csv_text, text_cell
from .view import decisions, for_student

if TYPE_CHECKING:
    from jinja2 import Environment

    from ..planning.summary import Summary

TEACHERS = "teacher"
_NAMES = re.compile(r"[\w(,]{40,}")
_LABEL = re.compile(r"(?=.{8}  )(?:[a-z]+(?: [a-z]+)?)? +$")


def check_page(grades: Sequence[Grade]) -> str:
    return _templates().get_template("check.html").render(grades=grades)


def student_page(grade: Grade) -> str:
    """It is made from this student's result alone, and links to no other page."""
    return _templates().get_template("student.html").render(feedback=for_student(grade))


def teacher_page(grade: Grade, students_page: str) -> str:
    """One student in full. It lies in the folder `TEACHERS`."""
    suspects = [clause for test in grade.tests if test.failure for clause in test.failure.suspects or ()]
    marked = {line for remark in (*grade.errors, *grade.penalties) for line in remark.lines}
    marked.update(line for at, source in suspects for line in range(at, at + source.count("\n") + 1))
    row = csv_text([[text_cell(grade.student), "", "1", "Why it is added"]]).rstrip()
    template = _templates().get_template("teacher.html")
    return template.render(grade=grade, decisions=decisions(grade), marked=marked, students_page=students_page, row=row)


def class_page(
    grades: Sequence[Grade], summary: Summary | None, pages: Mapping[str, str], unmarked: Sequence[str]
) -> str:
    template = _templates().get_template("class.html")
    return template.render(grades=grades, summary=summary, pages=pages, unmarked=unmarked)


@functools.cache
def _templates() -> Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=visible_if_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, faults=findings, overview=overview, TEACHERS=TEACHERS)
    environment.filters.update(figure=wording.figure, labelled=_labelled, breakable=_breakable, listing=_listing)
    return environment


def _labelled(line: str) -> tuple[str, str]:
    """The details of a failure have a label, or blanks, in their first ten columns."""
    return (line[:10], line[10:]) if _LABEL.match(line[:10]) else ("", line)


def _breakable(line: str) -> str:
    """Names that together are wider than a phone may be parted after a bracket or a comma, and so stay whole."""
    from markupsafe import Markup

    return Markup(_NAMES.sub(lambda names: re.sub(r"(?<=[(,])", "<wbr>", names[0]), html.escape(visible(line))))


def _listing(source: str, marked: Collection[int]) -> str:
    """An element for each line. A template's own loop would take most of the time of `report`."""
    from markupsafe import Markup

    lines = html.escape(visible(source.expandtabs(4), keep="\n")).removesuffix("\n").split("\n")
    tags = ('<span class="marked">' if number in marked else "<span>" for number in itertools.count(1))
    return Markup("".join(f"{tag}{line}\n</span>" for tag, line in zip(tags, lines)))
