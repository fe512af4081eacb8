"""The JSON of a request as the library's values. All of it is data: nothing is taken for a goal or a path."""

from __future__ import annotations

import base64
import io
from typing import Any, TypeVar

from ..formats.errors import PuzzleError, shown
from ..formats.text import read_text
from ..game.state import Game, Move
from ..puzzles.details import Details
from ..puzzles.explaining import kind_with_steps
from ..puzzles.kind import Kind, kind_named
from ..puzzles.positions import Entries
from ..puzzles.reading import one_puzzle
from ..puzzles.values import Puzzle
from ..render.shapes import Position

Json = dict[str, Any]
_Value = TypeVar("_Value")

# The most rows, and the most columns, of a puzzle on the page. A browser could not draw the largest tower maps.
MAX_SIDE = 100
MAX_PUZZLES = 10_000  # how far into a file of puzzles the page will read
_LARGEST_NUMBER = 1000


def field(data: Json, name: str, wanted: type[_Value], default: _Value | None = None) -> _Value:
    """`data[name]`, which must have that type. It may be missing or null only if there is a default."""
    value = default if data.get(name) is None else data[name]
    if not isinstance(value, wanted):
        raise PuzzleError(f'the request has no valid "{name}"')
    return value


def kind_of(data: Json) -> Kind:
    return kind_with_steps(field(data, "kind", str))


def text_of(request: Json) -> str:
    """What the player has pasted, or the text of the file that they have opened."""
    if "file" not in request:
        return field(request, "text", str)
    try:
        content = base64.b64decode(field(request, "file", str), validate=True)
    except ValueError:
        raise PuzzleError("the file is not in base 64") from None
    return read_text(io.BytesIO(content))


def check_size(puzzle: Puzzle) -> None:
    rows, columns = len(puzzle), len(puzzle[0])
    if max(rows, columns) > MAX_SIDE:
        raise PuzzleError(f"the puzzle is {rows} x {columns}, and the page's limit is {MAX_SIDE} x {MAX_SIDE}")


def game_of(request: Json) -> Game:
    return Game.at(*puzzle_and_entries(request))


def puzzle_and_entries(request: Json) -> tuple[Puzzle, Entries]:
    """The request's "puzzle" and "position", as `views.py` wrote them."""
    puzzle = _puzzle(field(request, "puzzle", dict))
    position = field(request, "position", dict)
    moves = [move_of(entry) for entry in field(position, "values", list)]
    highest = highest_mark(puzzle)
    marks = [marks_of(entry, highest) for entry in field(position, "marks", list)]
    return puzzle, Entries({move.where: move.value for move in moves}, dict(marks))


def move_of(data: Any) -> Move:
    match data:
        case {"where": [_] | [_, _] as where, "value": value}:
            return Move(tuple(sorted(map(_pair, where))), _number(value))
    raise PuzzleError(f"{shown(data)} is not a move")


def highest_mark(puzzle: Puzzle) -> int:
    return kind_named(puzzle.kind).scene(puzzle).values


def marks_of(data: Any, highest: int) -> tuple[Position, tuple[int, ...]]:
    match data:
        case {"cell": cell, "values": [*values]} if all(1 <= _number(value) <= highest for value in values):
            return _pair(cell), tuple(sorted(set(values)))
    raise PuzzleError(f"{shown(data)} are not the pencil marks of a cell")


def _puzzle(data: Json) -> Puzzle:
    kind = kind_of(data)
    # Only a list is passed on, because the library would read a string as a puzzle's text.
    rows = one_puzzle(kind, field(data, "rows", list), {})
    check_size(rows)
    box = _pair(data["box"]) if data.get("box") else None
    symbols = field(data, "symbols", str, "")
    if (box and box[0] * box[1] != len(rows)) or (symbols and len(symbols) < len(rows)):
        raise PuzzleError("the puzzle's boxes or letters do not fit its size")
    return Puzzle(kind.name, rows, Details(box, symbols))


def _pair(data: Any) -> tuple[int, int]:
    match data:
        case [first, second]:
            return _number(first), _number(second)
    raise PuzzleError(f"{shown(data)} is not a row and a column")


def _number(data: Any) -> int:
    if type(data) is not int or not 0 <= data <= _LARGEST_NUMBER:
        raise PuzzleError(f"{shown(data)} is not a whole number from 0 to {_LARGEST_NUMBER}")
    return data
