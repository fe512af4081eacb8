"""What the course leaves open in an answer, and what it calls the parts of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

_ENTRY_PARTS = {"item 1": "the island", "item 2": "the neighbours", "item 3": "the bridges"}


def any_bridge_order(expected: list[Any], actual: list[Any]) -> list[Any]:
    """The arguments of junta_pontes, with each entry's bridges in the expected order if they are the right ones."""
    for right, given in zip(expected[-1], actual[-1] if isinstance(actual[-1], list) else ()):
        match given:
            case list([_, _, list(bridges)]) if sorted(map(repr, bridges)) == sorted(map(repr, right[2])):
                given[2] = right[2]
    return actual


def parts_of_entry(path: Sequence[str], _expected: list[Any]) -> list[str]:
    return [_ENTRY_PARTS.get(step, step) for step in path[:1]] + list(path[1:])


def parts_of_state(path: Sequence[str], expected: list[Any]) -> list[str]:
    if not path:
        return []
    number, state = int(path[0].split()[1]), expected[-1]
    island = " (the island at ({},{}))".format(*state[number - 1][0].args[1]) if number <= len(state) else ""
    return [f"entry {number}{island}", *parts_of_entry(path[1:], expected)]
