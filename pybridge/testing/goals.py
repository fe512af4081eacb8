"""The last goals of a test, for its report. They become text only if it fails."""

from __future__ import annotations

import collections
import contextlib
import functools
from collections.abc import Callable, Collection, Generator, Iterator
from typing import Any, TypeVar, cast

from ..engine import requests
from ..engine.errors import PrologError, PrologResourceError, PrologTimeout
from ..engine.explaining import explain_query
from ..engine.forking import ForkingProlog
from ..engine.printing import as_prolog
from ..engine.session import STACK_LIMIT, Answer, Prolog
from ..engine.terms import Term
from ..escaping import visible
from ..grading.diagnosis.explaining import SHOWN
from ..grading.records import clipped
from ..why.explanation import Explanation

__tracebackhide__ = True

_MOST_GOALS = 5
_MOST_ANSWERS = 3
_MOST_PARTS = 100  # of a value; a 9 x 9 board fits
_MOST_CHARACTERS = 500
_SECONDS_FOR_A_LOOP = 1.0
_OPTIONS = ("timeout", "limit")
_CHANGES = ("assertz", "retract", "retractall")
_OURS = "<function pysolve_"  # how the names of the checker's own callbacks start
_Method = TypeVar("_Method", bound=Callable[..., Any])


class Goal:
    """One call of a session's method. It holds copies of the values, since the test may go on to change them."""

    def __init__(self, session: Prolog, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self._session, self._arguments, self._keywords = session, arguments, keywords
        self._outcomes: Collection[str] = ()  # those that an explanation of the same run would have
        self.method, self.arguments = method, [_cut(value) for value in arguments]
        self.inputs = {name: _cut(value) for name, value in keywords.items() if name not in _OPTIONS}
        self.answers: list[dict[Any, Any] | str] = []  # the first few
        self.count, self.ending = 0, ""

    def attempt(self, action: Callable[[], Any]) -> Any:
        """Run the method, or ask its iterator for an answer, and note the outcome."""
        try:
            result = action()
        except StopIteration:
            self.ending = "no more answers" if self.count else "false"
            self._outcomes = self._outcomes or ["false"]
            raise
        except BaseException as error:
            self.ending = clipped(f"{type(error).__name__}: {error}", _MOST_CHARACTERS)
            has_overrun = isinstance(error, PrologTimeout | PrologResourceError)
            self._outcomes = ["loop", "slow"] if has_overrun else ["error"] if isinstance(error, PrologError) else []
            raise
        if self.method == "call" and result is not None:
            self._note([Answer(Result=result)])
        elif result is True or self.method in ("assertz", "retractall"):
            self._note([Answer()])
        elif isinstance(result, Answer):
            self._note([result])
        elif not isinstance(result, Generator):
            self._note(result or [])
        return result

    def _note(self, answers: list[Answer]) -> None:
        for answer in answers[: _MOST_ANSWERS - len(self.answers)]:
            values = {name: _cut(value) for name, value in (answer.inputs | answer).items()}
            self.answers.append(values if answer else "undefined")
        self.count += len(answers)
        self.ending = "" if answers else "false"
        self._outcomes = ["true" if answers else "false"]

    @functools.cached_property
    def explanation(self) -> Explanation | None:
        """From running the goal once more. There is none if that would call Python, or ends in another way."""
        session, (goal, *arguments) = self._session, self._arguments or [""]
        functions = session._connection.callbacks.functions
        if not self._outcomes or self.method in _CHANGES or any(_OURS not in name for name in functions):
            return None
        inputs = {name: value for name, value in self._keywords.items() if name not in _OPTIONS}
        seconds = _SECONDS_FOR_A_LOOP if "loop" in self._outcomes else session.timeout
        with contextlib.suppress(PrologError), session.capture():
            if self.method in ("call", "holds"):
                query = requests.of_call(goal, arguments, STACK_LIMIT, output=self.method == "call")
            else:
                query = requests.of_goal(goal, inputs, STACK_LIMIT)
            found = explain_query(session, query, seconds, SHOWN if functions else SHOWN[:1])
            return found if found.outcome in self._outcomes else None
        return None

    def __str__(self) -> str:
        lines = [f"?- {self._goal()}.", f"with {_bindings(self.inputs)}" if self.inputs else ""]
        lines += [answer if isinstance(answer, str) else _bindings(answer) or "true" for answer in self.answers]
        lines += [f"and {self.count - _MOST_ANSWERS:,} more" if self.count > _MOST_ANSWERS else "", self.ending]
        return visible("\n".join(filter(None, lines)).replace("\n", "\n   "), keep="\n")

    def _goal(self) -> str:
        first, *others = self.arguments or [""]
        goal = clipped(first.strip().removesuffix("."), _MOST_CHARACTERS) if isinstance(first, str) else _text(first)
        arguments = ", ".join([*map(_text, others), *["Result"] * (self.method == "call")])
        if self.method in ("call", "holds") and arguments:
            return f"{goal}({arguments})" if isinstance(first, str) else f"call({goal}, {arguments})"
        return f"{self.method}({goal})" if self.method in _CHANGES else goal


class _WatchedAnswers(Generator[Answer, None, None]):
    """A class, as the iterator that it wraps is, so that collecting it as garbage runs no code."""

    def __init__(self, answers: Generator[Answer, None, None], goal: Goal) -> None:
        self._answers, self._goal = answers, goal

    def send(self, value: None) -> Answer:
        return cast(Answer, self._goal.attempt(self._answers.__next__))

    def throw(self, *error: Any) -> Answer:
        return self._answers.throw(*error)


def _watched(method: _Method) -> _Method:
    @functools.wraps(method)
    def watched(self: WatchedProlog, /, *arguments: Any, **keywords: Any) -> Any:
        goal = Goal(self, method.__name__, arguments, keywords)
        self.goals.append(goal)
        result = goal.attempt(lambda: method(self, *arguments, **keywords))
        return _WatchedAnswers(result, goal) if goal.method == "query" else result

    return cast(_Method, watched)


class WatchedProlog(ForkingProlog):
    """A session that remembers its last `goals`."""

    once = _watched(ForkingProlog.once)
    query = _watched(ForkingProlog.query)
    all = _watched(ForkingProlog.all)
    call = _watched(ForkingProlog.call)
    holds = _watched(ForkingProlog.holds)
    assertz = _watched(ForkingProlog.assertz)
    retract = _watched(ForkingProlog.retract)
    retractall = _watched(ForkingProlog.retractall)

    @functools.cached_property
    def goals(self) -> collections.deque[Goal]:
        return collections.deque(maxlen=_MOST_GOALS)


def _cut(value: Any, room: Iterator[int] | None = None) -> Any:
    """A copy of the start of a value. Each part takes one item from `room`, and `...` stands for the rest."""
    if not isinstance(value, (list, tuple, Term)):
        return value
    room = room or iter(range(_MOST_PARTS))
    parts = value.args if isinstance(value, Term) else value
    kept = [_cut(part, room) for part, _ in zip(parts, room)]
    if len(kept) < len(parts):
        kept.append("...")
    if isinstance(value, Term):
        return Term(value.name, *kept)
    return kept if isinstance(value, list) else tuple(kept)


def _text(value: Any) -> str:
    return clipped(as_prolog(value), _MOST_CHARACTERS)


def _bindings(values: dict[Any, Any]) -> str:
    """A name that is a number is the index of a filled argument of a `Term`."""
    names = [name if isinstance(name, str) else f"argument {name + 1}" for name in values]
    return ", ".join(f"{name} = {_text(value)}" for name, value in zip(names, values.values()))
