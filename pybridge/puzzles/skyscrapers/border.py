"""A bordered grid, and the clue list and givens that it is made of."""

from __future__ import annotations

from ...engine.terms import Term
from ...formats.grid import rows_of
from ...render.shapes import Position
from ..kind import Data


def bordered(clues: list[int], givens: Data | None = None) -> Data:
    """`clues` are top, bottom, left and right."""
    size = len(clues) // 4
    top, bottom, left, right = rows_of(clues, size)
    middle = [[left[at], *row, right[at]] for at, row in enumerate(givens or [[0] * size] * size)]
    return [[0, *top, 0], *middle, [0, *bottom, 0]]


def clues_of(puzzle: Data) -> list[int]:
    middle = puzzle[1:-1]
    return [*puzzle[0][1:-1], *puzzle[-1][1:-1], *(row[0] for row in middle), *(row[-1] for row in middle)]


def givens_of(puzzle: Data) -> Data:
    return [row[1:-1] for row in puzzle[1:-1]]


def clue_position(puzzle: Data, index: int) -> Position:
    """Where clue number `index` stands. The border is row and column 0 and N + 1."""
    size = len(puzzle) - 2
    side, along = divmod(index - 1, size)
    return [(0, along + 1), (size + 1, along + 1), (along + 1, 0), (along + 1, size + 1)][side]


def to_term(puzzle: Data) -> Term:
    return Term("skyscrapers", clues_of(puzzle), givens_of(puzzle))


def from_term(term: Term) -> Data:
    return bordered(*term.args)
