"""`pysolve explain`."""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from ..files import write_atomically
from ..formats.blocks import Options
from ..puzzles import explaining
from ..puzzles.explaining import Explanation
from ..puzzles.kind import Kind
from ..puzzles.solvers import KindSolver
from ..render.terminal import look_for
from . import inputs, options, pictures
from .each import for_each_puzzle
from .progress import Progress
from .status import DONE, FAILED
from .telling import conflict_text, steps_text

_DIFFERENCES_SHOWN = 12


@click.command(short_help="Show the steps to the solution, or why there is none.")
@inputs.kind_argument
@click.argument("puzzle", shell_complete=inputs.complete_files)
@click.option("--next", "only_next", is_flag=True, help="Give just the next step.")
@click.option(
    "--project",
    type=click.Path(exists=True, dir_okay=False),
    help="Hashi: build the bridges with this file's predicates, and stop where they go wrong.",
)
@options.as_json
@pictures.option("Also write a page that steps through it, FILE.html, or a picture, FILE.svg.", ".html", ".svg")
@options.timeout
@inputs.reading_options()
def explain(
    kind: Kind,
    puzzle: str,
    only_next: bool,
    project: str | None,
    as_json: bool,
    output: str | None,
    timeout: float | None,
    reading: Options,
) -> None:
    """Give the solution as deductions, easiest first, or the clues that cannot hold together.

    PUZZLE is a file, - for stdin, or its own text.

    \b
    Example:
      pysolve explain skyscrapers "2 2 1 3 3 2 2 1 2 1 3 2 3 2 1 2"
    """
    pictures.check_output(output, puzzle, project)
    if project and not kind.replay:
        raise click.UsageError(f"--project does not apply to {kind.name}")

    def work(one: Any) -> Explanation:
        return explaining.explain(kind.name, one, limit=1 if only_next else None, timeout=timeout)

    def report(found: Explanation) -> int:
        fault = None
        if project and kind.replay and found.status == "solved":
            fault = next(kind.replay(found.puzzle, found.steps, project, timeout), None)
        if fault:
            found = found._replace(steps=found.steps[: fault[0]], solution=None, differences=[])
        if as_json:
            extra = {"project": {"step": fault[0], "difference": fault[1]} if fault else None} if project else {}
            click.echo(json.dumps(found.as_json() | extra))
        else:
            click.echo(_as_text(kind, found))
            if project and found.status == "solved":
                click.echo(f"\n{project}: {fault[1] if fault else 'every state agrees with the reference'}")
        return FAILED if fault or found.status != "solved" else DONE

    solver = KindSolver(kind, reading, timeout)
    if output:
        with Progress("explaining"):
            found = work(inputs.the_puzzle(solver, puzzle))
        write_atomically(output, found.svg() if output.lower().endswith(".svg") else found.html())
        sys.exit(report(found))
    items = inputs.items(solver, [puzzle])
    sys.exit(for_each_puzzle(items, "explaining", work, report, {} if as_json else None))


def _as_text(kind: Kind, found: Explanation) -> str:
    look = look_for(sys.stdout)
    parts = [steps_text(found.steps, look)]
    if found.status != "solved":
        parts.insert(0, conflict_text(found.headline(), found.conflict, look))
    if found.solution is not None:
        parts.append(kind.show(found.puzzle, found.solution, look))
    if found.solution is not None and found.differences:
        symbol = found.puzzle.details.symbol
        lines = [
            f"  {' to '.join(f'({row},{column})' for row, column in where)}: {' or '.join(map(symbol, values))}"
            for where, values in found.differences[:_DIFFERENCES_SHOWN]
        ]
        if more := len(found.differences) - len(lines):
            lines.append(f"  and {more} more")
        parts.append("\n".join([f"{found.headline()}; two of them differ at", *lines]))
    return "\n\n".join(filter(None, parts))
