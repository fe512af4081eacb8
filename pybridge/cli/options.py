"""Options that several commands share."""

from __future__ import annotations

import math

import click


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("it must be a number of seconds")
    return value


timeout = click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    callback=_finite,
    metavar="SECONDS",
    help="The time limit for each puzzle, goal or test.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
jobs = click.option("--jobs", "-j", type=click.IntRange(1, 256), metavar="N", help="Work on N at a time.")
