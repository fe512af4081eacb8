"""Shapes as SVG, fit to print. Styles are attributes, so that any viewer shows them."""

from __future__ import annotations

import html
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .shapes import Disc, Line, Position, Scene, Shape, Tile

CELL = 40
_INK, _BLUE, _RED, _PURPLE = "#1a1a1a", "#1a5fb4", "#c01c28", "#813d9c"
_STYLES = {
    "thin": 'stroke="#c8c8c8"',
    "thick": f'stroke="{_INK}" stroke-width="2.5" stroke-linecap="square"',
    "stroke": f'stroke="{_BLUE}" stroke-width="2.5"',
    "maybe": f'stroke="{_BLUE}" stroke-width="1.5" stroke-dasharray="2 4"',
    "ray": f'stroke="{_BLUE}" stroke-width="3" stroke-opacity="0.55"',
    "barred": f'stroke="{_RED}" stroke-width="1.5"',
    "ring": f'fill="#fff" stroke="{_INK}" stroke-width="2"',
    "finished": f'fill="#d5d5d5" stroke="{_INK}" stroke-width="2"',
    "dot": f'fill="{_RED}"',
    "solid": 'fill="#555"',
    "conflict": 'fill="#ffb3ad"',
    "highlight": 'fill="#fdf0b0"',
    "given": f'fill="{_INK}" font-weight="bold"',
    "ignored": 'fill="#ccc"',
    "found": f'fill="{_BLUE}"',
    "pencil": 'fill="#444"',
    "ruler": 'fill="#666" font-style="italic"',
    # The figure of a step
    "colour 1": 'fill="#9be0a8" stroke="#1b7a34" stroke-width="0.7"',
    "colour 2": 'fill="#cbd8ff" stroke="#3548a8" stroke-width="0.7"',
    "strong": f'stroke="{_PURPLE}" stroke-width="1.8" stroke-opacity="0.8"',
    "weak": f'stroke="{_PURPLE}" stroke-width="1.3" stroke-opacity="0.8" stroke-dasharray="4 3"',
    "way": f'stroke="{_PURPLE}" stroke-width="16" stroke-opacity="0.2"',
    "struck": f'fill="{_RED}" font-weight="bold"',
    "strike": f'stroke="{_RED}" stroke-width="0.9"',
    "badge": f'fill="{_PURPLE}"',
    "badge number": 'fill="#fff" font-weight="bold"',
}


class Picture(NamedTuple):
    scene: Scene
    answer: Sequence[Shape] = ()
    conflict: Sequence[Position] = ()


def to_svg(pictures: Sequence[Picture]) -> str:
    """One picture, or a sheet of them in two columns."""
    width = max(_extent(picture.scene)[0] for picture in pictures)
    height = max(_extent(picture.scene)[1] for picture in pictures)
    parts = []
    for index, (scene, answer, conflict) in enumerate(pictures):
        shapes = [*(Tile(at, "conflict") for at in conflict), *scene.back, *answer, *scene.front]
        parts.append(_placed(scene, markup(shapes), index % 2 * width, index // 2 * height))
    return _document(min(2, len(pictures)) * width, math.ceil(len(pictures) / 2) * height, "".join(parts))


def framed(scene: Scene, content: str) -> str:
    """An SVG document of the scene's size round some markup."""
    return _document(*_extent(scene), _placed(scene, content, 0, 0))


def markup(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def _extent(scene: Scene) -> tuple[int, int]:
    return (scene.columns + 2 * scene.margin + 1) * CELL, (scene.rows + 2 * scene.margin + 1) * CELL


def _placed(scene: Scene, content: str, x: int, y: int) -> str:
    return f'<g transform="translate({x + scene.margin * CELL} {y + scene.margin * CELL})">\n{content}</g>\n'


def _document(width: int, height: int, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" text-anchor="middle">\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n{content}</svg>\n'
    )


def _point(at: tuple[float, float], x: str = "x", y: str = "y", shift: tuple[float, float] = (0, 0)) -> str:
    return f'{x}="{(at[1] + shift[1]) * CELL:g}" {y}="{(at[0] + shift[0]) * CELL:g}"'


def _element(shape: Shape) -> str:
    style = _STYLES[shape.style]
    if isinstance(shape, Line):
        return f"<line {_point(shape.start, 'x1', 'y1')} {_point(shape.end, 'x2', 'y2')} {style}/>\n"
    if isinstance(shape, Disc):
        return f'<circle {_point(shape.at, "cx", "cy")} r="{shape.radius * CELL:g}" {style}/>\n'
    if isinstance(shape, Tile):
        corner, side = _point(shape.at, shift=(-shape.side / 2, -shape.side / 2)), shape.side * CELL
        return f'<rect {corner} width="{side:g}" height="{side:g}" {style}/>\n'
    baseline = _point(shape.at, shift=(0.35 * shape.size, 0))
    return f'<text {baseline} font-size="{shape.size * CELL:g}" {style}>{html.escape(shape.text)}</text>\n'
