"""Reports as HTML pages, with no script and nothing to fetch."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..scoring import Grade
from . import findings, overview, wording
from .view import for_student

if TYPE_CHECKING:
    from jinja2 import Environment

    from ..planning.summary import Summary


def check_page(grades: Sequence[Grade]) -> str:
    return _templates().get_template("check.html").render(grades=grades)


def student_page(grade: Grade) -> str:
    """It is made from this student's result alone, and links to no other page."""
    return _templates().get_template("student.html").render(grade=for_student(grade))


def class_page(grades: Sequence[Grade], summary: Summary, pages: Mapping[str, str], unmarked: Sequence[str]) -> str:
    template = _templates().get_template("class.html")
    return template.render(grades=grades, summary=summary, pages=pages, unmarked=unmarked)


@functools.cache
def _templates() -> Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, faults=findings, overview=overview)
    environment.filters["figure"] = wording.figure
    return environment


def _shown(value: object) -> object:
    """Spell out the control characters of every text that a template prints, but not of a macro's own markup."""
    return wording.visible(value) if type(value) is str else value
