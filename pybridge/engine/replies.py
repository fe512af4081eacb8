"""What the worker's replies mean. `prolog/bridge/answers.pl` describes them."""

from __future__ import annotations

from typing import Any

from .errors import LoadError, LoadMessage, PrologError, PrologExit, PrologResourceError, unreadable_reply
from .printing import as_prolog
from .terms import Term

_LINES = range(-1, 2**31)


def error_of(reply: list[Any]) -> PrologError:
    """The exception for a reply that is neither an answer nor a failure."""
    match reply:
        case ["halt", code, str(file), int(line)] if line in _LINES:
            return PrologExit(f"the goal called halt({as_prolog(code)})", Term("halt", code, Term("file", file, line)))
        case ["error", term, str(text), place]:
            return _thrown(term, str(text), place)
        case ["busy"]:
            return PrologError("a callback cannot advance an iterator that lies under the goal that called it", "busy")
        case ["lost"]:
            return query_lost()
    return unreadable_reply()


def output_of(reply: list[Any]) -> Any:
    """The value in an answer that has just one."""
    if len(reply) != 3:
        raise unreadable_reply()
    return reply[2]


def query_lost() -> PrologError:
    return PrologError("this query was lost when its Prolog process ended", "query_lost")


def _thrown(term: Any, text: str, place: Any) -> PrologError:
    match term:
        case Term("error", (Term("resource_error", _), _)):
            error: PrologError = PrologResourceError(text, term)
        case Term("pybridge", ("abort",)):
            error = PrologError(text, "$aborted")
        case _:
            error = PrologError(text, term)
    match place:
        case Term("place", (str(predicate), str(file), int(line))) if line in _LINES:
            error.predicate, error.file, error.line = predicate, file or None, line or None
    return error


def load_messages(found: Any) -> list[LoadMessage]:
    messages = []
    for message in found if isinstance(found, list) else [found]:
        match message:
            case Term("message", ("warning" | "error" as severity, str(file), int(line), str(words), term)) if (
                line in _LINES
            ):
                messages.append(LoadMessage(severity, file, line or None, str(words), term))
            case _:
                raise unreadable_reply()
    return messages


def load_errors(reply: list[Any] | None) -> list[LoadMessage]:
    """The errors in the reply to a load, if it was one that gives messages."""
    found = reply[-1] if reply else None
    return [each for each in load_messages(found) if each.severity == "error"] if isinstance(found, list) else []


def ended_while_loading(error: PrologExit, name: str) -> LoadError:
    match error.term:
        case Term("halt", (_, Term("file", (str(file), int(line))))) if line in _LINES:
            cause = "halt is called while the file loads, which would end Prolog"
            return LoadError([LoadMessage("error", file or name, line or None, cause, error.term)])
    failure = LoadError([LoadMessage("error", name, None, str(error), error.term)])
    failure.reason, failure.loss = f"{name}: {error.reason}", error.loss
    return failure
