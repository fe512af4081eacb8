"""The ways that a Hashi puzzle is written down."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, take_rectangle
from ...formats.codes import Code
from ...formats.grid import Grid, rows_of
from ...formats.rows import DIGITS, Alphabet, Row
from ...formats.scanner import Layout
from ..kind import Data

MAX_SIZE = 200
_RANGE = "an island takes 1 to 8 bridges"
_GAME_ID = re.compile(r"(\d+)x(\d+)(?:i\d+)?(?:e\d+)?(?:m(\d+))?(l)?(?:d\d)?")
_GROUPS = re.compile(r"[\d._]{3,}")


def _take(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    """As the course writes them, a line of packed groups has one row in each group."""
    text = rows[0].text
    if len(rows) == 1 and len(text.split()) > 1 and all(map(_GROUPS.fullmatch, text.split())):
        groups = [Row(group[0], rows[0].line, group[0], group.start()) for group in _GROUPS.finditer(text)]
        return 1, Grid([group.cells for group in groups], groups)
    return take_rectangle(rows, alphabet, options)


LAYOUT = Layout(DIGITS, _take)


def from_grid(grid: Grid, _options: Options) -> Data:
    rows = grid.numbers() if len(grid.cells) <= MAX_SIZE else []
    grid.check_range(rows, 8, _RANGE)
    grid.shape(MAX_SIZE)
    return rows


def from_code(code: Code) -> Data:
    if code.size:
        if code.head not in ("hashi", "hashikake"):
            raise code.error(f"this address holds a {code.head} puzzle, not Hashi")
        height, width = _checked_size(code, *code.size)
        cells = code.hex_cells(height * width, "an island with no number")
    else:
        found = _GAME_ID.fullmatch(code.head)
        if not found:
            raise code.error(f"{code.head} does not start the ID of a Hashi (Bridges) game")
        if found[3] not in (None, "2"):
            raise code.error(f"m{found[3]} sets the most bridges per pair to {found[3]}; only m2 is supported")
        if found[4]:
            raise code.error("L forbids loops, which is not supported")
        height, width = _checked_size(code, int(found[2]), int(found[1]))
        cells = code.runs(height * width, one_digit=True)
    if max(cells) > 8:
        raise code.error(f"{max(cells)} is out of range: {_RANGE}")
    return rows_of(cells, width)


def _checked_size(code: Code, height: int, width: int) -> tuple[int, int]:
    if not (0 < height <= MAX_SIZE and 0 < width <= MAX_SIZE):
        raise code.error(f"the grid is {height} x {width}, and the limit is {MAX_SIZE} x {MAX_SIZE}")
    return height, width


def write(rows: Data) -> str:
    between = " " if len(rows[0]) > 3 else ""  # two or three spaced numbers could be a size line
    return "\n".join(between.join(str(cell or ".") for cell in row) for row in rows)
