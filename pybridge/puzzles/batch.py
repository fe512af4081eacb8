"""Many puzzles, in order, with bounded memory."""

from __future__ import annotations

import functools
import os
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any

from ..batch import cores, in_order
from ..engine.errors import PrologError, PrologNotFound
from ..formats.errors import PuzzleError
from .solvers import Solver, TextOrPath
from .solving import Model, ReadingOptions, solver_for

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack


def solve_many(
    kind: TextOrPath,
    puzzles: Iterable[Any] | os.PathLike[str],
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    model: Model = "default",
    constraints: TextOrPath | None = None,
    goal: str | None = None,
    blank: Any = None,
    timeout: float | None = None,
    return_errors: bool = False,
    **options: Unpack[ReadingOptions],
) -> Generator[Any, None, None]:
    """What `solve` gives for each puzzle, in order. `puzzles` may also be one text or `Path` that holds them.

    The work goes to `executor`, or else to `jobs` Prolog processes, by default one for each core. A puzzle
    that is bad or runs out of time raises at its turn; with `return_errors`, its error is yielded instead.
    """
    solver = solver_for(kind, options, timeout, model=model, constraints=constraints, goal=goal, blank=blank)
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise PuzzleError(f"jobs is a whole number, 1 or more, not {jobs!r}")
    if isinstance(puzzles, str | os.PathLike):
        puzzles = solver.puzzles(puzzles)
    task = functools.partial(_solve_one, solver, return_errors)
    return in_order(task, puzzles, jobs or cores(), executor)


def _solve_one(solver: Solver[Any], return_errors: bool, puzzle: Any) -> Any:
    try:
        if isinstance(puzzle, PuzzleError):
            raise puzzle
        return solver.first(solver.read(puzzle))
    except (PuzzleError, PrologError) as error:
        if return_errors and not isinstance(error, PrologNotFound):
            return error
        raise
