"""The ways that a Sudoku is written down."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, take_square
from ...formats.codes import Code
from ...formats.grid import Grid, from_rows, rows_of
from ...formats.layout import Choice, Layout
from ...formats.rows import DIGITS, Alphabet, Row, block_length, fields_of, filled_columns, words_of
from ..details import Details, details_of
from ..kind import Data
from ..latin import answer_grid, write_rows
from ..values import Puzzle
from .boxes import drawn_box
from .cells import pencil_rows, read_cells
from .letters import ALPHABETS, could_be_lettered_row, symbols_of
from .lines import one_line
from .terms import SIZES as SIZES
from .terms import box_of, usual_box

MAX_SIZE = max(SIZES)
_SIZES_IN_WORDS = ", ".join(map(str, SIZES))
_GAME_ID = re.compile(r"(\d+)x(\d+)(?:[rm]d?\d|a|d[a-z])*")
_VARIANTS = {"j": "jigsaw", "k": "killer", "x": "diagonal"}
_LETTER = re.compile("[a-yA-Y{]")
_MARKED_CELLS = re.compile(r"[ |]*(?:(?:u?\d+|\{\d+\}|\.)(?:[ |]+|$)){4,9}")


def _is_row(text: str) -> bool:
    """Whether a line with letters or braces in it is a row all the same."""
    if len(text) > 200 or not _LETTER.search(text):
        return False
    if _MARKED_CELLS.fullmatch(text):
        return True
    lengths = set(map(len, words_of(text)))
    cells = fields_of(text) if lengths == {1} else "".join(words_of(text))
    return len(lengths) == 1 and len(cells) in (12, 16, 25) and could_be_lettered_row(cells, len(cells))


def _take(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    if marked := pencil_rows(rows):
        return len(marked), Grid([row.cells for row in marked], marked)
    width = len(from_rows(rows[:1], alphabet).cells[0])
    # Sixteen cells are a whole 4 x 4 puzzle or a row of a 16 x 16 one.
    small = width == 16 and all(cell in "01234._-xX*" and len(cell) < 2 for row in rows[:16] for cell in row.cells)
    too_large = rows[0].gap and block_length(rows[: width + 1]) == width
    if (width > MAX_SIZE and not too_large) or (small and _not_sixteen_rows(rows)):
        return 1, None if rows[0].is_empty else from_rows(rows[:1], alphabet)
    used, grid = take_square(rows, alphabet, options)
    return used, _without_top_left_margin(grid) if isinstance(grid, Grid) else grid


def _not_sixteen_rows(rows: Sequence[Row]) -> bool:
    return rows[0].is_packed or len(rows) < 16 or block_length(rows[:17]) not in (1, 4, 16)


def _without_top_left_margin(grid: Grid) -> Grid:
    """A 9 x 9 grid in a sheet need not start at the cell A1. One that starts at B2 would pass for a 10 x 10."""
    columns = filled_columns(grid.rows) if len(grid.cells[0]) > 9 and not grid.cells[0][0] else range(0)
    filled = [at for at, row in enumerate(grid.rows) if not row.is_empty]
    if len(columns) != 9 or not (len(grid.rows) == 9 or filled[-1] - filled[0] == 8):
        return grid
    rows = grid.rows if len(grid.rows) == 9 else grid.rows[filled[0] : filled[-1] + 1]
    if any(len(cell) > 1 and cell.isdigit() for row in rows for cell in row.cells):
        return grid
    rows = [row._replace(cells=row.cells[columns.start : columns.stop]) for row in rows]
    return Grid([row.cells for row in rows], rows)


_ALPHABET = Choice("alphabet", tuple(ALPHABETS), "The lowest value of a Sudoku that has letters, if in doubt.")
LAYOUT = Layout(DIGITS, _take, MAX_SIZE, square=True, one_line=one_line, is_row=_is_row, choices=[_ALPHABET])


def from_grid(grid: Grid, options: Options) -> Data:
    rows, details = _read(grid, options.get("alphabet"))
    size = len(rows)
    grid.check_range(rows if len(grid.cells) > 1 else [[v for row in rows for v in row]], size, _range(size))
    if "state" in grid.extras:
        state, _ = _read(grid.extras["state"], details.symbols[:1])
        if len(state) != size:
            raise grid.extras["state"].error(f"the saved state is not {size} x {size}, as the puzzle is")
        details = details._replace(position=state)
    return Puzzle("sudoku", rows, details._replace(box=drawn_box(grid)))


def _range(size: int) -> str:
    return f"a {size} x {size} Sudoku holds 1 to {size}"


def _read(grid: Grid, alphabet: str | None) -> tuple[Data, Details]:
    size = _size(grid)
    symbols, note = symbols_of(grid, size, alphabet) if grid.rows and size > 9 else ("", "")
    numbers, details = read_cells(grid, size, symbols)
    return rows_of(numbers[0], size) if len(numbers) == 1 else numbers, details._replace(note=note)


def _size(grid: Grid) -> int:
    if len(grid.cells) == 1:
        length = len(grid.cells[0])
        size = math.isqrt(length)
        if size > MAX_SIZE and size * size == length:
            raise grid.error(f"the grid is {size} x {size}, and the limit is {MAX_SIZE} x {MAX_SIZE}")
        if size * size != length or size not in SIZES:
            usual = min(SIZES, key=lambda size: abs(size * size - length)) ** 2
            cause = f"this line has {length} cells, but a Sudoku on one line has {usual}, or another size squared"
            raise grid.error(cause, 0, min(length, usual) if grid.rows else None)
        return size
    height, width = grid.shape(MAX_SIZE)
    if height != width:
        raise grid.error(f"the grid has {height} rows of {width} cells, but a Sudoku is square", height - 1)
    if width not in SIZES:
        raise grid.error(f"a {width} x {width} grid has no boxes; Sudoku's sizes are {_SIZES_IN_WORDS}")
    return width


def from_code(code: Code) -> Data:
    code.check_game("a Sudoku", "sudoku", "solo")
    box = None
    if code.size:
        size = _checked_size(code, code.size[0] if code.size[0] == code.size[1] else 0)
        if code.rows:
            return _from_pzpr(code, size)
        cells = code.hex_cells(size * size, "a cell with a hidden value")
    else:
        box = _box_of_id(code)
        size = _checked_size(code, box[0] * box[1])
        cells = code.runs(size * size)
    if max(cells) > size:
        raise code.error(f"{max(cells)} is out of range: {_range(size)}")
    return Puzzle("sudoku", rows_of(cells, size), Details(box=None if box == usual_box(size) else box))


def _box_of_id(code: Code) -> tuple[int, int]:
    found = _GAME_ID.fullmatch(code.head)
    if found and "/" not in code.body and min(int(found[1]), int(found[2])) > 1:
        return int(found[1]), int(found[2])
    flags = re.fullmatch(r"\d+(?:x\d+)?([jkx]+).*", code.head)
    if flags:
        variant = " and ".join(name for flag, name in _VARIANTS.items() if flag in flags[1])
        raise code.error(f"{code.head} is the ID of a {variant} Sudoku, and only the plain rules are supported")
    raise code.error(f"{code.head} does not start the ID of a plain Sudoku (Solo) game")


def _from_pzpr(code: Code, size: int) -> Data:
    """The givens come first, and then the player's digits."""
    givens = code.saved_cells(size, size, "a cell with a hidden value")
    rows = givens.numbers()
    givens.check_range(rows, size, _range(size))
    position = [list(row) for row in rows]
    for values, entered in zip(position, code.rows[size : 2 * size]):
        for index, cell in enumerate(entered.cells[:size]):
            if re.fullmatch(r"[0-9]{1,2}", cell) and not values[index]:
                values[index] = int(cell)
    return Puzzle("sudoku", rows, Details(position=None if position == rows else position))


def _checked_size(code: Code, size: int) -> int:
    if size not in SIZES:
        raise code.error(f"this is not one of Sudoku's sizes, which are {_SIZES_IN_WORDS}")
    return size


def read_answer(puzzle: Data, text: str) -> Data:
    """The filled cells, with any pencil marks as details."""
    grid = answer_grid(text, LAYOUT)
    rows, details = _read(grid, details_of(puzzle).symbols[:1])
    open_cells = tuple(marks for marks in details.candidates if len(marks[1]) > 1 or not details.position)
    return Puzzle("sudoku", details.position or rows, Details(candidates=open_cells))


def write(puzzle: Data) -> str:
    """Rows of numbers, unless it takes more than that to read the same puzzle back."""
    details = details_of(puzzle)
    if not (details.box or details.symbols or details.candidates):
        return write_rows(puzzle)
    cells = [[details.symbol(value) if value else "." for value in row] for row in puzzle]
    for (row, column), values in details.candidates:
        cells[row - 1][column - 1] = "{" + "".join(map(str, values)) + "}"
    height, width = box_of(puzzle)
    longest = max(len(cell) for row in cells for cell in row)
    lines = []
    for number, row_cells in enumerate(cells):
        padded = [cell.rjust(longest) for cell in row_cells]
        if number and number % height == 0:
            lines.append("-+-".join(["-" * (width * (longest + 1) - 1)] * height))
        lines.append(" | ".join(" ".join(padded[at : at + width]) for at in range(0, len(padded), width)))
    return "\n".join(lines)
