"""What the Sudoku dialogue adds to a game: it refuses a move that breaks a rule, and knows which move went wrong."""

from __future__ import annotations

from typing import Any

from ..engine import pool
from ..engine.terms import Term
from ..puzzles.calls import call_in_symbols
from ..puzzles.sudoku import KIND
from ..puzzles.values import Puzzle
from .state import Game, Move, Refused


def grid(game: Game) -> Puzzle:
    """The givens and the player's values together, with the file's own boxes, letters and pencil marks."""
    marks = tuple((at, values) for at, values in game.entries.marks.items() if (at,) not in game.entries.values)
    return Puzzle(KIND.name, game.position, game.puzzle.details._replace(candidates=marks))


def is_full(game: Game) -> bool:
    return all(all(row) for row in game.position)


def value_of(game: Game, typed: str) -> int:
    """A symbol means what it does on the board. Any other number is the value itself."""
    symbols = list(game.puzzle.details.symbols.upper())
    if typed.upper() in symbols:
        return symbols.index(typed.upper()) + 1
    if not typed.isdigit():
        raise Refused(f"{typed} is not one of this puzzle's values")
    return int(typed)


def play_by_the_rules(game: Game, row: int, column: int, value: int) -> Game:
    verdict: Term = _judge(game, "move_verdict", KIND.to_term(grid(game)), (row, column), value)
    if verdict.name == "refused":
        raise Refused(verdict.args[0])
    return game.play(Move(((row, column),), value))


def fatal_move(game: Game) -> str | None:
    """Which of the player's moves made the grid impossible, and how to take it back."""
    moves = [Term("given", move.where[0], move.value) for move in game.moves]
    number: int | None = _judge(game, "dead_end", KIND.to_term(game.puzzle), moves)
    if not number:
        return None
    back = len(game.moves) - number + 1
    undo = "undo it" if back == 1 else f"undo {back} moves"
    ((row, column),), value = game.moves[number - 1]
    return f"Move {number}, {game.puzzle.details.symbol(value)} at ({row},{column}), made the grid impossible: {undo}"


def hint_text(game: Game) -> str:
    """The deductions up to the next value, or the move that made the grid impossible."""
    found = game.hint(use_marks=True)
    if found.status == "solved":
        return "The grid is complete."
    if found.status == "unsolvable":
        return f"The grid was impossible before your first move; {found.headline()}."
    if found.status == "mistake":
        return f"{fatal_move(game) or 'Mistake: ' + found.headline()}."
    told = ["".join([step.reason, *(f"\n  - {link.reason}" for link in step.chain)]) for step in found.steps]
    return "Hint: " + ";\nthen ".join(told) + "."


def _judge(game: Game, predicate: str, *arguments: Any) -> Any:
    with pool.borrow("sudoku/game") as prolog:
        return call_in_symbols(prolog, game.puzzle, f"sudoku_game:{predicate}", *arguments)
