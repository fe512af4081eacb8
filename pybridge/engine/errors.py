"""What a Prolog session raises."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class PrologError(Exception):
    """Prolog threw an exception. `term` is what it threw, or a term that describes the fault.

    `predicate`, `file` and `line` name the user's clause in which it arose, where that is known.
    `reason` is the message without `loss`, which says what the session lost if its worker was replaced.
    """

    predicate: str | None = None
    file: str | None = None
    line: int | None = None

    def __init__(self, message: str, term: Any = None, loss: str | None = None) -> None:
        super().__init__(f"{message}; {loss}" if loss else message)
        self.term = term
        self.reason = message
        self.loss = loss


class ConversionError(PrologError, TypeError, ValueError):
    """A Python value has no Prolog form."""


class PrologTimeout(PrologError, TimeoutError):
    """A call ran past its time limit."""

    # TimeoutError would rebuild itself from its arguments alone, and lose the term.
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reason, self.term, self.loss)


class PrologResourceError(PrologError):
    """A call ran out of stack or memory, or printed more than a capture holds."""


class PrologExit(PrologError):
    """The goal called `halt`, or the Prolog process died."""


class PrologNotFound(PrologError):
    """There is no SWI-Prolog that can be used. The message says how to get one."""


class LoadMessage(NamedTuple):
    """A warning or an error from loading a file."""

    severity: str  # "warning" or "error"
    file: str
    line: int | None
    text: str
    term: Any = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.text}"


class LoadError(PrologError):
    """A file did not load cleanly. `file` and `line` place the first error; `messages` has them all."""

    file: str

    def __init__(self, messages: Sequence[LoadMessage]) -> None:
        first, *others = (message for message in messages if message.severity == "error")
        more = f" (and {len(others)} more)" if others else ""
        super().__init__(f"{first}{more}", first.term)
        self.file = first.file
        self.line = first.line
        self.messages = list(messages)

    @property
    def is_unfinished(self) -> bool:
        """Whether the file could not be read, or loading stopped before its end."""
        return getattr(self.term, "name", None) in ("halt", "exit", "existence_error")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.messages,)


def unreadable_reply() -> PrologError:
    """For a reply that pysolve's own Prolog would never send. A goal can forge one."""
    return PrologError("Prolog's reply could not be read", "bad_reply")
