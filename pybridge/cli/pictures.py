"""The -o option."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from ..files import write_atomically
from ..formats.errors import PuzzleError
from ..outputs import refuse_to_overwrite


def option(help: str, *suffixes: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def check(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
        if path is not None and not path.lower().endswith(suffixes):
            raise click.BadParameter(f"the name {path} must end in {' or '.join(suffixes)}")
        if path is not None and not os.path.isdir(os.path.dirname(path) or "."):
            raise click.BadParameter(f"there is no folder {os.path.dirname(path)}")
        return path

    return click.option("--output", "-o", type=click.Path(dir_okay=False), callback=check, help=help)


def check_output(output: str | None, *arguments: str | Path | None) -> None:
    """Refuse an output that would replace a Prolog program, a file among the arguments, or a redirected stdin."""
    if output:
        refuse_to_overwrite(Path(output), [Path("/dev/stdin"), *(Path(given) for given in arguments if given)])


def save(path: str, things: Sequence[Any]) -> None:
    """Draw puzzles, solutions or explanations on one sheet."""
    from ..render.svg import to_svg

    if not all(hasattr(thing, "picture") for thing in things):
        raise PuzzleError("the solution is not a grid, so it has no picture")
    write_atomically(path, to_svg([thing.picture() for thing in things]))
