"""An explanation for a terminal."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..escaping import visible
from .explanation import End, Explanation, Node

_MOST_ENDS = 3
_MOST_ROWS = 16
_STEPS_SHOWN = 3  # beside each call on the path, when all of them do not fit
_WIDEST_SOURCE = 160


def as_text(explanation: Explanation, depth: int | None) -> str:
    ends = "\n".join(map(end_text, explanation.ends[:_MOST_ENDS]))
    sections = [explanation.summary, ends, tree_text(explanation.tree, depth)]
    return visible("\n\n".join(filter(None, sections)), keep="\n")


def brief_text(explanation: Explanation) -> str:
    """For a report that has several: the sentence, one line, and a shorter tree."""
    tree = tree_text(explanation.tree, most_rows=_MOST_ROWS // 2) if explanation.tree.children else ""
    is_bare_proof = explanation and tree and not explanation.ends
    summary = "This is how it got its answer:" if is_bare_proof else explanation.summary
    return "\n".join(filter(None, [summary, *map(end_text, explanation.ends[:1]), tree]))


def end_text(end: End) -> str:
    source = " ".join(end.source.split())
    shown = source if len(source) <= _WIDEST_SOURCE else f"{source[:_WIDEST_SOURCE]} ..."
    return f"{place(end.file, end.line)}: {shown}".rstrip() + f"\n    {end.remark}"


def place(file: str | None, line: int | None) -> str:
    """`file:line`, which an editor can follow from the working directory."""
    return f"{shown_path(file)}:{line}" if file else ""


def short_place(node: Node) -> str:
    return place(node.file and os.path.basename(node.file), node.line)


def shown_path(file: str) -> str:
    return file.removeprefix(os.path.join(os.getcwd(), ""))


def tree_text(tree: Node, depth: int | None = None, most_rows: int = _MOST_ROWS) -> str:
    """With no `depth`, it has the path to the end, and as many levels beside that as fit."""
    if depth is not None:
        return "\n".join(_rows(tree, 0, depth))
    fitting = list(_path_rows(tree, 0, _STEPS_SHOWN))
    for beside in (_STEPS_SHOWN - 1, 1, 0):
        if len(fitting) > most_rows:
            fitting = list(_path_rows(tree, 0, beside))
    is_proof = tree.outcome == "true" and not any(child.on_path for child in tree.children)
    for levels in range(1, most_rows) if is_proof else ():
        rows = list(_rows(tree, 0, levels))
        fitting = rows if len(rows) <= most_rows else fitting
    return "\n".join(fitting)


def _rows(node: Node, level: int, depth: int) -> Iterator[str]:
    yield _row(node, level, is_folded=level == depth and bool(node.children))
    for child in node.children if level < depth else ():
        yield from _rows(child, level + 1, depth)


def _path_rows(node: Node, level: int, beside: int) -> Iterator[str]:
    """The calls on the path, each with the last few steps that came before it."""
    yield _row(node, level, is_folded=False)
    following = next((index for index, child in enumerate(node.children) if child.on_path), len(node.children))
    if following > beside > 0:
        yield f"{'':6}{'  ' * (level + 1)}..."
    for child in node.children[max(following - beside, 0) : following]:
        yield _row(child, level + 1, is_folded=False)
    for child in node.children[following : following + 1]:
        yield from _path_rows(child, level + 1, beside)


def _row(node: Node, level: int, is_folded: bool) -> str:
    """The reason of the call at the end of the path is in the summary."""
    is_end = node.on_path and node.outcome != "true" and not any(child.on_path for child in node.children)
    notes = [
        short_place(node),
        "" if is_end else node.reason,
        "has more steps" * is_folded,
    ]
    comment = f"  % {', '.join(filter(None, notes))}" if any(notes) else ""
    return f"{node.outcome:6}{'  ' * level}{node.goal}{comment}"
