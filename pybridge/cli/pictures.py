"""The -o option."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from ..files import write_atomically


def option(help: str, *suffixes: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def check(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
        if path is not None and not path.lower().endswith(suffixes):
            raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}")
        if path is not None and not os.path.isdir(os.path.dirname(path) or "."):
            raise click.BadParameter(f"there is no folder {os.path.dirname(path)}")
        return path

    return click.option("--output", "-o", type=click.Path(dir_okay=False), callback=check, help=help)


def save(path: str, things: Sequence[Any]) -> None:
    """Draw puzzles, solutions or explanations on one sheet."""
    from ..render.svg import to_svg

    write_atomically(path, to_svg([thing.picture() for thing in things]))
