"""A partly filled Sudoku or Skyscrapers grid as a player's entries, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..formats.errors import PuzzleError
from .kind import Data, Where


def square_entries(givens: Data, rows: Data) -> Iterator[tuple[Where, int]]:
    """The numbers of a partly filled square that are not among its givens."""
    size = len(givens)
    if len(rows) != size or any(len(row) != size for row in rows):
        raise PuzzleError(f"the position is not a grid of {size} x {size}, as the puzzle is")
    for row, (given_row, values) in enumerate(zip(givens, rows), 1):
        for column, (given, value) in enumerate(zip(given_row, values), 1):
            if value not in (0, given):
                yield ((row, column),), value


def filled_square(givens: Data, values: Mapping[Where, int]) -> Data:
    rows = [list(row) for row in givens]
    for ((row, column),), value in values.items():
        rows[row - 1][column - 1] = value
    return rows
