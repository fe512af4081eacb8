"""`pysolve query`."""

from __future__ import annotations

import itertools
import sys
import time

import click

from ..engine.errors import PrologTimeout
from ..engine.session import Prolog
from ..engine.terms import String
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
        prolog.call("pybridge_loader:load_module", f"{PROLOG}/bridge/toplevel.pl")
        if not files:
            prolog.holds("use_module", f"{PROLOG}/course/projeto.pl")
            prolog.once("use_module(library(clpfd)), consult([codigo_comum, puzzles_publicos])")
        started, number = time.monotonic(), 0
        answers = prolog.query("pybridge_toplevel:answer_text(Goal, Text)", Goal=String(goal.removeprefix("?-")))
        for answer in itertools.islice(answers, limit or (None if every else _USUAL_LIMIT)):
            click.echo(answer["Text"])
            number += 1
            if timeout and time.monotonic() - started > timeout:
                raise PrologTimeout(f"the time limit of {timeout:g} s ran out")
    if number == 0:
        click.echo("false.")
        sys.exit(FAILED)
    if number == _USUAL_LIMIT and not (limit or every):
        complain(f"stopped after {number} answers; --all prints any others")
