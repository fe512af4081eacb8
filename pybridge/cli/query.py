"""`pysolve query`."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click

from ..engine.errors import LoadError, PrologTimeout
from ..engine.session import Prolog
from ..engine.toplevel import lend_course, shown_answers, without_prompt
from . import options
from .status import FAILED, complain

_USUAL_LIMIT = 100


@click.command(short_help="Run a Prolog goal.")
@click.option("--file", "-f", "files", multiple=True, type=click.Path(), help="Load this file first; may be repeated.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help=f"Stop after N answers, not {_USUAL_LIMIT}.")
@click.option("--all", "every", is_flag=True, help="Print every answer.")
@options.as_json
@options.timeout
@click.argument("goal")
def query(
    files: tuple[str, ...], limit: int | None, every: bool, as_json: bool, timeout: float | None, goal: str
) -> None:
    """Print GOAL's answers, one per line, or false.

    With no file, library(clpfd) and the course's predicates, helpers and public puzzles are loaded. The goal may
    read stdin.

    \b
    Example:
      pysolve query "puzzle_publico(2, _Puz), ilhas(_Puz, Ilhas)"
    """
    stdout = sys.stdout
    # What Prolog prints would spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr if as_json else stdout), Prolog(timeout, stdin=sys.stdin) as prolog:
        load(prolog, files)
        most = limit or (None if every else _USUAL_LIMIT)
        started, number, succeeded = time.monotonic(), 0, False
        for number, (line, undefined) in enumerate((_json_lines if as_json else _text_lines)(prolog, goal), 1):
            click.echo(line, stdout if as_json else None)
            succeeded = succeeded or not undefined
            if timeout and time.monotonic() - started > timeout:
                raise PrologTimeout(f"the time limit of {timeout:g} s ran out")
            if number == most:
                break
    if number == 0 and not as_json:
        click.echo("false.")
    if not succeeded:
        sys.exit(FAILED)
    if number == _USUAL_LIMIT and not (limit or every):
        complain(f"stopped after {number} answers; --all prints any others")


def load(prolog: Prolog, files: tuple[str, ...], *, go_on: bool = False) -> None:
    """Load a command's files, or else the course. With `go_on`, an error in a file is only reported."""
    if not files:
        lend_course(prolog)
        return
    for file in files:
        try:
            messages = prolog.consult(file)
        except LoadError as error:
            if not go_on or error.is_unfinished:
                raise
            messages = error.messages
        for message in messages:
            complain(f"{message.severity}: {message}")
    if paths := prolog.call("pybridge_lookup:stand_ins"):
        complain(f"not found, so taken from the Hashi course: {', '.join(Path(path).name for path in paths)}")


def _text_lines(prolog: Prolog, goal: str) -> Iterator[tuple[str, bool]]:
    """Each answer, and whether it is undefined."""
    return ((str(answer), answer.undefined) for answer in shown_answers(prolog, goal))


def _json_lines(prolog: Prolog, goal: str) -> Iterator[tuple[str, bool]]:
    for answer in prolog.query(without_prompt(goal)):
        yield json.dumps(answer.as_json()), answer.undefined
        if answer and len(answer) == 0:  # with no variable to show, any further answer would be the same
            return
