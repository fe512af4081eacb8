"""A game of Sudoku. A move returns a new game; Prolog is the judge."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..engine import pool
from ..engine.terms import Term
from ..puzzles.explaining import explain

_HINT_STEPS = 50


class Refused(Exception):
    """A move or a command cannot be carried out, for the reason given. The game goes on."""


class Move(NamedTuple):
    row: int
    column: int
    value: int

    def __str__(self) -> str:
        return f"{self.value} at ({self.row},{self.column})"


class Game(NamedTuple):
    start: list[list[int]]
    grid: list[list[int]]
    moves: tuple[Move, ...] = ()
    before: Game | None = None

    def play(self, move: Move) -> Game:
        verdict: Term = _judge("move_verdict", self.grid, (move.row, move.column), move.value)
        if verdict.name == "refused":
            raise Refused(verdict.args[0])
        return Game(self.start, verdict.args[0], (*self.moves, move), self)

    def undo(self) -> Game:
        if self.before is None:
            raise Refused("there is no move to undo")
        return self.before

    @property
    def is_full(self) -> bool:
        return all(map(all, self.grid))

    def faults(self) -> list[str]:
        """Rules that the grid plainly breaks."""
        return [str(reason) for reason in _judge("grid_faults", self.grid)]

    def hint(self) -> str:
        """The deductions up to the next value, or the move that made the grid impossible."""
        moves = [Term("given", (move.row, move.column), move.value) for move in self.moves]
        fatal: int | None = _judge("dead_end", self.start, moves)
        if fatal == 0:
            return f"The grid was impossible before your first move; {explain('sudoku', self.start).headline()}."
        if fatal is not None:
            back = len(self.moves) - fatal + 1
            undo = "undo it" if back == 1 else f"undo {back} moves"
            return f"Move {fatal}, {self.moves[fatal - 1]}, made the grid impossible: {undo}."
        reasons = []
        for step in explain("sudoku", self.grid, limit=_HINT_STEPS).steps:
            reasons.append(step.reason)
            if any(len(fact.values) == 1 for fact in step.changes):
                break
        return "Hint: " + ";\nthen ".join(reasons) + "." if reasons else "The grid is complete."


def _judge(predicate: str, *arguments: Any) -> Any:
    with pool.borrow("sudoku/game") as prolog:
        return prolog.call(f"sudoku_game:{predicate}", *arguments)
