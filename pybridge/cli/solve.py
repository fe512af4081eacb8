"""`pysolve KIND`: one command, made for each kind of puzzle."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import click

from ..batch import in_order
from ..engine.errors import PrologError, PrologNotFound
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..paths import SAMPLES
from ..puzzles.kind import Kind, kind_named
from ..puzzles.reading import entries, read_file
from ..puzzles.solving import clashes, first_solution, solutions
from ..puzzles.values import Puzzle, Solution
from ..render.terminal import look_for
from . import inputs, options, pictures
from .inputs import Item, Source
from .progress import Progress
from .status import BAD_INPUT, DONE, FAILED, UNAVAILABLE, complain

_EXIT = {"solved": DONE, "unsolvable": FAILED, "invalid": BAD_INPUT, "timeout": UNAVAILABLE}
_IN_WORDS = {"unsolvable": "no solution", "invalid": "invalid", "timeout": "timeout"}


class _Result(NamedTuple):
    item: Item
    status: str
    solution: Solution | None = None
    error: str | None = None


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
        as_json: bool,
        ascii: bool,
        output: str | None,
        timeout: float | None,
        jobs: int | None,
        reading: Options,
        public: int | None = None,
        **views: bool,
    ) -> None:
        found = inputs.items(kind, _sources(kind, puzzles, sample, public), reading)
        first = list(itertools.islice(found, 2))
        batch = itertools.chain(first, found)
        if every:
            results = (one for item in batch for one in _all_results(item, reading, timeout))
        else:
            results = in_order(functools.partial(_result, reading=reading, timeout=timeout), batch, jobs or 1)
        printer = _Printer(kind, as_json, ascii, [name for name, chosen in views.items() if chosen], len(first) > 1)
        drawn: list[Any] = []
        with Progress("solving") as progress, contextlib.closing(results):
            for number, result in enumerate(results, 1):
                with progress.aside():
                    printer.print(result)
                progress.advance(number, result.item.done)
                if output:
                    drawn += _drawings(result, timeout)
        if output and drawn:
            pictures.save(output, drawn)
        sys.exit(printer.status)

    if kind.public:
        command.params.insert(1, click.Option(["--public"], type=int, metavar="N", help="Solve public puzzle N."))
    for name, view in kind.views.items():
        command.params.append(click.Option([f"--{name}"], is_flag=True, help=view.help))
    return command


def _sources(kind: Kind, arguments: tuple[str, ...], sample: bool, public: int | None) -> list[str | Source]:
    sources: list[str | Source] = list(arguments)
    if public is not None:
        known = [entry.puzzle for entry in entries(kind, read_file(SAMPLES / str(kind.public)), {})]
        if not 1 <= public <= len(known):
            raise PuzzleError(f"there is no public puzzle {public}; they are 1 to {len(known)}")
        sources.append(Source(f"public puzzle {public}", json.dumps(known[public - 1])))
    if not sources and not sample and inputs.stdin_has_input():
        return ["-"]
    if sample or not sources:
        complain(f"solving the bundled sample, puzzles_publicos/{kind.sample}")
        sources.append(Source(kind.sample, read_file(SAMPLES / kind.sample)))
    return sources


def _result(item: Item, reading: Options, timeout: float | None) -> _Result:
    puzzle = item.entry.puzzle
    if isinstance(puzzle, PuzzleError):
        return _Result(item, "invalid", error=str(puzzle))
    try:
        solution = first_solution(puzzle, timeout)
    except PrologNotFound:
        raise
    except PrologError as error:
        return _Result(item, "timeout", error=str(error))
    if solution is None:
        return _Result(item, "unsolvable", error=_why_not(puzzle, reading, timeout))
    return _Result(item, "solved", solution)


def _all_results(item: Item, reading: Options, timeout: float | None) -> Iterator[_Result]:
    """A result for each solution. The time limit is for them all."""
    first = _result(item, reading, timeout)
    if first.solution is None:
        yield first
        return
    puzzle, started = first.solution.puzzle, time.monotonic()
    try:
        for solution in solutions(puzzle.kind, puzzle, timeout=timeout):
            yield _Result(item, "solved", solution)
            if timeout and time.monotonic() - started > timeout:
                raise PrologError(f"the time limit of {timeout:g} s ran out")
    except PrologError as error:
        yield _Result(item, "timeout", error=str(error))


def _why_not(puzzle: Puzzle, reading: Options, timeout: float | None) -> str:
    """What can be said quickly about an impossible puzzle."""
    kind = kind_named(puzzle.kind)
    reasons = []
    with contextlib.suppress(PrologError):
        reasons = clashes(puzzle, timeout)
        other = kind.second_reading and kind.second_reading(puzzle, reading)
        if other and first_solution(Puzzle(kind.name, other[0]), min(timeout or 2, 2)) is not None:
            reasons.append(other[1])
    return ": ".join(filter(None, ["no solution", "; ".join(reasons)]))


def _drawings(result: _Result, timeout: float | None) -> Iterable[Any]:
    if result.status == "unsolvable":
        from ..puzzles.explaining import explain

        puzzle = result.item.entry.puzzle
        assert isinstance(puzzle, Puzzle)
        return [explain(puzzle.kind, puzzle, timeout=timeout)]
    return [] if result.solution is None else [result.solution]


class _Printer:
    def __init__(self, kind: Kind, as_json: bool, ascii: bool, views: list[str], is_batch: bool) -> None:
        self.kind, self.as_json, self.views, self.is_batch = kind, as_json, views, is_batch
        self.look = look_for(sys.stdout, ascii)
        self.status = DONE
        self.last: Item | None = None

    def print(self, result: _Result) -> None:
        item, status, solution, error = result
        if item.entry.note and item is not self.last:
            inputs.usable(item)
        texts = {} if solution is None else {v: self.kind.views[v].text(solution.puzzle, solution) for v in self.views}
        gap = "\n" if self.last else ""
        if self.as_json:
            click.echo(json.dumps({"status": status, "solution": solution, "error": error, **texts}))
        elif solution is not None:
            click.echo(gap + ("\n".join(texts.values()) or self.kind.show(solution.puzzle, solution, self.look)))
        elif self.is_batch or status == "unsolvable":
            click.echo(gap + _IN_WORDS[status])
        if error:
            where = f"{inputs.place(item)}: " if self.is_batch and status != "invalid" else ""
            pointer = f" (`pysolve explain {self.kind.name} PUZZLE` says why)" if status == "unsolvable" else ""
            complain(where + error + pointer)
        self.status, self.last = max(self.status, _EXIT[status]), item
