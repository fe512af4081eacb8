"""A Sudoku as text and as shapes."""

from __future__ import annotations

from ...render.shapes import Scene, Shape, given_labels, pencil_marks, ruling
from ...render.terminal import Look, number_cells
from ..details import details_of
from ..kind import Data, Fact
from .terms import box_of


def show(givens: Data, values: Data, look: Look, *, numbered: bool = False) -> str:
    """The grid with its boxes, and if `numbered` with row and column numbers."""
    size = len(values)
    height, width = box_of(givens)
    symbol = details_of(givens).symbol
    # Each cell is as wide as its symbol, or as the number above its column.
    digits = len(str(size) if numbered else symbol(size))

    def boxed(cells: list[str], bar: str) -> str:
        return bar.join(" ".join(cells[at : at + width]) for at in range(0, size, width))

    def margin(label: object = "") -> str:
        return look.paint(f"{label:>{digits}}  ", "faint") if numbered else ""

    numbers = boxed([str(column).rjust(digits) for column in range(1, size + 1)], "   ")
    lines = [margin() + look.paint(numbers, "faint"), ""] if numbered else []
    rule = "-+-".join(["-" * (width * (digits + 1) - 1)] * height)
    for row, cells in enumerate(number_cells(givens, values, look, lambda value: symbol(value).rjust(digits))):
        if row and row % height == 0:
            lines.append(margin() + look.paint(rule, "faint"))
        lines.append(margin(row + 1) + boxed(cells, look.paint(" | ", "faint")))
    return "\n".join(lines)


def scene(givens: Data) -> Scene:
    size = len(givens)
    lines = ruling(size, size, "thin") + ruling(size, size, "thick", box_of(givens))
    return Scene(size, size, lines, given_labels(givens, details_of(givens).symbol), values=size)


def marks(givens: Data, fact: Fact) -> list[Shape]:
    return pencil_marks(fact.where[0], fact.values, len(givens), details_of(givens).symbol)
