"""The boxes that a Sudoku's rules and bars draw."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from ...formats.grid import Grid
from ...formats.rows import Row, words_of
from .terms import usual_box

# Where every cell has a bar, the heavier ones mark the boxes.
_BARS = (re.compile(r"\|\||[┃║]"), re.compile("[|│]"))


def drawn_box(grid: Grid) -> tuple[int, int] | None:
    """The height and width of the drawn boxes, or None if they are the usual ones or nothing is drawn."""
    size = len(grid.rows)
    if size < 6:
        return None
    height, width = _rows_between(grid.rows, "rule"), _cells_between_bars(grid.rows[0])
    if not (height or width) and grid.rows[0].is_packed:
        # Empty lines and spaces draw boxes too, but only if they agree.
        height, width = _rows_between(grid.rows, "empty line"), _even_part(list(map(len, words_of(grid.rows[0].text))))
        if height * width != size:
            return None
    if not (height or width):
        return None
    box = height or size // width, width or size // height
    usual = usual_box(size)
    if box[0] * box[1] == size:
        return None if box == usual else box
    if box[0] % usual[0] or box[1] % usual[1]:
        raise grid.error(f"the lines draw boxes of {box[0]} x {box[1]}, but a box must have {size} cells")
    return None


def _rows_between(rows: Sequence[Row], gap: str) -> int:
    starts = [0, *(at for at, row in enumerate(rows) if at and row.gap == gap), len(rows)]
    return _even_part([end - start for start, end in itertools.pairwise(starts)])


def _cells_between_bars(row: Row) -> int:
    for bar in _BARS:
        parts = [words for part in bar.split(row.text) if (words := words_of(part))]
        counts = [len("".join(words)) if row.is_packed else len(words) for words in parts]
        if len(counts) > 1:
            return _even_part(counts) if sum(counts) == len(row.cells) else 0
    return 0


def _even_part(lengths: list[int]) -> int:
    """The length of the parts, if a line is cut into equal parts of several cells, and else 0."""
    return lengths[0] if len(lengths) > 1 and len(set(lengths)) == 1 and lengths[0] > 1 else 0
