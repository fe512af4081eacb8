"""Reading a drawing of islands and bridges, as pysolve or the course's `escreve_Puzzle` prints it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence

from ...formats.blocks import Options, Taken
from ...formats.errors import PuzzleError, shown
from ...formats.grid import Grid
from ...formats.rows import Row, block_length, size_in
from .drawing import BOX_CHARACTERS, COURSE_CHARACTERS

Place = tuple[int, int]  # a line and a column of the text
Marks = dict[Place, str]

_ACROSS = {style[count]: count for style in (BOX_CHARACTERS, COURSE_CHARACTERS) for count in (1, 2)}
_DOWN = {style[count + 2]: count for style in (BOX_CHARACTERS, COURSE_CHARACTERS) for count in (1, 2)}
_WATER = ".0_"
_DRAWN_LINE = re.compile(r"[ \d._─═│║|\"=-]*")
_BRIDGE = re.compile('[─═│║|"=-]')
# A dash may be a blank and a bar may part cells, but these between two islands can only be a bridge.
_SURE_BRIDGE = re.compile(r"\d *[─═=][ ─═=]*\d")


def has_bridge(text: str) -> bool:
    return _SURE_BRIDGE.search(text) is not None and _DRAWN_LINE.fullmatch(text) is not None


def marks_in(lines: Iterable[tuple[int, str]]) -> Marks:
    return {(line, column): mark for line, text in lines for column, mark in enumerate(text, 1) if mark not in " \t"}


def trace_bridges(marks: Marks) -> list[tuple[Place, Place, int]]:
    """Each bridge's ends and number. Every mark must be an island, water, or a part of a bridge."""
    left = {at: mark for at, mark in marks.items() if mark not in _WATER}
    islands = {at for at, mark in left.items() if mark in "123456789"}
    bridges = []
    for start in sorted(islands):
        for (down, across), counts in (((0, 1), _ACROSS), ((1, 0), _DOWN)):
            path = []
            at = (start[0] + down, start[1] + across)
            # The course's own drawing has spaces between the marks of a bridge across.
            while left.get(at) in counts or (across and at not in marks and _goes_on(left, at)):
                path += [at] if at in left else []
                at = (at[0] + down, at[1] + across)
            if path and at in islands and len({left[step] for step in path}) == 1:
                bridges.append((start, at, counts[left[path[0]]]))
                for step in path:
                    del left[step]
    for at, mark in left.items():
        if at not in islands:
            raise PuzzleError(f"{shown(mark)} is not part of a bridge between two islands", *at)
    return bridges


def _goes_on(marks: Marks, at: Place) -> bool:
    return any((at[0], at[1] + ahead) in marks for ahead in (1, 2))


def take_drawing(rows: Sequence[Row], options: Options, limit: int) -> Taken | None:
    """A drawing with bridges. A line of it with nothing drawn on it is empty, so it may go on after a gap."""
    rows = rows[: 2 * limit + 1]
    if rows[0].shift or len(rows[0].text) > 4 * limit:
        return None
    block, choice = block_length(rows), options.get("empty_lines")
    note = "" if choice else "lines with gaps between them are read as one drawing; --empty-lines split parts them"
    if block < len(rows) and choice != "split":
        # All the lines are one drawing if they make a square. Otherwise only lines of water join it.
        could_be_square = len(rows) <= max(len(row.text) for row in rows[:2])
        whole = _drawing_or_none(rows) if choice or could_be_square else None
        if whole and (choice or len(whole.cells) == len(whole.cells[0])):
            return len(rows), whole._replace(note=note)
        if (used := _with_water(rows)) > block and (whole := _drawing_or_none(rows[:used])):
            return used, whole._replace(note=note)
    try:
        grid = _drawn_grid(rows[:block])
    except PuzzleError as error:
        return block, error
    return (block, grid) if grid else None


def _drawing_or_none(rows: Sequence[Row]) -> Grid | None:
    try:
        return _drawn_grid(rows)
    except PuzzleError:
        return None


def _with_water(rows: Sequence[Row]) -> int:
    """How many rows there are up to the second block that has islands in it."""
    used, has_islands = 0, False
    while used < len(rows):
        length = block_length(rows, used)
        if any(re.search("[1-9]", row.text) for row in rows[used : used + length]):
            if has_islands:
                break
            has_islands = True
        used += length
    return used


def _drawn_grid(rows: Sequence[Row]) -> Grid | None:
    """The islands of a drawing, with its bridges as the position. It is None if the rows draw no bridge."""
    texts = [row.text for row in rows]
    sure = any(map(has_bridge, texts))
    if not sure and (_are_plain_rows(rows) or not all(map(_DRAWN_LINE.fullmatch, texts))):
        return None
    marks = marks_in((row.line, row.text) for row in rows)
    try:
        bridges = trace_bridges(marks)
        lines, columns = _lattice(marks)
    except PuzzleError:
        if sure:
            raise
        return None
    if not bridges:
        return None
    text_of = {row.line: row.text for row in rows}
    found = []
    for line in lines:
        cells = [mark if (mark := marks.get((line, column), ".")).isdigit() else "." for column in columns]
        found.append(Row(cells, line, text_of.get(line, "")))
    position = [
        [*([lines.index(line) + 1, columns.index(column) + 1] for line, column in (start, end)), count]
        for start, end, count in bridges
    ]
    return Grid([row.cells for row in found], found, position=position)


def _are_plain_rows(rows: Sequence[Row]) -> bool:
    """Whether the rows make a grid as they stand, with each dash as a blank and each bar between cells."""
    body = rows[1:] if size_in(rows[0].text) else rows
    return len({len(row.cells) for row in body}) <= 1 or not any(_BRIDGE.search(row.text) for row in rows)


def _lattice(marks: Marks) -> tuple[range, range]:
    """The lines and the columns of the text on which the cells lie."""
    cells = [at for at, mark in marks.items() if mark.isdigit() or mark in _WATER]
    if not cells:
        raise PuzzleError("this drawing has no islands", *min(marks, default=(1, 1)))
    (top, bottom), (left, right) = ((min(numbers), max(numbers)) for numbers in zip(*cells))
    common = math.gcd(*(column - left for _, column in cells))
    # A drawing with touching islands is twice as large, to leave room for the bridges between them.
    for down, across in ((1, 2), (2, 4), (2, 2), (1, 1), (1, 3), (1, 4)):
        lines, columns = range(top, bottom + 1, down), range(left, right + 1, across)
        on_lattice = common % across == 0 and all(line in lines for line, _ in cells)
        if on_lattice and all((line, column) in marks for line in lines for column in columns):
            return lines, columns
    if any(mark in _WATER for mark in marks.values()):
        raise PuzzleError("the cells of this drawing do not line up in rows and columns", top, left)
    # Water is drawn as spaces. The course's cells are three characters wide.
    across = next(step for step in (3, 2, 1) if common % step == 0)
    return range(top, bottom + 1), range(left, right + 1, across)
