"""The Prolog terms that Python has no type for. Pickles name this module, so each stays importable from it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .printing import as_prolog, as_python
from .values import Blob, Compound, Reserved, String, Var

__all__ = ["Blob", "Reserved", "String", "Term", "Var"]


class Term(Compound):
    """A compound term: `Term("ilha", 4, (1, 1))` is `ilha(4,(1,1))`.

    In a `match`, write `case Term("ilha", (number, position))`.
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        try:
            return self._name == other._name and self._args == other._args
        except RecursionError:
            return list(_flatten(self)) == list(_flatten(other))

    def __hash__(self) -> int:
        return hash(tuple(_flatten(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (list(_flatten(self)),)

    def __repr__(self) -> str:
        return as_python(self)

    def __str__(self) -> str:
        return as_prolog(self)


def _flatten(term: Term) -> Iterator[Any]:
    """The leaves, and a tuple for each container, in prefix order. Terms nest deeper than Python recurses."""
    pending: list[Any] = [term]
    while pending:
        value = pending.pop()
        if isinstance(value, Term):
            yield value.name, len(value.args)
            pending.extend(reversed(value.args))
        elif isinstance(value, list | tuple):
            yield list if isinstance(value, list) else tuple, len(value)
            pending.extend(reversed(value))
        else:
            yield value


def _rebuild(flat: list[Any]) -> Any:
    built: list[Any] = []
    for item in reversed(flat):
        if type(item) is tuple:
            maker, size = item
            parts = [built.pop() for _ in range(size)]
            item = Term(maker, *parts) if isinstance(maker, str) else maker(parts)
        built.append(item)
    return built[0]
