"""Reading a Hashi answer: a drawing, the course's bridges or state, or the JSON solution."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...engine.terms import Term
from ...formats.errors import PuzzleError, shown
from ...render.shapes import Position
from ..kind import Data
from .drawing import islands
from .sketches import marks_in, trace_bridges

_Ends = tuple[Position, Position]

_POSITION = r"\(\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)"
_PONTE = re.compile(rf"ponte\(\s*{_POSITION}\s*,\s*{_POSITION}\s*\)", re.ASCII)


def answer_from_data(data: Any) -> Data:
    if not isinstance(data, list | tuple):
        raise PuzzleError(f"an answer is text or a list, not {type(data).__name__}")
    if any(isinstance(item, Term) for item in data):
        return _from_counts(_known_bridges(data, "the answer"))
    if any(map(_is_entry, data)):
        return _from_state(data)
    bridges = []
    for number, bridge in enumerate(data, 1):
        match bridge:
            case [[int(row1), int(column1)], [int(row2), int(column2)], int(count)] if count >= 0:
                bridges.append([[+row1, +column1], [+row2, +column2], +count])
            case _:
                raise PuzzleError(f"bridge {number} is {shown(bridge)}, not [[row, col], [row, col], bridges]")
    return [bridge for bridge in bridges if bridge[2]]


def bridges_of_state(state: Sequence[Any]) -> Counter[_Ends]:
    """How many bridges join each pair of positions, by whichever island lists more. Unbound parts are passed over."""
    counts: Counter[_Ends] = Counter()
    for entry in filter(_is_entry, state):
        counts |= _bridge_counts(entry[2] if isinstance(entry[2], list | tuple) else [])
    return counts


def is_position(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and all(type(number) is int for number in value)


def _is_entry(item: Any) -> bool:
    match item:
        case [Term("ilha", (_, _)), _, _]:
            return True
    return False


def _bridge_counts(bridges: Sequence[Any]) -> Counter[_Ends]:
    counts: Counter[_Ends] = Counter()
    for bridge in bridges:
        match bridge:
            case Term("ponte", (start, end)) if is_position(start) and is_position(end):
                first, second = sorted([(start[0], start[1]), (end[0], end[1])])
                counts[first, second] += 1
    return counts


def _known_bridges(bridges: Any, owner: str) -> Counter[_Ends]:
    if not isinstance(bridges, list | tuple) or (counts := _bridge_counts(bridges)).total() < len(bridges):
        raise PuzzleError(f"the bridges of {owner} are not a list of ponte((Row,Col),(Row,Col))")
    return counts


def _from_state(state: Sequence[Any]) -> Data:
    listed = {}
    for number, entry in enumerate(state, 1):
        if not (_is_entry(entry) and is_position(at := entry[0].args[1])):
            raise PuzzleError(f"entry {number} of the state is {shown(entry)}, not [island, neighbours, bridges]")
        listed[tuple(at)] = _known_bridges(entry[2], str(entry[0]))
    counts = bridges_of_state(state)
    for ends, count in counts.items():
        if any(listed.get(end, Counter())[ends] != count for end in ends):
            raise PuzzleError(
                f"a state lists {Term('ponte', *ends)} equally often at both its islands, but this does not"
            )
    return _from_counts(counts)


def _from_counts(counts: Counter[_Ends]) -> Data:
    return [[list(start), list(end), count] for (start, end), count in sorted(counts.items())]


def read_answer(grid: Data, text: str) -> Data:
    if "ponte" not in text and "ilha" not in text:
        return _from_drawing(grid, text)
    found = Counter(tuple(map(int, bridge)) for bridge in _PONTE.findall(text))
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
