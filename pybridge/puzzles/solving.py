"""Solve, count and verify: the same for every kind of puzzle."""

from __future__ import annotations

import os
from collections.abc import Generator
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


def is_program(kind: object) -> bool:
    """Whether this kind of puzzle is a user's Prolog file."""
    return isinstance(kind, os.PathLike) or (isinstance(kind, str) and kind.lower().endswith(".pl"))


def solver_for(
    kind: TextOrPath,
    options: Options,
    timeout: float | None,
    *,
    model: str = "default",
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
) -> Solver[Any]:
    """The solver of a bundled kind or of a Prolog file. Each refuses the options that only the other has."""
    if is_program(kind):
        from .programs import ProgramSolver

        _refuse(kind, {"model": None if model == "default" else model, "constraints": constraints})
        return ProgramSolver(kind, goal, blank, options, timeout)
    record = kind_named(str(kind))
    _refuse(record.title, {"goal": goal, "blank": blank})
    return KindSolver(record, options, timeout, model, constraints)


def _refuse(kind: TextOrPath, options: Options) -> None:
    for name, value in options.items():
        if value is not None:
            raise PuzzleError(f"{kind} has no option {name}")


def solve(
    kind: TextOrPath,
    puzzle: Any,
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> Solution | Any | None:
    """A solution, or None if there is none.

    `puzzle` is text, a `Path`, or data. `model="plain"` solves with library(clpfd) alone. `constraints` is Prolog
    source text, or a `Path`, whose `constraints/1` is called before the search. `timeout` is in seconds.

    `kind` may also be a Prolog file. Then `goal` is what to call, with the variables `Puzzle` and perhaps
    `Solution`, a cell equal to `blank` is a blank, and the solution is whatever term the goal gives.
    """
    solver = solver_for(kind, options, timeout, model=model, constraints=constraints, goal=goal, blank=blank)
    return solver.first(solver.read(puzzle))


def solutions(
    kind: TextOrPath,
    puzzle: Any,
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> Generator[Solution | Any, None, None]:
    """Every solution once, each found when it is asked for. As `solve`, but the time limit is for each solution."""
    solver = solver_for(kind, options, timeout, model=model, constraints=constraints, goal=goal, blank=blank)
    return solver.every(solver.read(puzzle))


def count(
    kind: TextOrPath,
    puzzle: Any,
    limit: int | None = None,
    *,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> int:
    """The number of solutions, counting no further than `limit`. The other arguments are those of `solve`."""
    if limit is not None and (not isinstance(limit, int) or isinstance(limit, bool) or limit < 0):
        raise PuzzleError(f"limit is a whole number, 0 or more, or None; not {limit!r}")
    solver = solver_for(kind, options, timeout, model=model, constraints=constraints, goal=goal, blank=blank)
    return solver.count(solver.read(puzzle), limit)


def verify(
    kind: TextOrPath,
    puzzle: Any,
    answer: Any,
    *,
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
    timeout: float | None = None,
    **options: Unpack[ReadingOptions],
) -> list[str]:
    """Each rule that `answer` breaks, with its place. The list is empty when the answer is right."""
    solver = solver_for(kind, options, timeout, constraints=constraints, goal=goal, blank=blank)
    read = solver.read(puzzle)
    return solver.broken_rules(read, solver.read_answer(read, answer))


def clashes(puzzle: Puzzle, timeout: float | None) -> list[str]:
    """The first few rules that a puzzle's clues break as they stand."""
    needs = ("tutor/steps", "{}/steps")
    return [str(text) for text in ask("tutor_steps:first_clashes", puzzle, needs=needs, timeout=timeout)]
