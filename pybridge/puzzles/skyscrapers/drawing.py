"""A Skyscrapers puzzle as text and as shapes."""

from __future__ import annotations

from collections.abc import Iterator

from ...render.shapes import Label, Scene, Shape, given_labels, pencil_marks, ruling
from ...render.terminal import Look, number_cells
from ..kind import Data, Fact
from ..latin import filled_cells
from .border import clue_position, clues_of, givens_of


def show(puzzle: Data, solution: Data, look: Look) -> str:
    """The heights. Where colour can tell them apart, the clues stand round them."""
    rows = number_cells(givens_of(puzzle), solution, look)
    if look.colour:
        width = len(str(len(solution)))
        border = [[look.paint(str(clue or ".").rjust(width), "faint") for clue in row] for row in puzzle]
        rows = [border[0], *([edge[0], *row, edge[-1]] for edge, row in zip(border[1:], rows)), border[-1]]
    return "\n".join(" ".join(row) for row in rows)


def scene(puzzle: Data) -> Scene:
    size = len(puzzle) - 2
    clues = [
        Label(clue_position(puzzle, index), str(clue), "given", 0.5)
        for index, clue in enumerate(clues_of(puzzle), 1)
        if clue
    ]
    lines = ruling(size, size, "thin") + ruling(size, size, "thick", (size, size))
    return Scene(size, size, lines, [*given_labels(givens_of(puzzle)), *clues], margin=1, values=size)


def facts(puzzle: Data, solution: Data) -> Iterator[Fact]:
    return filled_cells(givens_of(puzzle), solution)


def marks(puzzle: Data, fact: Fact) -> list[Shape]:
    return pencil_marks(fact.where[0], fact.values, len(puzzle) - 2)
