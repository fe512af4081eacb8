"""From a puzzle to its solved state, and from a state to its bridges."""

from __future__ import annotations

from collections.abc import Iterable

from ..puzzles import hashi
from ..puzzles.hashi.answers import bridges_of_state
from ..puzzles.hashi.state import state_after
from ..puzzles.reading import public_puzzle
from ..puzzles.solving import solve
from ..puzzles.values import Puzzle
from .arguments import checked
from .terms import AnyRow, AnyState, Bridge, State, with_names


def puzzle_publico(n: int) -> Puzzle:
    """The course's public puzzle `n`, from 1 to 4, as a list of rows."""
    return public_puzzle(hashi.KIND, *checked(n=n))


def hashi_estado(puz: Iterable[AnyRow]) -> State | None:
    """The state that `junta_pontes` builds from a solution of the puzzle, or None if it has none."""
    [grid] = checked(puz=puz)
    solution = solve("hashi", grid)
    return None if solution is None else with_names(state_after(grid, solution))


def pontes(estado: AnyState) -> list[Bridge]:
    """The bridges of a state, in order. A double bridge is there twice."""
    return [Bridge(*ends) for ends in sorted(bridges_of_state(*checked(estado=estado)).elements())]
