"""The arguments of the course's functions, checked and put in the shape that the predicates expect.

In Prolog a wrong shape just fails, which would look like an answer. Inside an argument, a `Var` may stand for any
part, as in the course's own tests.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

from ..engine.boards import as_lists, is_array, is_missing
from ..engine.errors import ConversionError
from ..engine.terms import Term, Var
from ..formats.errors import shown
from .terms import Bridge, Island

# Takes a value and the words for its place, such as `estado[2][0]`.
_Shape = Callable[[Any, str], Any]


def checked(**arguments: Any) -> list[Any]:
    """The arguments in order. Each one's name says what shape it has."""
    return [_SHAPES[name](value, name) for name, value in arguments.items()]


def _wrong(value: Any, place: str, wanted: str) -> ConversionError:
    return ConversionError(f"{place} is {shown(value)}, but it must be {wanted}")


def _part(shape: _Shape, value: Any, place: str) -> Any:
    return value if isinstance(value, Var) else shape(value, place)


def _items(value: Any, place: str, wanted: str, length: int | None = None) -> Any:
    items = as_lists(value) if is_array(value) else value
    if not isinstance(items, list | tuple | range) or length not in (None, len(items)):
        raise _wrong(value, place, wanted)
    return items


def _list_of(shape: _Shape, what: str) -> _Shape:
    def check(value: Any, place: str) -> list[Any]:
        items = _items(value, place, f"a list of {what}")
        return [_part(shape, item, f"{place}[{index}]") for index, item in enumerate(items)]

    return check


def _is_integer(value: Any) -> bool:
    return isinstance(value, int | numbers.Integral) and not isinstance(value, bool)


def _number(value: Any, place: str) -> int:
    if not _is_integer(value) or value < 0:
        raise _wrong(value, place, "a whole number, 0 or more")
    return int(value)


def _row(value: Any, place: str) -> list[int]:
    cells = as_lists(_items(value, place, "a list of numbers"))
    return [0 if is_missing(cell) else _number(cell, f"{place}[{index}]") for index, cell in enumerate(cells)]


def _grid(value: Any, place: str) -> list[list[int]]:
    rows = [_row(row, f"{place}[{index}]") for index, row in enumerate(_items(value, place, "a list of rows"))]
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise _wrong(row, f"{place}[{index}]", f"as long as the first row, which has {len(rows[0])} cells")
    return rows


def _position(value: Any, place: str) -> tuple[Any, ...]:
    wanted = "a position, (row, column)"
    pair = _items(value, place, wanted, length=2)
    if not all(_is_integer(number) or isinstance(number, Var) for number in pair):
        raise _wrong(value, place, wanted)
    return tuple(number if isinstance(number, Var) else int(number) for number in pair)


def _island(value: Any, place: str) -> Island:
    match value:
        case Term("ilha", (n, pos)) if _is_integer(n) or isinstance(n, Var) or (isinstance(n, str) and n == "X"):
            return Island(n, _part(_position, pos, f"{place}.pos"))
    raise _wrong(value, place, 'an island, Island(n, pos), where n is a number or "X"')


def _bridge(value: Any, place: str) -> Bridge:
    match value:
        case Term("ponte", (pos1, pos2)):
            return Bridge(_part(_position, pos1, f"{place}.pos1"), _part(_position, pos2, f"{place}.pos2"))
    raise _wrong(value, place, "a bridge, Bridge(pos1, pos2)")


_islands = _list_of(_island, "islands")
_bridges = _list_of(_bridge, "bridges")


def _entry(value: Any, place: str) -> list[Any]:
    parts = _items(value, place, "an entry, [island, neighbours, bridges]", length=3)
    shapes = (_island, _islands, _bridges)
    return [_part(shape, part, f"{place}[{index}]") for index, (shape, part) in enumerate(zip(shapes, parts))]


_SHAPES: dict[str, _Shape] = {
    **dict.fromkeys(("n", "n_l", "num_pontes"), _number),
    **dict.fromkeys(("pos1", "pos2"), _position),
    **dict.fromkeys(("ilha", "ilha1", "ilha2", "i", "vz"), _island),
    **dict.fromkeys(("ilhas", "ilhas_term"), _islands),
    "linha": _row,
    "puz": _grid,
    "posicoes": _list_of(_position, "positions"),
    "entrada": _entry,
    "estado": _list_of(_entry, "entries"),
}
