"""Puzzles and positions as the JSON that the page draws and keeps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..game.state import Game
from ..puzzles.figures import fact_shapes
from ..puzzles.kind import Fact, Kind, Where, kind_named
from ..puzzles.values import Puzzle
from ..render.page import rulers
from ..render.shapes import Label, Scene, Shape, mark_place, mark_size
from .requests import Json


def kind_view(kind: Kind) -> Json:
    """What the page needs to offer a kind of puzzle."""
    flags = [{"name": name, "help": text, "values": [True]} for name, text in kind.reading_flags.items()]
    return {
        "name": kind.name,
        "title": kind.title.capitalize(),
        "summary": kind.summary,
        "example": kind.example,
        "sizes": list(kind.sizes),
        "size": kind.default_size,
        "oblong": kind.oblong,
        "options": flags + [choice._asdict() for choice in kind.layout.choices],
    }


def whole_game(game: Game) -> Json:
    """The "puzzle" to send back with each request, the "board" that never changes, and the "view" of the position."""
    puzzle, details = game.puzzle, game.puzzle.details
    scene = kind_named(puzzle.kind).scene(puzzle)
    places = game.places()
    board = {
        "rows": scene.rows,
        "columns": scene.columns,
        "margin": scene.margin,
        "back": shapes_view(scene.back),
        "rulers": shapes_view(rulers(scene)),
        "front": shapes_view(scene.front),
        "places": [{"where": place.where} for place in places],
        "highest": scene.values or max((max(place.values) for place in places), default=0),
        "symbols": [details.symbol(value) for value in range(1, scene.values + 1)],
    }
    data = {"kind": puzzle.kind, "rows": puzzle, "box": details.box, "symbols": details.symbols}
    return {"puzzle": data, "board": board, "view": position_view(game)}


def position_view(game: Game) -> Json:
    """The "position" to send back with each request, its picture, and Prolog's verdict on it."""
    values, marks = game.entries
    scene = kind_named(game.puzzle.kind).scene(game.puzzle)
    written = written_shapes(game.puzzle, scene, values).values()
    return {
        "position": {
            "values": [{"where": where, "value": value} for where, value in values.items()],
            "marks": [{"cell": cell, "values": noted} for cell, noted in marks.items()],
        },
        "shapes": shapes_view([*(shape for shapes in written for shape in shapes), *_pencilled(game, scene)]),
        "faults": [{"reason": fault.reason, "cells": fault.cells} for fault in game.faults],
        "finished": game.finished,
        "solved": game.is_solved(),
    }


def written_shapes(puzzle: Puzzle, scene: Scene, values: Mapping[Where, int]) -> dict[Where, Sequence[Shape]]:
    return {
        where: fact_shapes(puzzle, scene, Fact(where, (value,)), is_written=True) for where, value in values.items()
    }


def shapes_view(shapes: Iterable[Shape]) -> list[Json]:
    return [{"shape": type(shape).__name__.lower(), **shape._asdict()} for shape in shapes]


def _pencilled(game: Game, scene: Scene) -> list[Shape]:
    """A cell's marks are hidden while it holds a value, and come back if that is erased."""
    symbol = game.puzzle.details.symbol
    return [
        Label(mark_place(cell, value, scene.values), symbol(value), "pencil", mark_size(scene.values))
        for cell, noted in game.entries.marks.items()
        if (cell,) not in game.entries.values
        for value in noted
    ]
