"""Running the Python functions that Prolog calls. `prolog/bridge/callbacks.pl` describes the messages."""

from __future__ import annotations

import collections
import contextlib
import re
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from .decoder import decode
from .encoder import Encoder
from .errors import ConversionError
from .replay import Replay
from .terms import String, Term, Var

_FAIL = "fail"


class Function(NamedTuple):
    predicate: str  # as in "double/2"
    run: Callable[..., Any]
    has_output: bool


class _Call(NamedTuple):
    number: int
    function: Function
    variables: Sequence[Var]  # those in its arguments


def check_function(predicate: str, function: Any, has_output: bool) -> None:
    """Refuse a function whose body would never run."""
    import inspect  # it is slow to import, and most programs register nothing

    if not callable(function):
        raise ConversionError(f"{predicate} needs a function, not {function!r}")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise ConversionError(f"{predicate} is an async function, which nothing would await; use AsyncProlog")
    if not has_output and inspect.isgeneratorfunction(function):
        raise ConversionError(
            f"{predicate} is a generator function, whose items need an argument to go to; leave out output=False"
        )


def read_callback(body: bytearray) -> tuple[Any, float | None]:
    """The message, and the seconds that are left if the goal has set itself a time limit."""
    match decode(body):
        case [message, float(seconds)] if seconds >= 0:
            return message, seconds
        case [message, _]:
            return message, None
    return None, None


class Callbacks:
    """The worker is not trusted: all that it can name here is a registered function."""

    def __init__(self, room: int, replay: Replay) -> None:
        self.functions: dict[str, Function] = {}
        self.stdin: TextIO | None = None
        self._room = room
        self._replay = replay
        self._iterators: dict[int, tuple[_Call, Iterator[Any]]] = {}
        self._raised: collections.deque[tuple[Term, Exception]] = collections.deque(maxlen=16)

    def answer(self, message: Any) -> str:
        """The text of the result."""
        match message:
            case Term("call", (int(number), str(key), list(arguments), list(variables))) if (
                key in self.functions and all(isinstance(variable, Var) for variable in variables)
            ):
                call = _Call(number, self.functions[key], variables)
                return self._guarded(call, lambda: self._start(call, arguments))
            case Term("next", (int(number),)) if number in self._iterators:
                return self._guarded(self._iterators[number][0], lambda: self._next(number))
            case Term("close", (int(number),)) if number in self._iterators:
                return self._guarded(self._iterators[number][0]._replace(variables=()), lambda: self._close(number))
            case "line" if self.stdin:
                call = _Call(-1, Function("stdin", self.stdin.readline, True), ())
                return self._guarded(call, lambda: Term("last", String(self._replay.line_from(call.function.run))))
            case Term("source", (str(path), str(data))):
                text = self._replay.text_of(path, data.encode("latin-1", errors="replace"))
                # A text that Prolog cannot take is left for Prolog to read by itself.
                with contextlib.suppress(ValueError):
                    return self._result(Term("text", String(text)), ())
            case Term("unloaded", (str(path),)):
                self._replay.record_unloading(path)
                return self._result(Term("last", "true"), ())
        return f"result({_FAIL},[],_)"

    def cause_of(self, error: Any) -> Exception | None:
        """The Python exception that became this Prolog exception."""
        if isinstance(error, Term) and error.name == "error" and error.args:
            for formal, exception in reversed(self._raised):
                if formal == error.args[0]:
                    return exception
        return None

    def close_iterators(self) -> None:
        """The worker is gone, and will not ask for their items."""
        while self._iterators:
            with contextlib.suppress(Exception):
                self._close(next(iter(self._iterators)))

    def _guarded(self, call: _Call, action: Callable[[], Any]) -> str:
        try:
            return self._result(action(), call.variables)
        except Exception as exception:
            with contextlib.suppress(Exception):
                self._close(call.number)
            text = str(exception).encode(errors="backslashreplace").decode()
            formal = Term("python_error", type(exception).__name__, text)
            self._raised.append((formal, exception))
            error = Term("error", formal, Term("context", call.function.predicate, Var()))
            return self._result(Term("throw", error), call.variables)

    def _start(self, call: _Call, arguments: list[Any]) -> Any:
        value = call.function.run(*arguments)
        if not call.function.has_output:
            return Term("last", "true") if _truth(value, call.function) else _FAIL
        if isinstance(value, Iterator):
            self._iterators[call.number] = (call, value)
            return self._next(call.number)
        return _FAIL if value is None else Term("last", value)

    def _next(self, number: int) -> Any:
        for item in self._iterators[number][1]:
            if item is not None:
                return Term("more", item)
        return self._close(number)

    def _close(self, number: int) -> str:
        _, items = self._iterators.pop(number, (None, None))
        if close := getattr(items, "close", None):
            close()
        return _FAIL

    def _result(self, result: Any, variables: Sequence[Var]) -> str:
        encoder = Encoder(self._room, variables)
        text = encoder.text(result)
        known = "".join(f"V{index}," for index in range(len(variables)))
        answer = f"result({text},{encoder.setup()},[{known[:-1]}])"
        answer.encode()  # a lone surrogate raises here, where it is the function's fault
        return answer


def _truth(value: Any, function: Function) -> bool:
    """Whether a function without an output succeeds. To take 0, "" or a match as a truth value would be a guess."""
    if getattr(value, "shape", None) == ():  # one of NumPy's scalars
        value = value.item()
    if isinstance(value, bool):
        return value
    # None is success, but a pattern's methods return it for no match.
    if value is None and not isinstance(getattr(function.run, "__self__", None), re.Pattern):
        return True
    if isinstance(value, Coroutine):
        value.close()  # or Python would also warn that it was never awaited
    raise ConversionError(
        f"its result, of type {type(value).__name__}, does not say whether the goal succeeds; use bool(...)"
    )
