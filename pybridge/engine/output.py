"""Where Prolog's printing goes: to Python's own streams, or into a capture."""

from __future__ import annotations

import contextlib
import contextvars
import sys
from collections.abc import Callable, Iterator

from .errors import PrologResourceError
from .pipes import STDERR, STDOUT
from .terms import Term

# Takes STDOUT or STDERR, and text that Prolog printed there.
Sink = Callable[[int, str], None]

CAPTURE_LIMIT = 64_000_000
# The captures that the running code is inside, innermost first, each with the key of its session. A context
# variable belongs to one thread or asyncio task, and `asyncio.to_thread` takes it along.
_captures: contextvars.ContextVar[tuple[tuple[object, Output], ...]] = contextvars.ContextVar("captures", default=())


class Output:
    """What Prolog printed inside `with prolog.capture()`."""

    def __init__(self, limit: int = CAPTURE_LIMIT) -> None:
        self._parts: dict[int, list[str]] = {STDOUT: [], STDERR: []}
        self._limit = self._room = limit
        self._ended = False

    @property
    def stdout(self) -> str:
        return "".join(self._parts[STDOUT])

    @property
    def stderr(self) -> str:
        return "".join(self._parts[STDERR])

    def __str__(self) -> str:
        return self.stdout

    def _write(self, channel: int, text: str) -> None:
        kept = text[: self._room]
        self._parts[channel].append(kept)
        self._room -= len(kept)
        if len(kept) < len(text):
            message = f"the goal printed more than {self._limit:,} characters"
            raise PrologResourceError(message, Term("resource_error", "output"))


@contextlib.contextmanager
def capturing(session: object, limit: int) -> Iterator[Output]:
    output = Output(limit)
    _captures.set(((session, output), *_captures.get()))
    try:
        yield output
    finally:
        output._ended = True  # a task that was started inside the block may outlive it
        _captures.set(tuple(capture for capture in _captures.get() if not capture[1]._ended))


def sink_for(session: object) -> Sink:
    """Where the session's output goes, for the code that is running now."""
    for owner, output in _captures.get():
        if owner is session and not output._ended:
            return output._write
    return forward


def forward(channel: int, text: str) -> None:
    """Print through whatever `sys.stdout` is now, as notebooks and pytest expect."""
    stream = sys.stdout if channel == STDOUT else sys.stderr
    if stream is None:
        return
    try:
        stream.write(text)
    except UnicodeEncodeError as error:
        stream.write(text.encode(error.encoding, "backslashreplace").decode(error.encoding))
    stream.flush()


def discard(_channel: int, _text: str) -> None:
    """Drop the output."""
