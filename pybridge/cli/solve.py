"""`pysolve KIND`: one command, made for each kind of puzzle."""

from __future__ import annotations

import contextlib
import functools
import json
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import click

from ..engine.errors import PrologError, PrologTimeout
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..paths import SAMPLES
from ..puzzles.calls import has_part
from ..puzzles.kind import Kind
from ..puzzles.reading import entries
from ..puzzles.solvers import KindSolver, Solver
from ..puzzles.solving import clashes
from ..puzzles.values import Puzzle
from ..render.terminal import look_for
from . import inputs, options, pictures, solver_options
from .each import NoSolution, for_each_puzzle
from .inputs import Source
from .status import DONE, complain

# The longest that is spent on a second solve, made only to word a message.
_ADVICE_SECONDS = 2


def command_for(kind: Kind) -> click.Command:
    @click.command(
        kind.name,
        short_help=f"Solve {kind.title} puzzles.",
        help=f"Solve {kind.title} puzzles. {kind.summary}\n\nPUZZLE is a file, - for stdin, or the puzzle's own text. "
        "With none, a pipe is read, or else a sample is solved.\n\n"
        f'\b\nExample:\n  pysolve {kind.name} "{kind.example}"',
    )
    @click.argument("puzzles", nargs=-1, metavar="[PUZZLE]...", shell_complete=inputs.complete_files)
    @click.option("--sample", is_flag=True, help="Solve the bundled sample.")
    @click.option("--all", "every", is_flag=True, help="List every solution.")
    @solver_options.model
    @solver_options.constraints
    @options.as_json
    @click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")
    @pictures.option("Also draw the answers, to FILE.svg.", ".svg")
    @options.timeout
    @options.jobs
    @inputs.reading_options(kind)
    def command(
        puzzles: tuple[str, ...],
        sample: bool,
        every: bool,
        model: str,
        constraints: Path | None,
        as_json: bool,
        ascii: bool,
        output: str | None,
        timeout: float | None,
        jobs: int | None,
        reading: Options,
        public: int | None = None,
        **views: bool,
    ) -> None:
        pictures.check_output(output, constraints, *puzzles)
        look = look_for(sys.stdout, ascii)
        drawn: list[Any] = []

        def report(solution: Any) -> int:
            texts = {name: kind.views[name].text(solution.puzzle, solution) for name, on in views.items() if on}
            if as_json:
                click.echo(json.dumps({"status": "solved", "solution": solution, "error": None, **texts}))
            else:
                click.echo("\n".join(texts.values()) or solver.show(solution, look))
            if output:
                drawn.append(solution)
            return DONE

        def draw_conflict(error: Exception) -> None:
            if output and isinstance(error, NoSolution) and error.advice:
                from ..puzzles.explaining import explain

                drawn.append(explain(kind.name, error.puzzle, timeout=timeout))

        solver = solver_options.loaded_solver(kind.name, model, constraints, timeout, reading)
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

    if kind.public:
        command.params.insert(1, click.Option(["--public"], type=int, metavar="N", help="Solve public puzzle N."))
    for name, view in kind.views.items():
        command.params.append(click.Option([f"--{name}"], is_flag=True, help=view.help))
    return command


def _sources(kind: Kind, arguments: tuple[str, ...], sample: bool, public: int | None) -> list[str | Source]:
    sources: list[str | Source] = list(arguments)
    if public is not None:
        known = [entry.puzzle for entry in entries(kind, _bundled(str(kind.public)), {})]
        if not 1 <= public <= len(known):
            raise PuzzleError(f"there is no public puzzle {public}; they are 1 to {len(known)}")
        sources.append(Source(f"public puzzle {public}", json.dumps(known[public - 1])))
    if not sources and not sample and inputs.stdin_has_input():
        return ["-"]
    if sample or not sources:
        if kind.sample is None:
            raise click.UsageError(f"give a PUZZLE; {kind.title} has no sample")
        complain(f"solving the bundled sample, puzzles_publicos/{kind.sample}")
        sources.append(Source(kind.sample, _bundled(kind.sample)))
    return sources


def _bundled(name: str) -> str:
    return (SAMPLES / name).read_text(encoding="utf-8")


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
        raise _why_not(solver, puzzle) if isinstance(solver, KindSolver) else NoSolution("no solution", puzzle)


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
