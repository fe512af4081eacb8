"""Solve, count and verify: the same for every kind of puzzle.

A puzzle is text, a `Path`, or data. `options` settle how text is read: `clockwise`, `size_line`, `empty_lines`.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from ..engine import pool
from ..formats.errors import PuzzleError
from .calls import ask
from .kind import kind_named
from .reading import one_answer, one_puzzle
from .values import Puzzle, Solution

_SOLVER = ("core/puzzles", "{}/solver")


def solve(kind: str, puzzle: Any, *, timeout: float | None = None, **options: Any) -> Solution | None:
    """A solution, or None if there is none."""
    return first_solution(one_puzzle(kind_named(kind), puzzle, options), timeout)


def first_solution(puzzle: Puzzle, timeout: float | None) -> Solution | None:
    found = ask("puzzles:puzzle_solution", puzzle, needs=_SOLVER, timeout=timeout)
    return None if found is None else Solution(puzzle, kind_named(puzzle.kind).solution_from_term(found))


def solutions(
    kind: str, puzzle: Any, *, timeout: float | None = None, **options: Any
) -> Generator[Solution, None, None]:
    """Every solution once, each found when it is asked for. The time limit is for each one."""
    record = kind_named(kind)
    read = one_puzzle(record, puzzle, options)
    with pool.borrow(*(file.format(kind) for file in _SOLVER)) as prolog:
        goal = "puzzles:puzzle_solution(Kind, Puzzle, Solution)"
        answers = prolog.query(goal, Kind=kind, Puzzle=record.to_term(read), timeout=timeout)
    return (Solution(read, record.solution_from_term(answer["Solution"])) for answer in answers)


def count(kind: str, puzzle: Any, limit: int | None = None, *, timeout: float | None = None, **options: Any) -> int:
    """The number of solutions, counting no further than `limit`."""
    if limit is not None and (not isinstance(limit, int) or isinstance(limit, bool) or limit < 0):
        raise PuzzleError(f"limit is a whole number, 0 or more, or None; not {limit!r}")
    read = one_puzzle(kind_named(kind), puzzle, options)
    bound = "unlimited" if limit is None else limit
    return int(ask("puzzles:puzzle_count", read, bound, needs=_SOLVER, timeout=timeout))


def verify(kind: str, puzzle: Any, answer: Any, *, timeout: float | None = None, **options: Any) -> list[str]:
    """Each rule that `answer` breaks, with its place. The list is empty when the answer is right."""
    record = kind_named(kind)
    read = one_puzzle(record, puzzle, options)
    given = one_answer(record, read, answer)
    needs = ("core/puzzles", "{}/rules")
    return [str(text) for text in ask("puzzles:broken_rules", read, given, needs=needs, timeout=timeout)]


def clashes(puzzle: Puzzle, timeout: float | None) -> list[str]:
    """The first few rules that a puzzle's clues break as they stand."""
    needs = ("tutor/steps", "{}/steps")
    return [str(text) for text in ask("tutor_steps:first_clashes", puzzle, needs=needs, timeout=timeout)]
