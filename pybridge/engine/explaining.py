"""Asking `prolog/why/` to watch a goal, and then for its explanation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..why.explanation import End, Explanation, Node
from .errors import PrologError, PrologExit, PrologTimeout, unreadable_reply
from .modules import load_module
from .requests import Query
from .session import Prolog
from .terms import Term

MODULE = "why/explain"
DEFAULT_SECONDS = 5.0
_NODES = 1500
_SECONDS_TO_EXPLAIN = 20.0
# Observing a step takes about 10 microseconds, so this uses about a tenth of the time limit.
_STEPS_PER_SECOND, _MOST_STEPS = 10_000, 30_000


def explain_query(session: Prolog, query: Query, timeout: float | None, options: Sequence[Any] = ()) -> Explanation:
    """`options` are those of `prolog/why/explain.pl`."""
    limit = timeout or DEFAULT_SECONDS
    steps = int(min(limit * _STEPS_PER_SECOND, _MOST_STEPS))
    request = f"once(query(term(:(pybridge_why_watch,watch_query({query.text},[steps({steps})])),[]),[],[]))"

    def in_turn(_limit: float | None, waited: float) -> Explanation:
        load_module(session, MODULE)
        is_late = watch(lambda: session._connection.ask(request, limit, spent=waited))
        return fetch(session, [*options, Term("nodes", _NODES), *["late"] * is_late])[0]

    return session._connection.in_turn(limit, in_turn)


def watch(run: Callable[[], object]) -> bool:
    """Make the call that watches a goal, and say whether its time ran out. A `halt` is left to the explanation."""
    try:
        run()
    except (PrologTimeout, PrologExit) as error:
        if error.loss:  # the run has gone with its process
            raise
        return isinstance(error, PrologTimeout)
    return False


def fetch(session: Prolog, options: Sequence[Any]) -> tuple[Explanation, list[tuple[str, int]]]:
    """The explanation of the watched goal, and the file and line of each clause that it points to."""
    reply = Prolog.call(session, "pybridge_why:explanation", list(options), timeout=_SECONDS_TO_EXPLAIN)
    if reply is None:
        raise PrologError("the goal did not start, so there is nothing to explain", "not_watched")
    try:
        outcome, summary, ends, tree, suspects = reply
        places = tuple(End(str(file), int(line), str(source), str(remark)) for remark, file, line, source in ends)
        clauses = [(str(file), int(line)) for file, line in suspects]
        return Explanation(str(outcome), str(summary), places, _node(*tree)), clauses
    except (TypeError, ValueError, RecursionError):  # a goal can forge the reply
        raise unreadable_reply() from None


def _node(
    goal: str, outcome: str, reason: str, on_path: str, children: list[Any], file: str, line: int, source: str
) -> Node:
    below = tuple(_node(*child) for child in children)
    place = str(file) or None, int(line) or None
    return Node(str(goal), str(outcome), *place, str(reason), below, str(source), on_path == "true")
