"""Comparing an answer with the reference's, allowing for all that the course leaves open."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...engine.errors import PrologError
from ...engine.printing import as_prolog
from ...engine.terms import Var
from ..differences import Difference, first_difference
from ..results import Failure, clipped
from .reference import Case, read_value

_ENTRY_PARTS = {"item 1": "the island", "item 2": "the neighbours", "item 3": "the bridges"}


class Verdict(NamedTuple):
    failure: Failure | None = None
    bridges_reordered: bool = False


def judge(case: Case, answer: str) -> Verdict:
    def wrong(message: str, difference: str = "") -> Verdict:
        shown = clipped(answer, max(2000, 2 * len(case.expected)))
        return Verdict(Failure("failed", message, case.goal + ".", case.expected, shown, difference))

    if answer == case.expected:
        return Verdict()
    if answer == "false":
        return wrong("the goal fails, and should succeed")
    if case.expected == "false":
        return wrong("the goal succeeds, and should fail")
    try:
        expected, actual = read_value(case.expected), read_value(answer)
    except PrologError:  # cut short, or holding something that cannot be read back
        return wrong("wrong answer")
    reordered = case.predicate.name == "junta_pontes" and _reorder_bridges(expected, actual)
    difference = first_difference(expected, actual, _same_leaf)
    if difference is None:
        return Verdict(None, reordered)
    place = _place(difference, case.predicate.answer_shape, expected)
    return wrong("wrong answer", f"{place}: expected {difference.left}, got {difference.right}")


def _same_leaf(expected: Any, actual: Any) -> bool:
    """A placeholder may be copied, and an unknown position may come back as `(_,_)`."""
    if isinstance(expected, Var):
        parts = actual if isinstance(actual, tuple) and len(actual) == 2 else (actual,)
        return all(isinstance(part, Var) for part in parts)
    return as_prolog(expected) == as_prolog(actual)  # unlike ==, this tells 1 from 1.0


def _reorder_bridges(expected: Any, actual: Any) -> bool:
    """Where an entry has the right bridges in another order, put them in the expected one."""
    reordered = False
    for right, given in zip(expected, actual if isinstance(actual, list) else ()):
        match given:
            case list([_, _, list(bridges)]) if bridges != right[2]:
                if sorted(map(as_prolog, bridges)) == sorted(map(as_prolog, right[2])):
                    given[2], reordered = right[2], True
    return reordered


def _place(difference: Difference, shape: str, expected: Any) -> str:
    path = list(difference.path)
    if shape == "state" and path:
        number = int(path[0].split()[1])
        island = f" (the island at {as_prolog(expected[number - 1][0].args[1])})" if expected[number - 1 :] else ""
        path[0] = f"entry {number}{island}"
    depth = {"entry": 0, "state": 1}.get(shape, len(path))
    if depth < len(path):
        path[depth] = _ENTRY_PARTS.get(path[depth], path[depth])
    return ", ".join(path) or "the whole answer"
