"""The Prolog terms that Python has no type for."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from typing import Any

from .errors import ConversionError


class String(str):
    """A Prolog string. A plain `str` is an atom."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"String({super().__repr__()})"


class Reserved(str):
    """The name of a compound that is not an atom: `[]`, or the `dict` of an SWI-Prolog dict."""

    __slots__ = ()


class Blob(str):
    """A handle on a stream, a clause or the like. It is valid in the session that it came from."""

    __slots__ = ()


class Var:
    """An unbound variable. Two with the same name are the same variable; `Var()` is always a new one."""

    __slots__ = ("_goals", "_name", "_origin")
    __match_args__ = ("name",)
    _numbers = itertools.count(1)

    def __init__(self, name: str = "_") -> None:
        if not isinstance(name, str) or not name:
            raise ConversionError(f"a variable's name is text, not {name!r}")
        anonymous = name == "_"
        self._name = f"_G{next(self._numbers)}" if anonymous else name
        # Keeps new variables apart from named ones, and from those unpickled from another process.
        self._origin = os.getpid() if anonymous else 0
        self._goals: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return self._name

    @property
    def goals(self) -> tuple[Any, ...]:
        """The constraints on this variable. They are posted again when it goes back to Prolog."""
        return self._goals

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Var):
            return NotImplemented
        return self._name == other._name and self._origin == other._origin

    def __hash__(self) -> int:
        return hash(self._name)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._name, self._origin, self._goals

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._name, self._origin, self._goals = state

    def __repr__(self) -> str:
        return f"Var({self._name!r})"

    def __str__(self) -> str:
        return self._name


class Term:
    """A compound term: `Term("ilha", 4, (1, 1))` is `ilha(4,(1,1))`.

    In a `match`, write `case Term("ilha", (number, position))`.
    """

    __slots__ = ("_args", "_name")
    __match_args__ = ("name", "args")

    def __init__(self, name: str, *args: Any) -> None:
        if not isinstance(name, str):
            raise ConversionError(f"a term's name is text, not {name!r}")
        self._name = name
        self._args = args

    @property
    def name(self) -> str:
        return self._name

    @property
    def args(self) -> tuple[Any, ...]:
        return self._args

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
        from .printing import as_python

        return as_python(self)

    def __str__(self) -> str:
        from .printing import as_prolog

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
