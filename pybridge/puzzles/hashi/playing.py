"""A list of bridges as a player's entries, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..kind import Data, Where


def entries(_grid: Data, bridges: Data) -> Iterator[tuple[Where, int]]:
    for first, second, count in bridges:
        yield tuple(sorted([tuple(first), tuple(second)])), count


def answer(_grid: Data, values: Mapping[Where, int]) -> Data:
    return [[list(first), list(second), count] for (first, second), count in sorted(values.items())]
