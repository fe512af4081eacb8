"""What a file may say about a puzzle besides its rows of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

# For each open cell with pencil marks: its row and column, counted from 1, and the values that it may still hold.
Candidates = tuple[tuple[tuple[int, int], tuple[int, ...]], ...]


class Details(NamedTuple):
    box: tuple[int, int] | None = None  # the height and width of a Sudoku's boxes, unless they are the usual ones
    symbols: str = ""  # the character for each value from 1 upwards, if the puzzle was written with letters
    candidates: Candidates = ()
    position: list[Any] | None = None  # what a player has entered so far, in the form of an answer
    note: str = ""  # what the reader had to decide about the values

    def symbol(self, value: int) -> str:
        """How the puzzle's own file would write a value."""
        return self.symbols[value - 1] if self.symbols else str(value)


NO_DETAILS = Details()


def details_of(puzzle: Sequence[Any]) -> Details:
    """The details of a `Puzzle`. Plain lists have none."""
    details: Details = getattr(puzzle, "details", NO_DETAILS)
    return details
