"""A picture, in units of one cell. The cell at (row, column) is centred on x = column, y = row."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

Position = tuple[int, int]


class Line(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    style: str


class Disc(NamedTuple):
    at: tuple[float, float]
    radius: float
    style: str


class Tile(NamedTuple):
    """A square, which is a whole cell unless its `side` is given."""

    at: tuple[float, float]
    style: str
    side: float = 1


class Label(NamedTuple):
    at: tuple[float, float]
    text: str
    style: str
    size: float = 0.6


Shape = Line | Disc | Tile | Label


class Scene(NamedTuple):
    """A puzzle with no answer. Highlights go under all of it, and an answer goes between `back` and `front`."""

    rows: int
    columns: int
    back: Sequence[Shape]
    front: Sequence[Shape]
    margin: int = 0  # cells round the grid
    values: int = 0  # how many different pencil marks a cell can have


def with_clues_faded(scene: Scene, kept: Collection[Position]) -> Scene:
    """The clues in front, which are givens and dots, are faded unless they stand at a position that is `kept`."""

    def shown(shape: Shape) -> Shape:
        is_ignored = not isinstance(shape, Line) and shape.style in ("given", "dot") and shape.at not in kept
        return shape._replace(style="ignored") if is_ignored else shape

    return scene._replace(front=list(map(shown, scene.front)))


def ruling(rows: int, columns: int, style: str, every: tuple[int, int] = (1, 1)) -> list[Shape]:
    """The lines between cells, or between boxes of `every` rows and columns."""
    across = [Line((row + 0.5, 0.5), (row + 0.5, columns + 0.5), style) for row in range(0, rows + 1, every[0])]
    down = [Line((0.5, at + 0.5), (rows + 0.5, at + 0.5), style) for at in range(0, columns + 1, every[1])]
    return [*across, *down]


def given_labels(rows: Sequence[Sequence[int]], symbol: Callable[[int], str] = str) -> list[Shape]:
    return [
        Label((row, column), symbol(value), "given")
        for row, values in enumerate(rows, 1)
        for column, value in enumerate(values, 1)
        if value
    ]


def pencil_marks(at: Position, values: Sequence[int], size: int, symbol: Callable[[int], str] = str) -> list[Shape]:
    """One value large, or several small, each in its own corner of the cell."""
    if len(values) == 1:
        return [Label(at, symbol(values[0]), "found")]
    return [Label(mark_place(at, value, size), symbol(value), "pencil", mark_size(size)) for value in values]


def mark_place(at: Position, value: int, size: int) -> tuple[float, float]:
    """Where the pencil mark for one of `size` values stands in its cell."""
    across = _marks_across(size)
    row, column = divmod(value - 1, across)
    middle, step = (across - 1) / 2, min(0.28, 0.88 / across)
    return at[0] + (row - middle) * step, at[1] + (column - middle) * step


def mark_size(size: int) -> float:
    return min(0.24, 0.7 / _marks_across(size))


def _marks_across(size: int) -> int:
    return math.ceil(math.sqrt(size))
