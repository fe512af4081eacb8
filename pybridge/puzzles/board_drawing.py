"""The solution of a user's program as text, as JSON and as a picture."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..engine.json_form import json_form
from ..engine.printing import as_prolog
from ..engine.terms import Term
from ..formats.errors import PuzzleError
from ..render.shapes import Label, Scene, Shape, ruling
from ..render.terminal import Look
from .boards import holds_blank, is_grid
from .values import Drawn

if TYPE_CHECKING:
    from ..render.svg import Picture

# The atoms that are read back from a grid as themselves, and so need no quotes there.
_BARE_CELL = re.compile(r"[^\W\d_]\w*|[^\s\d_,;%\"'()\[\]{}]")


class FilledBoard(Drawn):
    """A solution that is a list. `puzzle` is the board that it fills in, with variables for blanks, or None."""

    def __init__(self, puzzle: Any, data: Iterable[Any]) -> None:
        super().__init__(data)
        self.puzzle = puzzle

    def text(self) -> str:
        return solution_text(self, Look())

    def role(self, row: int, column: int) -> str:
        """Whether the cell, counted from 0, was "given" or "found"."""
        return "found" if self.puzzle is None or holds_blank(self.puzzle[row][column]) else "given"

    def picture(self) -> Picture:
        from ..render.svg import Picture

        if not is_grid(self):
            raise PuzzleError("the solution is not a grid, so it has no picture")
        labels: list[Shape] = []
        for row, cells in enumerate(self):
            for column, text in enumerate(map(_cell_text, cells)):
                labels.append(Label((row + 1, column + 1), text, self.role(row, column), min(0.6, 1.6 / len(text))))
        height, width = len(self), len(self[0])
        lines = ruling(height, width, "thin") + ruling(height, width, "thick", (height, width))
        return Picture(Scene(height, width, lines, labels))

    def _repr_svg_(self) -> str | None:
        return self.svg() if is_grid(self) else None


def solution_text(solution: Any, look: Look) -> str:
    """A grid as aligned rows, and anything else as a Prolog term. `verify` reads either back."""
    if isinstance(solution, dict):
        return ",\n".join(f"{name} = {as_prolog(value)}" for name, value in solution.items())
    if not (isinstance(solution, FilledBoard) and is_grid(solution) and len(solution[0]) > 1):
        return as_prolog(solution)
    texts = [[_cell_text(cell) for cell in row] for row in solution]
    widths = [max(map(len, column)) for column in zip(*texts)]
    return "\n".join(
        " ".join(
            look.paint(text.rjust(widths[column]), solution.role(row, column)) for column, text in enumerate(cells)
        )
        for row, cells in enumerate(texts)
    )


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str) and _BARE_CELL.fullmatch(cell):
        return str(cell)
    text = as_prolog(cell)
    return f"({text})" if isinstance(cell, Term) and re.search("[ ;]", text) else text


def solution_json(solution: Any) -> Any:
    if isinstance(solution, dict):
        return {name: json_form(value) for name, value in solution.items()}
    return json_form(solution)
