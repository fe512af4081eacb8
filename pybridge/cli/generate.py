"""`pysolve generate`."""

from __future__ import annotations

import itertools
import json

import click

from ..files import write_atomically
from ..puzzles.generating import DIFFICULTIES, SYMMETRIES, booklet, new_puzzles
from ..puzzles.kind import Kind
from . import inputs, options, pictures
from .progress import Progress


@click.command(short_help="Make new puzzles.")
@inputs.kind_argument
@click.option(
    "--size",
    metavar="N",
    help="Make the grid N x N; Hashi and towers take ROWSxCOLUMNS too. Each kind has a usual size, as 9 for Sudoku.",
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same puzzles.")
@click.option("--number", type=click.IntRange(1, 10**9), default=1, metavar="K", help="Make K different puzzles.")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES), help="The level of the hardest step needed.")
@click.option("--symmetry", type=click.Choice(SYMMETRIES), help="Of a Sudoku's givens. The default is rotational.")
@options.as_json
@pictures.option("Also write a booklet with solutions, FILE.html, or draw the puzzles, FILE.svg.", ".html", ".svg")
@options.timeout
def generate(
    kind: Kind,
    size: str | None,
    seed: int | None,
    number: int,
    difficulty: str | None,
    symmetry: str | None,
    as_json: bool,
    output: str | None,
    timeout: float | None,
) -> None:
    """Make puzzles with exactly one solution, in a form that `pysolve KIND` reads.

    \b
    Example:
      pysolve generate sudoku --difficulty medium --seed 1
    """
    pictures.check_output(output)
    made = []
    puzzles = new_puzzles(kind.name, size, difficulty, symmetry, seed, timeout)
    with Progress("generating") as progress:
        for count, new in enumerate(itertools.islice(puzzles, number), 1):
            with progress.aside():
                if count > 1 and not as_json:
                    click.echo()
                click.echo(json.dumps(new._asdict()) if as_json else new.puzzle.text())
            progress.advance(count, count / number)
            if output:
                made.append(new)
    if output and output.lower().endswith(".html"):
        write_atomically(output, booklet(made))
    elif output:
        pictures.save(output, [new.puzzle for new in made])
