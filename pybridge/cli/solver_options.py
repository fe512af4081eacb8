"""The options that choose how puzzles are solved: `--model` and `--with`."""

from __future__ import annotations

from pathlib import Path

import click

from ..puzzles.calls import solver_files
from ..puzzles.kind import Kind
from ..puzzles.solving import MODELS, Solver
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


def solver_for(kind: Kind, model: str, constraints: Path | None, timeout: float | None) -> Solver:
    """The constraints are loaded at once, so that a fault in them is reported once, and not for each puzzle."""
    solver = Solver(model, constraints, timeout)
    if solver.constraints:
        with solver.constraints.borrow(*solver_files(kind.name), timeout=timeout):
            for warning in solver.constraints.warnings:
                complain(f"warning: {warning}")
    return solver
