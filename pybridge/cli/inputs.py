"""The PUZZLE argument: a file, `-` or the puzzle's own text."""

from __future__ import annotations

import functools
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from ..formats.errors import PuzzleError
from ..formats.text import read_text
from ..puzzles import kind_names
from ..puzzles.kind import Kind, kind_named
from ..puzzles.reading import PROGRAM_SETTINGS, SETTINGS, Entry, entries, read_file, rows_between_slashes
from ..puzzles.solvers import KindSolver, Solver
from ..puzzles.values import Puzzle
from .status import complain

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Puzzle = TypeVar("_Puzzle")
_FILE_NAME = re.compile(r"[^\n?]*[^\W_]\.[a-zA-Z]\w*|~?[./\\]*[^\W\d_]{2}[^\n:?\[]*")


class Source(NamedTuple):
    name: str | None  # None for text on the command line
    text: str


class Item(NamedTuple):
    """A puzzle of a batch."""

    entry: Entry[Any]
    source: str | None
    done: float  # how much of all the input comes before it, from 0 to 1


def read_source(argument: str, solver: Solver[Any]) -> Source:
    if argument == "-":
        try:
            return Source("stdin", read_text(sys.stdin.buffer) if sys.stdin else "")
        except PuzzleError as error:
            raise PuzzleError(error.cause, error.line, error.column, "stdin") from None
    if os.path.exists(argument):
        return Source(argument, read_file(argument))
    kind = solver.kind if isinstance(solver, KindSolver) else None
    if kind and (rows := rows_between_slashes(kind, argument)) != argument:
        return Source(None, rows)
    cells = (kind.layout.alphabet.cells if kind else "") + "0123456789 "
    looks_like_a_name = argument.strip(cells) and len(argument) < 4096 and _FILE_NAME.fullmatch(argument)
    if looks_like_a_name and not (kind and _holds_a_puzzle(argument, kind)):
        raise PuzzleError("no such file", file=argument)
    return Source(None, argument)


def _holds_a_puzzle(text: str, kind: Kind) -> bool:
    """A name such as `12.t` may read as a tiny grid, so the text must be too long for that."""
    return len(text) >= 16 and isinstance(next(entries(kind, text, {})).puzzle, Puzzle)


def items(solver: Solver[Any], sources: Sequence[str | Source]) -> Iterator[Item]:
    for index, given in enumerate(sources):
        try:
            name, text = given if isinstance(given, Source) else read_source(given, solver)
        except PuzzleError as error:
            yield Item(Entry(error), None, index / len(sources))
            continue
        if name is None and len(sources) > 1:
            name = f"argument {index + 1}"
        lines = text.count("\n") + 1
        for entry in solver.entries(text, name):
            yield Item(entry, name, (index + entry.line / lines) / len(sources))


def the_puzzle(solver: Solver[_Puzzle], argument: str) -> _Puzzle:
    """For a command that takes exactly one."""
    found = items(solver, [argument])
    first = next(found)
    puzzle: _Puzzle = usable(first)
    if second := next(found, None):
        usable(second)
        raise PuzzleError("a second puzzle starts here, but this takes only one", second.entry.line, 1, second.source)
    return puzzle


def usable(item: Item) -> Any:
    """The puzzle, after saying what the reader had to decide. Raises its error if it is bad."""
    if isinstance(item.entry.puzzle, PuzzleError):
        raise item.entry.puzzle
    if item.entry.note:
        complain(f"{place(item)}: {item.entry.note}")
    return item.entry.puzzle


def place(item: Item) -> str:
    return f"{item.source + ': ' if item.source else ''}line {item.entry.line}"


def stdin_has_input() -> bool:
    """False for a terminal or the null device."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except (OSError, ValueError, AttributeError):
        return sys.stdin is not None and not sys.stdin.closed and not sys.stdin.isatty()


def kind_argument(command: _Command) -> _Command:
    choice = click.Choice(kind_names(), case_sensitive=False)
    return click.argument("kind", type=choice, metavar="KIND", callback=lambda _c, _p, name: name and kind_named(name))(
        command
    )


def complete_files(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    return [CompletionItem(typed, type="file")]


def reading_options(*kinds: Kind) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The options that settle how text is read. They reach the command as one argument, `reading`."""
    kinds = kinds or tuple(map(kind_named, kind_names()))
    flags = {name: text for kind in kinds for name, text in kind.reading_flags.items()}
    choices = {choice.name: choice for kind in kinds for choice in kind.layout.choices}
    declared = [
        click.option(
            "--size-line/--no-size-line",
            default=None,
            help="Whether a grid's first line is its size, if in doubt.",
        ),
        click.option(
            "--empty-lines",
            type=click.Choice(["split", "ignore"]),
            help="Whether they part grids, if in doubt.",
        ),
        click.option(
            "--labels/--no-labels",
            default=None,
            help="Whether a first row or column that counts up is labels, if in doubt.",
        ),
        *(click.option(f"--{name}", type=click.Choice(values), help=text) for name, values, text in choices.values()),
        *(click.option(f"--{name}", is_flag=True, default=None, help=text) for name, text in flags.items()),
    ]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_reading(**arguments: Any) -> Any:
            given = {name: arguments.pop(name) for name in (*SETTINGS, *choices, *flags)}
            kind: Kind | str = arguments.get("kind") or kinds[0]
            kind_name = kind if isinstance(kind, str) else kind.name
            for name in set(given) - _own_options(kind_name):
                if given.pop(name) is not None:
                    raise click.UsageError(f"--{name.replace('_', '-')} does not apply to {kind_name}")
            return command(reading=given, **arguments)

        return functools.reduce(lambda inner, option: option(inner), reversed(declared), with_reading)

    return decorate


def _own_options(kind_name: str) -> set[str]:
    """The reading options that apply to a kind, or to a Prolog file."""
    if kind_name not in kind_names():
        return set(PROGRAM_SETTINGS)
    kind = kind_named(kind_name)
    return {*SETTINGS, *kind.reading_flags, *(choice.name for choice in kind.layout.choices)}
