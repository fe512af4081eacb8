"""`pysolve count`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from ..formats.blocks import Options
from ..puzzles.kind import Kind
from . import inputs, options, solver_options
from .each import for_each_puzzle
from .status import DONE, complain


@click.command(short_help="Count a puzzle's solutions.")
@inputs.kind_argument
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop counting at N.")
@solver_options.model
@solver_options.constraints
@options.as_json
@options.timeout
@inputs.reading_options()
def count(
    kind: Kind,
    puzzle: str,
    limit: int | None,
    model: str,
    constraints: Path | None,
    as_json: bool,
    timeout: float | None,
    reading: Options,
) -> None:
    """Print the number of solutions of each puzzle in PUZZLE: a file, - for stdin, or its own text.

    \b
    Example:
      pysolve count skyscrapers "4 2 2 1 1 2 2 4 4 2 2 1 1 2 2 4" --limit 10
    """

    def report(found: int) -> int:
        click.echo(json.dumps({"count": found, "complete": found != limit}) if as_json else found)
        if found == limit:
            complain(f"stopped at the limit of {limit}; there may be more solutions")
        return DONE

    solver = solver_options.loaded_solver(kind.name, model, constraints, timeout, reading)
    sys.exit(
        for_each_puzzle(
            inputs.items(solver, [puzzle]),
            "counting",
            lambda one: solver.count(one, limit),
            report,
            {"count": None, "complete": False} if as_json else None,
        )
    )
