"""Python values to canonical Prolog text."""

from __future__ import annotations

import contextlib
import datetime
import functools
import os
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from .errors import ConversionError
from .printing import number, quoted
from .terms import Term
from .values import Blob, PlainName, Reserved, String, Var

MAX_DEPTH = 100_000
# What Prolog's stack needs, in bytes, for each item of a list or tuple and for each argument of a term.
_ITEM_BYTES, _ARGUMENT_BYTES = 24, 8
# Prolog's reader recurses on the C stack, so deeper terms are sent in slices and joined by unification.
_SLICE_DEPTH = 50
# The text of a value is kept for its next occurrence only from this size on.
_WORTH_KEEPING = 4096
_LARGEST_EXPONENT = 100_000
_INTEGERS_ONLY = {int}
_CONTAINERS = (Term, list, tuple, dict)
_SMALL = 2**60


class _Seen(NamedTuple):
    value: Any  # keeps its id from being used again
    text: str  # empty until the value has come twice
    size: int
    variable_count: int
    unnamed_count: int


class Encoder:
    """Writes the values of one request. Variables are shared between all of them.

    The values may take `room` bytes on Prolog's stack. Prolog already has the variables in `known`, and their
    constraints.
    """

    def __init__(self, room: int, known: Sequence[Var] = ()) -> None:
        self.variables = {variable: f"V{index}" for index, variable in enumerate(known)}
        self.variable_count = 0  # how often any variable has been written
        self.unnamed_count = 0  # how often one without a name has
        self._room = room
        self._used = 0
        self._slices: list[tuple[str, Any, int]] = []
        self._constraints: list[Any] = []
        self._constraint_ids: set[int] = set()
        self._known = frozenset(known)
        self._joins: list[str] = []
        self._builds: list[str] = []
        self._places = 0
        self._seen: dict[tuple[int, int], _Seen] = {}  # the large containers, by their id and depth

    def text(self, value: Any) -> str:
        text = self._write(value, 0, 0)
        while self._slices:
            place, part, depth = self._slices.pop()
            self._joins.append(f"=({place},{self._write(part, depth, depth)})")
        self._take(0)
        return text

    def place_for(self, text: str) -> str:
        """A variable that stands for the value with this text, so that a request can mention it twice."""
        place = self._new_place()
        self._joins.append(f"=({place},{text})")
        return place

    def setup(self) -> str:
        """The list of goals that completes the values written so far."""
        # Writing a constraint can meet further variables, whose constraints then extend the list.
        constraints = [self.text(goal) for goal in self._constraints]
        return "[" + ",".join(self._joins + self._builds + constraints) + "]"

    def _write(self, value: Any, depth: int, top: int) -> str:
        kind = type(value)
        if kind is str:
            return _short_atom(value) if len(value) < 64 else self._long_text(value, "'")
        if kind not in _CONTAINERS and not isinstance(value, _CONTAINERS):
            return self._leaf(value, depth, top)
        if kind is tuple and len(value) == 2 and type(value[0]) is int and type(value[1]) is int:
            first, second = value  # a position, of which a puzzle or a graph has many
            if -_SMALL < first < _SMALL and -_SMALL < second < _SMALL:
                self._used += _ITEM_BYTES
                return f"','({first},{second})"
        if depth - top >= _SLICE_DEPTH:
            return self._slice(value, depth)
        # A value that holds the same part twice, at each of many levels, is small in Python and huge as text.
        # Remembering the text of such parts gets to the size limit quickly.
        seen = self._seen.get((id(value), depth)) if self._seen else None
        if seen and seen.text:
            self._take(seen.size)
            self.variable_count += seen.variable_count
            self.unnamed_count += seen.unnamed_count
            return seen.text
        used, variables, unnamed, places = self._used, self.variable_count, self.unnamed_count, self._places
        text = self._term(value, depth, top) if isinstance(value, Term) else self._collection(value, depth, top)
        if self._used - used >= _WORTH_KEEPING or len(text) >= _WORTH_KEEPING:
            size = max(self._used - used, len(text))
            variables, unnamed = self.variable_count - variables, self.unnamed_count - unnamed
            # To name a part's place twice would share any anonymous variable in that part.
            is_kept = seen and not (unnamed and self._places > places)
            self._seen[id(value), depth] = _Seen(value, text if is_kept else "", size, variables, unnamed)
        return text

    def _term(self, term: Term, depth: int, top: int) -> str:
        name, arguments = term._name, term._args
        if name == "dict" and type(name) is not PlainName and (pairs := _dict_pairs(arguments)) is not None:
            return self._dict(self._write(arguments[0], depth + 1, top), pairs, depth, top)
        self._used += _ARGUMENT_BYTES * (len(arguments) + 1)
        functor = name if name == "[]" and type(name) is Reserved else _short_atom(name)
        return f"{functor}({self._items(arguments, depth + 1, top)})"

    def _collection(self, value: Any, depth: int, top: int) -> str:
        if isinstance(value, tuple):
            if len(value) < 2:
                raise ConversionError(f"{value!r} has no Prolog form: a tuple needs two items or more")
            self._used += _ITEM_BYTES * (len(value) - 1)
            items = self._items(value, depth + 1, top)
            return f"','({items})" if len(value) == 2 else self._made_by("tuple", f"[{items}]")
        self._take(_ITEM_BYTES * len(value))
        if isinstance(value, dict):
            return self._dict("_", list(value.items()), depth, top)
        if len(value) > 4 and set(map(type, value)) == _INTEGERS_ONLY:
            with contextlib.suppress(ValueError):  # an integer too long for decimal
                return list.__repr__(value)
        return f"[{self._items(value, depth + 1, top)}]"

    def _items(self, values: Sequence[Any], depth: int, top: int) -> str:
        texts = []
        for value in values:
            is_small = type(value) is int and -_SMALL < value < _SMALL
            texts.append(str(value) if is_small else self._write(value, depth, top))
        return ",".join(texts)

    def _dict(self, tag: str, pairs: Sequence[Sequence[Any]], depth: int, top: int) -> str:
        texts = [f"-({_key(key)},{self._write(value, depth + 1, top)})" for key, value in pairs]
        return self._made_by("dict", f"{tag},[{','.join(texts)}]")

    def _leaf(self, value: Any, depth: int, top: int) -> str:
        if isinstance(value, Var):
            return self._variable(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, String):
            return self._long_text(value, '"')
        if isinstance(value, Blob):
            return self._made_by("blob", quoted(value, "'"))
        if isinstance(value, str | os.PathLike):
            return quoted(os.fsdecode(value), "'")
        if isinstance(value, int | float):
            return number(value)
        if isinstance(value, Fraction):
            return self._made_by("ratio", f"{number(value.numerator)},{number(value.denominator)}")
        if isinstance(value, range):
            count = (value[-1] - value[0]) // value.step + 1 if value else 0  # len() overflows on a huge range
            self._take(_ITEM_BYTES * count)
            return self._made_by("range", f"{number(value.start)},{number(value.step)},{count}")
        return self._write(self._plain(value), depth, top)

    def _plain(self, value: Any) -> Any:
        """A value of a simpler type that means the same."""
        if isinstance(value, Decimal):
            if not value.is_finite() or abs(value.adjusted()) > _LARGEST_EXPONENT:
                raise ConversionError(f"{value!r} has no Prolog form: it is not a finite number of a usable size")
            return Fraction(value)
        if isinstance(value, datetime.date) and value == value:  # pandas' NaT is a date that equals nothing
            return _date(value)
        if isinstance(value, Mapping):
            return dict(value)
        if hasattr(value, "__array__") and hasattr(value, "tolist"):
            if _ITEM_BYTES * getattr(value, "size", 0) > self._room:
                self._take(self._room + 1)
            plain = from_numpy(value)
            if type(plain) is not type(value):
                return plain
        what = "None" if value is None else f"a value of type {type(value).__name__}"
        raise ConversionError(f"{what} has no Prolog form; use a list, tuple, dict, str, number, date, Term or Var")

    def _long_text(self, text: str, quote: str) -> str:
        self._take(len(text))
        return quoted(text, quote)

    def _variable(self, variable: Var) -> str:
        self.variable_count += 1
        self.unnamed_count += not variable.is_named
        if variable.name == "_":
            return "_"
        for goal in () if variable in self._known else variable.goals:
            if id(goal) not in self._constraint_ids:
                self._constraint_ids.add(id(goal))
                self._constraints.append(goal)
        return self.variables.setdefault(variable, f"V{len(self.variables)}")

    def _take(self, size: int) -> None:
        self._used += size
        if self._used > self._room:
            raise ConversionError(
                f"the inputs are too large: their size is over the stack limit of {self._room // 2**20:,} MB, "
                "or a value contains itself"
            )

    def _slice(self, value: Any, depth: int) -> str:
        if depth >= MAX_DEPTH:
            raise ConversionError(f"the value is nested more than {MAX_DEPTH:,} deep, or contains itself")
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


def atom(text: str) -> str:
    """The atom with this text."""
    return _short_atom(text) if len(text) < 64 else quoted(text, "'")


@functools.lru_cache(maxsize=4096)
def _short_atom(text: str) -> str:
    return quoted(text, "'")


def from_numpy(value: Any) -> Any:
    """An array as lists, or one of NumPy's scalars as Python's."""
    if str(getattr(value, "dtype", "")) in ("datetime64[ns]", "timedelta64[ns]"):
        value = value.astype(str(value.dtype).replace("[ns]", "[us]"))  # or each time would become an integer
    return value.tolist()


def _dict_pairs(arguments: tuple[Any, ...]) -> list[Any] | None:
    """The pairs, if these are the arguments of a Term that stands for a dict: a tag and a list of pairs."""
    match arguments:
        case (_, list(items)):
            pairs = [item.args if isinstance(item, Term) and item.name == "-" else item for item in items]
            if all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
                return pairs
    return None


def _key(key: Any) -> str:
    if hasattr(key, "__array__"):
        key = from_numpy(key)
    if isinstance(key, str):
        return atom(key)
    if type(key) is int and abs(key) < 2**56:
        return str(key)
    raise ConversionError(f"a key of a Prolog dict is a str or a small int, not {key!r}")


def _date(moment: datetime.date) -> Term:
    day = (moment.year, moment.month, moment.day)
    if not isinstance(moment, datetime.datetime):
        return Term("date", *day)
    clock = (moment.hour, moment.minute, moment.second + moment.microsecond / 1e6)
    offset, saving = moment.utcoffset(), moment.dst()
    # Prolog counts seconds west of Greenwich, and takes an unbound offset to mean local time.
    west = Var() if offset is None else -int(offset.total_seconds())
    return Term("date", *day, *clock, west, moment.tzname() or "-", "-" if saving is None else bool(saving))
