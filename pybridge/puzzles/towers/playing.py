"""A map with some towers aimed as a player's entries, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...formats.errors import PuzzleError
from ..kind import Data, Where


def entries(puzzle: Data, rows: Data) -> Iterator[tuple[Where, int]]:
    """The digits. The rest of the map may be left out, as dots."""
    if [len(text) for text in rows] != [len(text) for text in puzzle]:
        raise PuzzleError(f"the position is not a map of {len(puzzle)} x {len(puzzle[0])}, as the puzzle is")
    for row, (given_text, text) in enumerate(zip(puzzle, rows), 1):
        for column, (given, symbol) in enumerate(zip(given_text, text), 1):
            if symbol in "123456789":
                yield ((row, column),), int(symbol)
            elif symbol not in (given, ".", "0"):
                raise PuzzleError(f'({row},{column}) is "{symbol}" in the position, but "{given}" on the map')


def answer(puzzle: Data, values: Mapping[Where, int]) -> Data:
    rows = [list(text) for text in puzzle]
    for ((row, column),), digit in values.items():
        rows[row - 1][column - 1] = str(digit)
    return ["".join(symbols) for symbols in rows]
