"""A place in a text."""

from __future__ import annotations

import functools
import time

from .errors import PuzzleError


class Cursor:
    """It moves through a text, and keeps count of the lines."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.line = 1
        self.column = 1
        self._deadline: float | None = None

    def move_to(self, offset: int) -> None:
        """Raises `TimeoutError` when the time for reading has run out."""
        if self._deadline is not None and time.thread_time() > self._deadline:
            raise TimeoutError
        self.line, self.column = self.place(offset)
        self.offset = offset

    def allow(self, seconds: float | None) -> None:
        """Start the clock again. It counts this thread's CPU time, so that a busy machine does not use it up."""
        self._deadline = None if seconds is None else time.thread_time() + seconds

    def line_end(self) -> int:
        end = self.text.find("\n", self.offset)
        return len(self.text) if end < 0 else end

    def rest_of_line(self, most: int) -> str:
        """The text up to the end of the line, but no more than `most` characters of it."""
        end = self.text.find("\n", self.offset, self.offset + most)
        return self.text[self.offset : self.offset + most if end < 0 else end]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of a character before or after the cursor."""
        line = self.line + self.text.count("\n", self.offset, offset) - self.text.count("\n", offset, self.offset)
        if line == self.line:
            return line, self.column + offset - self.offset
        return line, offset - self.text.rfind("\n", 0, offset)

    def error(self, cause: str, offset: int) -> PuzzleError:
        return PuzzleError(cause, *self.place(offset))

    @functools.cached_property
    def last_closing_bracket(self) -> int:
        return self.text.rfind("]")
