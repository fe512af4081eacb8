"""A tower defence map as text and as shapes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...render.shapes import Disc, Label, Line, Position, Scene, Shape, Tile, pencil_marks, ruling
from ...render.terminal import Look
from ..kind import Data, Fact

_ROLES = {"n": "alert", "#": "given", ".": "faint"}
# The digits that fire each way, by the step in rows and columns.
_CANNONS = {(0, -1): {1, 4}, (0, 1): {2, 3}, (-1, 0): {3, 4}, (1, 0): {1, 2}}


def show(_puzzle: Data, solution: Data, look: Look) -> str:
    text = "\n".join(solution)
    if not look.colour:
        return text
    return re.sub(r"(.)\1*", lambda run: look.paint(run[0], _ROLES.get(run[1], "found")), text)


def _places(rows: Data, symbol: str) -> Iterator[Position]:
    for row, text in enumerate(rows, 1):
        for found in re.finditer(symbol, text):
            yield row, found.end()


def scene(rows: Data) -> Scene:
    height, width = len(rows), len(rows[0])
    back: list[Shape] = [*ruling(height, width, "thin"), *(Tile(at, "solid") for at in _places(rows, "#"))]
    back += [Disc(at, 0.36, "ring") for at in _places(rows, "T")]
    attackers = [Disc(at, 0.16, "dot") for at in _places(rows, "n")]
    return Scene(height, width, back + ruling(height, width, "thick", (height, width)), attackers, values=4)


def facts(puzzle: Data, solution: Data) -> Iterator[Fact]:
    for row, column in _places(puzzle, "T"):
        yield Fact(((row, column),), (int(solution[row - 1][column - 1]),))


def marks(rows: Data, fact: Fact) -> list[Shape]:
    """The lines of fire that are certain, and the digit, or the digits that are still possible."""
    at = fact.where[0]
    shapes: list[Shape] = [
        _ray(rows, at, step) for step, digits in _CANNONS.items() if fact.values and digits.issuperset(fact.values)
    ]
    if len(fact.values) == 1:
        return [*shapes, Label(at, str(fact.values[0]), "found", 0.5)]
    return [*shapes, *pencil_marks(at, fact.values, 4)]


def _ray(rows: Data, at: Position, step: Position) -> Line:
    def ahead(distance: float) -> tuple[float, float]:
        return at[0] + distance * step[0], at[1] + distance * step[1]

    def is_clear(row: float, column: float) -> bool:
        inside = 1 <= row <= len(rows) and 1 <= column <= len(rows[0])
        return inside and rows[int(row) - 1][int(column) - 1] in ".n"

    length = 0
    while is_clear(*ahead(length + 1)):
        length += 1
    return Line(ahead(0.36), ahead(length + 0.5), "ray")
