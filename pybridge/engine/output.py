"""Where Prolog's printing goes: to Python's own streams, or into a capture."""

from __future__ import annotations

import sys

from .errors import PrologResourceError
from .pipes import STDERR, STDOUT
from .terms import Term

CAPTURE_LIMIT = 64_000_000


class Output:
    """What Prolog printed inside `with prolog.capture()`."""

    def __init__(self, limit: int = CAPTURE_LIMIT) -> None:
        self._parts: dict[int, list[str]] = {STDOUT: [], STDERR: []}
        self._limit = self._room = limit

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
