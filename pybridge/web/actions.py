"""What the page can ask for. Each function takes a request's JSON, calls the library, and returns the reply's."""

from __future__ import annotations

import functools
import secrets
from typing import NamedTuple

from ..engine import pool
from ..formats.errors import PuzzleError
from ..game.state import Game
from ..puzzles import kind_names
from ..puzzles.calls import has_part
from ..puzzles.generating import DIFFICULTIES, new_puzzles
from ..puzzles.kind import Kind, kind_named
from ..puzzles.reading import check_options
from ..puzzles.solving import solve
from ..puzzles.values import Puzzle
from . import pasted, requests, views
from .hints import hint_view
from .requests import Json, field


class Opening(NamedTuple):
    """The game that was named on the command line."""

    game: Game
    run: str  # differs each time that the command is run, so that the page can tell a new run from a reload

    @classmethod
    def of(cls, puzzle: Puzzle) -> Opening:
        return cls(_open(puzzle), secrets.token_hex(8))


def start(opening: Opening | None) -> Json:
    return {
        "kinds": [views.kind_view(kind) | {"levels": _levels(kind.name)} for kind in _playable()],
        "opening": opening and views.whole_game(opening.game) | {"run": opening.run},
    }


def read(request: Json) -> Json:
    """The puzzle in some text or file. Of several, it is the one with the request's "number", counted from 1."""
    kind, options = requests.kind_of(request), field(request, "options", dict, {})
    check_options(kind, options)
    number = field(request, "number", int, 1)
    if not 1 <= number <= requests.MAX_PUZZLES:
        raise PuzzleError(f"the puzzle's number must be from 1 to {requests.MAX_PUZZLES:,}")
    found = pasted.find(kind, _playable(), requests.text_of(request), options, number)
    remarks = {"note": found.note, "several": found.is_one_of_several, "refusal": found.refusal}
    return views.whole_game(_open(found.puzzle)) | remarks


def generate(request: Json) -> Json:
    kind, size = requests.kind_of(request), field(request, "size", str)
    new = next(new_puzzles(kind.name, size, field(request, "level", str, "") or None, None, None, None))
    return views.whole_game(_open(new.puzzle)) | {"level": new.difficulty}


def resume(request: Json) -> Json:
    """A game that the browser has kept, or is about to keep."""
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


def examine(request: Json) -> Json:
    """Why the puzzle has no solution, as `hint` says it. If it has one, no time is spent on finding a hint."""
    puzzle, _ = requests.puzzle_and_entries(request)
    return hint(request) if solve(puzzle.kind, puzzle) is None else {"status": "solvable"}


def finish(request: Json) -> Json:
    """The position of a whole solution."""
    return views.position_view(requests.game_of(request).finish())


def _playable() -> list[Kind]:
    return [kind for kind in map(kind_named, kind_names()) if kind.playing and has_part(kind.name, "steps")]


@functools.cache
def _levels(kind: str) -> list[str]:
    """Those at which this kind of puzzle can be generated."""
    with pool.borrow("core/generate", f"{kind}/steps") as prolog:
        return [level for level in DIFFICULTIES if prolog.once("generate:has_level(K, L)", K=kind, L=level)]


def _open(puzzle: Puzzle) -> Game:
    requests.check_size(puzzle)
    return Game.open(puzzle.kind, puzzle)
