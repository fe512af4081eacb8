"""A partly filled Skyscrapers grid as a player's entries, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..kind import Data, Where
from ..squares import filled_square, square_entries
from .border import givens_of


def entries(puzzle: Data, rows: Data) -> Iterator[tuple[Where, int]]:
    """The heights may have the clues round them, as the puzzle has."""
    is_bordered = len(rows) == len(puzzle)
    return square_entries(givens_of(puzzle), givens_of(rows) if is_bordered else rows)


def answer(puzzle: Data, values: Mapping[Where, int]) -> Data:
    return filled_square(givens_of(puzzle), values)
