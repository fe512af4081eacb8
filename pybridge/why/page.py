"""An explanation as a page, or as part of a notebook. It has no script, and fetches nothing."""

from __future__ import annotations

import jinja2

from ..escaping import visible_if_text
from .explanation import Explanation
from .text import place, short_place

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    finalize=visible_if_text,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def as_html(explanation: Explanation, *, whole_page: bool) -> str:
    page = _TEMPLATES.get_template("page.html")
    return page.render(why=explanation, whole_page=whole_page, place=place, short_place=short_place)
