"""Lists as JSON, Python, NumPy or Prolog writes them. They are read as data and never run."""

from __future__ import annotations

import re
from typing import NamedTuple

from .errors import PuzzleError, shown
from .rows import Alphabet, Row, split_cells

MAX_NESTING = 3
MAX_ITEMS = 5_000_000

# A bracket that opens data, at the start of a line or as an argument or a value; not `[Puzzle]` or `No. [1]`.
START = re.compile(
    r"""(?: ^[ \t]* (?: \[ | \( (?=[\s(]*\d+,[\s(\d,).;]*$) ) | [=(,:][ \t]* \[ )
    (?=\s*(?: $ | [\[(\]\d"'_.%\#-] | null | None )) (?!\d+\]\s*[^\W\d])""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""(?P<skip>\s+|[%\#][^\n]*|//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<open>[\[(])|(?P<close>[\])])|(?P<comma>,)
    |"(?P<double>[^"\n]*)"|'(?P<single>[^'\n]*)'|(?P<word>[^\s\[\](),%]+)""",
    re.VERBOSE | re.DOTALL,
)
_BLANKS = {"null": "_", "None": "_", "": "_"}


class Item(NamedTuple):
    text: str
    offset: int
    quoted: bool


class Nest(NamedTuple):
    items: list[Nest | Item]
    offset: int


class Places:
    """Turns offsets in a text into lines and columns. It is quick when the offsets ascend."""

    def __init__(self, text: str, offset: int, line: int) -> None:
        self._text, self._offset, self._line = text, offset, line

    def line(self, offset: int) -> int:
        count = self._text.count
        self._line += count("\n", self._offset, offset) - count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def column(self, offset: int) -> int:
        return offset - self._text.rfind("\n", 0, offset)

    def error(self, cause: str, offset: int) -> PuzzleError:
        return PuzzleError(cause, self.line(offset), self.column(offset))

    def row(self, cells: list[str] | str, offset: int, end: int) -> Row:
        start = self.column(offset) - 1
        # Only the row's own stretch of the line is kept: a whole grid may stand on one line.
        return Row(cells, self.line(offset), self._text[offset:end], shift=start)


def parse_list(text: str, offset: int, places: Places) -> tuple[Nest, int]:
    """The list that opens at `offset`, and the offset after it."""
    stack: list[Nest] = []
    after_comma = False
    for count, token in enumerate(_TOKEN.finditer(text, offset)):
        kind, at = token.lastgroup, token.start()
        if count > MAX_ITEMS:
            raise places.error("this list is far larger than any puzzle", offset)
        if kind == "skip":
            continue
        if kind == "open":
            if len(stack) == MAX_NESTING:
                raise places.error(f"lists are nested more than {MAX_NESTING} deep", at)
            stack.append(Nest([], at))
        elif kind == "close":
            nest = stack.pop()
            if text[nest.offset] + token[0] not in ("[]", "()"):
                raise places.error(f"{token[0]!r} does not close the {text[nest.offset]!r} before it", at)
            if not stack:
                return nest, token.end()
            stack[-1].items.append(nest)
        elif kind == "comma":
            if after_comma or not stack[-1].items:
                raise places.error("a value is missing before this comma", at)
        elif kind:
            stack[-1].items.append(Item(token[kind], token.start(kind), kind != "word"))
        after_comma = kind == "comma"
    raise places.error("this list is never closed", stack[-1].offset)


def is_flat(nest: Nest) -> bool:
    """Whether the list is one row of cells, as against a list of rows."""
    return all(isinstance(item, Item) and not (item.quoted and len(item.text) > 2) for item in nest.items)


def as_row(node: Nest | Item, alphabet: Alphabet, places: Places) -> Row:
    if isinstance(node, Item):
        if not node.quoted:
            raise places.error(f"expected a row, but found {shown(node.text)}", node.offset)
        cells = split_cells(node.text, alphabet)
        return places.row(cells if isinstance(cells, str) else list(cells), node.offset, node.offset + len(node.text))
    texts, end = [], node.offset + 1
    for item in node.items:
        if isinstance(item, Nest):
            raise places.error("expected a cell, but found a list", item.offset)
        texts.append(_BLANKS.get(item.text, item.text))
        end = item.offset + len(item.text)
    return places.row(texts, node.offset, end)
