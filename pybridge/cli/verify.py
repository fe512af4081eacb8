"""`pysolve verify`."""

from __future__ import annotations

import sys

import click

from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..puzzles import solving
from ..puzzles.kind import Kind
from . import inputs, options
from .progress import Progress
from .status import DONE, FAILED


@click.command(short_help="Check an answer against a puzzle's rules.")
@inputs.kind_argument
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.argument("answer", shell_complete=inputs.complete_files)
@options.timeout
@inputs.reading_options()
def verify(kind: Kind, puzzle: str, answer: str, timeout: float | None, reading: Options) -> None:
    """Name each rule that ANSWER breaks. Any valid answer passes.

    Both are a file, - for stdin, or text. ANSWER is what `pysolve KIND` prints, or its JSON.

    \b
    Example:
      pysolve verify hashi "[[2,0,2]]" "[[[1,1],[1,3],2]]"
    """
    if puzzle == answer == "-":
        raise click.UsageError("PUZZLE and ANSWER cannot both be stdin")
    read = inputs.the_puzzle(kind, puzzle, reading)
    source = inputs.read_source(answer, kind)
    try:
        with Progress("verifying"):
            complaints = solving.verify(kind.name, read, source.text, timeout=timeout)
    except PuzzleError as error:
        error.file = source.name or "the answer"
        raise
    click.echo("\n".join(complaints) or "valid: the answer keeps every rule")
    sys.exit(FAILED if complaints else DONE)
