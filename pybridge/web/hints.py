"""A hint as the JSON that the page shows: its sentences, its pictures, and the position that it leads to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..game.state import Game
from ..puzzles.explaining import FADED
from ..puzzles.figures import fact_shapes, step_frames
from ..puzzles.hinting import Hint
from ..puzzles.kind import Where, kind_named
from ..puzzles.solving import solve
from ..puzzles.steps import records
from ..render.page import Frame
from ..render.shapes import Shape
from .requests import Json
from .views import position_view, shapes_view, written_shapes


def hint_view(game: Game, hint: Hint) -> Json:
    """The keys depend on "status". "after" is the position with the hint played, or with the mistakes erased."""
    view: Json = {"status": hint.status}
    if hint.status == "hint":
        view |= _pictures(hint)
        view["after"] = position_view(game.follow(hint.steps[-1]))
    elif hint.status == "mistake":
        wrong = {mistake.where for mistake in hint.mistakes}
        kept = {where: value for where, value in game.entries.values.items() if where not in wrong}
        view["mistakes"] = records(hint.mistakes)
        view["after"] = position_view(Game.at(game.puzzle, game.entries._replace(values=kept)))
    elif hint.status == "unsolvable":
        explanation = hint.explanation()
        view["reason"] = _why_unsolvable(hint)
        view["front"] = shapes_view(explanation.scene().front)
        view["note"] = FADED
        view["cells"] = explanation.conflict_cells()
        view["proof"] = [step.reason for step in hint.steps]
    return view


def _why_unsolvable(hint: Hint) -> str:
    """The conflict, and a word about any other reading of the same text that does have a solution."""
    kind = kind_named(hint.puzzle.kind)
    other = kind.second_reading and kind.second_reading(hint.puzzle, {})
    if other and solve(kind.name, other[0]) is not None:
        return f"{hint.headline()}; {other[1]} under Reading options"
    return hint.headline()


def _pictures(hint: Hint) -> Json:
    """What is "drawn" before the first step, a frame for each step with what that changes, and what is "placed"."""
    puzzle = hint.puzzle
    scene = kind_named(puzzle.kind).scene(puzzle)
    drawn = written_shapes(puzzle, scene, hint.entries.values)
    frames = step_frames(puzzle, scene, dict(hint.candidates), hint.steps)
    # The page reads out the first step's cells by row and column, which a clue beside the grid does not have.
    inside = [(row, column) for row, column in frames[0].cells if 0 < row <= scene.rows and 0 < column <= scene.columns]
    frames[0] = frames[0]._replace(cells=inside)
    last = hint.steps[-1]
    is_plain = len(hint.steps) == 1 and not last.chain
    if is_plain:
        # One plain step is clearer without candidates all over the board, which would give away other moves too.
        frames = [frames[0]._replace(drawn={where: frames[0].drawn[where] for where, _ in last.changes})]
    else:
        drawn |= {fact.where: fact_shapes(puzzle, scene, fact, is_written=False) for fact in hint.open_candidates()}
    return {
        "front": shapes_view(scene.front),
        "drawn": _drawn_view(drawn),
        "frames": list(map(_frame_view, frames)),
        "plain": is_plain,
        "placed": [str(where) for where, _ in last.changes],
    }


def _frame_view(frame: Frame) -> Json:
    return {
        "technique": frame.title,
        "reason": frame.text,
        "cells": frame.cells,
        "drawn": _drawn_view(frame.drawn),
        "under": shapes_view(frame.under),
        "over": shapes_view(frame.over),
        "chain": list(map(_frame_view, frame.chain)),
    }


def _drawn_view(drawn: Mapping[Where, Sequence[Shape]]) -> Json:
    """The key only names a place, so that a later frame can replace what is drawn there."""
    return {str(where): shapes_view(shapes) for where, shapes in drawn.items()}
