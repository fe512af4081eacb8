"""`pysolve solve`, and `pysolve KIND`, which is made for each kind of puzzle."""

from __future__ import annotations

import contextlib
import functools
import json
import sys
import time
from collections.abc import Callable, Generator, Mapping
from types import MappingProxyType
from typing import Any

import click

from ..engine.errors import PrologError, PrologTimeout
from ..formats.blocks import Options
from ..paths import SAMPLES
from ..puzzles.board_drawing import solution_json
from ..puzzles.boards import Board, is_grid
from ..puzzles.calls import has_part
from ..puzzles.kind import Kind, View, kind_named
from ..puzzles.reading import public_puzzle
from ..puzzles.solvers import KindSolver, Solver
from ..puzzles.solving import clashes, is_program
from ..puzzles.values import Puzzle
from ..render.terminal import look_for
from . import inputs, options, pictures, solver_options
from .each import NoSolution, for_each_puzzle
from .inputs import Source
from .status import DONE, complain

# The longest that is spent on a second solve, made only to word a message.
_ADVICE_SECONDS = 2


def _solving_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """What `pysolve solve` and `pysolve KIND` share."""
    declared = [
        click.argument("puzzles", nargs=-1, metavar="[PUZZLE]...", shell_complete=inputs.complete_files),
        click.option("--sample", is_flag=True, help="Solve the bundled sample."),
        click.option("--all", "every", is_flag=True, help="List every solution."),
        solver_options.model,
        solver_options.constraints,
        options.as_json,
        click.option("--ascii", is_flag=True, help="Draw with ASCII characters only."),
        pictures.option("Also draw the answers, to FILE.svg.", ".svg"),
        options.timeout,
        options.jobs,
    ]
    return functools.reduce(lambda inner, option: option(inner), reversed(declared), command)


@click.command(short_help="Solve puzzles with a Prolog file of your own, or of a bundled kind.")
@solver_options.kind_or_program
@solver_options.goal
@solver_options.blank
@_solving_options
@inputs.reading_options()
def solve(kind: str, **arguments: Any) -> None:
    """Solve each PUZZLE: a file, - for stdin, or the puzzle's own text.

    KIND is hashi, skyscrapers, sudoku or towers, or any Prolog file. For kakuro.pl, the goal is kakuro(Puzzle), or
    else kakuro(Puzzle, Solution). Its puzzle is JSON, a Prolog term, CSV or rows of text, in which null, _, . or an
    empty cell is a blank.

    \b
    Examples:
      pysolve solve sudoku "..3.4......1.2.."
      pysolve solve kakuro.pl board.csv
      pysolve solve mine.pl board.txt --goal "fill(Puzzle, Solution)" --blank 0
    """
    _run(kind, **arguments)


def command_for(kind: Kind) -> click.Command:
    @click.command(
        kind.name,
        short_help=f"Solve {kind.title} puzzles.",
        help=f"Solve {kind.title} puzzles. {kind.summary}\n\nPUZZLE is a file, - for stdin, or the puzzle's own text. "
        "With none, a pipe is read, or else a sample is solved.\n\n"
        f'\b\nExample:\n  pysolve {kind.name} "{kind.example}"',
    )
    @_solving_options
    @inputs.reading_options(kind)
    def command(**arguments: Any) -> None:
        views = {name: view for name, view in kind.views.items() if arguments.pop(name)}
        _run(kind.name, views=views, **arguments)

    if kind.public:
        command.params.insert(1, click.Option(["--public"], type=int, metavar="N", help="Solve public puzzle N."))
    for name, view in kind.views.items():
        command.params.append(click.Option([f"--{name}"], is_flag=True, help=view.help))
    return command


def _run(
    kind: str,
    puzzles: tuple[str, ...],
    sample: bool,
    every: bool,
    as_json: bool,
    ascii: bool,
    output: str | None,
    timeout: float | None,
    jobs: int | None,
    reading: Options,
    public: int | None = None,
    views: Mapping[str, View] = MappingProxyType({}),
    **choices: Any,
) -> None:
    pictures.check_output(output, kind if is_program(kind) else None, choices["constraints"], *puzzles)
    look = look_for(sys.stdout, ascii)
    drawn: list[Any] = []

    def report(solution: Any) -> int:
        texts = {name: view.text(solution.puzzle, solution) for name, view in views.items()}
        if as_json:
            click.echo(json.dumps({"status": "solved", "solution": solution_json(solution), "error": None, **texts}))
        else:
            click.echo("\n".join(texts.values()) or solver.show(solution, look))
        if output:
            drawn.append(solution)
        return DONE

    def draw_conflict(error: Exception) -> None:
        if output and isinstance(error, NoSolution) and error.advice:
            from ..puzzles.explaining import explain

            drawn.append(explain(kind, error.puzzle, timeout=timeout))

    solver = solver_options.loaded_solver(kind, reading, timeout, **choices)
    status = for_each_puzzle(
        inputs.items(solver, _sources(kind, puzzles, sample, public)),
        "solving",
        functools.partial(_solutions, solver, every),
        report,
        {"solution": None} if as_json else None,
        jobs=1 if every else jobs or 1,
        spaced=not as_json,
        on_failure=draw_conflict,
    )
    if output and drawn:
        pictures.save(output, drawn)
    sys.exit(status)


def _sources(kind: str, arguments: tuple[str, ...], sample: bool, public: int | None) -> list[str | Source]:
    sources: list[str | Source] = list(arguments)
    if public is not None:
        sources.append(Source(f"public puzzle {public}", json.dumps(public_puzzle(kind_named(kind), public))))
    if not sources and not sample and inputs.stdin_has_input():
        return ["-"]
    if sample or not sources:
        name = None if is_program(kind) else kind_named(kind).sample
        if name is None:
            raise click.UsageError(f"give a PUZZLE; {kind} has no sample")
        complain(f"solving the bundled sample, puzzles_publicos/{name}")
        sources.append(Source(name, (SAMPLES / name).read_text(encoding="utf-8")))
    return sources


def _solutions(solver: Solver[Any], every: bool, puzzle: Any) -> Generator[Any, None, None]:
    """One solution, or every one. The time limit is for them all."""
    found = None
    if every:
        started = time.monotonic()
        for found in solver.every(puzzle):
            yield found
            if solver.timeout and time.monotonic() - started > solver.timeout:
                raise PrologTimeout(f"the time limit of {solver.timeout:g} s ran out")
    elif (found := solver.first(puzzle)) is not None:
        yield found
    if found is None:
        raise _why_not(solver, puzzle) if isinstance(solver, KindSolver) else _no_solution_of(puzzle)


def _no_solution_of(board: Board) -> NoSolution:
    """A program gives no reason. But a title or a stray comma becomes a row or a column, which the size shows."""
    rows = board.get("Puzzle", [])
    size = f" for this board of {len(rows)} x {len(rows[0])} cells" if is_grid(rows) else ""
    return NoSolution(f"no solution{size}", board)


def _why_not(solver: KindSolver, puzzle: Puzzle) -> NoSolution:
    """What can be said quickly about an impossible puzzle."""
    kind = solver.kind
    quick = KindSolver(kind, {}, min(solver.timeout or _ADVICE_SECONDS, _ADVICE_SECONDS))
    if solver.constraints:
        # `explain` knows only the puzzle's own rules, so it helps only if they are to blame.
        rules_are_to_blame = False
        with contextlib.suppress(PrologError):
            rules_are_to_blame = quick.first(puzzle) is None
        if not rules_are_to_blame:
            return NoSolution(f"no solution keeps the constraints of {solver.constraints.name}", puzzle)
    if not has_part(kind.name, "steps"):
        return NoSolution("no solution", puzzle)
    reasons = []
    with contextlib.suppress(PrologError):
        reasons = clashes(puzzle, solver.timeout)
        other = kind.second_reading and kind.second_reading(puzzle, solver.options)
        if other and quick.first(Puzzle(kind.name, other[0])) is not None:
            reasons.append(other[1])
    message = f"no solution: {'; '.join(reasons)}" if reasons else "no solution"
    return NoSolution(message, puzzle, f" (`pysolve explain {kind.name} PUZZLE` says why)")
