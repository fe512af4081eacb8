"""A Hashi puzzle as text and as shapes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from ...render.shapes import Disc, Label, Line, Position, Scene, Shape, ruling
from ...render.terminal import Look
from ..kind import Data, Fact

# Water; one and two bridges across; one and two bridges down.
BOX_CHARACTERS, COURSE_CHARACTERS = "·─═│║", '.-=|"'


def islands(grid: Data) -> Iterator[tuple[Position, int]]:
    for row, cells in enumerate(grid, 1):
        for column, number in enumerate(cells, 1):
            if number:
                yield (row, column), number


def show(grid: Data, solution: Data, look: Look) -> str:
    water, *bridges = list(COURSE_CHARACTERS if look.ascii else BOX_CHARACTERS)
    # An island right above another needs a line between the rows for their bridge.
    down = 2 if any(above and below for rows in itertools.pairwise(grid) for above, below in zip(*rows)) else 1
    across = 2 * down
    canvas = [[" "] * ((len(grid[0]) - 1) * across + 1) for _ in range((len(grid) - 1) * down + 1)]
    for line, cells in zip(canvas[::down], grid):
        line[::across] = [str(number or water) for number in cells]
    for (row1, column1), (row2, column2), count in solution:
        top, left = (row1 - 1) * down, (column1 - 1) * across
        for x in range(left + 1, (column2 - 1) * across):
            canvas[top][x] = bridges[count - 1]
        for y in range(top + 1, (row2 - 1) * down):
            canvas[y][left] = bridges[count + 1]
    text = "\n".join("".join(line).rstrip() for line in canvas)
    if not look.colour:
        return text
    roles = {water: "faint"} | dict.fromkeys(bridges, "found")
    return re.sub(r"(\S)\1*", lambda run: look.paint(run[0], roles.get(run[1], "given")), text)


def scene(grid: Data) -> Scene:
    front: list[Shape] = []
    for at, number in islands(grid):
        front += [Disc(at, 0.38, "ring"), Label(at, str(number), "given", 0.5)]
    return Scene(len(grid), len(grid[0]), ruling(len(grid), len(grid[0]), "thin"), front)


def facts(_grid: Data, solution: Data) -> Iterator[Fact]:
    for first, second, count in solution:
        yield Fact((tuple(first), tuple(second)), (count,))


def marks(_grid: Data, fact: Fact) -> list[Shape]:
    """The bridges that are certain, a dotted one that is still possible, or a cross where there is none."""
    (row1, column1), (row2, column2) = fact.where
    least, most = min(fact.values, default=0), max(fact.values, default=0)
    if most == 0:
        # The cross stands on an edge between two cells, where no other bridge can pass through it.
        row = row1 if row1 == row2 else (row1 + row2 + 1) // 2 - 0.5
        column = column1 if column1 == column2 else (column1 + column2 + 1) // 2 - 0.5
        return [Line((row - 0.1, column - side), (row + 0.1, column + side), "barred") for side in (-0.1, 0.1)]
    shapes: list[Shape] = []
    for index, offset in enumerate((0.0,) if most == 1 else (-0.1, 0.1)):
        down, across = (offset, 0.0) if row1 == row2 else (0.0, offset)
        style = "stroke" if index < least else "maybe"
        shapes.append(Line((row1 + down, column1 + across), (row2 + down, column2 + across), style))
    return shapes
