"""A Sudoku's boxes, and the term that Prolog gets."""

from __future__ import annotations

import math
from typing import Any

from ...engine.terms import Term
from ..details import details_of
from ..kind import Data


def usual_box(size: int) -> tuple[int, int]:
    """The height and width of the squarest box that is no taller than wide."""
    height = next(height for height in range(math.isqrt(size), 0, -1) if size % height == 0)
    return height, size // height


SIZES = tuple(size for size in range(4, 26) if usual_box(size)[0] > 1)


def box_of(puzzle: Data) -> tuple[int, int]:
    """The height and width of this puzzle's boxes."""
    return details_of(puzzle).box or usual_box(len(puzzle))


def to_term(puzzle: Data) -> Any:
    """The rows, with a list of candidates in each cell that has pencil marks.

    If the boxes are not the usual ones, the term is `boxes(Height, Width, Rows)`.
    """
    details = details_of(puzzle)
    rows = [list(row) for row in puzzle]
    for (row, column), values in details.candidates:
        rows[row - 1][column - 1] = list(values)
    return Term("boxes", *details.box, rows) if details.box else rows
