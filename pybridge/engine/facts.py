"""Rows of any table as the cells of facts."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .boards import is_missing
from .encoder import Encoder, from_numpy
from .errors import ConversionError
from .terms import String, Var

_ROWS_PER_BATCH = 2000
_NEVER_MISSING = {int, str, bool}


class Facts(NamedTuple):
    arity: int | None  # unknown only where there is no row, and the source does not say
    count_of_rows: int
    batches: list[String]  # as `add_facts/2` in prolog/bridge/calls.pl takes them


def encode_rows(source: Iterable[Any], missing: Any, room: int) -> Facts:
    """The whole of `source`, checked and encoded. `missing` is `...` if no value may be missing."""
    rows, names, arity = _open(source)
    batches, count = [], 0
    while batch := list(itertools.islice(rows, _ROWS_PER_BATCH)):
        if not set(map(type, batch)) <= {tuple, list}:
            if not names and isinstance(batch[0], Mapping):
                names = list(batch[0])
            batch = [_cells(row, names, count + index) for index, row in enumerate(batch, 1)]
        arity = len(batch[0]) if arity is None else arity
        if not arity or set(map(len, batch)) != {arity}:
            raise _uneven(batch, arity, count)
        batches.append(_encode_batch(batch, names, missing, count, room))
        count += len(batch)
    return Facts(arity, count, batches)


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


def _cells(row: Any, names: list[Any], number: int) -> Sequence[Any]:
    """A dict gives its values, in the order of the first row's keys. A single value is a row of one column."""
    if isinstance(row, Mapping):
        if set(row) != set(names):
            raise ConversionError(f"row {number} has the keys {list(row)}, and the first row has {names}")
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
        name = f" ({names[column]!r})" if names else ""
        return ConversionError(f"row {rows_before + row + 1}, column {column + 1}{name}: {cause}")

    cells = list(itertools.chain.from_iterable(batch))
    if not set(map(type, cells)) <= _NEVER_MISSING:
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
