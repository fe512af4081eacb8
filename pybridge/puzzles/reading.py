"""Text, files and data to puzzles."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..engine.errors import PrologTimeout
from ..formats.blocks import Options
from ..formats.codes import Code
from ..formats.cursor import Cursor
from ..formats.errors import PuzzleError
from ..formats.grid import from_data
from ..formats.layout import Piece
from ..formats.scanner import MAX_TEXT, scan
from ..formats.text import plain, read_text
from ..paths import SAMPLES
from . import kind_names
from .details import Candidates, details_of
from .kind import Data, Kind, kind_named
from .values import Puzzle

MAX_BAD_PUZZLES = 1000
# The options of every kind, and their values.
SETTINGS: dict[str, tuple[Any, ...]] = {
    "size_line": (True, False),
    "empty_lines": ("split", "ignore"),
    "labels": (True, False),
}
PROGRAM_SETTINGS = ("empty_lines", "labels")  # those that a user's Prolog file has too
# Lines are read in batches, so a shorter time limit would give up on a file of many small puzzles.
_LEAST_SECONDS = 0.5

_Puzzle = TypeVar("_Puzzle")


class ReadingTimeout(PuzzleError, PrologTimeout):
    """The time limit ran out before the puzzle had been read."""


class Position(NamedTuple):
    """What a player has so far: a partial answer, or None if nothing is entered, and any pencil marks."""

    answer: Data | None
    candidates: Candidates = ()


@dataclass(frozen=True)
class Entry(Generic[_Puzzle]):
    """One puzzle of a text, or why it could not be read."""

    puzzle: _Puzzle | PuzzleError
    line: int = 1
    note: str = ""


def entries(
    kind: Kind, text: str, options: Options, file: str | None = None, timeout: float | None = None
) -> Iterator[Entry[Puzzle]]:
    """At least one entry. A bad puzzle costs only itself. `timeout` is the time for reading each one."""
    seconds = None if timeout is None else max(timeout, _LEAST_SECONDS)
    try:
        text = plain(text)
        cursor = Cursor(text)
        cursor.allow(seconds)
        count = bad_in_a_row = last_good_offset = 0
        for count, piece in enumerate(scan(cursor, kind.layout, options), 1):
            entry = _entry(kind, piece, options)
            if isinstance(entry.puzzle, PuzzleError):
                _complete(entry.puzzle, kind, text if count == 1 else "", file)
                bad_in_a_row += 1
            else:
                bad_in_a_row, last_good_offset = 0, cursor.offset
            if bad_in_a_row > MAX_BAD_PUZZLES or (bad_in_a_row > 10 and cursor.offset > last_good_offset + MAX_TEXT):
                raise PuzzleError(f"{bad_in_a_row - 1:,} puzzles in a row are bad, so the rest is not read", entry.line)
            yield entry
            cursor.allow(seconds)
        if not count:
            raise PuzzleError(f"there is no {kind.title} puzzle here" if text.strip() else "the input is empty")
    except PuzzleError as error:
        yield Entry(_complete(error, kind, text, file), error.line or 1)
    except TimeoutError:
        cause = f"the time limit of {timeout:g} s ran out while reading, so the rest is not read"
        yield Entry(ReadingTimeout(cause, cursor.line, None, file), cursor.line)


def _entry(kind: Kind, piece: Piece, options: Options) -> Entry[Puzzle]:
    try:
        if isinstance(piece, PuzzleError):
            raise piece
        if isinstance(piece, Code):
            data, line = kind.from_code(piece), piece.line
        else:
            data, line = kind.from_grid(piece, options), min((row.line for row in piece.rows[:4]), default=1)
    except PuzzleError as error:
        return Entry(error, error.line or 1)
    details = details_of(data)
    note = "; ".join(filter(None, [piece.note, details.note]))
    return Entry(Puzzle(kind.name, data, details), line, note)


def _complete(error: PuzzleError, kind: Kind, text: str, file: str | None) -> PuzzleError:
    """Name the file, and any other kind of puzzle that the text begins with."""
    error.file = file
    if 0 < len(text) < 200_000:
        others = [other for other in map(kind_named, kind_names()) if other != kind and _begins_with(other, text)]
        if others:
            error.cause += f" (it reads as another puzzle: try pysolve {' or '.join(o.name for o in others)})"
    return error


def _begins_with(kind: Kind, text: str) -> bool:
    pieces = itertools.islice(scan(Cursor(text), kind.layout, {}), 3)
    puzzles = [_entry(kind, piece, {}).puzzle for piece in pieces]
    return bool(puzzles) and all(isinstance(puzzle, Puzzle) and len(puzzle) > 3 for puzzle in puzzles)


def rows_between_slashes(kind: Kind, text: str) -> str:
    """On one typed line, `/` may part the rows. Any other text is returned as it is."""
    is_only_cells = not text.strip(kind.layout.alphabet.cells + "0123456789 /")
    return text.replace("/", "\n") if is_only_cells else text


def read_file(path: str | os.PathLike[str]) -> str:
    try:
        with open(path, "rb") as stream:
            return read_text(stream)
    except PuzzleError as error:
        raise PuzzleError(error.cause, error.line, error.column, os.fspath(path)) from None
    except (OSError, ValueError) as error:
        raise PuzzleError(getattr(error, "strerror", None) or str(error), file=os.fspath(path)) from None


def read_puzzles(kind: str, source: str | os.PathLike[str], **options: Any) -> Iterator[Puzzle]:
    """Each puzzle of a text, or of the file at a `Path`. A bad one raises `PuzzleError`."""
    yield from without_errors(puzzles_or_errors(kind_named(kind), source, options))


def public_puzzle(kind: Kind, number: int) -> Puzzle:
    """One of the course's public puzzles, which count from 1."""
    known = list(read_puzzles(kind.name, SAMPLES / str(kind.public)))
    if not 1 <= number <= len(known):
        raise PuzzleError(f"there is no public puzzle {number}; they are 1 to {len(known)}")
    return known[number - 1]


def puzzles_or_errors(
    kind: Kind, source: str | os.PathLike[str], options: Options, timeout: float | None = None
) -> Iterator[Puzzle | PuzzleError]:
    check_options(kind, options)
    if isinstance(source, str):
        text, file = rows_between_slashes(kind, source), None
    else:
        text, file = read_file(source), os.fspath(source)
    for entry in entries(kind, text, options, file, timeout):
        if isinstance(entry.puzzle, PuzzleError) and file is None and len(text) < 1000 and os.path.isfile(text):
            raise PuzzleError(f"this is a file's name, not a puzzle; pass Path({text!r})")
        yield entry.puzzle


def without_errors(found: Iterable[_Puzzle | PuzzleError]) -> Iterator[_Puzzle]:
    for puzzle in found:
        if isinstance(puzzle, PuzzleError):
            raise puzzle
        yield puzzle


def one_puzzle(kind: Kind, given: Any, options: Options, timeout: float | None = None) -> Puzzle:
    """The puzzle in some text, file or data."""
    if not isinstance(given, str | os.PathLike):
        check_options(kind, options)
        if isinstance(given, Puzzle) and given.kind != kind.name:
            raise PuzzleError(f"this is a {given.kind} puzzle, not a {kind.name} one")
        return Puzzle(kind.name, kind.from_grid(from_data(given), options), details_of(given))
    first, *others = itertools.islice(without_errors(puzzles_or_errors(kind, given, options, timeout)), 2)
    if others:
        raise PuzzleError("there are several puzzles here; read_puzzles() gives them one by one")
    return first


def one_answer(kind: Kind, puzzle: Puzzle, given: Any) -> Data:
    """The solution in some text, file or data: what the command prints, or JSON."""
    if isinstance(given, os.PathLike):
        given = read_file(given)
    elif isinstance(given, str):
        given = rows_between_slashes(kind, given)
    if isinstance(given, str):
        text = plain(given)
        if not text.strip():
            raise PuzzleError("the answer is empty")
        try:
            given = json.loads(text)
        except (ValueError, RecursionError):
            given = None
        if isinstance(given, dict):
            given = given.get("solution")
            if given is None:
                raise PuzzleError('the answer has no "solution"')
        if not isinstance(given, list):
            return kind.read_answer(puzzle, text)
    return kind.answer_from_data(given)


def one_position(kind: Kind, puzzle: Puzzle, given: Any = None) -> Position:
    """The position in some text, file or data. With none given, it is the one that came with the puzzle."""
    if given is None:
        return Position(details_of(puzzle).position, details_of(puzzle).candidates)
    answer = one_answer(kind, puzzle, given)
    return Position(list(answer), details_of(answer).candidates)


def check_options(kind: Kind, options: Options) -> None:
    """An option that is None has not been given."""
    allowed = SETTINGS | dict.fromkeys(kind.reading_flags, (True, False))
    allowed |= {choice.name: choice.values for choice in kind.layout.choices}
    for name, value in options.items():
        if name not in allowed and value is not None:
            raise PuzzleError(f"{kind.title} has no option {name}")
        if value is not None and value not in allowed[name]:
            raise PuzzleError(f"{name} cannot be {value!r}")
