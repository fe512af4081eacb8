"""Failed comparisons of Prolog terms, in Prolog's syntax."""

from __future__ import annotations

from typing import Any

from ..engine.printing import as_prolog
from ..engine.session import Answer
from ..engine.terms import Term, Var
from ..grading.records import clipped
from ..grading.suites.differences import first_difference


def explain(left: Any, right: Any, *, whole: bool) -> list[str] | None:
    """The lines for pytest's report, or None when the comparison has nothing to do with Prolog."""
    if not _are_prolog([left, right]) or (difference := first_difference(left, right)) is None:
        return None
    texts = [_text(left), _text(right)]
    shown = texts if whole else [clipped(text, 400) for text in texts]
    lines = [" == ".join(text if len(text) <= 40 else text[:37] + "..." for text in texts)]
    if difference.path:  # before the long lines, since pytest cuts an explanation short
        lines.append(f"first difference at {difference.place}: {difference.left} != {difference.right}")
    if left is None or right is None:
        lines.append("None means that the goal failed")
    if max(map(len, texts)) > 40:
        lines += [f"left:  {shown[0]}", f"right: {shown[1]}"]
    return lines


def _are_prolog(values: list[Any]) -> bool:
    """Whether they hold a term or an answer, and no list that contains itself."""
    found = False
    pending: list[tuple[Any, frozenset[int]]] = [(value, frozenset()) for value in values]
    while pending:
        value, above = pending.pop()
        found |= isinstance(value, Term | Var | Answer)
        if isinstance(value, list | tuple | dict):
            if id(value) in above or len(above) > 200:
                return False
            inside = above | {id(value)}
            pending += [(part, inside) for part in (value.values() if isinstance(value, dict) else value)]
    return found


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_text(bound)}" for name, bound in value.items()) + "}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[" + ", ".join(map(_text, value)) + "]"
    return as_prolog(value)
