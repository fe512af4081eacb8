"""The course's data, as Python types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ..engine.terms import Term

Position = tuple[int, int]  # (row, column), from 1
Entry = list[Any]  # [island, neighbours, bridges]
State = list[Entry]

# What the functions take, where that is more than what they return.
AnyPosition = Sequence[int]
AnyRow = Iterable[int | None]
AnyEntry = Sequence[Any]
AnyState = Sequence[AnyEntry]


class Island(Term):
    """`ilha(N, Pos)`. It equals the plain `Term`."""

    __slots__ = ()
    __match_args__ = ("n", "pos")

    def __init__(self, n: int | Literal["X"], pos: AnyPosition) -> None:
        super().__init__("ilha", n, _as_tuple(pos))

    @property
    def n(self) -> int | Literal["X"]:
        """How many bridges it needs, or "X" once it is marked as finished."""
        number: int | Literal["X"] = self.args[0]
        return number

    @property
    def pos(self) -> Position:
        position: Position = self.args[1]
        return position


class Bridge(Term):
    """`ponte(Pos1, Pos2)`. It equals the plain `Term`."""

    __slots__ = ()
    __match_args__ = ("pos1", "pos2")

    def __init__(self, pos1: AnyPosition, pos2: AnyPosition) -> None:
        super().__init__("ponte", _as_tuple(pos1), _as_tuple(pos2))

    @property
    def pos1(self) -> Position:
        position: Position = self.args[0]
        return position

    @property
    def pos2(self) -> Position:
        position: Position = self.args[1]
        return position


def with_names(value: Any, levels: int = 3) -> Any:
    """A predicate's output, with an `Island` or a `Bridge` for each such term. A state has three levels of lists."""
    match value:
        case list() if levels:
            return [with_names(item, levels - 1) for item in value]
        # A student's term with a list for a position is wrong, and must not be put right on its way to a test.
        case Term("ilha", (n, pos)) if not isinstance(pos, list):
            return Island(n, pos)
        case Term("ponte", (pos1, pos2)) if not (isinstance(pos1, list) or isinstance(pos2, list)):
            return Bridge(pos1, pos2)
    return value


def _as_tuple(position: AnyPosition) -> Any:
    return tuple(position) if isinstance(position, list) else position
