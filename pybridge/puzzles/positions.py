"""A player's position, in one form for all puzzles."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ..engine.terms import Term
from ..formats.errors import PuzzleError
from ..render.shapes import Position
from .kind import Kind, Playing, Where
from .reading import one_position
from .values import Puzzle


class Entries(NamedTuple):
    """What a player has written down."""

    # The digit of each cell or tower, or the number of bridges between two islands.
    values: Mapping[Where, int] = MappingProxyType({})
    # The pencil marks of each cell that has any.
    marks: Mapping[Position, tuple[int, ...]] = MappingProxyType({})

    def terms(self) -> list[Term]:
        """The entries as `prolog/tutor/play.pl` takes them."""
        written = [Term("entry", list(where), value) for where, value in self.values.items()]
        return written + [Term("marks", [at], list(values)) for at, values in self.marks.items()]


def playing_of(kind: Kind) -> Playing:
    if kind.playing is None:
        raise PuzzleError(f"{kind.title} cannot be played step by step")
    return kind.playing


def read_entries(kind: Kind, puzzle: Puzzle, given: Any = None) -> Entries:
    """The position in some text, file or data. With none given, it is the one that came with the puzzle."""
    position = one_position(kind, puzzle, given)
    values: dict[Where, int] = {}
    if position.answer is not None:
        for where, value in playing_of(kind).entries(puzzle, position.answer):
            # A list of bridges may name a pair twice, for a double bridge.
            values[where] = values.get(where, 0) + value
    return Entries(values, dict(position.candidates))


def without_position(puzzle: Puzzle) -> Puzzle:
    """The clues alone. Pencil marks that came with them are the player's, and may be wrong."""
    return Puzzle(puzzle.kind, puzzle, puzzle.details._replace(candidates=(), position=None))
