"""Running a command on each puzzle of its input."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import click

from ..engine.errors import PrologError, PrologNotFound
from ..formats.errors import PuzzleError
from ..puzzles.values import Puzzle
from . import inputs
from .progress import Progress
from .status import BAD_INPUT, DONE, UNAVAILABLE, complain

_Found = TypeVar("_Found")


def for_each_puzzle(
    items: Iterator[inputs.Item],
    doing: str,
    work: Callable[[Puzzle], _Found],
    report: Callable[[_Found], int],
    json_failure: dict[str, Any] | None,
) -> int:
    """The highest exit status. A puzzle that is bad or too slow gets a line of its own, as JSON if asked."""
    first = list(itertools.islice(items, 2))
    status = DONE
    with Progress(doing) as progress:
        for number, item in enumerate(itertools.chain(first, items), 1):
            try:
                found = work(inputs.usable(item))
            except PrologNotFound:
                raise
            except (PuzzleError, PrologError) as error:
                word, code = ("invalid", BAD_INPUT) if isinstance(error, PuzzleError) else ("timeout", UNAVAILABLE)
                with progress.aside():
                    if json_failure is not None:
                        click.echo(json.dumps({"status": word, **json_failure, "error": str(error)}))
                    elif len(first) > 1:
                        click.echo(word)
                    complain(error)
            else:
                with progress.aside():
                    code = report(found)
            status = max(status, code)
            progress.advance(number, item.done)
    return status
