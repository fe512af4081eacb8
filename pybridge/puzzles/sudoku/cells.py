"""What a Sudoku's cells may hold besides numbers: letters, other blanks, pencil marks and a player's digits."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...formats.errors import shown
from ...formats.grid import Grid, rows_of
from ...formats.rows import DIGITS, MISSING, Row, fields_of
from ..details import Details
from ..kind import Data

# HoDoKu writes `+5` for a digit that the player placed, and SudoCue writes `u5`.
_PLACED = re.compile(r"[+uU]([1-9])")
_RUN = re.compile(r"[1-9]{2,9}")
_IN_BRACES = re.compile(r"\{([1-9]*)\}")
_OTHER_BLANKS = {"x", "X", "*"}
_USUAL_BLANKS = {"", *DIGITS.blanks, *MISSING}


def pencil_rows(rows: Sequence[Row]) -> list[Row] | None:
    """The first grid of these rows, cut into runs of candidates, if it is a pencil-mark grid.

    By itself, a line such as `123 456 789 12` would be taken for packed cells.
    """
    size = len(fields_of(rows[0].text))
    if not 4 <= size <= min(9, len(rows)):
        return None
    found = [row._replace(cells=fields_of(row.text)) for row in rows[:size]]
    runs = [cell for row in found for cell in row.cells if len(cell) > 1 and not _PLACED.fullmatch(cell)]
    sound = [run for run in runs if _RUN.fullmatch(run) and int(max(run)) <= size]
    return found if len(sound) > len(runs) / 2 else None


def read_cells(grid: Grid, size: int, symbols: str) -> tuple[Data, Details]:
    """The givens, in the shape of the grid, and what else the cells say."""
    written = set[str]().union(*grid.cells) if grid.rows else set()
    if not symbols and written <= set("0123456789._"):
        return grid.numbers(), Details()
    plain = {
        symbol: str(value) for value, letter in enumerate(symbols, 1) for symbol in (letter.upper(), letter.lower())
    }
    # An x among zeros or dots is more likely a slip than a second kind of blank.
    if not (written & _USUAL_BLANKS) - plain.keys():
        plain = dict.fromkeys(_OTHER_BLANKS, "0") | plain
    has_marks = _has_pencil_marks(grid, size)
    givens: list[str] = []
    placed, candidates = {}, {}
    for row, cells in enumerate(grid.cells):
        for index, cell in enumerate(cells):
            at = divmod(len(givens), size)
            marks = _IN_BRACES.fullmatch(cell) or (has_marks and _RUN.fullmatch(cell))
            digit = _PLACED.fullmatch(cell)
            if marks or digit:
                values = [int(mark) for mark in cell if mark.isdigit()]
                if not values or max(values) > size or len(set(values)) < len(values):
                    raise grid.error(f"{shown(cell)} is not a set of candidates from 1 to {size}", row, index)
                if digit:
                    placed[at] = values[0]
                if marks or has_marks:
                    candidates[at[0] + 1, at[1] + 1] = tuple(sorted(values))
            elif symbols and cell.isalnum() and cell not in plain and cell not in _USUAL_BLANKS:
                raise grid.error(f"{shown(cell)} is not one of the values {symbols} or a blank", row, index)
            givens.append("0" if marks or digit else plain.get(cell, cell))
    numbers = grid._replace(cells=[givens] if len(grid.cells) == 1 else _cut(givens, size)).numbers()
    position = None
    if placed:
        flat = [value for values in numbers for value in values]
        position = rows_of([placed.get(divmod(index, size), value) for index, value in enumerate(flat)], size)
    return numbers, Details(symbols=symbols, candidates=tuple(candidates.items()), position=position)


def _cut(cells: list[str], size: int) -> list[list[str]]:
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def _has_pencil_marks(grid: Grid, size: int) -> bool:
    """A lone `45` is a slip, such as a missing space. It takes several runs of digits to make pencil marks."""
    return size <= 9 and sum(_RUN.fullmatch(cell) is not None for cells in grid.cells for cell in cells) > 1
