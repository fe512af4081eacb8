"""`pysolve hint`."""

from __future__ import annotations

import itertools
import json
import sys

import click

from ..files import write_atomically
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..puzzles.explaining import kind_with_steps
from ..puzzles.hinting import Hint, hint_for
from ..puzzles.kind import Kind
from ..puzzles.positions import Entries, read_entries, without_position
from ..puzzles.solvers import KindSolver
from ..puzzles.values import Puzzle
from ..render.terminal import look_for
from . import inputs, options, pictures
from .each import for_each_puzzle
from .status import DONE, FAILED
from .telling import conflict_text, steps_text


@click.command(short_help="Give the next move from your own position, or the mistake in it.")
@inputs.kind_argument
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.argument("position", required=False, shell_complete=inputs.complete_files)
@options.as_json
@pictures.option("Also write a page that shows the hint, FILE.html.", ".html")
@options.timeout
@inputs.reading_options()
def hint(
    kind: Kind,
    puzzle: str,
    position: str | None,
    as_json: bool,
    output: str | None,
    timeout: float | None,
    reading: Options,
) -> None:
    """Give the steps to the next value or bridge, or name the entries that are wrong.

    PUZZLE and POSITION are each a file, - for stdin, or text. POSITION is a partial answer, in any form that
    `pysolve verify` takes. Without it, the hint is for the start, or for the bridges or marks that PUZZLE shows.

    \b
    Example:
      pysolve hint sudoku "..3.4......1.2.." "21.............."
    """
    pictures.check_output(output, puzzle, position)
    kind_with_steps(kind.name)
    if puzzle == position == "-":
        raise click.UsageError("PUZZLE and POSITION cannot both be stdin")
    solver = KindSolver(kind, reading, timeout)

    def work(one: Puzzle) -> Hint:
        return hint_for(without_position(one), _entries(solver, one, position), timeout)

    def report(found: Hint) -> int:
        if output:
            write_atomically(output, found.html())
        click.echo(json.dumps(found.as_json()) if as_json else _as_text(found))
        return DONE if found.status in ("hint", "solved") else FAILED

    items = inputs.items(solver, [puzzle])
    if position is not None or output:
        first, *others = itertools.islice(items, 2)
        if others:
            cause = "a second puzzle starts here, but with POSITION or -o this takes only one"
            raise PuzzleError(cause, others[0].entry.line, 1, others[0].source)
        items = iter([first])
    sys.exit(for_each_puzzle(items, "thinking", work, report, {} if as_json else None))


def _entries(solver: KindSolver, puzzle: Puzzle, position: str | None) -> Entries:
    if position is None:
        return read_entries(solver.kind, puzzle)
    source = inputs.read_source(position, solver)
    try:
        return read_entries(solver.kind, puzzle, source.text)
    except PuzzleError as error:
        error.file = source.name or "the position"
        raise


def _as_text(found: Hint) -> str:
    look = look_for(sys.stdout)
    if found.status == "solved":
        return found.headline()
    if found.status == "mistake":
        return "\n".join(f"{look.paint('mistake', 'alert')}: {mistake.reason}" for mistake in found.mistakes)
    steps = steps_text(found.steps, look)
    if found.status == "unsolvable":
        return f"{conflict_text(found.headline(), found.conflict, look)}\n\n{steps}"
    return steps
