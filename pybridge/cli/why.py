"""`pysolve why`."""

from __future__ import annotations

import contextlib
import json
import sys
from pathlib import Path

import click

from ..engine.explaining import DEFAULT_SECONDS, MODULE
from ..engine.modules import load_module
from ..engine.session import Prolog
from ..engine.toplevel import without_prompt
from ..files import write_atomically
from ..outputs import refuse_to_overwrite
from . import options
from .query import load
from .status import FAILED


@click.command(short_help="Explain why a Prolog goal is true, false, raises or loops.")
@click.option("--file", "-f", "files", multiple=True, type=click.Path(), help="Load this file first; may be repeated.")
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="Show N levels of calls, not only a screenful.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Also write it as an HTML page.")
@options.as_json
@options.timeout
@click.argument("goal")
def why(
    files: tuple[str, ...], depth: int | None, output: Path | None, as_json: bool, timeout: float | None, goal: str
) -> None:
    """Run GOAL as far as its first answer, and show what it did.

    The status is 0 if it is true, and 1 if not. The time limit is 5 s unless --timeout gives another.

    \b
    Examples:
      pysolve why "member(X, [1,2]), X > 1"
      pysolve why "cria_ponte((1,1), (1,3), P)" -f projeto.pl
    """
    if output:
        refuse_to_overwrite(output, map(Path, files))
    limit = timeout or DEFAULT_SECONDS
    # What Prolog prints would spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout), Prolog(stdin=sys.stdin) as prolog:
        load_module(prolog, MODULE)  # before the user's files, so that it comes from the cache
        prolog.timeout = max(limit, DEFAULT_SECONDS)
        load(prolog, files, go_on=True)
        explanation = prolog.why(without_prompt(goal), limit)
        prolog.once("format(user_output, '~N', [])")
    click.echo(json.dumps(explanation.as_json()) if as_json else explanation.text(depth))
    if output:
        write_atomically(output, explanation.html())
    if not explanation:
        sys.exit(FAILED)
