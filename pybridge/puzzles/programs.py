"""A user's Prolog file as a kind of puzzle."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import LoadError, LoadMessage, PrologError, PrologExit, PrologResourceError, PrologTimeout
from ..engine.json_form import json_form
from ..engine.printing import as_prolog
from ..engine.session import Prolog
from ..engine.terms import String, Term, Var
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..render.terminal import Look
from . import program_sessions
from .board_drawing import FilledBoard, solution_text
from .board_text import board_entries
from .boards import BLANK_TEXTS, Board, board_from_data, holds_blank, is_grid, place_name
from .constraints import UsersCodeError
from .reading import PROGRAM_SETTINGS, SETTINGS, Entry, read_file, without_errors
from .solvers import TextOrPath


class _Goal(NamedTuple):
    module: str
    text: str
    variables: list[str]
    file: str  # where its first predicate of the user's is defined
    line: int | None

    def outputs(self, board: Board) -> list[str]:
        """The variables whose values make up a solution."""
        return next(([name] for name in ("Solution", "Puzzle") if name in self.variables), list(board))

    def question(self, board: Board) -> Term:
        """The term that `prolog/programs/solving.pl` takes."""
        for name in board:
            if name not in self.variables:
                raise PuzzleError(f"the puzzle gives a value for {name}, but the goal {self.text} has no such variable")
        if not self.outputs(board):
            raise PuzzleError(f"the goal {self.text} has neither Puzzle nor Solution, and the puzzle names nothing")
        inputs = [Term("=", name, value) for name, value in board.items()]
        return Term("question", self.module, String(self.text), inputs, self.outputs(board))

    def solution(self, board: Board, values: list[Any]) -> Any:
        outputs = self.outputs(board)
        if outputs not in (["Solution"], ["Puzzle"]):
            return dict(zip(outputs, values))
        [value], puzzle = values, board.get("Puzzle")
        if not isinstance(value, list):
            return value
        has_same_shape = is_grid(puzzle) and is_grid(value) and list(map(len, puzzle or ())) == list(map(len, value))
        return FilledBoard(puzzle if has_same_shape else None, value)


class ProgramSolver:
    """The `Solver` of a Prolog file. A cell equal to `blank` is a blank."""

    def __init__(self, path: TextOrPath, goal: str | None, blank: Any, options: Options, timeout: float | None) -> None:
        for name, value in options.items():
            if value is not None and name not in PROGRAM_SETTINGS:
                raise PuzzleError(f"{path} has no option {name}")
            if value is not None and value not in SETTINGS[name]:
                raise PuzzleError(f"{name} cannot be {value!r}")
        if not isinstance(goal, str | None):
            raise PuzzleError(f"goal is text, such as 'solve(Puzzle)', not {type(goal).__name__}")
        self.name = os.fspath(path)
        self.path = Path(os.path.abspath(os.path.expanduser(path)))
        self.goal = goal
        self.marks = BLANK_TEXTS if blank is None else (*BLANK_TEXTS, blank)
        self.options = options
        self.timeout = timeout

    def load(self) -> Sequence[LoadMessage]:
        with program_sessions.borrow(self.path, self.timeout) as (prolog, loaded):
            self._find_goal(prolog, loaded)
            return loaded.warnings

    def entries(self, text: str, file: str | None) -> Iterator[Entry[Board]]:
        return board_entries(text, file, self.marks, self.options, self._read_terms)

    def puzzles(self, source: TextOrPath) -> Iterator[Board | PuzzleError]:
        return self._boards(source, self.marks, self.options)

    def read(self, given: Any) -> Board:
        return self._one_board(given, self.marks, self.options)

    def read_answer(self, puzzle: Board, given: Any) -> Board:
        """No mark is a blank here, since a solution may well hold a 0 or a dot."""
        if isinstance(given, FilledBoard):
            return {"Puzzle": list(given)}
        return self._one_board(given, (), {})

    def first(self, puzzle: Board) -> Any:
        with self._running() as (prolog, goal):
            values = prolog.call("pysolve_solving:program_solution", goal.question(puzzle), timeout=self.timeout)
        return None if values is None else goal.solution(puzzle, values)

    def every(self, puzzle: Board) -> Generator[Any, None, None]:
        with self._running() as (prolog, goal):
            text = "pysolve_solving:program_solution(Question, Values)"
            answers = prolog.query(text, Question=goal.question(puzzle), timeout=self.timeout)
            with contextlib.closing(answers):
                for answer in answers:
                    yield goal.solution(puzzle, answer["Values"])

    def count(self, puzzle: Board, limit: int | None) -> int:
        most = "infinite" if limit is None else limit
        with self._running() as (prolog, goal):
            return int(prolog.call("pysolve_solving:program_count", goal.question(puzzle), most, timeout=self.timeout))

    def broken_rules(self, puzzle: Board, answer: Board) -> list[str]:
        """The program names no rules, so beyond blanks and changed clues, all that it can say is yes or no."""
        with self._running() as (prolog, goal):
            question, outputs = goal.question(puzzle), goal.outputs(puzzle)
            if list(answer) == ["Puzzle"] and len(outputs) == 1:
                answer = {outputs[0]: answer["Puzzle"]}
            if missing := [name for name in outputs if name not in answer]:
                raise PuzzleError(f"the answer has no {missing[0]}")
            faults = [fault for name in outputs for fault in _faults(name, [], puzzle.get(name, Var()), answer[name])]
            values = [answer[name] for name in outputs]
            if faults or prolog.holds("pysolve_solving:program_accepts", question, values, timeout=self.timeout):
                return faults
            return [f"the answer is not a solution of {goal.text}"]

    def show(self, solution: Any, look: Look) -> str:
        return solution_text(solution, look)

    def _one_board(self, given: Any, marks: tuple[Any, ...], options: Options) -> Board:
        if not isinstance(given, str | os.PathLike):
            return board_from_data(given, marks)
        first, *others = itertools.islice(without_errors(self._boards(given, marks, options)), 2)
        if others:
            raise PuzzleError("there are several boards here; solve_many() takes them all")
        return first

    def _boards(self, source: TextOrPath, marks: tuple[Any, ...], options: Options) -> Iterator[Board | PuzzleError]:
        if isinstance(source, str) and len(source) < 1000 and os.path.isfile(source):
            raise PuzzleError(f"this is a file's name, not a puzzle; pass Path({source!r})")
        text, file = (source, None) if isinstance(source, str) else (read_file(source), os.fspath(source))
        return (entry.puzzle for entry in board_entries(text, file, marks, options, self._read_terms))

    def _read_terms(self, texts: list[str]) -> list[Term]:
        with program_sessions.borrow(self.path, self.timeout) as (prolog, loaded):
            terms: list[Term] = prolog.call("pysolve_loading:board_terms", loaded.module, list(map(String, texts)))
            return terms

    @contextlib.contextmanager
    def _running(self) -> Iterator[tuple[Prolog, _Goal]]:
        """A session and the goal. An error of the program's in the block is given its place."""
        with program_sessions.borrow(self.path, self.timeout) as (prolog, loaded):
            if self.goal not in loaded.goals:
                loaded.goals[self.goal] = self._find_goal(prolog, loaded)
            goal = loaded.goals[self.goal]
            try:
                yield prolog, goal
            except (PrologTimeout, PrologResourceError, PrologExit) as error:
                prolog.close()  # the program was stopped at any point, so the next puzzle starts afresh
                raise type(error)(f"{self.name}: {goal.text}: {error.reason}", error.term) from None
            except PrologError as error:
                raise self._blamed(error, prolog, goal) from None

    def _find_goal(self, prolog: Prolog, loaded: program_sessions.Loaded) -> _Goal:
        text, stem = self.goal, self.path.stem
        if text is None:
            text = prolog.call("pysolve_loading:default_goal", loaded.module, list(loaded.files), stem)
        if text is None:
            cause = f"neither {as_prolog(stem)}/1 nor {as_prolog(stem)}/2 is defined; name the goal with --goal"
            raise _fault(self.name, None, f'{cause} or goal=, such as "solve(Puzzle, Solution)"')
        try:
            variables, places = prolog.call("pysolve_loading:goal_outline", loaded.module, String(text))
        except PrologError as error:
            raise PuzzleError(f"the goal {text!r} cannot be read: {_cause(error, prolog)}") from None
        file, line = next((place for place in places if place[0] in loaded.files), (self.name, None))
        return _Goal(loaded.module, str(text), variables, file, line)

    def _blamed(self, error: PrologError, prolog: Prolog, goal: _Goal) -> PrologError:
        match error.term:
            case Term("open_cell", (why, [name, *path])):
                cause = f"{goal.text} leaves {place_name(name, path)} {why}; give it a value or a finite domain"
                return _fault(self.name, None, cause, error.term)
        # If no clause of the user's was running, we point to the one where it all starts.
        is_users = error.predicate is not None and error.file and not error.predicate.startswith("core_")
        file, line = (error.file, error.line) if is_users else (goal.file, goal.line)
        return _fault(str(file), line, _cause(error, prolog), error.term)


def _cause(error: PrologError, prolog: Prolog) -> str:
    return str(prolog.call("pybridge_errors:bare_text", error.term)) if error.term is not None else error.reason


def _fault(file: str, line: int | None, cause: str, term: Any = None) -> LoadError:
    return UsersCodeError([LoadMessage("error", file, line, cause, term)])


def _faults(name: str, path: list[int], given: Any, answer: Any) -> Iterator[str]:
    """Each place at which an answer has a blank, or does not keep what the puzzle gives."""
    place = place_name(name, path)
    if isinstance(answer, list) and isinstance(given, list | Var) and len(path) < 2:
        givens = given if isinstance(given, list) else [given] * len(answer)
        if len(givens) != len(answer):
            part = f"row {path[0]} of {name}" if path else name
            yield f"{part} has {len(answer)} items in the answer, but {len(givens)} in the puzzle"
            return
        for number, pair in enumerate(zip(givens, answer), 1):
            yield from _faults(name, [*path, number], *pair)
    elif holds_blank(answer):
        yield f"{place} is blank"
    elif not holds_blank(given) and json_form(given) != json_form(answer):
        yield f"{place} is {as_prolog(answer)}, but the puzzle gives {as_prolog(given)}"
