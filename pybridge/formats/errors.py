"""Bad input, and where it is."""

from __future__ import annotations

from typing import Any


class PuzzleError(ValueError):
    """A puzzle, or a request about one, cannot be read. Lines and columns count from 1."""

    term: Any = None

    def __init__(self, cause: str, line: int | None = None, column: int | None = None, file: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.column = column
        self.file = file

    def __str__(self) -> str:
        place = ", ".join(f"{what} {at}" for what, at in (("line", self.line), ("column", self.column)) if at)
        return ": ".join(part for part in (self.file, place, self.cause) if part)


def shown(value: object) -> str:
    """A user's value, short enough and plain enough for a one-line message."""
    if isinstance(value, int) and abs(value) > 10**12:
        return "a huge number"
    text = repr(value[:40] if isinstance(value, str | list | tuple) else value)
    return text if len(text) <= 40 else text[:37] + "..."
