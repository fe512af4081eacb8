"""A Prolog session: a private database, in a process of its own."""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import os
import threading
from collections.abc import Generator, Iterator
from typing import Any

from . import sources
from .connection import Connection
from .encoder import Encoder
from .errors import ConversionError, LoadError, LoadMessage, PrologError, PrologExit
from .link import Link, Sink
from .output import CAPTURE_LIMIT, Output, forward
from .printing import quoted
from .terms import String, Term

STACK_LIMIT = 256 * 1024 * 1024


class Answer(dict[str, Any]):
    """The values of a goal's variables. It is true even when empty, so `if prolog.once(...)` works."""

    def __bool__(self) -> bool:
        return True


class Prolog:
    """A session. Use it in a `with` block, or call `close`. Threads may share one; they take turns.

    `timeout` is the default limit on each call, in seconds. `stack_limit` is in bytes.
    """

    def __init__(self, timeout: float | None = None, *, stack_limit: int = STACK_LIMIT) -> None:
        if not isinstance(stack_limit, int) or stack_limit < 2**20:
            raise ConversionError(f"stack_limit is a number of bytes, 1 MB or more, not {stack_limit!r}")
        self.timeout = _checked(timeout)
        self._connection = Connection(functools.partial(Link, stack_limit, **self._link_options()))
        self._captures = threading.local()
        self._query_numbers = itertools.count(1)
        self._finished_queries: collections.deque[int] = collections.deque()

    def _link_options(self) -> dict[str, Any]:
        return {}

    def __enter__(self) -> Prolog:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the Prolog process."""
        self._connection.close()

    def consult(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        timeout: float | None = None,
    ) -> list[LoadMessage]:
        """Load a file, or source `text`, and return the warnings.

        An error raises `LoadError`. As in Prolog, the clauses without errors are loaded all the same.
        """
        if path is not None and text is None:
            source = sources.from_file(path)
        elif text is not None and path is None:
            source = sources.from_text(text)
        else:
            raise ConversionError("consult takes either a path or text=")
        try:
            [found] = self._load(source.name, "pybridge_loader:load_source", String(source.text), timeout=timeout)
        except PrologExit as error:
            raise _ended_while_loading(error, source.name) from None
        messages = [
            LoadMessage(severity, file, line or None, str(words), term)
            for severity, file, line, words, term in (message.args for message in found)
        ]
        if any(message.severity == "error" for message in messages):
            raise LoadError(messages)
        return messages

    def once(self, goal: str | Term, /, *, timeout: float | None = None, **inputs: Any) -> Answer | None:
        """The first answer, or None. Each input is bound, as data, to the goal's variable of that name."""
        encoder = Encoder()
        return _answer(self._ask(f"once({_question(goal, inputs, encoder)})", encoder, timeout))

    def query(
        self, goal: str | Term, /, *, timeout: float | None = None, **inputs: Any
    ) -> Generator[Answer, None, None]:
        """Every answer, each found only when it is asked for. The time limit is for each answer."""
        encoder = Encoder()
        return self._answers(_question(goal, inputs, encoder), encoder, _checked(timeout))

    def call(self, predicate: str, /, *arguments: Any, timeout: float | None = None) -> Any:
        """Call a predicate with one more argument, and return that argument's value, or None on failure."""
        encoder = Encoder()
        outputs = self._ask(_calling(predicate, arguments, ["Out"], encoder), encoder, timeout)
        return None if outputs is None else outputs[0]

    def holds(self, predicate: str, /, *arguments: Any, timeout: float | None = None) -> bool:
        """Whether a predicate succeeds on these arguments."""
        encoder = Encoder()
        return self._ask(_calling(predicate, arguments, [], encoder), encoder, timeout) is not None

    @contextlib.contextmanager
    def capture(self, limit: int = CAPTURE_LIMIT) -> Iterator[Output]:
        """Collect what this thread's calls print. A goal that passes `limit` characters is stopped."""
        output, outer = Output(limit), self._sink()
        self._captures.sink = output._write
        try:
            yield output
        finally:
            self._captures.sink = outer

    def _sink(self) -> Sink:
        return getattr(self._captures, "sink", forward)

    def _load(self, name: str, loader: str, *arguments: Any, timeout: float | None = None) -> list[Any]:
        """Call `loader(name, arguments..., Result)` now, and again in every new worker."""
        encoder = Encoder()
        action = _calling(loader, (name, *arguments), ["Out"], encoder)
        with self._connection.lock:
            outputs = self._ask(action, encoder, timeout)
            limit = timeout or self.timeout
            self._connection.replay[name] = (f"request({action},[],[],[])", limit and limit * 2 + 1)
        return outputs or [[]]

    def _ask(self, action: str, encoder: Encoder, timeout: float | None) -> list[Any] | None:
        limit = self.timeout if timeout is None else _checked(timeout)
        setup = encoder.setup()
        known = ",".join(encoder.variables.values())
        with self._connection.lock:
            finished = [self._finished_queries.popleft() for _ in range(len(self._finished_queries))]
            request = f"request({action},{setup},[{known}],{finished})"
            return self._connection.ask(request, limit, self._sink(), list(encoder.variables))

    def _answers(self, question: str, encoder: Encoder, timeout: float | None) -> Generator[Answer, None, None]:
        number = next(self._query_numbers)
        try:
            with self._connection.lock:
                answer = _answer(self._ask(f"open({number},{question})", encoder, timeout))
                generation = self._connection.generation
            later = Encoder()
            later.variables = encoder.variables
            while answer is not None:
                yield answer
                with self._connection.lock:
                    if generation != self._connection.generation:
                        raise PrologError("this query was lost when its Prolog process ended", "query_lost")
                    answer = _answer(self._ask(f"next({number})", later, timeout))
        finally:
            # The garbage collector may get here in the middle of another call, so the next request says it.
            self._finished_queries.append(number)


def _checked(timeout: float | None) -> float | None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise ConversionError(f"timeout is a positive number of seconds or None, not {timeout!r}")
    return timeout


def _question(goal: str | Term, inputs: dict[str, Any], encoder: Encoder) -> str:
    if isinstance(goal, str):
        bindings = ",".join([f"=({encoder.text(name)},{encoder.text(value)})" for name, value in inputs.items()])
        text = quoted(goal, '"')
        return f"text({text},[{bindings}])"
    if inputs or not isinstance(goal, Term):
        raise ConversionError("a goal is text with named inputs, or a Term with its inputs as arguments")
    text = encoder.text(goal)
    named = [variable for variable in encoder.variables if not variable.name.startswith("_")]
    return f"term({text},{encoder.text([item for variable in named for item in (variable.name, variable)])})"


def _calling(predicate: str, arguments: tuple[Any, ...], outputs: list[str], encoder: Encoder) -> str:
    module, colon, name = predicate.partition(":")
    if not (colon and module.isidentifier() and name):
        module, name = "user", predicate
    parts = ",".join([encoder.text(argument) for argument in arguments] + outputs)
    goal = encoder.text(name) + (f"({parts})" if parts else "")
    return f"once(term(:({encoder.text(module)},{goal}),[{','.join(outputs)}]))"


def _answer(outputs: list[Any] | None) -> Answer | None:
    return None if outputs is None else Answer(zip(outputs[::2], outputs[1::2]))


def _ended_while_loading(error: PrologExit, name: str) -> LoadError:
    match error.term:
        case Term("halt", (_, Term("file", (file, line)))):
            cause = "halt is called while the file loads, which would end Prolog"
            return LoadError([LoadMessage("error", file or name, line or None, cause, error.term)])
    return LoadError([LoadMessage("error", name, None, str(error), error.term)])
