"""What Sudoku and Skyscrapers share: an answer is a square of numbers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from ..formats.errors import PuzzleError
from ..formats.grid import Grid, from_data
from ..formats.scanner import Layout, scan
from .kind import Data, Fact

_LARGEST_ANSWER = 100


def answer_grid(text: str, layout: Layout) -> Grid:
    pieces = list(itertools.islice(scan(text, layout, {}, "solution"), 2))
    for piece in pieces:
        if isinstance(piece, PuzzleError):
            raise piece
    if len(pieces) != 1 or not isinstance(pieces[0], Grid):
        raise PuzzleError("the answer must be one grid of numbers")
    return pieces[0]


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
