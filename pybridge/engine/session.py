"""A Prolog session: a private database, in a process of its own."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

from . import requests, sources
from .answers import Answer, Answers, answer_of, answers_of
from .callbacks import Function, check_function
from .connection import Connection
from .decoder import decode
from .errors import ConversionError, LoadError, LoadMessage, PrologExit, unreadable_reply
from .facts import Columns, encode_rows
from .link import Link
from .output import CAPTURE_LIMIT, Output, capturing
from .replies import ended_while_loading, load_messages, output_of
from .terms import String, Term, Var

if TYPE_CHECKING:
    from ..why.explanation import Explanation

__all__ = ["STACK_LIMIT", "Answer", "Prolog"]

STACK_LIMIT = 256 * 1024 * 1024


class Prolog:
    """A session. Use it in a `with` block, or call `close`. Threads may share one; they take turns.

    `timeout` is the default limit on each call, in seconds. `stack_limit` is in bytes. `read/1` and its kin
    take lines from `stdin`.
    """

    # Whether it goes on by itself when its process is lost with changes, as pysolve's own sessions do.
    _recovers = False

    def __init__(
        self, timeout: float | None = None, *, stack_limit: int = STACK_LIMIT, stdin: TextIO | None = None
    ) -> None:
        if stdin is not None and (
            not hasattr(stdin, "readline") or isinstance(stdin, io.RawIOBase | io.BufferedIOBase)
        ):
            raise ConversionError(f"stdin is a text stream, such as sys.stdin or an io.StringIO, not {stdin!r}")
        if not isinstance(stack_limit, int) or stack_limit < 2**20:
            raise ConversionError(f"stack_limit is a number of bytes, 1 MB or more, not {stack_limit!r}")
        self.timeout = _checked(timeout)
        self._stack_limit = stack_limit
        self._columns: dict[tuple[str, str], Columns] = {}  # by module and name
        new_link = functools.partial(Link, stack_limit, **self._link_options())
        self._connection = Connection(new_link, stack_limit, recovers=self._recovers)
        if stdin is not None:
            self._connection.callbacks.stdin = stdin
            self._connection.replay.record_plain("<stdin>", Term(":", "pybridge_input", "connect_stdin"))

    def _link_options(self) -> dict[str, Any]:
        return {"graceful": True}

    def __enter__(self) -> Prolog:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the Prolog process. Its streams are closed, and its `at_halt` and clean-up handlers run."""
        self._connection.close()

    def reset(self, *, timeout: float | None = None) -> None:
        """Start again, in a new process, from what `consult` loaded and `register` added."""
        self._connection.reset(self._limit(timeout))

    def consult(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        name: str | None = None,
        timeout: float | None = None,
    ) -> list[LoadMessage]:
        """Load a file, or source `text`, and return the warnings. Text replaces earlier text of the same `name`.

        An error raises `LoadError`. As in Prolog, the clauses without errors are loaded all the same.
        """
        if path is not None and text is None and name is None:
            source = sources.from_file(path)
        elif text is not None and path is None and isinstance(name, str | None):
            source = sources.from_text(text, name)
        else:
            raise ConversionError("consult takes either a path, or text= with an optional name=")
        loader = "pybridge_loader:load_compiled" if source.compiled else "pybridge_loader:load_source"
        try:
            messages = load_messages(self._load(source.name, loader, String(source.text), timeout=timeout))
        except PrologExit as error:
            raise ended_while_loading(error, source.name) from None
        if any(message.severity == "error" for message in messages):
            failure = LoadError(messages)
            raise failure from self._connection.callbacks.cause_of(failure.term)
        return messages

    def once(
        self, goal: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> Answer | None:
        """The first answer, or None. Each input is bound, as data, to the goal's variable of that name."""
        query = requests.of_goal(goal, inputs, self._stack_limit, unnamed)
        reply = self._connection.ask(f"once({query.text})", self._limit(timeout), query.known)
        return None if reply is None else answer_of(reply, query)

    def query(
        self, goal: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> Generator[Answer, None, None]:
        """Every answer, each found only when it is asked for. The time limit is for each answer."""
        query = requests.of_goal(goal, inputs, self._stack_limit, unnamed)
        return Answers(self._connection, query, functools.partial(self._limit, _checked(timeout)))

    def all(
        self, goal: str | Term, /, limit: int | None = None, timeout: float | None = None, **inputs: Any
    ) -> list[Answer]:
        """A list of every answer, or of the first `limit`. The time limit is for the whole call."""
        query = requests.of_goal(goal, inputs, self._stack_limit, [limit] if isinstance(limit, dict) else ())
        if limit is not None and (not isinstance(limit, int) or isinstance(limit, bool) or limit < 0):
            raise ConversionError(f"limit is a whole number, 0 or more, or None; not {limit!r}")
        request = f"all({query.text},{'none' if limit is None else int(limit)})"
        reply = self._connection.ask(request, self._limit(timeout))
        return [] if reply is None else answers_of(reply, query)

    def call(self, predicate: str | Term, /, *arguments: Any, timeout: float | None = None) -> Any:
        """Call a predicate with one more argument, and return that argument's value, or None on failure."""
        reply = self._prove(requests.of_call(predicate, arguments, self._stack_limit, output=True), timeout)
        return None if reply is None else output_of(reply)

    def holds(self, predicate: str | Term, /, *arguments: Any, timeout: float | None = None) -> bool:
        """Whether a predicate succeeds on these arguments."""
        return self._prove(requests.of_call(predicate, arguments, self._stack_limit, output=False), timeout) is not None

    def why(self, goal: str | Term, /, timeout: float | None = None, **inputs: Any) -> Explanation:
        """Run a goal as far as its first answer, and explain why it is true or false, raises or does not end.

        A goal that runs out of time or stack does not raise. The limit is 5 s if the session has none.
        """
        from .explaining import explain_query

        query = requests.of_goal(goal, inputs, self._stack_limit, [timeout] if isinstance(timeout, dict) else ())
        return explain_query(self, query, _checked(timeout) or self.timeout)

    def assertz(self, clause: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any) -> None:
        """Add a clause, given as a `Term` or as text with named inputs, after the others of its predicate."""
        self._change("assertz", clause, unnamed, inputs, timeout)

    def retract(self, clause: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any) -> bool:
        """Remove the first clause that unifies with this one. False if there is none."""
        return self._change("retract", clause, unnamed, inputs, timeout)

    def retractall(self, head: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any) -> None:
        """Remove every clause whose head unifies with this one."""
        self._change("retractall", head, unnamed, inputs, timeout)

    def add_facts(self, name: str, rows: Iterable[Any], missing: Any = ..., *, timeout: float | None = None) -> int:
        """Assert a fact for each row of an iterable, a cursor, an array or a DataFrame, and say how many.

        All of them are asserted, or none. `None` and NaN become `missing`, and are an error without it.
        """
        module, functor = requests.split_module(name)
        limit, started = self._limit(timeout), time.monotonic()
        clock = None if limit is None else self._connection.new_clock(limit, os.getpid())
        facts = encode_rows(
            rows, self._columns.setdefault((module, functor), Columns()), missing, self._stack_limit, clock
        )
        if facts.arity is not None:
            arguments = [Term(":", module, Term("/", functor, facts.arity)), facts.batches]
            query = requests.of_call("pybridge_calls:add_facts", arguments, self._stack_limit, output=False)
            self._connection.ask(f"proof({query.text})", limit, spent=time.monotonic() - started)
        return facts.count_of_rows

    def register(
        self, predicate: str, function: Callable[..., Any], *, output: bool = True, timeout: float | None = None
    ) -> None:
        """Make a Python function the predicate "name/arity".

        The function gets all arguments but the last, which is unified with its result. None fails, and an
        iterator gives one answer for each item. With `output=False` it gets all arguments, and the goal
        succeeds if it returns True or None, and fails if it returns False.
        """
        module, indicator = requests.split_module(predicate)
        name, _, arity = indicator.rpartition("/")
        if not (name and arity.isascii() and arity.isdigit()):
            raise ConversionError(f'a predicate is written as "name/arity", not as {predicate!r}')
        if output and int(arity) == 0:
            raise ConversionError(f"{predicate} has no argument for the result; pass output=False")
        check_function(predicate, function, output)
        key = f"{module}:{name}/{int(arity)}".removeprefix("user:")
        step, output = f"<function {key}>", bool(output)
        self._connection.callbacks.functions[step] = Function(key, function, output)
        self._load(step, "pybridge_callbacks:define", module, name, int(arity), output, timeout=timeout)

    def parse(self, text: str, *, timeout: float | None = None) -> Any:
        """The term that the text spells, with the session's operators. Its variables keep their names."""
        match self.call("pybridge_calls:parse", _as_string(text), timeout=timeout):
            case [list(names), str(term)] if all(isinstance(name, str) for name in names):
                return decode(term, [Var(name) for name in names])
        raise unreadable_reply()

    def feed(self, text: str, *, timeout: float | None = None) -> None:
        """Add to what `read/1` and its kin get from standard input."""
        self.holds("pybridge_input:feed", _as_string(text), timeout=timeout)

    def capture(self, limit: int = CAPTURE_LIMIT) -> contextlib.AbstractContextManager[Output]:
        """Collect what this thread's or task's calls print. A goal that passes `limit` characters is stopped."""
        return capturing(self._connection, limit)

    def _limit(self, timeout: float | None) -> float | None:
        return self.timeout if timeout is None else _checked(timeout)

    def _change(
        self, action: str, clause: str | Term, unnamed: Sequence[Any], inputs: dict[str, Any], timeout: float | None
    ) -> bool:
        return self._prove(requests.of_clause(action, clause, inputs, self._stack_limit, unnamed), timeout) is not None

    def _prove(self, query: requests.Query, timeout: float | None) -> list[Any] | None:
        return self._connection.ask(f"proof({query.text})", self._limit(timeout), query.known)

    def _load(self, name: str, loader: str, *arguments: Any, timeout: float | None = None) -> Any:
        """The result of `loader(name, arguments..., Result)`, which is called again in every new worker."""
        query = requests.of_call(loader, (name, *arguments), self._stack_limit, output=True)
        reply = self._connection.remember(name, f"once({query.text})", self._limit(timeout))
        return output_of(reply) if reply else []


def _checked(timeout: float | None) -> float | None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise ConversionError(f"timeout is a positive number of seconds or None, not {timeout!r}")
    return timeout


def _as_string(text: str) -> String:
    if not isinstance(text, str):
        raise ConversionError(f"text is a str, not {text!r}")
    return String(text)
