"""What `solve` and its kin need of a solver, and the solver of the bundled kinds of puzzle."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from ..engine import pool
from ..engine.errors import LoadMessage
from ..engine.session import Prolog
from ..engine.terms import Term
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..render.terminal import Look
from .calls import call_in_symbols, solver_files
from .constraints import Constraints
from .kind import Kind, kind_named
from .reading import Entry, entries, one_answer, one_puzzle, puzzles_or_errors
from .values import Puzzle, Solution

TextOrPath = str | os.PathLike[str]
MODELS = ("default", "plain")

_Puzzle = TypeVar("_Puzzle")


class Solver(Protocol[_Puzzle]):
    """Reads and solves one kind of puzzle. It can be pickled, so that a batch can send it to other processes."""

    timeout: float | None  # for each call

    def load(self) -> Sequence[LoadMessage]:
        """Load the user's own Prolog now, and give its warnings."""

    def entries(self, text: str, file: str | None) -> Iterator[Entry[_Puzzle]]:
        """Each puzzle of a text with its line, or why it cannot be read."""

    def puzzles(self, source: TextOrPath) -> Iterator[_Puzzle | PuzzleError]:
        """Each puzzle of a text or a file, or why it cannot be read."""

    def read(self, given: Any) -> _Puzzle:
        """The one puzzle in some text, file or data."""

    def read_answer(self, puzzle: _Puzzle, given: Any) -> Any:
        """The answer in some text, file or data."""

    def first(self, puzzle: _Puzzle) -> Any:
        """A solution, or None."""

    def every(self, puzzle: _Puzzle) -> Generator[Any, None, None]:
        """Every solution once."""

    def count(self, puzzle: _Puzzle, limit: int | None) -> int:
        """The number of solutions, up to `limit`."""

    def broken_rules(self, puzzle: _Puzzle, answer: Any) -> list[str]:
        """What is wrong with an answer."""

    def show(self, solution: Any, look: Look) -> str:
        """A solution as the command prints it."""


class KindSolver:
    """The `Solver` of a bundled kind, with a model and perhaps the user's constraints."""

    def __init__(
        self,
        kind: Kind,
        options: Options,
        timeout: float | None,
        model: str = "default",
        constraints: TextOrPath | None = None,
    ) -> None:
        if model not in MODELS:
            raise PuzzleError(f"model is 'default' or 'plain', not {model!r}")
        self.name = kind.name  # a Kind cannot be pickled
        self.options = options
        self.timeout = timeout
        self.model = model
        self.constraints = None if constraints is None else Constraints(constraints)

    @property
    def kind(self) -> Kind:
        return kind_named(self.name)

    def load(self) -> Sequence[LoadMessage]:
        if self.constraints is None:
            return []
        with self._session():
            return self.constraints.warnings

    def entries(self, text: str, file: str | None) -> Iterator[Entry[Puzzle]]:
        return entries(self.kind, text, self.options, file, self.timeout)

    def puzzles(self, source: TextOrPath) -> Iterator[Puzzle | PuzzleError]:
        return puzzles_or_errors(self.kind, source, self.options, self.timeout)

    def read(self, given: Any) -> Puzzle:
        return one_puzzle(self.kind, given, self.options, self.timeout)

    def read_answer(self, puzzle: Puzzle, given: Any) -> list[Any]:
        return one_answer(self.kind, puzzle, given)

    def first(self, puzzle: Puzzle) -> Solution | None:
        found = self._call("puzzles:puzzle_solution", puzzle)
        return None if found is None else Solution(puzzle, self.kind.solution_from_term(found))

    def every(self, puzzle: Puzzle) -> Generator[Solution, None, None]:
        kind = self.kind
        goal = "puzzles:puzzle_solution(Kind, Puzzle, Options, Solution)"
        inputs = {"Kind": self.name, "Puzzle": kind.to_term(puzzle), "Options": self._prolog_options()}
        with self._session() as prolog:
            for answer in prolog.query(goal, timeout=self.timeout, **inputs):
                yield Solution(puzzle, kind.solution_from_term(answer["Solution"]))

    def count(self, puzzle: Puzzle, limit: int | None) -> int:
        return int(self._call("puzzles:puzzle_count", puzzle, "unlimited" if limit is None else limit))

    def broken_rules(self, puzzle: Puzzle, answer: list[Any]) -> list[str]:
        return [str(text) for text in self._call("puzzles:broken_rules", puzzle, answer)]

    def show(self, solution: Solution, look: Look) -> str:
        return self.kind.show(solution.puzzle, solution, look)

    def _call(self, predicate: str, puzzle: Puzzle, *arguments: Any) -> Any:
        inputs = (self.name, self.kind.to_term(puzzle), *arguments, self._prolog_options())
        with self._session() as prolog:
            return call_in_symbols(prolog, puzzle, predicate, *inputs, timeout=self.timeout)

    def _prolog_options(self) -> list[Term]:
        options = [Term("model", self.model)]
        if self.constraints:
            options.append(Term("constraints", Term(":", "core_constraints", "file_constraints")))
        return options

    def _session(self) -> AbstractContextManager[Prolog]:
        if self.constraints is None:
            return pool.borrow(*solver_files(self.name))
        return self.constraints.borrow(*solver_files(self.name), timeout=self.timeout)
