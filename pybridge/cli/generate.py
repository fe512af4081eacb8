"""`pysolve generate`."""

from __future__ import annotations

import itertools
import json

import click

from ..puzzles.generating import DIFFICULTIES, new_puzzles
from ..puzzles.kind import Kind
from . import inputs, options, pictures
from .progress import Progress


@click.command(short_help="Make new puzzles.")
@inputs.kind_argument
@click.option("--size", type=int, required=True, metavar="N", help="Make the grid N x N.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same puzzles.")
@click.option("--number", type=click.IntRange(1, 10**9), default=1, metavar="K", help="Make K different puzzles.")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES), help="The level of the hardest step needed.")
@options.as_json
@pictures.option("Also draw the puzzles, to FILE.svg.", ".svg")
@options.timeout
def generate(
    kind: Kind,
    size: int,
    seed: int | None,
    number: int,
    difficulty: str | None,
    as_json: bool,
    output: str | None,
    timeout: float | None,
) -> None:
    """Make puzzles with exactly one solution, in a form that `pysolve KIND` reads.

    \b
    Example:
      pysolve generate sudoku --size 9 --difficulty medium --seed 1
    """
    drawn = []
    with Progress("generating") as progress:
        for count, puzzle in enumerate(
            itertools.islice(new_puzzles(kind.name, size, difficulty, seed, timeout), number), 1
        ):
            with progress.aside():
                click.echo(json.dumps({"puzzle": puzzle}) if as_json else "\n" * (count > 1) + puzzle.text())
            progress.advance(count, count / number)
            if output:
                drawn.append(puzzle)
    if output:
        pictures.save(output, drawn)
