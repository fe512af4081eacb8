"""What the page can ask for. Each function takes a request's JSON, calls the library, and returns the reply's."""

from __future__ import annotations

import itertools
import secrets
from typing import NamedTuple

from ..formats.errors import PuzzleError
from ..game.state import Game
from ..puzzles import kind_names
from ..puzzles.calls import has_part
from ..puzzles.generating import DIFFICULTIES, new_puzzles
from ..puzzles.kind import kind_named
from ..puzzles.positions import Entries, playing_of
from ..puzzles.reading import check_options, entries
from ..puzzles.solving import solve
from ..puzzles.values import Puzzle
from . import requests, views
from .hints import hint_view
from .requests import Json, field

_READING_SECONDS = 5.0


class Opening(NamedTuple):
    """The game that was named on the command line."""

    game: Game
    run: str  # differs each time that the command is run, so that the page can tell a new run from a reload

    @classmethod
    def of(cls, puzzle: Puzzle) -> Opening:
        return cls(_open(puzzle), secrets.token_hex(8))


def start(opening: Opening | None) -> Json:
    playable = [kind for kind in map(kind_named, kind_names()) if kind.playing and has_part(kind.name, "steps")]
    return {
        "kinds": [views.kind_view(kind) for kind in playable],
        "levels": DIFFICULTIES,
        "opening": opening and views.whole_game(opening.game) | {"run": opening.run},
    }


def read(request: Json) -> Json:
    """The puzzle in some text or file. Of several, it is the one with the request's "number", counted from 1."""
    kind, options = requests.kind_of(request), field(request, "options", dict, {})
    check_options(kind, options)
    number = field(request, "number", int, 1)
    if not 1 <= number <= requests.MAX_PUZZLES:
        raise PuzzleError(f"the puzzle's number must be from 1 to {requests.MAX_PUZZLES:,}")
    every = entries(kind, requests.text_of(request), options, timeout=_READING_SECONDS)
    found = list(itertools.islice(every, number + 1))
    if len(found) < number:
        raise PuzzleError(f"there is no puzzle {number}: the last one is number {len(found)}")
    entry = found[number - 1]
    if isinstance(entry.puzzle, PuzzleError):
        raise entry.puzzle
    return views.whole_game(_open(entry.puzzle)) | {"note": entry.note, "several": len(found) > 1}


def generate(request: Json) -> Json:
    kind, size = requests.kind_of(request), field(request, "size", str)
    new = next(new_puzzles(kind.name, size, field(request, "level", str, "") or None, None, None, None))
    return views.whole_game(_open(new.puzzle)) | {"level": new.difficulty}


def resume(request: Json) -> Json:
    """A game that the browser has kept."""
    return views.whole_game(requests.game_of(request))


def play(request: Json) -> Json:
    """The position after the request's "move" or "pencil". With neither, it is judged as it stands."""
    if "move" in request:
        # Prolog judges the position after the move, so it need not judge the one before.
        game = Game(*requests.puzzle_and_entries(request)).play(requests.move_of(request["move"]))
    else:
        game = requests.game_of(request)
    if "pencil" in request:
        game = game.pencil(*requests.marks_of(request["pencil"], requests.highest_mark(game.puzzle)))
    return views.position_view(game)


def hint(request: Json) -> Json:
    game = requests.game_of(request)
    return hint_view(game, game.hint())


def finish(request: Json) -> Json:
    """The position of a whole solution."""
    puzzle, _ = requests.puzzle_and_entries(request)
    solution = solve(puzzle.kind, puzzle)
    if solution is None:
        raise PuzzleError("this puzzle has no solution")
    values = dict(playing_of(kind_named(puzzle.kind)).entries(puzzle, solution))
    return views.position_view(Game.at(puzzle, Entries(values)))


def _open(puzzle: Puzzle) -> Game:
    requests.check_size(puzzle)
    return Game.open(puzzle.kind, puzzle)
