"""Python values to canonical Prolog text."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .errors import ConversionError
from .printing import number, quoted
from .terms import Blob, Reserved, String, Term, Var

MAX_DEPTH = 100_000
MAX_NODES = 20_000_000
# Prolog's reader recurses on the C stack, so deeper terms are sent in slices and joined by unification.
_SLICE_DEPTH = 50
_INTEGERS_ONLY = {int}
_CONTAINERS = (Term, list, tuple)
_SMALL = 2**60


class Encoder:
    """Writes the values of one request. Variables are shared between all of them."""

    def __init__(self) -> None:
        self.variables: dict[Var, str] = {}
        self._slices: list[tuple[str, Any, int]] = []
        self._constraints: list[Any] = []
        self._constraint_ids: set[int] = set()
        self._joins: list[str] = []
        self._builds: list[str] = []
        self._places = 0
        self._nodes = 0

    def text(self, value: Any) -> str:
        text = self._write(value, 0, 0)
        while self._slices:
            place, part, depth = self._slices.pop()
            self._joins.append(f"=({place},{self._write(part, depth, depth)})")
        return text

    def setup(self) -> str:
        """The list of goals that completes the values written so far."""
        # Writing a constraint can meet further variables, whose constraints then extend the list.
        constraints = [self.text(goal) for goal in self._constraints]
        return "[" + ",".join(self._joins + self._builds + constraints) + "]"

    def _write(self, value: Any, depth: int, top: int) -> str:
        kind = type(value)
        if kind is str:
            return _atom(value)
        if kind not in _CONTAINERS and not isinstance(value, _CONTAINERS):
            return self._leaf(value, depth, top)
        self._nodes += 1
        if depth - top >= _SLICE_DEPTH or self._nodes > MAX_NODES:
            return self._slice(value, depth)
        if isinstance(value, Term):
            name, arguments = value.name, self._items(value.args, depth + 1, top)
            if type(name) is not Reserved:
                return f"{_atom(name)}({arguments})"
            return f"[]({arguments})" if name == "[]" else self._made_by("dict", arguments)
        if isinstance(value, list):
            if len(value) > 4 and set(map(type, value)) == _INTEGERS_ONLY:
                with contextlib.suppress(ValueError):  # an integer too long for decimal
                    return list.__repr__(value)
            return f"[{self._items(value, depth + 1, top)}]"
        if len(value) < 2:
            raise ConversionError(f"{value!r} has no Prolog form: a tuple needs two items or more")
        items = self._items(value, depth + 1, top)
        return f"','({items})" if len(value) == 2 else self._made_by("tuple", f"[{items}]")

    def _items(self, values: Sequence[Any], depth: int, top: int) -> str:
        texts = []
        for value in values:
            is_small = type(value) is int and -_SMALL < value < _SMALL
            texts.append(str(value) if is_small else self._write(value, depth, top))
        return ",".join(texts)

    def _leaf(self, value: Any, depth: int, top: int) -> str:
        if isinstance(value, Var):
            return self._variable(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, String):
            return quoted(value, '"')
        if isinstance(value, Blob):
            return self._made_by("blob", quoted(value, "'"))
        if isinstance(value, str | os.PathLike):
            return quoted(os.fsdecode(value), "'")
        if isinstance(value, int | float):
            return number(value)
        if isinstance(value, Fraction):
            return self._made_by("ratio", f"{number(value.numerator)},{number(value.denominator)}")
        if isinstance(value, range):
            return self._write(list(value), depth, top)
        if hasattr(value, "__array__") and hasattr(value, "tolist"):
            plain = value.tolist()
            if type(plain) is not type(value):
                return self._write(plain, depth, top)
        what = "None" if value is None else f"a value of type {type(value).__name__}"
        raise ConversionError(f"{what} has no Prolog form; use a list, tuple, str, number, Term or Var")

    def _variable(self, variable: Var) -> str:
        for goal in variable.goals:
            if id(goal) not in self._constraint_ids:
                self._constraint_ids.add(id(goal))
                self._constraints.append(goal)
        return self.variables.setdefault(variable, f"V{len(self.variables)}")

    def _slice(self, value: Any, depth: int) -> str:
        if depth >= MAX_DEPTH:
            raise ConversionError(f"the value is nested more than {MAX_DEPTH:,} deep, or contains itself")
        if self._nodes > MAX_NODES:
            raise ConversionError(f"the value holds more than {MAX_NODES:,} lists, tuples and terms")
        place = self._new_place()
        self._slices.append((place, value, depth))
        return place

    def _made_by(self, recipe: str, arguments: str) -> str:
        """A variable that stands for a term which `build/2` in codec.pl makes."""
        place = self._new_place()
        self._builds.append(f"pybridge_codec:build({recipe}({arguments}),{place})")
        return place

    def _new_place(self) -> str:
        self._places += 1
        return f"P{self._places}"


def _atom(text: str) -> str:
    return _short_atom(text) if len(text) < 64 else quoted(text, "'")


@functools.lru_cache(maxsize=4096)
def _short_atom(text: str) -> str:
    return quoted(text, "'")
