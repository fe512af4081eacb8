"""Loading and saving a game."""

from __future__ import annotations

import itertools
import os
import zipfile

from ..files import write_atomically
from ..formats.errors import PuzzleError
from ..puzzles.reading import Entry, entries, read_file
from ..puzzles.sudoku import KIND
from .state import Game, Refused
from .sudoku import grid


def _first_entries(path: str) -> list[Entry]:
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
    """Replace the file with the grid, unless that would lose other puzzles or sections."""
    try:
        # The file is looked at now: it may have changed since the game began.
        if os.path.isfile(path) and len(_first_entries(path)) > 1:
            raise Refused(f"{path} holds other puzzles too, so it is not overwritten; type save and a new name")
        # A workbook is a zip archive.
        if os.path.isfile(path) and (zipfile.is_zipfile(path) or _first_entries(path)[0].has_extras):
            raise Refused(f"{path} holds more than the grid, so it is not overwritten; type save and a new name")
        write_atomically(path, KIND.write(grid(game)) + "\n")
    except PuzzleError as error:
        raise Refused(f"could not save: {error}") from None
    except (OSError, ValueError) as error:
        raise Refused(f"could not save {path}: {getattr(error, 'strerror', error)}") from None
