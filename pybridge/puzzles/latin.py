"""What Sudoku and Skyscrapers share: an answer is a square of numbers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..formats import scanner
from ..formats.grid import Grid, from_data
from ..formats.layout import Layout
from .kind import Data, Fact

_LARGEST_ANSWER = 100


def answer_grid(text: str, layout: Layout) -> Grid:
    return scanner.answer_grid(text, layout, {}, "one grid of numbers")


def answer_from_data(data: Any) -> Data:
    grid = from_data(data)
    grid.shape(_LARGEST_ANSWER)
    return grid.numbers()


def filled_cells(givens: Data, solution: Data) -> Iterator[Fact]:
    for row, (given_row, values) in enumerate(zip(givens, solution), 1):
        for column, (given, value) in enumerate(zip(given_row, values), 1):
            if not given:
                yield Fact(((row, column),), (value,))


def write_rows(rows: Data) -> str:
    width = max(len(str(value)) for row in rows for value in row)
    return "\n".join(" ".join(str(value).rjust(width) for value in row) for row in rows)
