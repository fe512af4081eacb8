"""Finding the puzzles in a text, among titles, comments and each other."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from . import literals, saves
from .blocks import Options
from .codes import find_code
from .cursor import Cursor
from .errors import PuzzleError
from .grid import Grid
from .labels import remove_labels
from .layout import Layout, Piece
from .lines import Line, classify
from .neighbours import ends_the_grid, runs_of_rows
from .rows import Gap, Row

MAX_LINE = 100_000
# Reading stops after this many lines, or characters, of text with no row or puzzle in between.
MAX_TEXT_LINES = 20_000
MAX_TEXT = 2_000_000

_EMPTY_LINES = re.compile(r"[ \n]*\n")
_SECTION = re.compile(r"[\s\"]*\[([a-z ]{3,20})\][\s\",;]*", re.I)
_ANSWER_TITLE = re.compile(r"[\s\"#%/]*(?:solution|answer|solução|solucao)(?: ?\d*)?:?[\s\",;]*", re.I)
# What programs save after a puzzle, each under its name in brackets.
_EXTRAS = ("solution", "answer", "state", "moves", "pencilmarks", "colours", "colors")


class _Heading(NamedTuple):
    name: str
    in_brackets: bool


def scan(cursor: Cursor, layout: Layout, options: Options) -> Iterator[Piece]:
    """Each puzzle in turn, or its fault. A solution or a saved state belongs to the puzzle before it."""
    puzzle: Piece | None = None
    heading: _Heading | None = None
    has_sections = False
    for found in _pieces(cursor, layout, options):
        if isinstance(found, _Heading):
            heading = found if found.name in _EXTRAS else None
            has_sections = has_sections or found.name in ("puzzle", "problem")
        elif heading and puzzle is not None:
            puzzle = _with_extra(puzzle, heading, found)
            if not (has_sections and heading.in_brackets):
                heading = None  # the next puzzle may follow with no heading of its own
        else:
            if puzzle is not None:
                yield puzzle
            puzzle, heading = found, None
    if puzzle is not None:
        yield puzzle


def _with_extra(puzzle: Piece, heading: _Heading, extra: Piece) -> Piece:
    if isinstance(puzzle, PuzzleError):
        return puzzle
    if not heading.in_brackets and not puzzle.note:
        puzzle = puzzle._replace(note="the solution that follows this puzzle is passed over")
    if isinstance(puzzle, Grid) and isinstance(extra, Grid):
        return puzzle._replace(extras={heading.name: extra, **puzzle.extras})
    return puzzle


def answer_grid(text: str, layout: Layout, options: Options, wanted: str) -> Grid:
    """The one grid that an answer holds. `wanted` says what that should be."""
    pieces = list(itertools.islice(scan(Cursor(text), layout, {**options, "json_key": "solution"}), 2))
    for piece in pieces:
        if isinstance(piece, PuzzleError):
            raise piece
    if len(pieces) != 1 or not isinstance(grid := pieces[0], Grid):
        raise PuzzleError(f"the answer must be {wanted}")
    return grid.extras.get("state") or grid.extras.get("solution") or grid


def _pieces(cursor: Cursor, layout: Layout, options: Options) -> Iterator[Piece | _Heading]:
    """Collect lines until something ends their grids, and then take the grids from them."""
    lines: list[Line] = []
    try:
        for found in _within_limits(_lines(cursor, layout, options)):
            if not isinstance(found, Line) or (lines and ends_the_grid(found, lines[-1], layout.alphabet)):
                yield from _take_grids(lines, layout, options)
            if not isinstance(found, Line):
                yield found
                continue
            lines.append(found)
            # A file may be one long run of puzzles, so we only hold a little more of it than a grid could fill.
            if found.role == "row" and len(lines) > 1.2 * (keep := _most_rows(found.row, layout)):
                yield from _take_grids(lines, layout, options, keep)
        yield from _take_grids(lines, layout, options)
    except PuzzleError as error:
        yield error


def _most_rows(row: Row, layout: Layout) -> int:
    """More rows of this width than any grid has, even with a spreadsheet's empty rows after it."""
    most_cells = max(200_000, layout.limit * (layout.limit + 10))
    return min(5000, most_cells // max(1, len(row.cells)))


def _take_grids(lines: list[Line], layout: Layout, options: Options, keep: int = 0) -> Iterator[Piece]:
    """The grids in these lines, which are used up, but for the last `keep` rows."""
    runs = runs_of_rows(lines, layout) if any(line.role in ("row", "labels") for line in lines) else []
    lines.clear()
    for rows in runs:
        if all(row.is_empty for row in rows):
            continue
        left = keep if rows is runs[-1] else 0
        while len(rows) > left:
            remove_labels(rows, layout, options)
            used, piece = layout.take(rows, layout.alphabet, options) if rows else (0, None)
            if left and used >= left:
                raise layout.too_large(
                    f"the grid has {used:,} rows or more, of {len(rows[0].cells):,} cells", rows[0].line
                )
            if isinstance(piece, Grid) and not piece.note:
                piece = piece._replace(note=next((row.note for row in rows[:used] if row.note), ""))
            del rows[:used]
            if piece is not None:
                yield piece
        lines += [Line("row", row) for row in rows]


def _within_limits(found: Iterable[Line | Piece | _Heading]) -> Iterator[Line | Piece | _Heading]:
    lines = characters = 0
    for item in found:
        if isinstance(item, Line) and (item.role != "row" or item.row.is_empty):
            lines, characters = lines + 1, characters + len(item.row.text)
            if lines > MAX_TEXT_LINES or characters > MAX_TEXT:
                amount = f"{MAX_TEXT_LINES:,} lines" if lines > MAX_TEXT_LINES else f"{MAX_TEXT:,} characters"
                yield PuzzleError(f"{amount} in a row hold no puzzle, so the rest is not read", item.row.line, 1)
                return
        elif not isinstance(item, _Heading):
            lines = characters = 0
        yield item


def _lines(cursor: Cursor, layout: Layout, options: Options) -> Iterator[Line | Piece | _Heading]:
    """Every line that is not empty, or in its place the puzzles that are not written as rows."""
    while cursor.offset < len(cursor.text):
        gap: Gap = ""
        if empty := _EMPTY_LINES.match(cursor.text, cursor.offset):
            cursor.move_to(empty.end())
            gap = "empty line"
        try:
            for found in _read(cursor, gap, layout, options):
                if isinstance(found, Row):  # a row that is written as a list
                    yield Line("row", found._replace(gap=gap))
                    gap = ""
                else:
                    yield found
        except PuzzleError as error:
            yield error
        cursor.move_to(cursor.line_end() + 1)


def _read(cursor: Cursor, gap: Gap, layout: Layout, options: Options) -> Iterable[Line | Row | Piece | _Heading]:
    """What starts on the cursor's line."""
    text, number = cursor.rest_of_line(MAX_LINE + 1), cursor.line
    is_comment = text.lstrip(' \t"').startswith(layout.alphabet.comments)
    only_cells = not text.strip(layout.alphabet.cells + " \t,;")
    if not only_cells and (found := _read_form(cursor, text, is_comment, layout, options)) is not None:
        return found
    if len(text) > MAX_LINE and not is_comment:
        raise PuzzleError(f"the line is longer than the limit of {MAX_LINE:,} characters", number, MAX_LINE)
    if not (only_cells or is_comment) and (code := find_code(text, number)):
        return [code]
    if layout.one_line and (grid := layout.one_line(text, number)):
        return [grid]
    return [classify(text, number, gap, layout)] if text.strip(" ") else []


def _read_form(
    cursor: Cursor, text: str, is_comment: bool, layout: Layout, options: Options
) -> Iterable[Line | Row | Piece | _Heading] | None:
    """The heading, block comment, list or saved file that starts on this line, if there is one."""
    title = Line("title", Row((), cursor.line, ""))
    if (section := _SECTION.fullmatch(text[:200])) and not layout.alphabet.is_cell(section[1]):
        return [title, _Heading(section[1].lower().replace(" ", ""), in_brackets=True)]
    if _ANSWER_TITLE.fullmatch(text[:200]):
        return [title, _Heading("solution", in_brackets=False)]
    if text.lstrip(" ").startswith("/*"):
        closing = cursor.text.find("*/", cursor.offset)
        cursor.move_to(len(cursor.text) if closing < 0 else closing)
        if closing < 0:
            raise PuzzleError("this comment is never closed", title.row.line, 1)
        return [title]
    general = () if is_comment else (saves.read_tatham, saves.read_pzpr, literals.read_object, literals.read_lists)
    for form in (*layout.forms, *general):
        if (found := form(cursor, layout, options)) is not None:
            return found
    return None
