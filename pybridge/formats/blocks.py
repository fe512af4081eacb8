"""Where one grid ends and the next begins, in rows that no title parts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .errors import PuzzleError
from .grid import Grid, from_rows, writes_blanks
from .rows import MISSING, Alphabet, Row, block_length, filled_columns, size_in, usual_width

# The reader's options: `size_line`, `empty_lines`, `labels`, and any of a puzzle's own.
Options = Mapping[str, Any]
# How many rows the first puzzle takes up, and its grid. That is None if the rows held nothing.
Taken = tuple[int, Grid | PuzzleError | None]


def take_rectangle(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    """A grid of any shape. It ends where its size line says, or else at an empty line."""
    if sized := _take_sized(rows, alphabet, options):
        return sized
    if options.get("empty_lines") == "ignore":
        used = next((at for at in range(1, len(rows)) if rows[at].gap == "comment"), len(rows))
        return used, _grid(rows[:used], alphabet)
    first = block_length(rows)
    while first < len(rows) and rows[first].gap == "rule" and rows[first].text.lstrip().startswith(("|", "│")):
        first += block_length(rows, first)  # the rules of a table are inside its grid
    whole = _grid(rows[:first], alphabet)
    if whole and whole.rows[0].is_empty and rows[0].line > 1 and len(whole.cells) > len(whole.cells[0]):
        whole = whole._replace(note="the sheet's empty row is read as the first row of the grid")
    if whole is None or options.get("empty_lines") == "split" or len(whole.cells) >= len(whole.cells[0]):
        return first, whole
    # A grid wider than it is tall may be the first piece of one with empty lines in it.
    width, pieces, used = len(whole.cells[0]), [whole], first
    while used < len(rows) and (used < width or used == len(pieces)):
        length = block_length(rows, used)
        piece = _grid(rows[used : used + length], alphabet)
        if piece is None or len(piece.cells[0]) != width or len(piece.cells) >= width:
            break
        pieces.append(piece)
        used += length
    double_spaced = used == len(pieces) >= 4
    fragment = any(_filled(piece.rows, alphabet) < 2 for piece in pieces)
    if len(pieces) == 1 or (any(row.gap == "comment" for row in rows[1:used]) and not used == width >= 5):
        return first, whole  # comments part grids, unless they cut up a large square
    if not (double_spaced or used == width or (fragment and alphabet.numeric)):
        note = "the rows after the gap are read as another grid; --empty-lines ignore joins them"
        return first, whole._replace(note=note) if used < width or used == len(pieces) else whole
    if double_spaced or fragment or (width >= 5 and len({len(piece.cells) for piece in pieces}) > 1):
        note = "rows with gaps between them are read as one grid; --empty-lines split parts them"
        return used, _grid(rows[:used], alphabet, note)
    cause = f"this could be one grid or {len(pieces)}; say which with --empty-lines ignore or --empty-lines split"
    return used, PuzzleError(cause, rows[first].line - 1, 1)


def take_square(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken:
    """A grid with as many rows as columns. Empty lines inside it do no harm."""
    if sized := _take_sized(rows, alphabet, options):
        return sized
    used = block_length(rows)
    block = _grid(rows[:used], alphabet)
    if block is None:
        return used, None
    size = usual_width(block.rows)
    joined = used
    while joined < min(size, len(rows)) and options.get("empty_lines") != "split":
        joined += block_length(rows, joined)
    if joined > used and (longer := _grid(rows[:joined], alphabet)) and len(longer.cells) == size:
        return joined, longer
    if len(block.cells) == used and size > 1 and used % size == 0 and not any(row.is_empty for row in block.rows):
        return size, _grid(rows[:size], alphabet)
    return used, _without_margins(block)


def _grid(rows: Sequence[Row], alphabet: Alphabet, note: str = "") -> Grid | None:
    kept = [row for row in rows if not row.is_empty]
    if not kept:
        return None
    if len(kept) < len(rows) and not writes_blanks(kept, alphabet):
        width = usual_width(kept)
        kept = [row for row in rows if not row.is_empty or len(row.cells) == width]
    return from_rows(kept, alphabet, note)


def _without_margins(grid: Grid) -> Grid:
    """A square from a sheet that has empty columns after it, or empty rows on just one side of it."""
    rows = list(grid.rows)
    filled = filled_columns(rows).stop
    if len(rows) < usual_width(rows) > filled:
        rows = [row._replace(cells=row.cells[: max(filled, len(rows))]) for row in rows]
    surplus = len(rows) - usual_width(rows)
    if surplus > 0 and rows[0].is_empty != rows[-1].is_empty:
        margin, kept = (rows[:surplus], rows[surplus:]) if rows[0].is_empty else (rows[-surplus:], rows[:-surplus])
        if all(row.is_empty for row in margin):
            rows = kept
    return Grid([row.cells for row in rows], rows)


def _filled(rows: Sequence[Row], alphabet: Alphabet) -> int:
    return sum(bool(cell.strip(alphabet.blanks)) and cell not in MISSING for row in rows for cell in row.cells)


def _take_sized(rows: Sequence[Row], alphabet: Alphabet, options: Options) -> Taken | None:
    """The grid under a size line, or None if the first row is not one."""
    head, wanted = rows[0], options.get("size_line")
    size = size_in(head.text)
    if size is None or wanted is False:
        return None
    if len(rows) == 1:
        alone = wanted or not alphabet.numeric or max(size) > 9
        return (1, PuzzleError("no grid follows this size line", head.line, 1)) if alone else None
    height, width, *count = size
    end = 1 + block_length(rows, 1)
    while end <= height and end < len(rows) and size_in(rows[end].text) is None:
        end += block_length(rows, end)
    if end > height + 1 and size_in(rows[height + 1].text) and len(rows[height + 1].cells) != width:
        end = height + 1  # the next puzzle's size line follows at once
    grid = _grid(rows[1:end], alphabet)
    if grid and len(grid.cells) > height and all(row.is_empty for row in grid.rows[height:]):
        grid = _grid(rows[1 : height + 1], alphabet)
    if grid is None:
        return None
    found = [len(grid.cells), usual_width(grid.rows)] + [_filled(grid.rows, alphabet) for _ in count]
    could_be_row = not wanted and alphabet.numeric and len(head.cells) == len(rows[1].cells)
    if found == list(size):
        if not could_be_row or max(size) > 9:
            return end, grid
        if width == 2:
            cause = "this could be the size or the first row; say which with --size-line or --no-size-line"
            return end, PuzzleError(cause, head.line, 1)
        return end, grid._replace(note="the first line is read as the size; --no-size-line makes it a row")
    if could_be_row or (alphabet.numeric and not wanted and rows[1].gap and found[1] != width):
        return None
    says, has = (" x ".join(map(str, numbers[:2])) + _with_count(numbers) for numbers in (size, found))
    return end, PuzzleError(f"the size line says {says}, but the grid is {has}", head.line, 1)


def _with_count(numbers: Sequence[int]) -> str:
    return "".join(f" with {count} filled cells" for count in numbers[2:])
