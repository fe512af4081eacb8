"""The reference's answers, from a session that no checked file ever enters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...engine import pool
from ...engine.terms import String
from .predicates import Predicate

UNLIMITED = 2**60  # inferences


class Case(NamedTuple):
    predicate: Predicate
    goal: str
    expected: str  # as at the top level: "Ilhas = [...]", "true" or "false"


def cases_for(predicate: Predicate, inputs: Iterable[Sequence[str]], timeout: float | None = None) -> list[Case]:
    """A case for each list of arguments."""
    goals = [predicate.goal(texts) for texts in inputs]
    with pool.borrow("course/projeto", "checker/harness") as prolog:
        results = prolog.call(
            "pysolve_harness:answers", "projeto", String("\n".join(goals)), UNLIMITED, timeout=timeout
        )
    return [Case(predicate, goal, str(result.args[0])) for goal, result in zip(goals, results)]


def read_value(answer: str) -> Any:
    """The term in "Name = term"."""
    with pool.borrow("checker/harness") as prolog:
        return prolog.call("pysolve_harness:shown_value", String(answer))
