"""The boards in a text: JSON, Prolog terms, CSV or rows of cells.

A user's program may take any cell, so unlike the readers of the bundled kinds, this passes over no title or label
unless it is told to.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term, Var
from ..formats.blocks import Options
from ..formats.cursor import Cursor
from ..formats.errors import PuzzleError, shown
from ..formats.grid import Grid, from_rows, writes_blanks
from ..formats.rows import DECIMAL, DIGITS, Row
from ..formats.text import plain
from .boards import MAX_SIZE, Board, board_from_data, unnamed_board, with_blanks
from .reading import Entry

# Reads each text with the program's operators, as `board_terms/3` in `prolog/programs/loading.pl` does.
TermReader = Callable[[list[str]], list[Term]]

_TOKEN = re.compile(
    r"""(?P<quoted> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | "[^"\n]*" )
    | (?P<comment> %[^\n]* | /\*(?s:.*?)\*/ ) | (?P<open> [\[({] ) | (?P<close> [\])}] )""",
    re.VERBOSE,
)
_HIDDEN = "\0"  # plain() refuses a text that has this character
_NAMED = re.compile(r"\s*[A-Z]\w*\s*=[\s\0]*[\w\0]")
_SLASHED_ROWS = re.compile(r"[\d._ ]+(?:/[\d._ ]+)+")
# Empty cells round a sheet are padding only if its blanks are written as . or _, since 0 may be a value.
_ALPHABET = DIGITS._replace(blanks="._")
_BLANK_WORDS = ("", "_", "None", "NaN", "nan", "null", "NA")


class _Line(NamedTuple):
    """A line of the text. It goes on to the next one while a bracket is open."""

    number: int
    text: str  # with spaces in place of comments
    outline: str  # the same, with all that is in brackets or quotes hidden


def board_entries(
    text: str, file: str | None, marks: tuple[Any, ...], options: Options, read_terms: TermReader
) -> Iterator[Entry[Board]]:
    """Each board of a text, or why it cannot be read. A cell equal to one of `marks` is blank."""
    try:
        text = plain(text)
        blocks = _blocks(_lines(text.replace("/", "\n") if _SLASHED_ROWS.fullmatch(text.strip()) else text))
        if not blocks:
            raise PuzzleError("the input is empty")
    except PuzzleError as error:
        error.file = file
        yield Entry(error, error.line or 1)
        return
    note = ""
    if len(blocks) > 1 and _are_one_grid(blocks, options.get("empty_lines")):
        blocks = [[line for block in blocks for line in block]]
        note = "" if options.get("empty_lines") else "the rows are read as one board; --empty-lines split parts them"
    for block in blocks:
        first = block[0]
        try:
            if len(block) == 1 and _is_term(first):
                board = _term_board(first, marks, read_terms)
            else:
                board = _grid_board(block, marks, options.get("labels"), read_terms)
        except PuzzleError as error:
            yield Entry(PuzzleError(error.cause, error.line or first.number, error.column, file), first.number)
        else:
            yield Entry(board, first.number, note)


def _lines(text: str) -> Iterator[_Line]:
    """The lines, but for those that hold only a comment."""
    bare, outline = list(text), list(text)
    opened: list[int] = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if token["comment"]:
            bare[start:end] = outline[start:end] = re.sub(".", " ", token[0])
        elif token["open"]:
            opened.append(start)
        elif token["close"] and not opened:
            raise Cursor(text).error(f"this {token[0]!r} closes no bracket", start)
        else:
            start = opened.pop() if token["close"] else start
            if not opened:
                outline[start:end] = _HIDDEN * (end - start)
    if opened:
        raise Cursor(text).error(f"this {text[opened[-1]]!r} is never closed", opened[-1])
    cursor, bare_text = Cursor(text), "".join(bare)
    # After `Name =`, and after the comma that follows its value, a line goes on too.
    for line in re.finditer(r"^(?: *[A-Z]\w* *=(?:\s*[^\n]*, *\n)*\s*)?[^\n]*", "".join(outline), re.MULTILINE):
        cursor.move_to(line.start())
        if line[0].strip() or not text[line.start() : line.end()].strip():
            yield _Line(cursor.line, bare_text[line.start() : line.end()], line[0])


def _blocks(lines: Iterator[_Line]) -> list[list[_Line]]:
    """The lines of each board. A term is a board by itself, and an empty line ends a grid."""
    blocks: list[list[_Line]] = [[]]
    for line in lines:
        if not line.text.strip(" "):
            blocks.append([])
        elif _is_term(line) and not blocks[-1]:
            blocks += [[line], []]
        else:
            blocks[-1].append(line)
    return [block for block in blocks if block]


def _are_one_grid(blocks: list[list[_Line]], empty_lines: str | None) -> bool:
    """Unless the user has chosen, empty lines lie within a grid if it is double-spaced, or a square with gaps."""
    lines = [line for block in blocks for line in block]
    if empty_lines == "split" or any(map(_is_term, lines)):
        return False
    separator = _separator(lines)
    is_double_spaced = separator is not None and len(lines) == len(blocks)
    return (
        empty_lines == "ignore" or is_double_spaced or all(len(_cells(line, separator)) == len(lines) for line in lines)
    )


def _is_term(line: _Line) -> bool:
    is_one_cell = len(re.split(r"[\s,;]", line.outline.strip(" ."))) == 1
    return bool(_NAMED.match(line.outline)) or (is_one_cell and _HIDDEN in line.outline)


def _term_board(line: _Line, marks: tuple[Any, ...], read_terms: TermReader) -> Board:
    """JSON, or else one Prolog term, or `Name = Term, ...`."""
    try:
        return board_from_data(
            json.loads(line.text, object_hook=_from_json_object, parse_float=_whole_if_possible), marks
        )
    except json.JSONDecodeError as error:
        if line.text.lstrip().startswith("{"):
            raise _error_at(line, error.pos, f"this is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise PuzzleError("the lists are nested too deep") from None
    [result] = read_terms([line.text])
    if result.name == "error":
        raise _error_at(line, result.args[1], result.args[0])
    term, variables = result.args
    if not _NAMED.match(line.outline):
        return unnamed_board(term, marks)
    names = {variable.args[1]: variable.args[0] for variable in variables}
    board = {}
    for part in term if isinstance(term, tuple) else [term]:
        match part:
            case Term("=", (Var() as variable, value)) if variable in names:
                board[names.pop(variable)] = with_blanks(value, marks)
            case _:
                raise PuzzleError("expected Name = Value, once for each name, with commas between them")
    return board


def _from_json_object(record: dict[str, Any]) -> Any:
    """A compound term and a solution are read as `--json` prints them."""
    match record:
        case {"functor": str(name), "args": list(arguments)}:
            return Term(name, *arguments)
        case {"status": "solved", "solution": solution}:
            return solution
    return record


def _whole_if_possible(text: str) -> int | float:
    """pandas and NumPy write 2 as `2.0` or `2.0e+00` where any cell is blank."""
    number = float(text.replace(",", "."))
    return int(number) if DECIMAL.fullmatch(text) and number.is_integer() else number


def _error_at(line: _Line, offset: int, cause: str) -> PuzzleError:
    number, column = Cursor(line.text).place(min(offset, len(line.text)))
    return PuzzleError(cause, line.number + number - 1, column)


def _grid_board(lines: Sequence[_Line], marks: tuple[Any, ...], labels: bool | None, read_terms: TermReader) -> Board:
    """The rows of a grid. A number alone is not a grid, but the puzzle itself, such as the size for n queens."""
    separator = _separator(lines)
    if separator is None and len(lines) == 1:
        if not re.fullmatch(r"-?\d{1,15}", word := lines[0].text.strip()):
            raise PuzzleError(f"{shown(word)} is not a board; put each row on a line of its own")
        return {"Puzzle": int(word)}
    rows = [Row(_cells(line, separator), line.number, line.text) for line in lines]
    if labels is None and _has_pandas_labels(rows):
        raise PuzzleError(
            "the first row and column count up from 0; say --labels if they are labels, or else --no-labels"
        )
    if labels:
        rows = [row._replace(cells=row.cells[1:]) for row in rows[1:]]
    if writes_blanks(rows, _ALPHABET):
        filled = [number for number, row in enumerate(rows) if not row.is_empty]
        rows = rows[filled[0] : filled[-1] + 1]
    grid = from_rows(rows, _ALPHABET)
    grid.shape(MAX_SIZE)
    return {"Puzzle": with_blanks(_values(grid, read_terms), marks)}


def _has_pandas_labels(rows: Sequence[Row]) -> bool:
    edges = list(rows[0].cells), [row.cells[0] for row in rows]
    return all(len(edge) > 2 and edge == ["", *map(str, range(len(edge) - 1))] for edge in edges)


def _separator(lines: Sequence[_Line]) -> str | None:
    """The pattern of what parts the cells. It is None if each character is a cell."""
    outline = "\n".join(line.outline.strip(" ") for line in lines)
    for separator in (";", ",", "\t"):
        if separator in outline:
            return separator
    return " +" if " " in outline else None


def _cells(line: _Line, separator: str | None) -> list[str]:
    if separator is None:
        return list(line.text.strip())
    start, end = len(line.outline) - len(line.outline.lstrip(" ")), len(line.outline.rstrip(" "))
    cuts = [edge for found in re.compile(separator).finditer(line.outline, start, end) for edge in found.span()]
    edges = [start, *cuts, end]
    cells = [line.text[left:right].strip() for left, right in zip(edges[::2], edges[1::2])]
    return [cell[1:-1].replace('""', '"').strip() if re.fullmatch('".*"', cell) else cell for cell in cells]


def _values(grid: Grid, read_terms: TermReader) -> list[list[Any]]:
    """A cell is a blank, a number or a term, and otherwise the atom of its text."""
    rows = [[_plain_value(cell) for cell in cells] for cells in grid.cells]
    places = [(row, index) for row, values in enumerate(rows) for index, value in enumerate(values) if value is None]
    results = read_terms([grid.cells[row][index] for row, index in places]) if places else []
    for (row, index), result in zip(places, results):
        cell = grid.cells[row][index]
        if re.fullmatch(r"[\d._]+(?:\s+[\d._]+)+", cell):  # Prolog would read `1 2` as 12
            raise grid.error(f"{shown(cell)} is several cells; part all cells in the same way", row, index)
        if result.name == "error" and _TOKEN.search(cell):
            raise grid.error(f"{shown(cell)} is not a term: {result.args[0]}", row, index)
        rows[row][index] = result.args[0] if result.name == "term" else cell
    return rows


def _plain_value(cell: str) -> Any:
    """The value of a cell, or None if it takes Prolog to read it. A capital is a letter here, and not a variable."""
    if cell in _BLANK_WORDS:
        return Var()
    if re.fullmatch(r"[-+]?[0-9]{1,18}", cell):
        return int(cell)
    if DECIMAL.fullmatch(cell):
        return _whole_if_possible(cell)
    is_text = len(cell) == 1 or (cell != cell.lower() and not _TOKEN.search(cell))
    return cell if is_text else None
