"""Solve, count and verify: the same for every kind of puzzle."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from .calls import ask
from .kind import kind_named
from .solvers import KindSolver, Solver, TextOrPath
from .values import Puzzle, Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

Model = Literal["default", "plain"]


class ReadingOptions(TypedDict, total=False):
    """The keywords that settle how a puzzle's text is read, where it could be read in two ways."""

    size_line: bool | None
    empty_lines: Literal["split", "ignore"] | None
    labels: bool | None
    alphabet: str | None
    clockwise: bool | None


def solver_for(
    kind: str, model: str, constraints: TextOrPath | None, timeout: float | None, options: Options
) -> Solver[Any]:
    return KindSolver(kind_named(kind), options, timeout, model, constraints)


def solve(
    kind: str,
    puzzle: TextOrPath | Iterable[Any],
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> Solution | None:
    """A solution, or None if there is none.

    `puzzle` is text, a `Path`, or data. `model="plain"` solves with library(clpfd) alone. `constraints` is Prolog
    source text, or a `Path`, whose `constraints/1` is called before the search. `timeout` is in seconds.
    """
    solver = solver_for(kind, model, constraints, timeout, options)
    solution: Solution | None = solver.first(solver.read(puzzle))
    return solution


def solutions(
    kind: str,
    puzzle: TextOrPath | Iterable[Any],
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> Generator[Solution, None, None]:
    """Every solution once, each found when it is asked for. As `solve`, but the time limit is for each solution."""
    solver = solver_for(kind, model, constraints, timeout, options)
    return solver.every(solver.read(puzzle))


def count(
    kind: str,
    puzzle: TextOrPath | Iterable[Any],
    limit: int | None = None,
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> int:
    """The number of solutions, counting no further than `limit`. The other arguments are those of `solve`."""
    if limit is not None and (not isinstance(limit, int) or isinstance(limit, bool) or limit < 0):
        raise PuzzleError(f"limit is a whole number, 0 or more, or None; not {limit!r}")
    solver = solver_for(kind, model, constraints, timeout, options)
    return solver.count(solver.read(puzzle), limit)


def verify(
    kind: str,
    puzzle: TextOrPath | Iterable[Any],
    answer: TextOrPath | Iterable[Any],
    *,
    constraints: TextOrPath | None = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> list[str]:
    """Each rule that `answer` breaks, with its place. The list is empty when the answer is right."""
    solver = solver_for(kind, "default", constraints, timeout, options)
    read = solver.read(puzzle)
    return solver.broken_rules(read, solver.read_answer(read, answer))


def clashes(puzzle: Puzzle, timeout: float | None) -> list[str]:
    """The first few rules that a puzzle's clues break as they stand."""
    needs = ("tutor/steps", "{}/steps")
    return [str(text) for text in ask("tutor_steps:first_clashes", puzzle, needs=needs, timeout=timeout)]
