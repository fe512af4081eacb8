"""The puzzle in some text that a player has pasted or opened, even if they chose the wrong kind for it."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ..engine.errors import PrologTimeout
from ..formats.blocks import Options
from ..formats.errors import PuzzleError
from ..puzzles.kind import Kind
from ..puzzles.reading import SETTINGS, entries, rows_between_slashes
from ..puzzles.solving import solve
from ..puzzles.values import Puzzle

_READING_SECONDS = 5.0
_OTHER_KIND_SECONDS = 2.0  # for reading the text as another kind, and again for solving that
_COMMAND_LINE_ADVICE = " (it reads as another puzzle"  # how the reader's errors may go on


class Found(NamedTuple):
    puzzle: Puzzle
    note: str  # what the reader had to decide
    is_one_of_several: bool
    refusal: str = ""  # why the text is not of the kind that was chosen, if it is not


def find(chosen: Kind, kinds: Sequence[Kind], text: str, options: Options, number: int) -> Found:
    """The puzzle with that `number`, counted from 1.

    A mistyped puzzle often reads as another kind, but seldom as one that can be solved. So the text is taken for
    another kind only if there is just one as which it has a solution.
    """
    try:
        return _read(chosen, text, options, number, _READING_SECONDS)
    except PuzzleError as error:
        refusal = str(error).partition(_COMMAND_LINE_ADVICE)[0]
    common_options = {name: value for name, value in options.items() if name in SETTINGS}
    readings: dict[str, Found] = {}
    for kind in kinds:
        if kind != chosen:
            with contextlib.suppress(PuzzleError):
                found = _read(kind, text, common_options, number, _OTHER_KIND_SECONDS)
                if len(found.puzzle) > 1:  # almost any line of digits reads as a Hashi with one row
                    readings[kind.title.capitalize()] = found
    solvable = [title for title, found in readings.items() if _has_solution(found.puzzle)]
    if len(solvable) == 1:
        return readings[solvable[0]]._replace(refusal=refusal)
    if readings:
        refusal += f". If this is {' or '.join(solvable or readings)}, choose that under Kind"
    raise PuzzleError(refusal)


def _read(kind: Kind, text: str, options: Options, number: int, seconds: float) -> Found:
    every = entries(kind, rows_between_slashes(kind, text.rstrip("\n")), options, timeout=seconds)
    first = list(itertools.islice(every, number + 1))
    if len(first) < number:
        raise PuzzleError(f"there is no puzzle {number}: the last one is number {len(first)}")
    entry = first[number - 1]
    if isinstance(entry.puzzle, PuzzleError):
        raise entry.puzzle
    return Found(entry.puzzle, entry.note, len(first) > 1)


def _has_solution(puzzle: Puzzle) -> bool:
    try:
        return solve(puzzle.kind, puzzle, timeout=_OTHER_KIND_SECONDS) is not None
    except PrologTimeout:
        return False
