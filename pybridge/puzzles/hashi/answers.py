"""Reading a Hashi answer: a drawing, the course's bridges or state, or the JSON solution."""

from __future__ import annotations

import collections
import re
from typing import Any

from ...formats.errors import PuzzleError, shown
from ..kind import Data
from .drawing import islands
from .sketches import marks_in, trace_bridges

_POSITION = r"\(\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)"
_PONTE = re.compile(rf"ponte\(\s*{_POSITION}\s*,\s*{_POSITION}\s*\)", re.ASCII)


def answer_from_data(data: Any) -> Data:
    if not isinstance(data, list | tuple):
        raise PuzzleError(f"an answer is text or a list, not {type(data).__name__}")
    bridges = []
    for number, bridge in enumerate(data, 1):
        match bridge:
            case [[int(row1), int(column1)], [int(row2), int(column2)], int(count)] if count >= 0:
                bridges.append([[+row1, +column1], [+row2, +column2], +count])
            case _:
                raise PuzzleError(f"bridge {number} is {shown(bridge)}, not [[row, col], [row, col], bridges]")
    return [bridge for bridge in bridges if bridge[2]]


def read_answer(grid: Data, text: str) -> Data:
    if "ponte" not in text and "ilha" not in text:
        return _from_drawing(grid, text)
    found = collections.Counter(tuple(map(int, bridge)) for bridge in _PONTE.findall(text))
    # A state lists each bridge at both of its islands.
    ends = 2 if "ilha" in text else 1
    if found.total() != text.count("ponte") or any(count % ends for count in found.values()):
        raise PuzzleError("each bridge is ponte((Row,Col),(Row,Col)), and a state lists it at both its islands")
    return [[[a, b], [c, d], count // ends] for (a, b, c, d), count in found.items()]


def _from_drawing(grid: Data, text: str) -> Data:
    """The digits are matched to the islands in reading order, so any spacing will do."""
    marks = marks_in(enumerate(text.split("\n"), 1))
    digits = [at for at, mark in marks.items() if mark in "123456789"]
    expected = list(islands(grid))
    if [int(marks[at]) for at in digits] != [number for _, number in expected]:
        raise PuzzleError("the answer is not a drawing of this puzzle's islands, nor a list of bridges")
    position = {at: list(place) for at, (place, _) in zip(digits, expected)}
    return [[position[start], position[end], count] for start, end, count in trace_bridges(marks)]
