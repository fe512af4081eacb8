"""Lists as JSON, Python, NumPy or Prolog writes them. They are read as data and never run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .blocks import Options
from .cursor import Cursor
from .errors import PuzzleError, shown
from .grid import Grid, from_data
from .layout import Layout, Piece
from .rows import MISSING, Row, split_cells, words_of

MAX_NESTING = 3
MAX_OBJECT = 10_000_000
# More cells than any row has, or any puzzle that is written as one row.
_MOST_CELLS = 2500

# A bracket that opens data, at the start of a line or as an argument or a value; not `[Puzzle]` or `No. [1]`.
_START = re.compile(
    r"""(?: ^[ \t]* (?: \[ | \( (?=[\s(]*\d+,[\s(\d,).;]*$) ) | [=(,:][ \t]* \[ )
    (?=\s*(?: $ | [\[(\]\d"'_.%\#-] | null | None | nan | NaN )) (?!\d+\]\s*[^\W\d])""",
    re.VERBOSE,
)
# Most rows hold only short values, and the first pattern reads such a row in one go, for speed.
_TOKEN = re.compile(
    r"""(?P<row> \[ \s* (?: (?:[\w.]+ | "[\w.\#]" | '[\w.\#]') (?:,\s*|\s*(?=\])) ){1,2500} \] )
    | (?P<skip> (?: \s+ | [%\#][^\n]* | //[^\n]* | /\*.*?(?:\*/|\Z) ){1,40000} )
    | (?P<open> [\[(] ) | (?P<close> [\])] ) | (?P<comma> , )
    | "(?P<double>[^"\n]*)" | '(?P<single>[^'\n]*)' | (?P<word> [^\s\[\](),%]+ )""",
    re.VERBOSE | re.DOTALL,
)
_AFTER_LIST = re.compile(r"[\s).,;}]*(?:dtype=\w+\)|[%#].*|//.*)?")
_OBJECT_START = re.compile(r" *(\{)[ \t]*(?:[\"'}\n]|\w+ *:|\Z)")
_NEXT_PUZZLE = re.compile(r"\n(?=[ \t]*\n|\[\[|\w)")


class _Value(NamedTuple):
    text: str
    offset: int
    quoted: bool


class _List(NamedTuple):
    items: list[_List | _Value | Row]
    offset: int


def read_object(cursor: Cursor, layout: Layout, options: Options) -> list[Piece] | None:
    """A JSON object with the puzzle under "puzzle"."""
    start = _OBJECT_START.match(cursor.text, cursor.offset)
    if not start:
        return None
    line, key = cursor.line, options.get("json_key", "puzzle")
    record = _decode_object(cursor, start.start(1))
    try:
        if record.get(key) is None:
            raise PuzzleError(f'this JSON object has no "{key}"')
        if isinstance(record[key], list) and len(record[key]) > _MOST_CELLS:
            raise layout.too_large(f"this list has {len(record[key]):,} items", line)
        return [from_data(record[key])]
    except PuzzleError as error:
        raise PuzzleError(error.cause, line, 1) from None


def _decode_object(cursor: Cursor, offset: int) -> Any:
    # Most objects are short. Trying a short stretch first saves copying megabytes of text for each of them.
    for most in (20_000, MAX_OBJECT):
        try:
            record, length = json.JSONDecoder().raw_decode(cursor.text[offset : offset + most])
        except (ValueError, RecursionError) as error:
            cause, at = getattr(error, "msg", "too large"), getattr(error, "pos", 0)
            if offset + most >= len(cursor.text) or not (at > most - 100 or cause.startswith("Unterminated")):
                raise cursor.error(f"this is not valid JSON: {cause}", offset + at) from None
        else:
            cursor.move_to(offset + length)
            return record
    cursor.move_to(len(cursor.text))
    raise cursor.error(f"this JSON object is larger than the limit of {MAX_OBJECT // 1_000_000} MB", offset)


def read_lists(cursor: Cursor, layout: Layout, _options: Options) -> Iterator[Piece | Row] | None:
    """The lists that start on this line. A flat one is a row, and any other is a grid or a list of grids."""
    text = cursor.rest_of_line(100_000)
    start = _START.search(text) if "[" in text or "(" in text else None
    if not start or (cursor.offset > cursor.last_closing_bracket and _is_damaged_row(text)):
        return None
    cursor.move_to(cursor.offset + start.end() - 1)
    return _lists(cursor, layout)


def _is_damaged_row(text: str) -> bool:
    """Whether a bracket that nothing closes stands in the place of a cell, as in `[ 0 2` or `2,0,[`."""
    opens_a_list = re.match(r" *\[\s*(?:[^\s,]+,|$)|.*[=(:]", text)
    return text.count("[") == 1 and not opens_a_list


def _lists(cursor: Cursor, layout: Layout) -> Iterator[Piece | Row]:
    while True:
        read_up_to = cursor.offset
        try:
            for found in _parse(cursor, layout):
                read_up_to = cursor.offset
                yield found
        except PuzzleError:
            # Go on at the next line that starts a new puzzle, so that the fault is told once.
            following = _NEXT_PUZZLE.search(cursor.text, read_up_to)
            cursor.move_to(following.start() if following else len(cursor.text))
            raise
        more = _START.search(cursor.rest_of_line(1000))
        if not more:
            return
        cursor.move_to(cursor.offset + more.end() - 1)


def _parse(cursor: Cursor, layout: Layout) -> Iterator[Piece | Row]:
    """Read the list at the cursor. A list of grids may be long, so its grids are given one by one."""
    stack: list[_List] = []
    last_grid: Grid | None = None  # it is held back, since a damaged row can make part of a grid look like a whole one
    previous = "open"
    for token in _TOKEN.finditer(cursor.text, cursor.offset):
        kind, at = token.lastgroup or "", token.start()
        node: _List | _Value | Row | None = None
        if kind in ("open", "row") and len(stack) == MAX_NESTING:
            raise cursor.error(f"lists are nested more than {MAX_NESTING} deep", at)
        if kind == "open":
            stack.append(_List([], at))
        elif kind == "close":
            node = stack.pop()
            if cursor.text[node.offset] + token[0] not in ("[]", "()"):
                raise cursor.error(f"{token[0]!r} does not close the {cursor.text[node.offset]!r} before it", at)
        elif kind == "row":
            node = _row(cursor, words_of(token[0][1:-1]), at, token.end())
        elif kind == "comma" and previous in ("open", "comma"):
            raise cursor.error("a value is missing before this comma", at)
        elif kind not in ("comma", "skip"):
            node = _Value(token[kind], token.start(kind), kind != "word")
        elif kind == "skip" and token[0].count("\n") >= 20_000:
            raise cursor.error("20,000 lines in a row of this list hold no value", at)
        previous = previous if kind == "skip" else kind
        if node is None:
            continue

        if not stack:
            whole = last_grid or _outermost(node, cursor, layout)
            cursor.move_to(token.end())
            _check_what_follows(cursor)
            yield whole
            return
        if len(stack) == 1 and not stack[0].items and isinstance(node, _List) and _is_grid(node):
            if last_grid:
                yield last_grid
            last_grid = _grid(node, cursor, layout)
        elif len(stack) == 1 and last_grid:
            raise cursor.error("expected another grid here", at)
        else:
            is_row = isinstance(node, _List) and _is_flat(node)
            stack[-1].items.append(_as_row(node, cursor, layout) if is_row else node)
            _check_length(stack, cursor, layout)
    raise cursor.error("this list is never closed", stack[-1].offset)


def _check_length(stack: list[_List], cursor: Cursor, layout: Layout) -> None:
    """Refuse a grid that is far too large without reading all of it. One that is nearly right is told its size."""
    items, offset = stack[-1]
    could_be_a_whole_puzzle = len(stack) == 1 and isinstance(items[-1], _Value)
    most = max(layout.limit + 100, _MOST_CELLS if could_be_a_whole_puzzle else 0)
    if len(items) > most:
        raise layout.too_large(f"this list has more than {most:,} items", *cursor.place(offset))


def _check_what_follows(cursor: Cursor) -> None:
    rest = cursor.rest_of_line(1000)
    if not _START.search(rest) and not _AFTER_LIST.fullmatch(rest):
        raise cursor.error("unexpected text follows the list", cursor.offset + len(rest) - len(rest.lstrip()))


def _outermost(node: _List | _Value | Row, cursor: Cursor, layout: Layout) -> Grid | Row:
    if isinstance(node, Row) and not layout.alphabet.numeric and node.text[1:].lstrip()[:1] in ("'", '"'):
        return Grid(node.cells, [node._replace(cells=cell) for cell in node.cells])  # a map one cell wide
    if not isinstance(node, _List):
        return _as_row(node, cursor, layout)
    if not node.items:
        raise cursor.error("the grid is empty", node.offset)
    strings = all(isinstance(item, _Value) and item.quoted for item in node.items)
    if _is_flat(node) and (layout.alphabet.numeric or not strings):
        return _as_row(node, cursor, layout)
    return _grid(node, cursor, layout)


def _is_flat(node: _List) -> bool:
    """Whether the list is one row of cells, as against a list of rows."""
    return all(
        isinstance(item, _Value) and (len(item.text) <= 2 or not item.quoted or item.text in MISSING)
        for item in node.items
    )


def _is_grid(node: _List) -> bool:
    return not _is_flat(node) and all(not isinstance(item, _Value) or item.quoted for item in node.items)


def _grid(node: _List, cursor: Cursor, layout: Layout) -> Grid:
    rows = [_as_row(item, cursor, layout) for item in node.items]
    return Grid([row.cells for row in rows], rows)


def _as_row(node: _List | _Value | Row, cursor: Cursor, layout: Layout) -> Row:
    if isinstance(node, Row):
        return node
    if isinstance(node, _Value):
        if not node.quoted:
            raise cursor.error(f"expected a row, but found {shown(node.text)}", node.offset)
        return _row(cursor, split_cells(node.text, layout.alphabet), node.offset, node.offset + len(node.text))
    cells, end = [], node.offset + 1
    for item in node.items:
        if isinstance(item, Row):
            raise PuzzleError("expected a cell, but found a list", item.line, item.shift + 1)
        if isinstance(item, _List):
            raise cursor.error("expected a cell, but found a list", item.offset)
        cells.append(item.text or ".")
        end = item.offset + len(item.text)
    return _row(cursor, cells, node.offset, end)


def _row(cursor: Cursor, cells: Sequence[str], start: int, end: int) -> Row:
    """Only the row's own stretch of the line is kept, since a whole grid may stand on one line."""
    cursor.move_to(start)
    return Row(cells, cursor.line, cursor.text[start:end], shift=cursor.column - 1)
