"""The ways that a Sudoku is written down."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, block_length, take_square
from ...formats.codes import Code
from ...formats.grid import Grid, from_rows, rows_of
from ...formats.rows import DIGITS, Alphabet, Row
from ...formats.scanner import Layout
from ..kind import Data
from ..latin import answer_grid, write_rows
from .terms import usual_box

MAX_SIZE = 25
box_shape = usual_box
SIZES = tuple(size for size in range(4, MAX_SIZE + 1) if box_shape(size)[0] > 1)
_SIZES_IN_WORDS = ", ".join(map(str, SIZES))
_LONG_WORD = re.compile(rf"[^\s,;\"'|#]{{{MAX_SIZE + 1},}}")
_SMALL_WITH_NAME = re.compile(r"(?<!\S)[0-4._]{16}(?=[\s,;]+[^\s,;])")
_GAME_ID = re.compile(r"(\d+)x(\d+)(?:[rm]d?\d|a|d[a-z])*")


def _one_line(text: str) -> re.Match[str] | None:
    """A whole puzzle in one word. Beside its solution, it is the one with blanks."""
    words = [word for word in _LONG_WORD.finditer(text.partition("#")[0]) if _share(word[0], DIGITS.cells) > 0.5]
    return max(words, key=lambda word: _share(word[0], "0._") > 0, default=None) or _SMALL_WITH_NAME.match(text)


def _share(word: str, characters: str) -> float:
    return sum(map(word.count, characters)) / len(word)


def _take(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    width = len(from_rows(rows[:1], alphabet).cells[0])
    # Sixteen cells are a whole 4 x 4 puzzle or a row of a 16 x 16 one.
    small = width == 16 and all(len(cell) < 2 and cell < "5" for row in rows[:16] for cell in row.cells)
    too_large = rows[0].after_gap and block_length(rows[: width + 1], 0) == width
    if (width > MAX_SIZE and not too_large) or (small and _not_sixteen_rows(rows)):
        return 1, None if rows[0].is_empty else from_rows(rows[:1], alphabet)
    return take_square(rows, alphabet, options)


def _not_sixteen_rows(rows: Sequence[Row]) -> bool:
    return isinstance(rows[0].cells, str) or len(rows) < 16 or block_length(rows[:17], 0) not in (1, 4, 16)


LAYOUT = Layout(DIGITS, _take, _one_line)


def from_grid(grid: Grid, _options: Options) -> Data:
    rows = _square(grid)
    size = len(rows)
    grid.check_range(rows if len(grid.cells) > 1 else [[v for row in rows for v in row]], size, _range(size))
    return rows


def _range(size: int) -> str:
    return f"a {size} x {size} Sudoku holds 1 to {size}"


def _square(grid: Grid) -> Data:
    if len(grid.cells) == 1:
        length = len(grid.cells[0])
        size = math.isqrt(length)
        if size * size != length or size not in SIZES:
            usual = min(SIZES, key=lambda size: abs(size * size - length)) ** 2
            cause = f"this line has {length} cells, but a Sudoku on one line has {usual}, or another size squared"
            raise grid.error(cause, 0, min(length, usual) if grid.rows else None)
        return rows_of(grid.numbers()[0], size)
    height, width = grid.shape(MAX_SIZE)
    rows = grid.numbers()
    if height != width:
        raise grid.error(f"the grid has {height} rows of {width} cells, but a Sudoku is square", height - 1)
    if width not in SIZES:
        raise grid.error(f"a {width} x {width} grid has no boxes; Sudoku's sizes are {_SIZES_IN_WORDS}")
    return rows


def from_code(code: Code) -> Data:
    if code.size:
        if code.head != "sudoku":
            raise code.error(f"this address holds a {code.head} puzzle, not a Sudoku")
        size = _checked_size(code, code.size[0] if code.size[0] == code.size[1] else 0)
        cells = code.hex_cells(size * size, "a cell with a hidden value")
    else:
        found = _GAME_ID.fullmatch(code.head)
        if not found or "/" in code.body:
            raise code.error(f"{code.head} is not plain Sudoku's ID; diagonal, jigsaw and killer are not supported")
        box = int(found[1]), int(found[2])
        size = _checked_size(code, box[0] * box[1])
        if box != box_shape(size):
            wanted = "x".join(map(str, box_shape(size)))
            raise code.error(f"boxes of {box[0]}x{box[1]} are not supported; size {size} has boxes of {wanted}")
        cells = code.runs(size * size)
    if max(cells) > size:
        raise code.error(f"{max(cells)} is out of range: {_range(size)}")
    return rows_of(cells, size)


def _checked_size(code: Code, size: int) -> int:
    if size not in SIZES:
        raise code.error(f"this is not one of Sudoku's sizes, which are {_SIZES_IN_WORDS}")
    return size


def read_answer(_puzzle: Data, text: str) -> Data:
    return _square(answer_grid(text, LAYOUT))


def write(puzzle: Data) -> str:
    return write_rows(puzzle)
