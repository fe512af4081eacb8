"""`pysolve count`."""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from ..formats.blocks import Options
from . import inputs, options, solver_options
from .each import for_each_puzzle
from .status import DONE, complain


@click.command(short_help="Count a puzzle's solutions.")
@solver_options.kind_or_program
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop counting at N.")
@solver_options.model
@solver_options.constraints
@solver_options.goal
@solver_options.blank
@options.as_json
@options.timeout
@inputs.reading_options()
def count(
    kind: str, puzzle: str, limit: int | None, as_json: bool, timeout: float | None, reading: Options, **choices: Any
) -> None:
    """Print the number of solutions of each puzzle in PUZZLE: a file, - for stdin, or its own text.

    KIND is a kind of puzzle or a Prolog file, as for `pysolve solve`.

    \b
    Example:
      pysolve count skyscrapers "4 2 2 1 1 2 2 4 4 2 2 1 1 2 2 4" --limit 10
    """

    def report(found: int) -> int:
        click.echo(json.dumps({"count": found, "complete": found != limit}) if as_json else found)
        if found == limit:
            complain(f"stopped at the limit of {limit}; there may be more solutions")
        return DONE

    solver = solver_options.loaded_solver(kind, reading, timeout, **choices)
    sys.exit(
        for_each_puzzle(
            inputs.items(solver, [puzzle]),
            "counting",
            lambda one: solver.count(one, limit),
            report,
            {"count": None, "complete": False} if as_json else None,
        )
    )
