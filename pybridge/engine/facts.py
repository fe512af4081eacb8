"""Rows of any table as the cells of facts."""

from __future__ import annotations

import itertools
import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .boards import is_missing
from .clocks import WallClock
from .encoder import Encoder, from_numpy
from .errors import ConversionError, PrologTimeout
from .terms import String, Var

_ROWS_PER_BATCH = 2000
_NEVER_MISSING = {int, str, bool}
_JSON_TYPES = {int, float, str}


class Facts(NamedTuple):
    arity: int | None  # unknown only where there is no row, and the source does not say
    count_of_rows: int
    batches: list[String]  # as `add_facts/2` in prolog/bridge/calls.pl takes them


class Columns:
    """The order in which one predicate takes the values of a dict. Its first row with names sets it."""

    def __init__(self) -> None:
        self.keys: list[Any] | None = None
        self.table_names: list[Any] = []  # of the first DataFrame or cursor, whose own order always holds

    def order_for(self, row: Mapping[Any, Any]) -> list[Any]:
        if self.keys is None:
            self.keys = self.table_names if set(row) == set(self.table_names) else list(row)
        return self.keys


def encode_rows(source: Iterable[Any], columns: Columns, missing: Any, room: int, clock: WallClock | None) -> Facts:
    """The whole of `source`, checked and encoded. `missing` is `...` if no value may be missing."""
    rows, names, arity = _open(source)
    if clock and not isinstance(source, list | tuple):
        rows = _in_time(rows, clock)
    batches, count, size, keys_before = [], 0, 0, columns.keys
    try:
        while batch := list(itertools.islice(rows, _ROWS_PER_BATCH)):
            if not set(map(type, batch)) <= {tuple, list}:
                batch = [_cells(row, columns, count + index) for index, row in enumerate(batch, 1)]
            arity = len(batch[0]) if arity is None else arity
            if not arity or set(map(len, batch)) != {arity}:
                raise _uneven(batch, arity, count)
            batches.append(_encode_batch(batch, names or columns.keys or [], missing, count, room))
            count, size = count + len(batch), size + len(batches[-1])
            if size > room:
                raise ConversionError(
                    f"the first {count:,} rows are too large: as text they are over the stack limit of "
                    f"{room // 2**20:,} MB. Add fewer at a time"
                )
    except BaseException:
        columns.keys = keys_before  # rows that are refused settle nothing
        raise
    columns.table_names = columns.table_names or names
    return Facts(arity, count, batches)


def _in_time(rows: Iterator[Any], clock: WallClock) -> Iterator[Any]:
    """The rows may be slow to come, or never end."""
    for row in rows:
        if time.monotonic() >= clock.next_check() and clock.has_run_out():
            raise PrologTimeout(
                f"the time limit of {clock.limit:g} s ran out while the rows were read", "time_limit_exceeded"
            )
        yield row


def _open(source: Any) -> tuple[Iterator[Any], list[Any], int | None]:
    """The rows, and the names and the number of the columns where the source has them."""
    if hasattr(source, "itertuples"):  # a DataFrame
        return source.itertuples(index=False, name=None), list(source.columns), len(source.columns)
    if getattr(source, "description", None):  # a database cursor
        return iter(source), [column[0] for column in source.description], len(source.description)
    if hasattr(source, "__array__") and hasattr(source, "tolist") and getattr(source, "ndim", 0) > 0:
        return iter(from_numpy(source)), [], source.shape[1] if source.ndim > 1 else None
    if isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise ConversionError(f"rows are a list or other iterable, a cursor, an array or a DataFrame, not a {kind}")
    return iter(source), [], None


def _cells(row: Any, columns: Columns, number: int) -> Sequence[Any]:
    """A dict gives its values, in the predicate's order. A single value is a row of one column."""
    if isinstance(row, Mapping):
        names = columns.order_for(row)
        if set(row) != set(names):
            raise ConversionError(f"row {number} has the keys {list(row)}, and the predicate's first row had {names}")
        return [row[name] for name in names]
    if hasattr(row, "__array__") and hasattr(row, "tolist"):
        row = from_numpy(row)
    if isinstance(row, set | frozenset):
        raise ConversionError(f"row {number} is a set, so its columns have no order")
    return list(row) if isinstance(row, Iterable) and not isinstance(row, str | bytes) else [row]


def _uneven(batch: list[Any], arity: int, rows_before: int) -> ConversionError:
    index = next(index for index, row in enumerate(batch) if len(row) != arity or not row)
    problem = f"has {len(batch[index])} columns, and not {arity}" if arity else "is empty"
    return ConversionError(f"row {rows_before + index + 1} {problem}")


def _encode_batch(batch: list[Any], names: list[Any], missing: Any, rows_before: int, room: int) -> String:
    def fault(index: int, cause: object) -> ConversionError:
        row, column = divmod(index, len(batch[0]))
        name = f" ({names[column]!r})" if len(names) == len(batch[0]) else ""
        return ConversionError(f"row {rows_before + row + 1}, column {column + 1}{name}: {cause}")

    cells = list(itertools.chain.from_iterable(batch))
    types = set(map(type, cells))
    if types <= _JSON_TYPES and (text := _by_json(cells)):
        return String(f"batch({text},[])")
    if not types <= _NEVER_MISSING:
        for index, cell in enumerate(cells):
            if type(cell) not in _NEVER_MISSING and is_missing(cell):
                if missing is ...:
                    raise fault(index, f"the value is {cell!r}; pass missing= to say what stands for it")
                cells[index] = Var() if isinstance(missing, Var) else missing
    encoder = Encoder(room)
    try:
        return String(f"batch({encoder.text(cells)},{encoder.setup()})")
    except ConversionError:
        for index, cell in enumerate(cells):
            try:
                Encoder(room).text(cell)
            except ConversionError as error:
                raise fault(index, error) from None
        raise


def _by_json(cells: list[Any]) -> str | None:
    """The list in Prolog's syntax, where that is JSON's with other quotes. This is the quickest way to write it."""
    try:
        text = json.dumps(cells, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except ValueError:  # a NaN, an infinity, or an integer too long for decimal
        return None
    return None if "'" in text or "\\" in text else text.replace('"', "'")
