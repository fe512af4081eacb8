"""Loading and saving a game."""

from __future__ import annotations

import itertools
import os
import re
import zipfile

from ..files import write_atomically
from ..formats.errors import PuzzleError
from ..formats.rows import MISSING
from ..formats.text import plain
from ..puzzles.reading import Entry, entries, read_file
from ..puzzles.sudoku import KIND
from ..puzzles.values import Puzzle
from .state import Game, Refused
from .sudoku import grid


def _first_entries(path: str) -> list[Entry[Puzzle]]:
    return list(itertools.islice(entries(KIND, read_file(path), {}, path), 2))


def load(path: str) -> tuple[Game, bool]:
    """The file's first puzzle, and whether the file holds more."""
    first, *others = _first_entries(path)
    if isinstance(first.puzzle, PuzzleError):
        raise first.puzzle
    # A saved grid cannot tell a player's values from givens, so any that the file marks become givens too.
    try:
        start = grid(Game.open(KIND.name, first.puzzle))
    except Refused as reason:
        raise PuzzleError(str(reason), file=path) from None
    return Game.open(KIND.name, start), bool(others)


def save(game: Game, path: str) -> None:
    """Replace the file with the grid, unless it holds anything else."""
    try:
        # The file is looked at now: it may have changed since the game began.
        if os.path.isfile(path) and (more := _more_than_a_grid(path)):
            raise Refused(f"{path} holds {more}, so it is not overwritten; type save and a new name")
        write_atomically(path, KIND.write(grid(game)) + "\n")
    except PuzzleError as error:
        raise Refused(f"could not save: {error}") from None
    except (OSError, ValueError) as error:
        raise Refused(f"could not save {path}: {getattr(error, 'strerror', error)}") from None


def _more_than_a_grid(path: str) -> str | None:
    """What else the file holds. Its letters and digits must be just those that its own grid is written with."""
    if len(_first_entries(path)) > 1:
        return "other puzzles too"
    try:
        own_grid = KIND.write(grid(load(path)[0]))
    except PuzzleError:
        own_grid = ""
    is_workbook = zipfile.is_zipfile(path)
    return "more than the grid" if is_workbook or _symbols(read_file(path)) != _symbols(own_grid) else None


def _symbols(text: str) -> list[str]:
    """The letters and digits of a text, but for blanks. They are sorted, as pencil marks may come in any order."""
    words = [word for word in re.findall(r"[^\W_]+", plain(text)) if word not in MISSING]
    return sorted(symbol for symbol in "".join(words).upper() if symbol not in "0X")
