"""A step of an explanation or a hint, as Python data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term
from ..render.shapes import Position
from .kind import Fact


class Candidate(NamedTuple):
    """A candidate that belongs to a technique's pattern. A `value` of 0 stands for a whole island."""

    position: Position
    value: int
    colour: int  # 1 or 2


class Link(NamedTuple):
    """A line of a technique's pattern, from one (position, value) to another.

    At least one end of a "strong" link is true, and at most one end of a "weak" link. A "way" is a place for a
    bridge or a shot, and its values are 0.
    """

    kind: str
    start: tuple[Position, int]
    end: tuple[Position, int]


class _Deduction(NamedTuple):
    rule: str
    reason: str
    cells: tuple[Position, ...]
    changes: tuple[Fact, ...]


class Step(_Deduction):
    """One deduction. `cells` are what it rests on, and `changes` what is known after it.

    Those four fields make up the tuple. As in `os.stat_result`, the others can be read only by name.
    """

    places: bool = False  # whether it enters a value or a bridge, and does not just rule some out
    removed: tuple[Fact, ...] = ()  # the candidates that go, with those that a placed value removes from other cells
    candidates: tuple[Candidate, ...] = ()
    links: tuple[Link, ...] = ()
    chain: tuple[Step, ...] = ()  # a supposition, what follows from it, and the contradiction

    def as_json(self) -> dict[str, Any]:
        data = self._asdict() | {
            "changes": records(self.changes),
            "places": self.places,
            "removed": records(self.removed),
            "candidates": records(self.candidates),
            "links": records(self.links),
        }
        if self.chain:
            data["chain"] = [link.as_json() for link in self.chain]
        return data


def records(items: Sequence[NamedTuple]) -> list[dict[str, Any]]:
    return [item._asdict() for item in items]


def facts_from_terms(terms: Sequence[Term]) -> tuple[Fact, ...]:
    return tuple(Fact(tuple(term.args[0]), tuple(term.args[1])) for term in terms)


def step_from_term(term: Term) -> Step:
    """The step that the record of `prolog/tutor/tell.pl` holds."""
    rule, reason, cells, facts, places, removed, pattern, chain = term.args
    step = Step(rule, str(reason), tuple(cells), facts_from_terms(facts))
    step.places = places == "true"
    step.removed = facts_from_terms(removed)
    step.candidates = tuple(Candidate(*mark.args) for mark in pattern if mark.name == "candidate")
    links = [mark.args for mark in pattern if mark.name == "link"]
    step.links = tuple(Link(kind, start.args, end.args) for kind, start, end in links)
    step.chain = tuple(step_from_term(link) for link in chain)
    return step
