"""`pysolve query`."""

from __future__ import annotations

import sys
import time

import click

from ..engine.errors import PrologTimeout
from ..engine.session import Prolog
from ..engine.toplevel import shown_answers
from ..paths import PROLOG
from . import options
from .status import FAILED, complain

_USUAL_LIMIT = 100


@click.command(short_help="Run a Prolog goal.")
@click.option("--file", "-f", "files", multiple=True, type=click.Path(), help="Load this file first; may be repeated.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help=f"Stop after N answers, not {_USUAL_LIMIT}.")
@click.option("--all", "every", is_flag=True, help="Print every answer.")
@options.timeout
@click.argument("goal")
def query(files: tuple[str, ...], limit: int | None, every: bool, timeout: float | None, goal: str) -> None:
    """Print GOAL's answers, one per line, or false.

    With no file, library(clpfd) and the course's predicates, helpers and public puzzles are loaded.

    \b
    Example:
      pysolve query "puzzle_publico(2, _Puz), ilhas(_Puz, Ilhas)"
    """
    with Prolog(timeout) as prolog:
        for file in files:
            for warning in prolog.consult(file):
                complain(f"warning: {warning}")
        if not files:
            prolog.holds("use_module", f"{PROLOG}/course/projeto.pl")
            prolog.once("use_module(library(clpfd)), consult([codigo_comum, puzzles_publicos])")
        most = limit or (None if every else _USUAL_LIMIT)
        started, number, succeeded = time.monotonic(), 0, False
        for number, answer in enumerate(shown_answers(prolog, goal), 1):
            click.echo(str(answer))
            succeeded = succeeded or not answer.undefined
            if timeout and time.monotonic() - started > timeout:
                raise PrologTimeout(f"the time limit of {timeout:g} s ran out")
            if number == most:
                break
    if number == 0:
        click.echo("false.")
    if not succeeded:
        sys.exit(FAILED)
    if number == _USUAL_LIMIT and not (limit or every):
        complain(f"stopped after {number} answers; --all prints any others")
