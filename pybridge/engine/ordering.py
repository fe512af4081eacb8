"""Prolog's standard order of terms: variables, numbers, strings, atoms, and then compound terms."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import Any

from .values import Compound, String, Var

_VARIABLE, _NAN, _NUMBER, _STRING, _EMPTY_LIST, _ATOM, _COMPOUND = range(7)


def compare(left: Any, right: Any) -> int:
    """-1, 0 or 1, as `left` comes before `right`, is the same term, or comes after it."""
    for ours, theirs in zip(_keys(left), _keys(right)):
        if ours != theirs:
            return -1 if ours < theirs else 1
    return 0


def _keys(term: Any) -> Iterator[tuple[Any, ...]]:
    """A key for each subterm, in prefix order. Compound terms go by arity, then by name, then by arguments."""
    pending: list[Any] = [term]
    while pending:
        value = pending.pop()
        if isinstance(value, _Key):
            yield value
        elif isinstance(value, Compound):
            yield _COMPOUND, len(value.args), value.name
            pending.extend(reversed(value.args))
        elif isinstance(value, list):
            pending.append(_Key((_EMPTY_LIST,)))
            for item in reversed(value):
                pending += item, _LIST_CELL
        elif isinstance(value, tuple) and value:
            pending.append(value[-1])
            for item in reversed(value[:-1]):
                pending += item, _COMMA
        else:
            yield _atomic_key(value)


class _Key(tuple[Any, ...]):
    """A key that waits among the subterms for its turn."""


_LIST_CELL, _COMMA = _Key((_COMPOUND, 2, "[|]")), _Key((_COMPOUND, 2, ","))


def _atomic_key(value: Any) -> tuple[Any, ...]:
    if isinstance(value, bool):
        return _ATOM, "true" if value else "false"
    if isinstance(value, Real):  # of two equal numbers, the float comes first
        return (_NUMBER, value, not isinstance(value, float)) if value == value else (_NAN,)
    if isinstance(value, str):
        return _STRING if isinstance(value, String) else _ATOM, value
    if isinstance(value, Var):
        return _VARIABLE, value.name
    raise TypeError(f"a value of type {type(value).__name__} has no place in the standard order of terms")
