"""Where two terms, or two outputs, first part ways."""

from __future__ import annotations

import difflib
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...engine.printing import as_prolog
from ...engine.terms import Term
from ..records import clipped

_MOST_DIFF_LINES = 40
_FRESH_VARIABLE = re.compile(r"(?<!\w)_G?\d+\b")


class Difference(NamedTuple):
    path: tuple[str, ...]  # such as ("item 2", "argument 1 of run")
    left: str
    right: str

    @property
    def place(self) -> str:
        return ", ".join(self.path) or "the whole term"


def first_difference(left: Any, right: Any, same_leaf: Callable[[Any, Any], bool] = operator.eq) -> Difference | None:
    """The first part, in reading order, where two terms differ. `same_leaf` judges all but like shapes."""
    pending: list[tuple[tuple[str, ...], Any, Any]] = [((), left, right)]
    while pending:
        path, left, right = pending.pop()
        parts = _parts(left, right)
        if parts is not None:
            pending += [((*path, step), one, other) for step, one, other in reversed(parts)]
        elif not same_leaf(left, right):
            return Difference(path, _shown(left), _shown(right))
    return None


_NOTHING = object()


def _parts(left: Any, right: Any) -> list[tuple[str, Any, Any]] | None:
    if isinstance(left, list) and isinstance(right, list):
        padding = [_NOTHING] * abs(len(left) - len(right))
        pairs = zip(left + padding, right + padding)
        return [(f"item {number}", *pair) for number, pair in enumerate(pairs, 1)]
    if isinstance(left, dict) and isinstance(right, dict):
        return [(str(key), left.get(key, _NOTHING), right.get(key, _NOTHING)) for key in left | right]
    both_terms = isinstance(left, Term) and isinstance(right, Term)
    if both_terms and left.name == right.name and len(left.args) == len(right.args):
        pairs = zip(left.args, right.args)
        return [(f"argument {number} of {left.name}", *pair) for number, pair in enumerate(pairs, 1)]
    return None


def _shown(value: Any) -> str:
    return "nothing" if value is _NOTHING else clipped(term_text(value), 200)


def term_text(value: Any) -> str:
    """As Prolog writes it, but with no numbers on fresh variables."""
    return _FRESH_VARIABLE.sub("_", as_prolog(value))


def output_lines(text: str) -> list[str]:
    """The lines that count: no empty ones, no trailing spaces, no numbers on fresh variables."""
    lines = (line.rstrip() for line in _FRESH_VARIABLE.sub("_", text).split("\n"))
    return [line for line in lines if line]


def output_difference(expected: list[str], actual: list[str]) -> str:
    """Where two outputs first differ, and a diff from there on."""
    same = _common_length(expected, actual)
    column = _common_length("".join(expected[same : same + 1]), "".join(actual[same : same + 1]))
    # Long lines are shown from a little before the place where they part.
    skip = column - 40 if column > 80 else 0
    window = slice(max(same - 2, 0), same + _MOST_DIFF_LINES)
    diff = [
        line[0] + " " + clipped("..." + line[skip + 1 :] if 0 < skip < len(line) - 1 else line[1:], 160)
        for line in list(difflib.unified_diff(expected[window], actual[window], lineterm="", n=2))[2:]
        if not line.startswith("@@")
    ]
    heading = f"line {same + 1}, column {column + 1} (- expected, + actual)"
    return "\n".join([heading, *diff[:_MOST_DIFF_LINES]])


def _common_length(left: Sequence[str], right: Sequence[str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(left, right)) if one != other)
    return next(differing, min(len(left), len(right)))
