"""The record in which a kind of puzzle says how it is written down."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .blocks import Options, Taken
from .codes import Code
from .cursor import Cursor
from .errors import PuzzleError
from .grid import Grid
from .rows import Alphabet, Row

# A puzzle as it was found in a text, or the fault that was found in its place.
Piece = Grid | Code | PuzzleError
# Reads one way of writing puzzles, if that starts on the cursor's line, and else returns None.
# It leaves the cursor on the last line that it has read.
Form = Callable[[Cursor, "Layout", Options], Iterable[Piece | Row] | None]


class Choice(NamedTuple):
    """A reading option that only one kind of puzzle has."""

    name: str
    values: tuple[str, ...]
    help: str


class Layout(NamedTuple):
    alphabet: Alphabet
    take: Callable[[Sequence[Row], Alphabet, Options], Taken]  # takes the first puzzle from some rows
    limit: int  # the most rows, and the most columns, of a puzzle
    square: bool = False  # whether a grid always has as many rows as columns
    forms: Sequence[Form] = ()  # ways to write this kind of puzzle only, other than as rows
    one_line: Callable[[str, int], Grid | None] | None = None  # finds a whole puzzle in a line, among other things
    is_row: Callable[[str], bool] | None = None  # recognises rows that hold more than the alphabet's cells
    choices: Sequence[Choice] = ()

    def too_large(self, what: str, line: int, column: int = 1) -> PuzzleError:
        return PuzzleError(f"{what}, and the limit is {self.limit} x {self.limit}", line, column)
