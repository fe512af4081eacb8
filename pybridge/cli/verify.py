"""`pysolve verify`."""

from __future__ import annotations

import sys
from typing import Any

import click

from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from . import inputs, options, solver_options
from .progress import Progress
from .status import DONE, FAILED


@click.command(short_help="Check an answer against a puzzle's rules.")
@solver_options.kind_or_program
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.argument("answer", shell_complete=inputs.complete_files)
@solver_options.constraints
@solver_options.goal
@solver_options.blank
@options.timeout
@inputs.reading_options()
def verify(kind: str, puzzle: str, answer: str, timeout: float | None, reading: Options, **choices: Any) -> None:
    """Name each rule that ANSWER breaks. Any valid answer passes.

    KIND is a kind of puzzle or a Prolog file. PUZZLE and ANSWER are each a file, - for stdin, or text. ANSWER is
    what `pysolve solve` prints, or its JSON.

    \b
    Example:
      pysolve verify hashi "[[2,0,2]]" "[[[1,1],[1,3],2]]"
    """
    if puzzle == answer == "-":
        raise click.UsageError("PUZZLE and ANSWER cannot both be stdin")
    solver = solver_options.loaded_solver(kind, reading, timeout, **choices)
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
