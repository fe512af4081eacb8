"""The options that choose how puzzles are solved: the kind, `--model`, `--with`, `--goal` and `--blank`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from ..formats.blocks import Options
from ..puzzles import kind_names
from ..puzzles.solvers import MODELS, Solver
from ..puzzles.solving import is_program, solver_for
from . import inputs
from .status import complain

model = click.option(
    "--model",
    type=click.Choice(MODELS),
    default="default",
    help="With plain, solve with library(clpfd) constraints and labeling/2 alone.",
)
constraints = click.option(
    "--with",
    "constraints",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE.pl",
    help="Also keep the constraints that this file's constraints/1 posts.",
)
goal = click.option("--goal", metavar="GOAL", help="For FILE.pl: what to call, with Puzzle and perhaps Solution.")
blank = click.option(
    "--blank",
    metavar="VALUE",
    callback=lambda _context, _option, text: int(text) if text and re.fullmatch("-?[0-9]{1,18}", text) else text,
    help="For FILE.pl: a cell with this value, such as 0, is a blank.",
)


def _kind_or_program(_context: click.Context, _argument: click.Parameter, name: str | None) -> str | None:
    if name is None or is_program(name):
        return name
    if name.lower() not in kind_names():
        raise click.BadParameter(f"{name!r} is not one of {', '.join(kind_names())}, or a file that ends in .pl")
    return name.lower()


def _complete_kinds(context: click.Context, argument: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [CompletionItem(name) for name in kind_names() if name.startswith(typed)]
    return names or inputs.complete_files(context, argument, typed)


kind_or_program = click.argument("kind", metavar="KIND", callback=_kind_or_program, shell_complete=_complete_kinds)


def loaded_solver(kind: str, reading: Options, timeout: float | None, **choices: Any) -> Solver[Any]:
    """The user's Prolog is loaded at once, so that a fault in it is reported once, and not for each puzzle."""
    solver = solver_for(kind, reading, timeout, **choices)
    for warning in solver.load():
        complain(f"warning: {warning}")
    return solver
