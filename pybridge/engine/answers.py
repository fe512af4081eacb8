"""Answers, and the iterator that asks for them one at a time."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Generator, Mapping
from typing import Any

from .connection import Connection, Reply
from .decoder import decode
from .errors import PrologError, unreadable_reply
from .json_form import json_form
from .replies import query_lost
from .requests import Query

_query_numbers = itertools.count(1)
_are_names = frozenset((str, int)).issuperset  # an int is the index of a Term's argument


class Answer(dict[str, Any]):
    """The values of a goal's variables. It is true even when empty, so `if prolog.once(...)` works.

    It is false only if `undefined`, which says that the well-founded semantics leaves the goal undefined.
    An input is no key, but `answer[name]` gives it too, with its variables filled in.
    """

    undefined = False
    _inputs: dict[str | int, Any] | None = None
    _given: Mapping[str, Any] = {}

    @property
    def inputs(self) -> dict[str | int, Any]:
        """The value after the call of each input that held a `Var`: by its name, or its index in a `Term`'s `args`."""
        return self._inputs or {}

    def as_json(self) -> dict[str, Any]:
        """The answer as data for `json.dumps`. An undefined one also has the key "undefined"."""
        values = {name: json_form(value) for name, value in self.items()}
        return {**values, "undefined": True} if self.undefined else values

    def __missing__(self, name: str) -> Any:
        return self.inputs[name] if name in self.inputs else self._given[name]

    def get(self, name: str, default: Any = None, /) -> Any:
        return self[name] if name in self or name in self._given else default

    def __bool__(self) -> bool:
        return not self.undefined


def answer_of(reply: list[Any], query: Query) -> Answer:
    """A reply holds the truth of the answer, whether more may follow, and then names and values in turn."""
    return _answer(reply[0], reply[2::2], reply[3::2], query)


def answers_of(reply: list[Any], query: Query) -> list[Answer]:
    """The answers in a reply of rows. A row is a list of values, or a reply of its own."""
    if len(reply) != 4 or type(reply[2]) is not list or type(rows := reply[3]) is not list:
        raise unreadable_reply()
    names = reply[2]
    if not (query.given or query.open_inputs) and set(map(type, rows)) == {list} and _are_names(map(type, names)):
        return list(map(Answer, map(zip, itertools.repeat(names), rows)))
    answers = []
    for row in rows:
        match ["true", *row] if type(row) is list else isinstance(row, str) and decode(row, query.known):
            case [truth, *values]:
                answers.append(_answer(truth, names, values, query))
            case _:
                raise unreadable_reply()
    return answers


def _answer(truth: Any, names: list[Any], values: list[Any], query: Query) -> Answer:
    if not _are_names(map(type, names)):
        raise unreadable_reply()
    answer = Answer(zip(names, values))
    if truth != "true":
        answer.undefined = True
    if query.given:
        answer._given = query.given
    if query.open_inputs:
        if not answer.keys() >= set(query.open_inputs):
            raise unreadable_reply()
        answer._inputs = {name: answer.pop(name) for name in query.open_inputs}  # type: ignore[arg-type]
    return answer


class Answers(Generator[Answer, None, None]):
    """A query's answers. `limit` gives the time limit for the next one.

    This is a class, and not a generator function, so that no Python code runs when it is garbage collected:
    that may happen in the middle of another call, and Python ignores a Ctrl-C that arrives there.
    """

    def __init__(self, connection: Connection, query: Query, limit: Callable[[], float | None]) -> None:
        self._connection = connection
        self._query = query
        self._limit = limit
        self._number = next(_query_numbers)
        self._generation: int | None = None  # that of the worker that has this query, once it has started
        self._finished = False  # whether the worker has no more to give
        self._fetched: list[Answer] = []  # the rest of a batch of answers, backwards
        self._reference = weakref.ref(self, connection.abandoned.append)
        connection.iterators[self._reference] = None

    def __next__(self) -> Answer:
        if self._fetched:
            try:
                if self._generation == self._connection.generation:
                    return self._fetched.pop()
            except IndexError:  # another thread took the last
                return next(self)
            self._abandon()
            raise PrologError("the session is closed", "closed") if self._connection.closed else query_lost()
        if self._finished:
            raise StopIteration
        try:
            reply = self._connection.in_turn(self._limit(), self._advance)
        except BaseException:
            self._abandon()
            raise
        if reply is None or not reply[1]:
            self._finished = True
            self._connection.iterators.pop(self._reference, None)
        if reply is None:
            raise StopIteration
        if reply[0] != "rows":
            return answer_of(reply, self._query)
        answers = answers_of(reply, self._query)
        if not answers:
            self._abandon()
            raise StopIteration
        self._fetched[:0] = answers[:0:-1]
        return answers[0]

    def send(self, value: None) -> Answer:
        return next(self)

    def throw(self, kind: Any, value: Any = None, traceback: Any = None) -> Answer:
        self.close()
        return super().throw(kind, value, traceback)

    def close(self) -> None:
        """Cut the goal, so that its clean-up handlers run."""
        self._fetched.clear()
        if not self._finished:
            self._abandon()
            self._connection.close_abandoned(self._limit())

    def _advance(self, limit: float | None, waited: float) -> Reply:
        connection, opening = self._connection, ""
        if self._generation is None:
            connection.iterators[self._reference] = self._number
            opening = self._query.text
        elif self._generation != connection.generation and not connection.closed:
            raise query_lost()
        reply = connection.advance(limit, waited, self._number, opening, self._query.known)
        self._generation = connection.generation
        return reply

    def _abandon(self) -> None:
        self._finished = True
        self._fetched.clear()
        self._connection.abandoned.append(self._reference)
