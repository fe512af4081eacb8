"""`pysolve rush01`: the 42 school's interface to 4 x 4 Skyscrapers."""

from __future__ import annotations

import sys
from typing import NoReturn

import click

from ..formats.errors import shown
from ..puzzles.solving import solve
from .status import FAILED, complain


class _Verbatim(click.Command):
    """Every argument is data, even one that starts with a dash, but for a lone --help."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args == ["--help"] else ["--", *args])


@click.command(
    cls=_Verbatim,
    short_help="Solve the 42 school's rush01.",
    context_settings={"help_option_names": ["--help"]},
)
@click.argument("arguments", nargs=-1, metavar='"CLUES"')
def rush01(arguments: tuple[str, ...]) -> None:
    """Solve a 4 x 4 Skyscrapers puzzle, or print Error.

    CLUES is one argument of 16 digits from 1 to 4: top, bottom, left, right.

    \b
    Example:
      pysolve rush01 "4 3 2 1 1 2 2 2 4 3 2 1 1 2 2 2"
    """
    if len(arguments) != 1:
        _refuse(f"expected one argument, but got {len(arguments)}")
    clues = arguments[0].split()
    for clue in clues:
        if clue not in ("1", "2", "3", "4"):
            _refuse(f"{shown(clue)} is not a digit from 1 to 4")
    if len(clues) != 16:
        _refuse(f"expected 16 clues, but got {len(clues)}")
    solution = solve("skyscrapers", [int(clue) for clue in clues])
    if solution is None:
        _refuse("no solution (`pysolve explain skyscrapers CLUES` says why)")
    click.echo(solution.text())


def _refuse(cause: str) -> NoReturn:
    click.echo("Error")
    if sys.stderr.isatty():
        complain(cause)
    sys.exit(FAILED)
