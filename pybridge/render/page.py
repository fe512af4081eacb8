"""One self-contained web page that steps through pictures."""

from __future__ import annotations

import html
import json
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from .shapes import Position, Scene, Shape, Tile
from .svg import CELL, framed, markup


class Frame(NamedTuple):
    text: str
    cells: Sequence[Position]
    # What this frame draws. It stays until a later frame draws under the same key.
    drawn: Mapping[Hashable, Sequence[Shape]]


def to_page(title: str, scene: Scene, frames: Sequence[Frame], conflict: Sequence[Position] = ()) -> str:
    groups = []
    replaced_at: dict[Hashable, int] = {}
    for number in reversed(range(len(frames))):
        for key, shapes in frames[number].drawn.items():
            until = replaced_at.get(key, len(frames))
            groups.append(f'<g data-from="{number}" data-until="{until}" display="none">{markup(shapes)}</g>')
            replaced_at[key] = number
    layers = ['<g id="highlights"></g>', markup(Tile(at, "conflict") for at in conflict), markup(scene.back)]
    data = [{"text": frame.text, "cells": frame.cells} for frame in frames]
    return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        picture=framed(scene, "".join([*layers, *groups, markup(scene.front)])),
        frames=json.dumps(data).replace("<", "\\u003c"),
        cell=CELL,
    )
