"""`pysolve verify`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..puzzles.kind import Kind
from . import inputs, options, solver_options
from .progress import Progress
from .status import DONE, FAILED


@click.command(short_help="Check an answer against a puzzle's rules.")
@inputs.kind_argument
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.argument("answer", shell_complete=inputs.complete_files)
@solver_options.constraints
@options.timeout
@inputs.reading_options()
def verify(
    kind: Kind, puzzle: str, answer: str, constraints: Path | None, timeout: float | None, reading: Options
) -> None:
    """Name each rule that ANSWER breaks. Any valid answer passes.

    Both are a file, - for stdin, or text. ANSWER is what `pysolve KIND` prints, or its JSON.

    \b
    Example:
      pysolve verify hashi "[[2,0,2]]" "[[[1,1],[1,3],2]]"
    """
    if puzzle == answer == "-":
        raise click.UsageError("PUZZLE and ANSWER cannot both be stdin")
    solver = solver_options.loaded_solver(kind.name, "default", constraints, timeout, reading)
    read = inputs.the_puzzle(solver, puzzle)
    source = inputs.read_source(answer, solver)
    try:
        given = solver.read_answer(read, source.text)
    except PuzzleError as error:
        error.file = source.name or "the answer"
        raise
    with Progress("verifying"):
        complaints = solver.broken_rules(read, given)
    click.echo("\n".join(complaints) or "valid: the answer keeps every rule")
    sys.exit(FAILED if complaints else DONE)
