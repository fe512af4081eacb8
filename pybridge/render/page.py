"""Self-contained web pages: one that steps through pictures, and a booklet to print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .shapes import Label, Position, Scene, Shape, Tile
from .svg import Picture, framed, markup, to_svg


class Frame(NamedTuple):
    title: str
    text: str
    cells: Sequence[Position]
    # What this frame draws at some positions. It stays until a later frame draws at the same ones.
    drawn: Mapping[tuple[Position, ...], Sequence[Shape]]
    # Shapes for this frame alone, which go under and over all that is drawn.
    under: Sequence[Shape] = ()
    over: Sequence[Shape] = ()
    # Frames that branch off just before this one. What they draw does not stay.
    chain: Sequence[Frame] = ()


def to_page(title: str, scene: Scene, frames: Sequence[Frame], conflict: Sequence[Position] = ()) -> str:
    layers = [
        '<g id="highlights"></g>',
        markup(Tile(at, "conflict") for at in conflict),
        markup(scene.back),
        '<g id="under"></g><g id="known"></g>',
        markup(scene.front),
        f'<g id="over"></g><g id="rulers">{markup(rulers(scene))}</g>',
    ]
    picture = framed(scene, "".join(layers))
    return _render("page.html", title=title, picture=picture, frames=[_frame_data(frame) for frame in frames])


def rulers(scene: Scene) -> list[Shape]:
    """The numbers of the rows and the columns, outside any clues."""
    edge = 0.25 - scene.margin
    rows = [Label((row, edge), str(row), "ruler", 0.3) for row in range(1, scene.rows + 1)]
    return [*rows, *(Label((edge, column), str(column), "ruler", 0.3) for column in range(1, scene.columns + 1))]


def _frame_data(frame: Frame) -> dict[str, Any]:
    drawn = {" ".join(f"{row},{column}" for row, column in where): shapes for where, shapes in frame.drawn.items()}
    return {
        "title": frame.title,
        "text": frame.text,
        "highlights": markup(Tile(at, "highlight") for at in frame.cells),
        "drawn": {where: markup(shapes) for where, shapes in drawn.items()},
        "under": markup(frame.under),
        "over": markup(frame.over),
        "chain": [_frame_data(link) for link in frame.chain],
    }


class Leaf(NamedTuple):
    """One puzzle of a booklet."""

    caption: str
    puzzle: Picture
    solution: Picture


def to_booklet(title: str, rules: str, leaves: Sequence[Leaf]) -> str:
    """The puzzles, numbered, and from a new sheet their solutions, under the same numbers."""
    drawn = [(leaf.caption, to_svg([leaf.puzzle]), to_svg([leaf.solution])) for leaf in leaves]
    scenes = [leaf.puzzle.scene for leaf in leaves]
    cells = max(max(scene.rows, scene.columns) + 2 * scene.margin for scene in scenes)
    return _render("booklet.html", title=title, rules=rules, leaves=drawn, cells=cells)


def _render(name: str, **values: Any) -> str:
    import jinja2

    template = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, keep_trailing_newline=True).from_string(template).render(values)
