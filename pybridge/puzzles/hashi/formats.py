"""The ways that a Hashi puzzle is written down."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, take_rectangle
from ...formats.codes import Code
from ...formats.grid import Grid, rows_of
from ...formats.layout import Layout
from ...formats.rows import DECIMAL, DIGITS, Alphabet, Row
from ..details import Details
from ..kind import Data
from ..values import Puzzle
from .drawing import islands
from .sketches import has_bridge, take_drawing

MAX_SIZE = 200
_RANGE = "an island takes 1 to 8 bridges"
_UNKNOWN = "an island with no number"
_GAME_ID = re.compile(r"(\d+)x(\d+)(?:i\d+)?(?:e\d+)?(?:m(\d+))?(l)?(?:d\d)?")
_GROUPS = re.compile(r"[\d._]{3,}")


def _take(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    words = rows[0].text.split()
    if len(rows) == 1 < len(words) and all(map(_GROUPS.fullmatch, words)) and not all(map(DECIMAL.fullmatch, words)):
        # As the course writes them, a line of packed groups has one row in each group.
        groups = [Row(group[0], rows[0].line, group[0], group.start()) for group in _GROUPS.finditer(rows[0].text)]
        return 1, Grid([group.cells for group in groups], groups)
    return take_drawing(rows, options, MAX_SIZE) or take_rectangle(rows, alphabet, options)


LAYOUT = Layout(DIGITS, _take, MAX_SIZE, is_row=has_bridge)


def from_grid(grid: Grid, _options: Options) -> Data:
    if max(len(grid.cells), *map(len, grid.cells), 0) > MAX_SIZE:
        grid.shape(MAX_SIZE)
    rows = grid.numbers()
    grid.check_range(rows, 8, _RANGE)
    grid.shape(MAX_SIZE)
    return Puzzle("hashi", rows, Details(position=grid.extras.get("state", grid).position))


def from_code(code: Code) -> Data:
    code.check_game("Hashi", "hashi", "hashikake", "bridges")
    if code.size:
        height, width = _checked_size(code, *code.size)
        if code.rows:
            rows = from_grid(code.saved_cells(height, width, _UNKNOWN), {})
            return Puzzle("hashi", rows, Details(position=_saved_bridges(rows, code.rows[height:]) or None))
        cells = code.hex_cells(height * width, _UNKNOWN)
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


def _saved_bridges(grid: Data, saved: Sequence[Row]) -> Data:
    """A pzprv3 file counts the bridges between each cell and the one to its right, and then the one below it."""
    numbers = dict(islands(grid))
    bridges = []
    for (down, across), lines in (((0, 1), saved[: len(grid)]), ((1, 0), saved[len(grid) : 2 * len(grid) - 1])):
        counts = {(row, at): cell for row, line in enumerate(lines, 1) for at, cell in enumerate(line.cells, 1)}
        for start in numbers:
            at, count = start, counts.get(start)
            while count in ("1", "2") and counts.get(at) == count:
                at = at[0] + down, at[1] + across
                if at in numbers:
                    bridges.append([list(start), list(at), int(count)])
                    break
    return sorted(bridges)


def _checked_size(code: Code, height: int, width: int) -> tuple[int, int]:
    if not (0 < height <= MAX_SIZE and 0 < width <= MAX_SIZE):
        raise code.error(f"the grid is {height} x {width}, and the limit is {MAX_SIZE} x {MAX_SIZE}")
    return height, width


def write(rows: Data) -> str:
    between = " " if len(rows[0]) > 3 else ""  # two or three spaced numbers could be a size line
    return "\n".join(between.join(str(cell or ".") for cell in row) for row in rows)
