"""The batch loop: running a command on each puzzle of its input."""

from __future__ import annotations

import contextlib
import itertools
import json
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

import click

from ..batch import in_order
from ..engine.errors import PrologError, PrologNotFound, PrologResourceError, PrologTimeout
from ..formats.errors import PuzzleError
from ..puzzles.constraints import UsersCodeError
from . import inputs
from .progress import Progress
from .status import BAD_INPUT, DONE, FAILED, UNAVAILABLE, complain

_Found = TypeVar("_Found")
_EXIT = {"unsolvable": FAILED, "invalid": BAD_INPUT, "timeout": UNAVAILABLE, "error": UNAVAILABLE}


class NoSolution(Exception):
    """A command's work raises this for an impossible puzzle. The terminal gets `advice` after the message."""

    def __init__(self, message: str, puzzle: Any, advice: str = "") -> None:
        super().__init__(message)
        self.puzzle, self.advice = puzzle, advice


def for_each_puzzle(
    items: Iterator[inputs.Item],
    doing: str,
    work: Callable[[Any], _Found | Generator[_Found, None, None]],
    report: Callable[[_Found], int],
    json_failure: dict[str, Any] | None,
    *,
    jobs: int = 1,
    spaced: bool = False,
    on_failure: Callable[[Exception], None] | None = None,
) -> int:
    """Call `work` on each puzzle, and `report` on what it returns or yields. Returns the highest exit status.

    A puzzle on which the work fails gets a line of its own, which is JSON with the keys of `json_failure` unless
    that is None. With `spaced`, an empty line parts the results.
    """

    def attempt(item: inputs.Item) -> tuple[inputs.Item, Iterator[_Found | Exception]]:
        results = _results(work, item)
        # The first result is computed here, on a job's thread. Any others are computed as they are printed.
        return item, itertools.chain(list(itertools.islice(results, 1)), results)

    first = list(itertools.islice(items, 2))
    status, is_first_result = DONE, True
    attempts = in_order(attempt, itertools.chain(first, items), jobs)
    with Progress(doing) as progress, contextlib.closing(attempts):
        for number, (item, results) in enumerate(attempts, 1):
            if not isinstance(item.entry.puzzle, PuzzleError):
                with progress.aside():
                    inputs.usable(item)  # prints the reader's note
            for result in results:
                with progress.aside():
                    if spaced and not is_first_result:
                        click.echo()
                    if isinstance(result, Exception):
                        code = _report_failure(result, item, json_failure, is_batch=len(first) > 1)
                    else:
                        code = report(result)
                if on_failure and isinstance(result, Exception):
                    on_failure(result)
                status, is_first_result = max(status, code), False
            progress.advance(number, item.done)
    return status


def _results(
    work: Callable[[Any], _Found | Generator[_Found, None, None]], item: inputs.Item
) -> Iterator[_Found | Exception]:
    """What the work gives for one puzzle, and then the error that ended it, if one did."""
    if isinstance(item.entry.puzzle, PuzzleError):
        yield item.entry.puzzle
        return
    try:
        found = work(item.entry.puzzle)
        if isinstance(found, Generator):
            yield from found
        else:
            yield found
    except PrologNotFound:
        raise
    except (PuzzleError, PrologError, NoSolution) as error:
        yield error


def _status_word(error: Exception) -> str:
    if isinstance(error, NoSolution):
        return "unsolvable"
    if isinstance(error, PrologTimeout | PrologResourceError):
        return "timeout"
    if isinstance(error, PuzzleError | UsersCodeError):
        return "invalid"
    return "error"


def _report_failure(error: Exception, item: inputs.Item, json_failure: dict[str, Any] | None, is_batch: bool) -> int:
    word = _status_word(error)
    if json_failure is not None:
        click.echo(json.dumps({"status": word, **json_failure, "error": str(error)}))
    elif word == "unsolvable":
        click.echo("no solution")
    elif is_batch:
        click.echo(word)
    # An error from reading names its own place.
    place = f"{inputs.place(item)}: " if is_batch and not isinstance(error, PuzzleError) else ""
    advice = error.advice if isinstance(error, NoSolution) else ""
    complain(f"{place}{error}{advice}")
    return _EXIT[word]
