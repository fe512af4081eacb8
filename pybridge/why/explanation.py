"""What one run of a goal did, and why."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any


@dataclasses.dataclass(frozen=True)
class Node:
    """One call. A call of the user's has the place of the clause that it used, and any other its own."""

    goal: str
    outcome: str
    file: str | None
    line: int | None
    reason: str
    children: tuple[Node, ...]
    source: str  # the text of that line
    on_path: bool  # whether it leads to where the explanation ends

    def as_json(self, record: type[dict[str, Any]] = dict) -> dict[str, Any]:
        return record(vars(self), children=[child.as_json(record) for child in self.children])

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Node:
        fields: dict[str, Any] = {**data, "children": tuple(map(cls.from_json, data["children"]))}
        return cls(**fields)


@dataclasses.dataclass(frozen=True)
class End:
    """A line at which an explanation ends, and what happened there."""

    file: str
    line: int
    source: str
    remark: str


@dataclasses.dataclass(frozen=True, repr=False)
class Explanation:
    """It is true if the goal succeeded. `outcome` is true, false, error, loop or slow."""

    outcome: str
    summary: str
    ends: tuple[End, ...]  # the most telling first
    tree: Node

    def __bool__(self) -> bool:
        return self.outcome == "true"

    @property
    def lines(self) -> list[int]:
        """The lines at which the goal goes wrong. A goal that is true has none."""
        return [] if self else list(dict.fromkeys(end.line for end in self.ends))

    def text(self, depth: int | None = None) -> str:
        """The sentence, the lines and the tree: as much of that as fits a screen, or else `depth` levels."""
        from .text import as_text

        return as_text(self, depth)

    def html(self) -> str:
        """A whole page, which needs no other file."""
        from .page import as_html

        return as_html(self, whole_page=True)

    def as_json(self, record: type[dict[str, Any]] = dict) -> Any:
        """Data for `json.dumps`, in which each object is a `record`."""
        ends, tree = [record(vars(end)) for end in self.ends], self.tree.as_json(record)
        return record(outcome=self.outcome, summary=self.summary, lines=self.lines, ends=ends, tree=tree)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Explanation:
        ends = tuple(End(**end) for end in data["ends"])
        return cls(data["outcome"], data["summary"], ends, Node.from_json(data["tree"]))

    def edited(self, edit: Callable[[str], str]) -> Explanation:
        """A copy in which `edit` has been applied to each text and each file's name."""

        def node(one: Node) -> Node:
            place, children = one.file and edit(one.file), tuple(map(node, one.children))
            goal, reason, source = map(edit, (one.goal, one.reason, one.source))
            return dataclasses.replace(one, goal=goal, reason=reason, source=source, file=place, children=children)

        ends = tuple(End(edit(end.file), end.line, edit(end.source), edit(end.remark)) for end in self.ends)
        return Explanation(self.outcome, edit(self.summary), ends, node(self.tree))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from .page import as_html

        return as_html(self, whole_page=False)
