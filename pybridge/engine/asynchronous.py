"""A session for asyncio: a `Prolog` whose calls are made, one at a time, by a thread of its own."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

from .answers import Answer
from .errors import LoadMessage, PrologError
from .jobs import ThreadedProlog
from .output import CAPTURE_LIMIT, Output
from .session import STACK_LIMIT
from .terms import Term

if TYPE_CHECKING:
    from ..why.explanation import Explanation


class AsyncProlog:
    """A session whose methods are awaited. Use it in an `async with` block, or await `close`.

    Each method is that of `Prolog`. Cancelling a task stops its goal as a timeout does, so the facts stay.
    """

    def __init__(
        self, timeout: float | None = None, *, stack_limit: int = STACK_LIMIT, stdin: TextIO | None = None
    ) -> None:
        self._session = ThreadedProlog(timeout, stack_limit=stack_limit, stdin=stdin)
        self._run = self._session.run

    @property
    def timeout(self) -> float | None:
        return self._session.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self._session.timeout = seconds

    async def __aenter__(self) -> AsyncProlog:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """End the Prolog process and the thread. Calls that are running or waiting raise `PrologError`."""
        await self._session.shut_down()

    async def reset(self, *, timeout: float | None = None) -> None:
        await self._run(timeout, lambda: self._session.reset(timeout=timeout))

    async def consult(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        name: str | None = None,
        timeout: float | None = None,
    ) -> list[LoadMessage]:
        return await self._run(timeout, lambda: self._session.consult(path, text=text, name=name, timeout=timeout))

    async def once(
        self, goal: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> Answer | None:
        return await self._run(timeout, lambda: self._session.once(goal, *unnamed, timeout=timeout, **inputs))

    async def query(
        self, goal: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> AsyncGenerator[Answer, None]:
        """Every answer, for `async for`. One that ends in an exception is cut at the session's next call."""
        answers = self._session.query(goal, *unnamed, timeout=timeout, **inputs)
        try:
            while (answer := await self._run(timeout, functools.partial(next, answers, None))) is not None:
                yield answer
        except GeneratorExit:
            with contextlib.suppress(PrologError):  # the session is closed, or too busy to cut the goal just now
                await self._run(timeout, answers.close)

    async def all(
        self, goal: str | Term, /, limit: int | None = None, timeout: float | None = None, **inputs: Any
    ) -> list[Answer]:
        return await self._run(timeout, lambda: self._session.all(goal, limit, timeout, **inputs))

    async def call(self, predicate: str | Term, /, *arguments: Any, timeout: float | None = None) -> Any:
        return await self._run(timeout, lambda: self._session.call(predicate, *arguments, timeout=timeout))

    async def holds(self, predicate: str | Term, /, *arguments: Any, timeout: float | None = None) -> bool:
        return await self._run(timeout, lambda: self._session.holds(predicate, *arguments, timeout=timeout))

    async def why(self, goal: str | Term, /, timeout: float | None = None, **inputs: Any) -> Explanation:
        return await self._run(timeout, lambda: self._session.why(goal, timeout, **inputs))

    async def assertz(
        self, clause: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> None:
        await self._run(timeout, lambda: self._session.assertz(clause, *unnamed, timeout=timeout, **inputs))

    async def retract(
        self, clause: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> bool:
        return await self._run(timeout, lambda: self._session.retract(clause, *unnamed, timeout=timeout, **inputs))

    async def retractall(
        self, head: str | Term, /, *unnamed: NoReturn, timeout: float | None = None, **inputs: Any
    ) -> None:
        await self._run(timeout, lambda: self._session.retractall(head, *unnamed, timeout=timeout, **inputs))

    async def add_facts(
        self, name: str, rows: Iterable[Any], missing: Any = ..., *, timeout: float | None = None
    ) -> int:
        """The rows are read in the session's thread."""
        return await self._run(timeout, lambda: self._session.add_facts(name, rows, missing, timeout=timeout))

    async def register(
        self, predicate: str, function: Callable[..., Any], *, output: bool = True, timeout: float | None = None
    ) -> None:
        """An async function or generator runs in the event loop. Any other runs in the session's thread."""
        blocking = self._session.blocking_form(function)
        await self._run(timeout, lambda: self._session.register(predicate, blocking, output=output, timeout=timeout))

    async def parse(self, text: str, *, timeout: float | None = None) -> Any:
        return await self._run(timeout, lambda: self._session.parse(text, timeout=timeout))

    async def feed(self, text: str, *, timeout: float | None = None) -> None:
        await self._run(timeout, lambda: self._session.feed(text, timeout=timeout))

    def capture(self, limit: int = CAPTURE_LIMIT) -> contextlib.AbstractContextManager[Output]:
        """Collect what this task's calls print, in a plain `with` block."""
        return self._session.capture(limit)
