"""The ways that a Skyscrapers puzzle is written down."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, block_length, take_rectangle, usual_width
from ...formats.codes import Code
from ...formats.errors import shown
from ...formats.grid import Grid, from_rows, rows_of
from ...formats.rows import DIGITS, Alphabet, Row
from ...formats.scanner import Layout
from ..kind import Data
from ..latin import answer_grid
from .border import bordered, clues_of, givens_of

MAX_SIZE = 16
_GAME_ID = re.compile(r"(\d+)(?:d[a-z])?")


def _take(rows: Sequence[Row], alphabet: Alphabet, _options: Options) -> Taken:
    """A bordered grid, four lines of clues, or one clue list."""
    rows = rows[: 4 * MAX_SIZE]  # thousands of clue lists may follow
    block = block_length(rows, 0)
    for size in {len(row.cells) for row in rows[:2]}:
        grid = from_rows(rows[:size], alphabet)
        if 3 <= size == len(grid.cells) and _has_blank_corners(grid) and (size % 4 or block in (1, size)):
            return size, grid
    if rows[0].is_empty:
        return 1, None
    kept = [row for row in rows[:block] if not row.is_empty]
    grid = from_rows(kept, alphabet)
    width = usual_width(grid.rows)
    if (width % 4 == 0 and (width, len(kept)) != (4, 4)) or width > MAX_SIZE + 2 or len(kept) < 3:
        return 1, from_rows(rows[:1], alphabet)
    return block, grid


def _has_blank_corners(grid: Grid) -> bool:
    size = len(grid.cells)
    ends = (grid.cells[0], grid.cells[-1])
    if all(len(row) == size - 2 for row in ends):
        return usual_width(grid.rows[1:-1]) == size
    corners = [cell for row in ends for cell in (*row[:1], *row[-1:])]
    return usual_width(grid.rows) == size and not "".join(corners).strip(DIGITS.blanks)


LAYOUT = Layout(DIGITS, _take)


def from_grid(grid: Grid, options: Options) -> Data:
    rows = grid.numbers()
    size = len(rows) - 2
    if size > 0 and len(rows[1]) == size + 2 and len(rows[0]) == len(rows[-1]) == size:
        grid.check_range(rows, size, _range(size))
        rows[0], rows[-1] = [0, *rows[0], 0], [0, *rows[-1], 0]
        grid._replace(cells=rows).shape(MAX_SIZE + 2)
        return rows
    height, width = grid.shape(4 * MAX_SIZE if len(rows) == 1 else MAX_SIZE + 2)
    corners = [rows[row][column] for row in (0, -1) for column in (0, -1)]
    if height == width >= 3 and not any(corners):
        grid.check_range(rows, size, _range(size))
        return rows
    if height == 1 and width % 4:
        raise grid.error(f"a clue list has four clues for each row, but this one has {width}")
    if height not in (1, 4):
        fault = "has a number in a corner" if height == width else f"is {height} x {width}"
        raise grid.error(f"a bordered grid is square with blank corners, but this one {fault}")
    clues = [clue for row in rows for clue in row]
    grid.check_range(rows, len(clues) // 4, _range(len(clues) // 4))
    return bordered(_from_clockwise(clues) if options.get("clockwise") else clues)


def _range(size: int) -> str:
    return f"a {size} x {size} puzzle has clues and heights from 1 to {size}"


def _from_clockwise(clues: list[int]) -> list[int]:
    top, right, bottom, left = rows_of(clues, len(clues) // 4)
    return top + bottom[::-1] + left[::-1] + right


def second_reading(puzzle: Data, options: Options) -> tuple[Data, str] | None:
    if any(map(any, givens_of(puzzle))):
        return None
    clues = clues_of(puzzle)
    if not options.get("clockwise"):
        return bordered(_from_clockwise(clues)), "as a clockwise list it has a solution: try --clockwise"
    top, bottom, left, right = rows_of(clues, len(clues) // 4)
    hint = "in the order top, bottom, left, right it has a solution: try without --clockwise"
    return bordered(top + right + bottom[::-1] + left[::-1]), hint


def from_code(code: Code) -> Data:
    if code.size:
        if code.head not in ("skyscrapers", "building"):
            raise code.error(f"this address holds a {code.head} puzzle, not Skyscrapers")
        size = _checked_size(code, code.size[0] if code.size[0] == code.size[1] else 0)
        cells = code.hex_cells(4 * size + size * size, "a clue with a hidden number")
    else:
        found = _GAME_ID.fullmatch(code.head)
        if not found:
            raise code.error(f"{code.head} does not start the ID of a Skyscrapers (Towers) game")
        size = _checked_size(code, int(found[1]))
        listed, comma, _ = code.body.partition(",")
        if stray := re.search(r"[^0-9/]|\d{3}", listed):
            raise code.error(f"{shown(stray[0])} is not a clue", stray.start())
        cells = [int(clue or 0) for clue in listed.split("/")]
        if len(cells) != 4 * size:
            raise code.error(f"the ID has {len(cells)} clues, but size {size} needs {4 * size}", len(listed))
        cells += code.runs(size * size, start=len(listed) + 1) if comma else [0] * (size * size)
    if max(cells) > size:
        raise code.error(f"{max(cells)} is out of range: {_range(size)}")
    return bordered(cells[: 4 * size], rows_of(cells[4 * size :], size))


def _checked_size(code: Code, size: int) -> int:
    if not 1 <= size <= MAX_SIZE:
        raise code.error(f"the puzzle must be square, and the limit is {MAX_SIZE} x {MAX_SIZE}")
    return size


def read_answer(puzzle: Data, text: str) -> Data:
    """The heights, with or without the clues round them."""
    grid = answer_grid(text, Layout(DIGITS, _take_answer))
    rows = grid.numbers()
    if len(rows) == len(puzzle):
        return givens_of(rows)
    grid.shape(MAX_SIZE)
    return rows


def _take_answer(rows: Sequence[Row], alphabet: Alphabet, _options: Options) -> Taken:
    return take_rectangle(rows, alphabet, {"size_line": False, "empty_lines": "ignore"})
