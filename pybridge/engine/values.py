"""The parts that terms are made of. `terms.py` adds `Term`, which can also print itself."""

from __future__ import annotations

import itertools
import os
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


class PlainName(str):
    """The name of a compound that came from Prolog as `dict(A, B)`, and must not go back in as a dict."""

    __slots__ = ()


class Blob(str):
    """A handle on a stream, a clause or the like. It is valid in the session that it came from."""

    __slots__ = ()


class Var:
    """An unbound variable. Two with the same name are the same variable; `Var()` is always a new one.

    `Var("_")` is anonymous, as in Prolog: it is another variable at each place where it occurs.
    """

    __slots__ = ("_goals", "_name", "_origin")
    __match_args__ = ("name",)
    _numbers = itertools.count(1)

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not (isinstance(name, str) and name):
            raise ConversionError(f"a variable's name is text, not {name!r}")
        self._name = name or f"_G{next(self._numbers)}"
        # Keeps new variables apart from named ones, and from those unpickled from another process.
        self._origin = os.getpid() if name in (None, "_") else 0
        self._goals: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return self._name

    @property
    def is_named(self) -> bool:
        """False for `Var()` and `Var("_")`."""
        return not self._origin

    @property
    def goals(self) -> tuple[Any, ...]:
        """The constraints on this variable. They are posted again when it goes back to Prolog."""
        return self._goals

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Var):
            return NotImplemented
        return self is other or (self._name == other._name != "_" and self._origin == other._origin)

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


class Compound:
    """A name with arguments. It is what the printer needs to know of a `Term`."""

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
