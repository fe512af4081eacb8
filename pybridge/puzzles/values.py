"""Puzzles and solutions: plain lists that can also print and draw themselves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..render.terminal import Look
from .details import NO_DETAILS, Details
from .kind import kind_named

if TYPE_CHECKING:
    from ..render.svg import Picture


class Drawn(list[Any]):
    """A list that has a picture, which a notebook shows."""

    def picture(self) -> Picture:
        raise NotImplementedError

    def svg(self) -> str:
        """A picture, fit to print."""
        from ..render.svg import to_svg

        return to_svg([self.picture()])

    def _repr_svg_(self) -> str | None:
        return self.svg()


class Puzzle(Drawn):
    """A puzzle as the data that `solve` takes. `text()` is a form that the command reads."""

    def __init__(self, kind: str, data: Iterable[Any], details: Details = NO_DETAILS) -> None:
        super().__init__(data)
        self.kind = kind
        self.details = details

    def text(self) -> str:
        return kind_named(self.kind).write(self)

    def picture(self) -> Picture:
        from ..render.svg import Picture

        return Picture(kind_named(self.kind).scene(self))


class Solution(Drawn):
    """A solution as plain lists. `text()` is what the command prints."""

    def __init__(self, puzzle: Puzzle, data: Iterable[Any]) -> None:
        super().__init__(data)
        self.puzzle = puzzle

    def text(self) -> str:
        return kind_named(self.puzzle.kind).show(self.puzzle, self, Look())

    def picture(self) -> Picture:
        kind = kind_named(self.puzzle.kind)
        shapes = [shape for fact in kind.facts(self.puzzle, self) for shape in kind.marks(self.puzzle, fact)]
        return self.puzzle.picture()._replace(answer=shapes)
