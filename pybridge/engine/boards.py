"""Boards from nested lists, arrays and DataFrames, with a variable for each blank cell."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from .encoder import from_numpy
from .errors import ConversionError
from .terms import Term, Var

# Past this, a float cannot tell one whole number from the next.
_LARGEST_EXACT = 2**53


def blanks(data: Any, blank: Any = None) -> list[Any]:
    """A copy of a board as nested lists, with a new `Var` for each None or NaN and each cell equal to `blank`."""
    return as_lists(data, blank, Var)


def as_lists(data: Any, blank: Any = None, new_blank: Callable[[], Any] = lambda: None) -> list[Any]:
    """A copy of a board as nested lists of plain values, with `new_blank()` in each blank cell.

    The board and its rows may be tuples. A tuple inside a row is one cell, as a `Term` is. Inside such a cell,
    None and NaN are blank, and the value of `blank` is not.
    """
    if not (isinstance(data, list | tuple | range) or is_array(data)):
        raise ConversionError(f"a board is a list, a tuple, an array or a DataFrame, not {type(data).__name__}")

    def copy(value: Any, depth: int, blank: Any, restore_integers: bool) -> Any:
        if hasattr(value, "__array__"):
            value, restore_integers = _from_array(value), True
        if depth > 0 and (is_missing(value) or _equals(value, blank)):
            return new_blank()
        if isinstance(value, list | range) or (isinstance(value, tuple) and depth < 2):
            if blank is None and set(map(type, value)) == {int}:
                return list(value)
            return [copy(item, depth + 1, blank, restore_integers) for item in value]
        if isinstance(value, tuple):
            return tuple(copy(item, 2, None, restore_integers) for item in value)
        if isinstance(value, Term):
            return value.with_args(*(copy(item, 2, None, restore_integers) for item in value.args))
        if restore_integers and isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT:
            return int(value)
        return value

    try:
        board: list[Any] = copy(data, 0, blank, _holds_nan(data))
    except RecursionError:
        raise ConversionError("the board is nested too deep, or contains itself") from None
    return board


def is_array(value: Any) -> bool:
    """Whether it is a NumPy array, a Series or a DataFrame."""
    return hasattr(value, "__array__") and getattr(value, "ndim", 0) > 0


def is_missing(cell: Any) -> bool:
    """Whether it is None, a NaN, or one of the two values that pandas has for this."""
    if cell is None or type(cell).__name__ == "NAType":
        return True
    if isinstance(cell, Decimal):
        return cell.is_nan()
    is_scalar = isinstance(cell, float | datetime.date) or getattr(cell, "shape", None) == ()
    return is_scalar and bool(cell != cell)


def _from_array(value: Any) -> Any:
    if hasattr(value, "itertuples"):  # a DataFrame, whose index is left out
        return [list(row) for row in value.itertuples(index=False, name=None)]
    return from_numpy(value)


def _equals(cell: Any, blank: Any) -> bool:
    """In Python False equals 0, but in Prolog it is an atom."""
    return not is_missing(blank) and isinstance(cell, bool) == isinstance(blank, bool) and bool(cell == blank)


def _holds_nan(value: Any) -> bool:
    """Lists with a NaN came from an array of floats, in which the whole numbers were floats too."""
    if isinstance(value, list | tuple):
        return set(map(type, value)) != {int} and any(map(_holds_nan, value))
    return isinstance(value, float) and value != value
