"""Finding the puzzles in a text, among titles, comments and each other."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import literals
from .blocks import Options, Taker
from .codes import Code, find_code
from .errors import PuzzleError
from .grid import Grid, from_data, from_rows
from .rows import Alphabet, Row, is_row, is_rule, split_cells

MAX_LINE = 100_000
MAX_TITLES = 20_000
# More rows than any grid has, even double-spaced. No more are held at once.
_WINDOW = 5000

Piece = Grid | Code | PuzzleError
_AFTER_LIST = re.compile(r"[\s).,;}]*(?:dtype=\w+\)|[%#].*|//.*)?")
_SPREADSHEET_HINT = re.compile(r"sep=.\s*", re.I)


class Layout(NamedTuple):
    """How a puzzle is written down."""

    alphabet: Alphabet
    take: Taker
    # Finds a whole puzzle's cells in one line that may hold other things too.
    one_line: Callable[[str], re.Match[str] | None] | None = None


def scan(text: str, layout: Layout, options: Options, key: str = "puzzle") -> Iterator[Piece]:
    """Each puzzle in turn, or its fault. `key` names the puzzle in a JSON object."""
    rows: list[Row] = []
    scanner, titles = _Scanner(text, layout, key), 0
    for found in scanner:
        titles = titles + 1 if found is None else 0
        if titles > MAX_TITLES:
            yield PuzzleError(f"{MAX_TITLES:,} lines in a row hold no puzzle, so the rest is not read", scanner.line, 1)
            return
        if isinstance(found, Row):
            rows.append(found)
            if len(rows) < 2 * _WINDOW:
                continue
        while len(rows) > (_WINDOW if isinstance(found, Row) else 0):
            used, piece = layout.take(rows, layout.alphabet, options)
            if used >= _WINDOW:
                yield PuzzleError(f"the grid has more than {_WINDOW} rows, far past the limit", rows[0].line, 1)
                return
            del rows[:used]
            if piece is not None:
                yield piece
        if not isinstance(found, Row | None):
            yield found


def answer_grid(text: str, layout: Layout, options: Options, wanted: str) -> Grid:
    """The one grid that an answer holds. `wanted` says what that should be."""
    pieces = list(itertools.islice(scan(text, layout, options, "solution"), 2))
    for piece in pieces:
        if isinstance(piece, PuzzleError):
            raise piece
    if len(pieces) != 1 or not isinstance(pieces[0], Grid):
        raise PuzzleError(f"the answer must be {wanted}")
    return pieces[0]


class _Scanner:
    """Yields rows and whole puzzles, and None at each title and at the end."""

    def __init__(self, text: str, layout: Layout, key: str) -> None:
        self.text, self.layout, self.key = text, layout, key
        self.offset, self.line = 0, 1
        self.above: Row | None = None

    def __iter__(self) -> Iterator[Row | Piece | None]:
        text = self.text
        while self.offset < len(text):
            end = self._line_end(self.offset)
            try:
                yield from self._read(text[self.offset : end])
            except PuzzleError as error:
                self.above = None
                yield error
            self.offset, self.line = self._line_end(self.offset) + 1, self.line + 1
        yield None

    def _line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def _move_to(self, offset: int) -> None:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def _read(self, line: str) -> Iterator[Row | Piece | None]:
        alphabet, bare = self.layout.alphabet, line.lstrip(" ")
        if not bare:
            self.above = None
        elif self._is_row_with_comment_mark(bare):
            yield self._placed(Row(split_cells(line, alphabet), self.line, line))
        elif bare.lstrip('\t"').startswith(alphabet.comments) or _SPREADSHEET_HINT.fullmatch(bare):
            yield from self._title()
        elif bare.startswith("/*"):
            closing = self.text.find("*/", self.offset)
            if closing < 0:
                raise PuzzleError("this comment is never closed", self.line, 1)
            self._move_to(closing)
            yield from self._title()
        elif bare.startswith("{"):
            yield self._json_object(len(line) - len(bare))
        elif ("[" in line or "(" in line) and (start := literals.START.search(line[:MAX_LINE])):
            yield from self._lists(self.offset + start.end() - 1)
        elif len(line) > MAX_LINE:
            raise PuzzleError(f"the line is longer than the limit of {MAX_LINE:,} characters", self.line, MAX_LINE)
        elif code := find_code(line, self.line):
            yield code
        elif self.layout.one_line and (cells := self.layout.one_line(line)):
            yield from_rows([Row(cells[0], self.line, cells[0], cells.start())], alphabet)
        else:
            for comment in alphabet.comments:
                line = line.partition(comment)[0]
            yield from self._row_or_title(line)

    def _is_row_with_comment_mark(self, bare: str) -> bool:
        """A `#` in place of a row's first cell would otherwise cut the grid in two."""
        alphabet = self.layout.alphabet
        if not (self.above and bare.startswith(alphabet.comments)):
            return False
        cells = split_cells(bare, alphabet)
        return len(cells) == len(self.above.cells) > 2 and not "".join(cells[1:]).strip(alphabet.cells)

    def _row_or_title(self, line: str) -> Iterator[Row | None]:
        alphabet = self.layout.alphabet
        if is_rule(line):
            self.above = None
        elif is_row(line, alphabet, self.above):
            yield self._placed(Row(split_cells(line, alphabet), self.line, line))
        else:
            yield from self._title()

    def _title(self) -> Iterator[None]:
        self.above = None
        yield None

    def _placed(self, row: Row) -> Row:
        self.above = row if self.above else row._replace(after_gap=True)
        return self.above

    def _json_object(self, indent: int) -> Grid | None:
        try:
            record, end = json.JSONDecoder().raw_decode(self.text, self.offset + indent)
        except (ValueError, RecursionError) as error:
            line, column = getattr(error, "lineno", self.line), getattr(error, "colno", 1)
            raise PuzzleError(f"this is not valid JSON: {getattr(error, 'msg', 'too large')}", line, column) from None
        line = self.line
        self._move_to(end)
        try:
            if record.get(self.key) is None:
                raise PuzzleError(f'this JSON object has no "{self.key}"')
            return from_data(record[self.key])
        except PuzzleError as error:
            raise PuzzleError(error.cause, line, 1) from None

    def _lists(self, offset: int) -> Iterator[Row | Piece]:
        places = literals.Places(self.text, self.offset, self.line)
        while True:
            try:
                nest, end = literals.parse_list(self.text, offset, places)
            except PuzzleError:
                self._skip_broken_list()
                raise
            self._move_to(end)
            rest = self.text[end : self._line_end(end)]
            more = literals.START.search(rest)
            if not more and not _AFTER_LIST.fullmatch(rest):
                raise places.error("unexpected text follows the list", end + len(rest) - len(rest.lstrip()))
            yield from self._list_pieces(nest, places)
            if not more:
                return
            offset = end + more.end() - 1

    def _skip_broken_list(self) -> None:
        """Go on at the next line that starts a new puzzle, so that the fault is told once."""
        following = re.compile(r"\n(?=\s*\n|\[\[|\w)").search(self.text, self.offset)
        self._move_to(following.start() if following else len(self.text))

    def _list_pieces(self, nest: literals.Nest, places: literals.Places) -> Iterator[Row | Piece]:
        alphabet = self.layout.alphabet
        strings = all(isinstance(item, literals.Item) and item.quoted for item in nest.items)
        if not nest.items:
            yield places.error("the grid is empty", nest.offset)
        elif literals.is_flat(nest) and (alphabet.numeric or not strings):
            yield self._placed(literals.as_row(nest, alphabet, places))
        elif all(isinstance(item, literals.Nest) and not literals.is_flat(item) for item in nest.items):
            for item in nest.items:
                assert isinstance(item, literals.Nest)
                yield from self._list_pieces(item, places)
        else:
            rows = [literals.as_row(item, alphabet, places) for item in nest.items]
            yield Grid([row.cells for row in rows], rows)
