"""The ways that a Skyscrapers puzzle is written down."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...formats.blocks import Options, Taken, take_rectangle
from ...formats.codes import Code
from ...formats.errors import PuzzleError, shown
from ...formats.grid import Grid, from_rows, rows_of, writes_blanks
from ...formats.layout import Layout
from ...formats.rows import DIGITS, MISSING, Alphabet, Row, block_length, usual_width, words_of
from ..details import Details
from ..kind import Data
from ..latin import answer_grid
from ..values import Puzzle
from .border import bordered, clues_of, givens_of
from .sides import read_sides

MAX_SIZE = 16
_GAME_ID = re.compile(r"(\d+)(?:d[a-z])?")
_UNKNOWN = "a clue with a hidden number"
# Collections start a puzzle with its rows, columns and heights. A `D` adds a rule for the diagonals.
_HEADER = re.compile(r"([1-9]\d?) ([1-9]\d?) ([1-9]\d?)( [dD])?")


def _take(rows: Sequence[Row], alphabet: Alphabet, _options: Options) -> Taken:
    """A bordered grid, four lines of clues, or one clue list."""
    everything, rows = rows, rows[: 10 * MAX_SIZE]  # thousands of clue lists may follow
    if taken := _take_published(rows, alphabet) or _take_bordered(rows, alphabet):
        return taken
    if rows[0].is_empty:
        return 1, None
    block = block_length(rows)
    kept = [row for row in rows[:block] if not row.is_empty]
    grid = from_rows(kept, alphabet)
    width = usual_width(grid.rows)
    # Four lists of a small size, or the four sides of a larger puzzle: the clues tell which.
    four_sides = len(kept) == 4 and (width == 4 or sum(_has_clue_over(row, width // 4) for row in kept) >= 3)
    if not four_sides and (width % 4 == 0 or width > MAX_SIZE + 2 or len(kept) < 3):
        return 1, from_rows(rows[:1], alphabet)
    return block_length(everything), grid


def _has_clue_over(row: Row, highest: int) -> bool:
    return any(cell.isascii() and cell.isdigit() and len(cell) < 3 and int(cell) > highest for cell in row.cells)


def _take_published(rows: Sequence[Row], alphabet: Alphabet) -> Taken | None:
    """A line such as `4 4 4`, four lines of clues, and then the given heights."""
    header = _HEADER.fullmatch(" ".join(words_of(rows[0].text[:100])))
    if not header or len(rows) < 5:
        return None
    height, width, heights = map(int, header.groups()[:3])
    body = from_rows(rows[1 : 5 + height], alphabet)
    # The line could also be the top clues of a small puzzle.
    if usual_width(body.rows[:4]) != width or (width == 3 and block_length(rows[:8]) in (4, 5, 6, 7)):
        return None
    used = 1 + len(body.rows)
    if used > 6 and not rows[2].gap:  # a gap among the heights ends them, unless all is double spaced
        used = min(used, 5 + block_length(rows, 5))
    if variant := _variant(height, width, heights, bool(header[4])):
        return used, PuzzleError(f"this puzzle {variant}, which is not supported", rows[0].line, 1)
    if used not in (5, 5 + height):
        cause = f"the first line asks for {height} rows of heights under the clues, but there are {used - 5}"
        return used, PuzzleError(cause, rows[0].line, 1)
    return used, Grid(body.cells[:4], body.rows[:4], extras={"givens": Grid(body.cells[4:], body.rows[4:])})


def _variant(height: int, width: int, heights: int, diagonal: bool) -> str | None:
    if diagonal:
        return "is diagonal Skyscrapers (D), where the diagonals hold each height once too"
    if height != width:
        return "is not square"
    if heights < width:
        return "has fewer heights than cells in a row (Skyscrapers with parks)"
    return "has more heights than cells in a row" if heights > width else None


def _take_bordered(rows: Sequence[Row], alphabet: Alphabet) -> Taken | None:
    for size in sorted({len(row.cells) for row in rows[:2]}):
        if size < 3 or len(rows) < size:
            continue
        if rows[0].is_empty and (taken := _take_from_sheet(rows, size, alphabet)):
            return taken
        if any(row.gap == "comment" and len(row.cells) != size for row in rows[1:size]):
            continue  # another puzzle starts there
        grid = from_rows(rows[:size], alphabet)
        if size % 4 == 0 and block_length(rows) not in (1, size):
            continue  # rows of 4, 8, 12 or 16 cells may each be a clue list
        # Three blank corners mean that the fourth is damaged, unless the rows would do as long clue lists.
        corners = _blank_corners(grid)
        if corners == 4 or (corners == 3 and (size <= 8 or any(_has_clue_over(row, size // 4) for row in grid.rows))):
            return size, grid
    return None


def _take_from_sheet(rows: Sequence[Row], size: int, alphabet: Alphabet) -> Taken | None:
    """An empty row at the top of a sheet may be a side with no clues, or just a spacer."""
    if writes_blanks(rows[:size], alphabet):
        return 1, None
    if block_length(rows) >= size:
        rows = rows[: block_length(rows)]
    empty = next((at for at, row in enumerate(rows) if not row.is_empty), len(rows))
    if empty >= 2 * size:
        return empty - size, None
    starts = [
        start
        for start in range(max(0, empty - size + 1), min(empty, len(rows) - size) + 1)
        if _blank_corners(from_rows(rows[start : start + size], alphabet)) == 4
    ]
    # The grid should end where the filled rows do.
    ending = [at for at in starts if all(row.is_empty or row.gap for row in rows[at + size : at + size + 1])]
    if len(ending) > 1:
        cause = "the top clues could be this empty row or a later one; delete the spare rows, or put 0 in each corner"
        return ending[-1] + size, PuzzleError(cause, rows[ending[0]].line, 1)
    if not starts:
        return None
    start = (ending or starts)[0]
    grid = from_rows(rows[start : start + size], alphabet)
    inner = from_rows([row._replace(cells=row.cells[1:]) for row in grid.rows[1:]], alphabet)
    has_margins = size > 4 and grid.rows[0].is_empty and not any(any(row.cells[:1]) for row in grid.rows)
    if has_margins and _blank_corners(inner) == 4:
        grid = grid._replace(note="the sheet's empty first row and column are read as sides with no clues")
    return start + size, grid


def _blank_corners(grid: Grid) -> int:
    """How many corners are blank, or left out, if the grid is a square."""
    size = len(grid.cells)
    ends = (grid.cells[0], grid.cells[-1])
    if all(len(row) == size - 2 for row in ends):
        return 4 if usual_width(grid.rows[1:-1]) == size else 0
    corners = [cell for row in ends for cell in (*row[:1], *row[-1:])]
    return sum(not cell.strip("0._-") or cell in MISSING for cell in corners) if usual_width(grid.rows) == size else 0


LAYOUT = Layout(DIGITS, _take, MAX_SIZE, square=True, forms=[read_sides])


def from_grid(grid: Grid, options: Options) -> Data:
    _check_size(grid)
    rows = grid.numbers()
    size = len(rows) - 2
    if size > 0 and len(rows[1]) == size + 2 and len(rows[0]) == len(rows[-1]) == size:
        grid.check_range(rows, size, _range(size))
        rows[0], rows[-1] = [0, *rows[0], 0], [0, *rows[-1], 0]
        grid._replace(cells=rows).shape(MAX_SIZE + 2)
        return rows
    height, width = grid.shape(4 * MAX_SIZE)
    filled_corners = [(row, column) for row in (0, height - 1) for column in (0, width - 1) if rows[row][column]]
    # Four sides of four clues could pass for a bordered 2 x 2 puzzle. Where they are known to be sides, the grid
    # comes with its givens.
    if height == width >= 3 and not filled_corners and "givens" not in grid.extras:
        grid.check_range(rows, size, _range(size))
        return rows
    if height == 1 and width % 4:
        raise grid.error(f"a clue list has four clues for each row, but this one has {width}")
    if height == width != 4 and filled_corners:
        raise grid.error("a bordered grid has blank corners, but this one has a number in a corner", *filled_corners[0])
    if height not in (1, 4):
        raise grid.error(f"a bordered grid is square with blank corners, but this one is {height} x {width}")
    clues = [clue for row in rows for clue in row]
    size = len(clues) // 4
    grid.check_range(rows, size, _range(size))
    givens = _heights(grid.extras["givens"], size) if "givens" in grid.extras else None
    return bordered(_from_clockwise(clues) if options.get("clockwise") else clues, givens)


def _heights(grid: Grid, size: int) -> Data:
    rows = grid.numbers()
    if rows:
        grid.shape(size, size)
        grid.check_range(rows, size, _range(size))
    return rows


def _check_size(grid: Grid) -> None:
    """Name the size of the puzzle itself, which is not that of its clue list or its bordered grid."""
    height, width = len(grid.cells), max(map(len, grid.cells), default=0)
    size = width // 4 if height == 1 else width if height == 4 else max(height, width) - 2
    if size > MAX_SIZE:
        what = f"{width} clues make the puzzle" if height == 1 else "inside its clues, the puzzle is"
        raise grid.error(f"{what} {size} x {size}, and the limit is {MAX_SIZE} x {MAX_SIZE}")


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
    code.check_game("Skyscrapers", "skyscrapers", "skyscraper", "building", "towers")
    if code.size:
        size = _checked_size(code, code.size[0] if code.size[0] == code.size[1] else 0)
        if code.rows:
            return _from_pzpr(code.saved_cells(size + 2, size + 2, _UNKNOWN))
        cells = code.hex_cells(4 * size + size * size, _UNKNOWN)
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


def _from_pzpr(saved: Grid) -> Data:
    """Inside the clues, `q2` is a given height, and a plain number is the player's."""
    cells = [[cell.partition("[")[0].replace("+", ".") for cell in row] for row in saved.cells]
    everything = from_grid(saved._replace(cells=[[cell.removeprefix("q") for cell in row] for row in cells]), {})
    position = givens_of(everything)
    givens = [
        [height if cell.startswith("q") else 0 for height, cell in zip(heights, row)]
        for heights, row in zip(position, givens_of(cells))
    ]
    details = Details(position=None if position == givens else position)
    return Puzzle("skyscrapers", bordered(clues_of(everything), givens), details)


def _checked_size(code: Code, size: int) -> int:
    if not 1 <= size <= MAX_SIZE:
        raise code.error(f"the puzzle must be square, and the limit is {MAX_SIZE} x {MAX_SIZE}")
    return size


def read_answer(puzzle: Data, text: str) -> Data:
    """The heights, with or without the clues round them."""
    grid = answer_grid(text, Layout(DIGITS, _take_answer, MAX_SIZE, square=True))
    rows = grid.numbers()
    if len(rows) == len(puzzle):
        return givens_of(rows)
    grid.shape(MAX_SIZE)
    return rows


def _take_answer(rows: Sequence[Row], alphabet: Alphabet, _options: Options) -> Taken:
    if len(rows) > 1 and len(rows[1].cells) == len(rows) - 1 and _HEADER.fullmatch(rows[0].text.strip()):
        return 1, None  # a published solution has the same first line as its puzzle
    return take_rectangle(rows, alphabet, {"size_line": False, "empty_lines": "ignore"})
