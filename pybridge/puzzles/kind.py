"""The record that each puzzle fills, and how to find it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

from ..formats.blocks import Options
from ..formats.codes import Code
from ..formats.errors import PuzzleError, shown
from ..formats.grid import Grid, from_data
from ..formats.layout import Layout
from ..render.shapes import Position, Scene, Shape
from ..render.terminal import Look
from . import kind_names

# A puzzle or a solution as plain lists, in the form that `solve` takes or returns.
Data = list[Any]
# Where an unknown lies: at one cell, or between the two islands at the ends of a bridge.
Where = tuple[Position, ...]


class Fact(NamedTuple):
    """The values still possible for one unknown: a cell, a tower, or a pair of islands."""

    where: Where
    values: tuple[int, ...]


class View(NamedTuple):
    """Another way to print a solution, behind a flag of its own."""

    help: str
    text: Callable[[Data, Data], str]


class Playing(NamedTuple):
    """How a partial answer becomes a player's entries, and back. Both functions get the puzzle first."""

    entries: Callable[[Data, Data], Iterable[tuple[Where, int]]]
    answer: Callable[[Data, Mapping[Where, int]], Data]


def _no_codes(code: Code) -> Data:
    raise code.error("this puzzle is not read from an address or an ID")


def _rows_as_text(rows: Data) -> str:
    return "\n".join(" ".join(map(str, row)) for row in rows)


def _show_rows(_puzzle: Data, solution: Data, _look: Look) -> str:
    return _rows_as_text(solution)


def _read_rows(_puzzle: Data, text: str) -> Data:
    return _rows_from_data([line.split() for line in text.splitlines() if line.strip()])


def _rows_from_data(data: Any) -> Data:
    return from_data(data).numbers()


def _no_picture(*_: Any) -> NoReturn:
    raise PuzzleError("this puzzle has no picture")


class Kind(NamedTuple):
    """Only the first six fields are required. The defaults suit a puzzle whose solution is rows of numbers."""

    name: str
    title: str
    summary: str
    example: str  # a small puzzle, as an argument of the command

    # Reading and writing
    layout: Layout
    from_grid: Callable[[Grid, Options], Data]
    from_code: Callable[[Code], Data] = _no_codes
    write: Callable[[Data], str] = _rows_as_text
    read_answer: Callable[[Data, str], Data] = _read_rows
    answer_from_data: Callable[[Any], Data] = _rows_from_data

    # To Prolog's term for a puzzle, and back
    to_term: Callable[[Data], Any] = list
    from_term: Callable[[Any], Data] = list
    solution_from_term: Callable[[Any], Data] = list

    # Drawing
    show: Callable[[Data, Data, Look], str] = _show_rows
    scene: Callable[[Data], Scene] = _no_picture
    facts: Callable[[Data, Data], Iterable[Fact]] = _no_picture
    marks: Callable[[Data, Fact], Sequence[Shape]] = _no_picture

    # What only some puzzles have
    sample: str | None = None  # the file in puzzles_publicos/ that is solved when there is no input
    sizes: Sequence[int] = ()  # those that `generate` takes
    usual_size: int | None = None  # the `default_size`, if that is not the smallest
    clue_demand: str = "be right"  # what the clues of a conflict "cannot all" do
    playing: Playing | None = None  # for hints and games
    oblong: bool = False  # whether `generate` can make a grid that is not square
    symmetric: bool = False  # whether `generate` can lay its clues out symmetrically
    reading_flags: Mapping[str, str] = MappingProxyType({})  # a flag's name, and its help
    views: Mapping[str, View] = MappingProxyType({})
    public: str | None = None  # the file in puzzles_publicos/ that --public N picks from
    clue_position: Callable[[Data, int], Position] | None = None  # where a numbered clue is drawn
    # Another puzzle that the same input could have meant, and how to ask for it.
    second_reading: Callable[[Data, Options], tuple[Data, str] | None] | None = None
    # Plays steps on a user's Prolog file. It yields the number of a step that goes wrong, and how.
    replay: Callable[[Data, Sequence[Any], str, float | None], Iterator[tuple[int, str]]] | None = None

    @property
    def default_size(self) -> int:
        """What `generate` makes when it is given no size. A kind with no `sizes` has 0."""
        return self.usual_size or min(self.sizes, default=0)


def kind_named(name: str) -> Kind:
    if name not in kind_names():
        raise PuzzleError(f"{shown(name)} is not a kind of puzzle; the kinds are {', '.join(kind_names())}")
    kind: Kind = importlib.import_module(f"{__package__}.{name}").KIND
    return kind
