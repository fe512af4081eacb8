"""`pysolve play`."""

from __future__ import annotations

import io
import sys

import click

from ..engine import pool
from ..game.dialogue import HELP, Dialogue
from ..render.terminal import look_for


@click.command(
    short_help="Play Sudoku.",
    help=f"Play the Sudoku in FILE. With no FILE, the game asks for one.\n\n\b\n{HELP}\n\n"
    "\b\nExample:\n  pysolve play sudoku game.txt",
)
@click.argument("game", type=click.Choice(["sudoku"]), metavar="sudoku", expose_value=False)
@click.argument("file", required=False, type=click.Path(readable=False))
def play(file: str | None) -> None:
    pool.warm_up()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    Dialogue(_ask, click.echo, look_for(sys.stdout)).run(file)


def _ask(prompt: str) -> str | None:
    click.echo(prompt, nl=False)
    line = sys.stdin.readline(10_000) if sys.stdin else ""
    if not line or not sys.stdin.isatty():
        click.echo()
    return line.strip().strip("\ufeff") if line else None
