"""Answers as Prolog's top level shows them, for the command line and for notebooks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from .modules import LOAD_SECONDS, load_module
from .session import Prolog
from .terms import String


class ShownAnswer(NamedTuple):
    bindings: dict[str, str]  # each variable's value, as Prolog writes it
    conditions: list[str]  # the constraints that are left, and "undefined" if the answer is
    undefined: bool

    def __str__(self) -> str:
        parts = [f"{name} = {value}" for name, value in self.bindings.items()] + self.conditions
        return (", ".join(parts) or "true") + "."


def lend_course(session: Prolog) -> None:
    """Give a session with no file library(clpfd) and the course's predicates. Those go when it loads a file."""
    load_module(session, "bridge/course")
    session._load("<course>", "pybridge_course:lend_course", timeout=LOAD_SECONDS)


def without_prompt(goal: str) -> str:
    return goal.strip().removeprefix("?-")


def shown_answers(session: Prolog, goal: str) -> Iterator[ShownAnswer]:
    """The goal's answers. It may start with `?-`."""
    load_module(session, "bridge/toplevel")
    text = String(without_prompt(goal))
    with closing(session.query("pybridge_toplevel:shown_answer(Goal, Bindings, Constraints)", Goal=text)) as answers:
        for answer in answers:
            conditions = [str(constraint) for constraint in answer["Constraints"]]
            if answer.undefined:
                conditions.append("undefined")
            yield ShownAnswer({name: str(value) for name, value in answer["Bindings"]}, conditions, answer.undefined)
