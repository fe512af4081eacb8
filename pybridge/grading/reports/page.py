"""Reports as HTML pages, with no script and nothing to fetch."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..records import Report
from . import wording

if TYPE_CHECKING:
    from jinja2 import Environment


def page(reports: Sequence[Report]) -> str:
    """The page of `check --html`."""
    return templates().get_template("check.html").render(reports=reports)


@functools.cache
def templates(*packages: str) -> Environment:
    """The templates of this package, and those of other `packages`, which may build on them."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (*packages, __package__)]),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals["wording"] = wording
    environment.filters["figure"] = wording.figure
    return environment


def _shown(value: object) -> object:
    """Spell out the control characters of every text that a template prints, but not of a macro's own markup."""
    return wording.visible(value) if type(value) is str else value
