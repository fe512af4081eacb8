"""A picture, in units of one cell. The cell at (row, column) is centred on x = column, y = row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    """A whole cell."""

    at: tuple[float, float]
    style: str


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
    across = next(count for count in range(1, size + 1) if count * count >= size)
    step = 0.84 / across
    first = (step - 0.84) / 2
    return [
        Label(
            (at[0] + first + (value - 1) // across * step, at[1] + first + (value - 1) % across * step),
            symbol(value),
            "pencil",
            step * 0.85,
        )
        for value in values
    ]
