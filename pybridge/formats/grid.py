"""A puzzle's rows, from text or from data, able to say where a cell came from."""

from __future__ import annotations

import collections
import operator
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ..engine.boards import as_lists, is_array
from ..engine.errors import ConversionError
from ..engine.terms import Var
from .errors import PuzzleError, shown
from .rows import DECIMAL, MISSING, Alphabet, Row, fields_of, filled_columns, usual_width

_VALUES: dict[Any, int] = {str(number): number for number in range(100)} | dict.fromkeys(("", *"._-", *MISSING), 0)


class Grid(NamedTuple):
    """`cells` are text where there are `rows` for them, and else Python values."""

    cells: Sequence[Sequence[Any]]
    rows: Sequence[Row] = ()
    note: str = ""  # what the reader had to decide about the text
    extras: Mapping[str, Grid] = MappingProxyType({})  # grids saved with this one, such as its "state"
    position: list[Any] | None = None  # a player's moves that were drawn in it, in the form of an answer

    def error(self, cause: str, row: int = 0, cell: int | None = None) -> PuzzleError:
        """A fault at this row and cell, which count from 0."""
        if self.rows:
            return PuzzleError(cause, self.rows[row].line, self.rows[row].column(cell or 0))
        return PuzzleError(cause if cell is None else f"row {row + 1}, column {cell + 1}: {cause}")

    def shape(self, limit: int, width: int | None = None) -> tuple[int, int]:
        """The height and the width, which is the same in every row and at most `limit`."""
        if not self.cells or not any(map(len, self.cells)):
            raise self.error("the grid is empty") if self.cells else PuzzleError("the grid is empty")
        width = width or collections.Counter(map(len, self.cells)).most_common(1)[0][0]
        if max(width, len(self.cells)) > limit:
            raise self.error(f"the grid is {len(self.cells)} x {width}, and the limit is {limit} x {limit}")
        for number, cells in enumerate(self.cells):
            if len(cells) != width:
                cause = f"row {number + 1} has {len(cells)} cells, but the grid is {width} wide"
                raise self.error(cause, number, min(width, len(cells)) if self.rows else None)
        return len(self.cells), width

    def numbers(self) -> list[list[int]]:
        """The cells as whole numbers, with 0 for a blank."""
        convert = self._from_text if self.rows else self._from_data
        return [convert(number, cells) for number, cells in enumerate(self.cells)]

    def check_range(self, numbers: list[list[int]], highest: int, why: str) -> None:
        for row, values in enumerate(numbers):
            if values and not 0 <= min(values) <= max(values) <= highest:
                cell = next(index for index, value in enumerate(values) if not 0 <= value <= highest)
                raise self.error(f"{shown(values[cell])} is out of range: {why}", row, cell)

    def _from_text(self, row: int, cells: Sequence[str]) -> list[int]:
        try:
            return list(map(_VALUES.__getitem__, cells))
        except KeyError:
            return [self._odd_text(row, index, cell) for index, cell in enumerate(cells)]

    def _odd_text(self, row: int, index: int, cell: str) -> int:
        if cell in _VALUES or not cell.strip("._"):
            return _VALUES.get(cell, 0)
        digits = cell.removesuffix(".")
        if digits.isascii() and digits.isdigit() and len(digits) < 10:
            return int(digits)
        if DECIMAL.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
            return int(number)
        hint = "; is it the letter O for a zero?" if cell in ("O", "o") else ""
        raise self.error(f"{shown(cell)} is neither a number nor a blank{hint}", row, index)

    def _from_data(self, row: int, cells: Sequence[Any]) -> list[int]:
        if set(map(type, cells)) <= {int}:
            return list(cells)
        return [self._odd_value(row, index, cell) for index, cell in enumerate(cells)]

    def _odd_value(self, row: int, index: int, cell: Any) -> int:
        if is_blank(cell):
            return 0
        if isinstance(cell, str):
            return self._odd_text(row, index, cell)
        if isinstance(cell, float) and cell.is_integer():
            return int(cell)
        if isinstance(cell, bool) or not hasattr(cell, "__index__") or hasattr(cell, "__len__"):
            raise self.error(f"{shown(cell)} is not a whole number; a blank is 0", row, index)
        return operator.index(cell)


def from_rows(rows: Sequence[Row], alphabet: Alphabet, note: str = "") -> Grid:
    """The grid of these rows. Where blanks are written out, empty cells round the edge are only padding."""
    if any(row.is_packed for row in rows) and not all(row.is_packed for row in rows):
        rows = _unpacked(rows)
    cells = [row.cells for row in rows]
    if any("" in row for row in cells if not isinstance(row, str)) and writes_blanks(rows, alphabet):
        columns = filled_columns(rows)
        rows = [row._replace(cells=row.cells[columns.start : columns.stop]) for row in rows]
    return Grid([row.cells for row in rows], rows, note)


def _unpacked(rows: Sequence[Row]) -> list[Row]:
    """A row such as `,12,` looks like packed cells by itself, but not among other rows of three fields."""
    width = usual_width([row for row in rows if not row.is_packed])
    fields = [fields_of(row.text) if row.is_packed else row.cells for row in rows]
    return [row._replace(cells=cells) if len(cells) == width else row for row, cells in zip(rows, fields)]


def writes_blanks(rows: Sequence[Row], alphabet: Alphabet) -> bool:
    return any(blank in row.cells for row in rows for blank in alphabet.blanks)


def from_data(data: Any) -> Grid:
    """The grid of a list of rows, an array or a DataFrame, or the one row of a flat list."""
    if not (isinstance(data, list | tuple) or is_array(data)):
        raise PuzzleError(f"a puzzle is text or a list, not {type(data).__name__}")
    try:
        rows = as_lists(data)
    except ConversionError as error:
        raise PuzzleError(str(error)) from None
    if rows and not isinstance(rows[0], str | list):
        return Grid([rows])
    for number, row in enumerate(rows, 1):
        if not isinstance(row, str | list):
            raise PuzzleError(f"row {number} is {shown(row)}, which is not a list")
    return Grid(rows)


def is_blank(cell: Any) -> bool:
    """Whether a cell of `from_data` was None or NaN, or a variable from `blanks`."""
    return cell is None or isinstance(cell, Var)


def rows_of(cells: list[int], width: int) -> list[list[int]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]
