"""The Prolog terms that Python has no type for. Pickles name this module, so each stays importable from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from .ordering import compare
from .printing import as_prolog, as_python
from .values import Blob, Compound, Reserved, String, Var

__all__ = ["Blob", "Reserved", "String", "Term", "Var"]

_Term = TypeVar("_Term", bound="Term")


class Term(Compound):
    """A compound term: `Term("ilha", 4, (1, 1))` is `ilha(4,(1,1))`.

    In a `match`, write `case Term("ilha", (number, position))`. Terms sort in Prolog's standard order.

    A subclass may give names to the arguments, as properties, and have a constructor of its own. Its terms equal
    the plain ones, and keep their class when they are copied or pickled.
    """

    __slots__ = ()

    def with_args(self: _Term, *args: Any) -> _Term:
        """A term of the same class and name, with these arguments."""
        return _new_term(type(self), self._name, args)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        try:
            return self._name == other._name and self._args == other._args
        except RecursionError:
            return list(_flatten(self)) == list(_flatten(other))

    def __lt__(self, other: Any) -> bool:
        return compare(self, other) < 0

    def __le__(self, other: Any) -> bool:
        return compare(self, other) <= 0

    def __gt__(self, other: Any) -> bool:
        return compare(self, other) > 0

    def __ge__(self, other: Any) -> bool:
        return compare(self, other) >= 0

    def __hash__(self) -> int:
        return hash(tuple(_flatten(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (list(_flatten(self, with_classes=True)),)

    def __repr__(self) -> str:
        return as_python(self)

    def __str__(self) -> str:
        return as_prolog(self)


def _new_term(kind: type[_Term], name: str, args: Sequence[Any]) -> _Term:
    """A subclass's constructor may take other arguments, so it is not called."""
    term = object.__new__(kind)
    Compound.__init__(term, name, *args)
    return term


def _flatten(term: Term, with_classes: bool = False) -> Iterator[Any]:
    """The leaves, and a tuple for each container, in prefix order. Terms nest deeper than Python recurses."""
    pending: list[Any] = [term]
    while pending:
        value = pending.pop()
        if isinstance(value, Term):
            shape = value.name, len(value.args)
            yield (*shape, type(value)) if with_classes and type(value) is not Term else shape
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
            maker, size, *subclass = item
            parts = [built.pop() for _ in range(size)]
            item = (
                _new_term(subclass[0] if subclass else Term, maker, parts) if isinstance(maker, str) else maker(parts)
            )
        built.append(item)
    return built[0]
