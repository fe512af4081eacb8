"""Four lists of clues that are named after their sides, in any order: `left = [3, 0, 0]` or `3 0 0  # left`."""

from __future__ import annotations

import itertools
import re

from ...formats.blocks import Options
from ...formats.cursor import Cursor
from ...formats.errors import PuzzleError
from ...formats.grid import Grid
from ...formats.layout import Layout
from ...formats.rows import Row, fields_of

_NAMES = {
    "top": ("top", "up", "upper", "north", "cima", "topo", "norte"),
    "bottom": ("bottom", "down", "lower", "south", "baixo", "fundo", "sul"),
    "left": ("left", "west", "esquerda", "oeste"),
    "right": ("right", "east", "direita", "leste"),
}
_SIDE_OF = {name: side for side, names in _NAMES.items() for name in names}
# A word, or a part of a name such as `clues_left` or `rowLeft`.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CLUE = r"(?:\d+|[._-]|None|null)"
_CLUES = re.compile(rf"(?<![\w.]){_CLUE}(?:(?: *[,;\t] *| +){_CLUE})+(?!\w)")
_LOOK_AHEAD = 2000


def read_sides(cursor: Cursor, _layout: Layout, options: Options) -> list[Grid] | None:
    """A grid of the four lists, in the order in which a clue list would have them."""
    start = cursor.offset
    text = cursor.text[start : start + _LOOK_AHEAD]
    first_lines = "\n".join(text.split("\n", 2)[:2])
    if not (_CLUES.search(first_lines) and _side_in(first_lines)):
        return None
    lists = list(itertools.islice(_CLUES.finditer(text), 4))
    before = [_name_before(text, found, lists[at - 1].end() if at else 0) for at, found in enumerate(lists)]
    after = [_side_in(text[found.end() :].partition("\n")[0]) for found in lists]
    sides = max(before, after, key=lambda names: len(set(names) - {None}))
    named = set(sides) - {None}
    complete = len(named) == 4
    if not complete and (len(named) < 2 or named == {"top", "bottom"} or "\n" in text[: lists[0].start()]):
        return None
    if not complete and all(side in (None, usual) for side, usual in zip(sides, _NAMES)) and len(lists) == 4:
        return None  # the names that there are agree with the usual order

    line = cursor.line
    rows = {}
    for side, found in zip(sides, lists):
        cursor.move_to(start + found.start())
        rows[side] = Row(fields_of(found[0]), cursor.line, found[0], cursor.column - 1)
    if not complete:
        raise PuzzleError(f"some clues are named after their sides, but none as {min(_NAMES.keys() - named)}", line, 1)
    if more := _CLUES.search(text[lists[-1].end() :].partition("\n")[0]):
        raise cursor.error("more numbers follow the four sides", start + lists[-1].end() + more.start())
    order = ("top", "right", "bottom", "left") if options.get("clockwise") else _NAMES
    ordered = [rows[side] for side in order]
    return [Grid([row.cells for row in ordered], ordered, extras={"givens": Grid([])})]


def _name_before(text: str, clues: re.Match[str], earliest: int) -> str | None:
    """The side that is named in front of the clues, or else on the line above them."""
    lines = text[earliest : clues.start()].split("\n")
    own_lines = lines[1:] if earliest and len(lines) > 1 else lines  # the first is the end of the last list's line
    return next(filter(None, map(_side_in, reversed(own_lines[-2:]))), None)


def _side_in(text: str) -> str | None:
    """The first side that the text names, as in "top, from left to right"."""
    return next((_SIDE_OF[word] for word in map(str.lower, _WORD.findall(text)) if word in _SIDE_OF), None)
