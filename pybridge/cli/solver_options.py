"""The options that choose how puzzles are solved: `--model` and `--with`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..formats.blocks import Options
from ..puzzles.solvers import MODELS, Solver
from ..puzzles.solving import solver_for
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


def loaded_solver(
    kind: str, model: str, constraints: Path | None, timeout: float | None, reading: Options
) -> Solver[Any]:
    """The user's Prolog is loaded at once, so that a fault in it is reported once, and not for each puzzle."""
    solver = solver_for(kind, model, constraints, timeout, reading)
    for warning in solver.load():
        complain(f"warning: {warning}")
    return solver
