"""From a puzzle to its solved state, and from a state to its bridges and its picture.

The puzzles are imported only on use, since checking a project needs the sixteen predicates and none of this.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .arguments import checked
from .terms import AnyRow, AnyState, Bridge, State, with_names

if TYPE_CHECKING:
    from ..puzzles.values import Puzzle
    from .drawing import Drawing


def puzzle_publico(n: int) -> Puzzle:
    """The course's public puzzle `n`, from 1 to 4, as a list of rows."""
    from ..puzzles.hashi import KIND
    from ..puzzles.reading import public_puzzle

    return public_puzzle(KIND, *checked(n=n))


def hashi_estado(puz: Iterable[AnyRow]) -> State | None:
    """The state that `junta_pontes` builds from a solution of the puzzle, or None if it has none."""
    from ..puzzles.hashi.state import state_after
    from ..puzzles.solving import solve

    [grid] = checked(puz=puz)
    solution = solve("hashi", grid)
    return None if solution is None else with_names(state_after(grid, solution))


def pontes(estado: AnyState) -> list[Bridge]:
    """The bridges of a state, in order. A double bridge is there twice."""
    from ..puzzles.hashi.answers import bridges_of_state

    return [Bridge(*ends) for ends in sorted(bridges_of_state(*checked(estado=estado)).elements())]


def draw(estado: AnyState) -> Drawing:
    """A picture of any state. It shows itself in a notebook, and prints as text."""
    from .drawing import Drawing

    return Drawing(*checked(estado=estado))
