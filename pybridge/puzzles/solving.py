"""Solve, count and verify: the same for every kind of puzzle."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ..engine import pool
from ..engine.session import Prolog
from ..engine.terms import Term
from ..formats.errors import PuzzleError
from .calls import ask, solver_files
from .constraints import Constraints
from .kind import kind_named
from .reading import one_answer, one_puzzle
from .values import Puzzle, Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

Model = Literal["default", "plain"]
TextOrPath = str | os.PathLike[str]
MODELS = ("default", "plain")


class ReadingOptions(TypedDict, total=False):
    """The keywords that settle how a puzzle's text is read, where it could be read in two ways."""

    size_line: bool | None
    empty_lines: Literal["split", "ignore"] | None
    labels: bool | None
    alphabet: str | None
    clockwise: bool | None


class Solver:
    """One way to solve puzzles: a model, the user's constraints if there are any, and a time limit for each call."""

    def __init__(
        self, model: str = "default", constraints: TextOrPath | None = None, timeout: float | None = None
    ) -> None:
        if model not in MODELS:
            raise PuzzleError(f"model is 'default' or 'plain', not {model!r}")
        self.model = model
        self.constraints = None if constraints is None else Constraints(constraints)
        self.timeout = timeout

    def first(self, puzzle: Puzzle) -> Solution | None:
        found = self._call("puzzles:puzzle_solution", puzzle)
        return None if found is None else Solution(puzzle, kind_named(puzzle.kind).solution_from_term(found))

    def every(self, puzzle: Puzzle) -> Generator[Solution, None, None]:
        record = kind_named(puzzle.kind)
        goal = "puzzles:puzzle_solution(Kind, Puzzle, Options, Solution)"
        inputs = {"Kind": puzzle.kind, "Puzzle": record.to_term(puzzle), "Options": self._options()}
        with self._session(puzzle.kind) as prolog:
            for answer in prolog.query(goal, timeout=self.timeout, **inputs):
                yield Solution(puzzle, record.solution_from_term(answer["Solution"]))

    def count(self, puzzle: Puzzle, limit: int | None) -> int:
        return int(self._call("puzzles:puzzle_count", puzzle, "unlimited" if limit is None else limit))

    def broken_rules(self, puzzle: Puzzle, answer: list[Any]) -> list[str]:
        return [str(text) for text in self._call("puzzles:broken_rules", puzzle, answer)]

    def _call(self, predicate: str, puzzle: Puzzle, *arguments: Any) -> Any:
        term = kind_named(puzzle.kind).to_term(puzzle)
        with self._session(puzzle.kind) as prolog:
            return prolog.call(predicate, puzzle.kind, term, *arguments, self._options(), timeout=self.timeout)

    def _options(self) -> list[Term]:
        options = [Term("model", self.model)]
        if self.constraints:
            options.append(Term("constraints", Term(":", "core_constraints", "file_constraints")))
        return options

    def _session(self, kind: str) -> AbstractContextManager[Prolog]:
        if self.constraints is None:
            return pool.borrow(*solver_files(kind))
        return self.constraints.borrow(*solver_files(kind), timeout=self.timeout)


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
    return Solver(model, constraints, timeout).first(one_puzzle(kind_named(kind), puzzle, options, timeout))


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
    return Solver(model, constraints, timeout).every(one_puzzle(kind_named(kind), puzzle, options, timeout))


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
    return Solver(model, constraints, timeout).count(one_puzzle(kind_named(kind), puzzle, options, timeout), limit)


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
    record = kind_named(kind)
    read = one_puzzle(record, puzzle, options, timeout)
    return Solver(constraints=constraints, timeout=timeout).broken_rules(read, one_answer(record, read, answer))


def clashes(puzzle: Puzzle, timeout: float | None) -> list[str]:
    """The first few rules that a puzzle's clues break as they stand."""
    needs = ("tutor/steps", "{}/steps")
    return [str(text) for text in ask("tutor_steps:first_clashes", puzzle, needs=needs, timeout=timeout)]
