"""`Assignment`: what a teacher writes."""

from __future__ import annotations

import inspect
import os
import random
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

from ....engine.session import Prolog
from ....source.outline import Indicator
from ...options import read_penalties
from ...records import CheckError, Source

Arguments = Sequence[Any]
Generator = Callable[[random.Random, int], Arguments | None]
Judge = Callable[[list[Any], list[Any] | None], bool | str]
Tolerance = Callable[[list[Any], list[Any]], list[Any]]
PartNamer = Callable[[Sequence[str], list[Any]], Sequence[str]]
_Function = TypeVar("_Function", bound=Callable[..., Any])

RECURSION = "recursion"


class Note(NamedTuple):
    kind: str
    message: str


@dataclass(frozen=True, eq=False)
class Judging:
    """How a project's answers are held against the model's."""

    answers: str = "first"
    judge: Judge | None = None
    output: bool = False
    placeholders: bool = False
    tolerate: tuple[Tolerance, ...] = ()
    name_parts: PartNamer | None = None
    tolerance: float | None = None  # how far two numbers may differ, relative to the larger one

    @property
    def is_lenient(self) -> bool:
        """Whether an answer's fingerprint is not enough to tell that it is wrong."""
        return bool(self.judge or self.output or self.placeholders or self.tolerate or self.tolerance is not None)


@dataclass(eq=False)
class Predicate:
    name: str
    arity: int
    label: str  # what reports call it
    place: str  # the file and line that first declare it
    declared_marks: Fraction | None = None
    forbid: list[Indicator | str] = field(default_factory=list)
    require: list[Indicator | str] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)

    @property
    def indicator(self) -> Indicator:
        return self.name, self.arity

    @property
    def marks(self) -> Fraction:
        return Fraction(1) if self.declared_marks is None else self.declared_marks

    @property
    def marked_tests(self) -> list[Test]:
        """The tests that share its marks. Advisory ones do so only where it has no others."""
        return [test for test in self.tests if not test.advisory] or self.tests


@dataclass(frozen=True, eq=False)
class Test:
    """One example, or one generator's cases."""

    predicate: Predicate
    name: str
    place: str
    judging: Judging
    timeout: float
    advisory: Note | None
    example: Arguments | str | None = None
    generator: Generator | None = None
    sample: Callable[[int], Iterable[Arguments]] | None = None
    size: int = 0
    cases: int = 0
    goals: tuple[str, ...] = ()  # the cases that a generator made, where they come from an exported file

    @property
    def source(self) -> Source:
        return "generated" if self.example is None else "example"


class Assignment:
    """A model answer, and the predicates to test against it. Paths are relative to the file that makes it.

    `helpers` are loaded before the model and before every project. `size` is the largest that a generator is
    asked for, `cases` how many it makes, and `timeout` the seconds for each. The rest is in
    docs/reference/assignments.md.
    """

    model_text: str | None = None  # loaded in place of the model's file

    def __init__(
        self,
        model: str | os.PathLike[str],
        *,
        helpers: Iterable[str | os.PathLike[str]] = (),
        size: int = 8,
        cases: int = 100,
        timeout: float = 5.0,
        tolerance: float | None = None,
        penalties: Mapping[str, float] | None = None,
        spares: Iterable[str | os.PathLike[str]] = (),
        backtracking: bool = False,
        first_line: str | None = None,
        bare_names: bool = False,
    ) -> None:
        self.file, self.place = _caller()
        self.model_file = self._path(model)
        self.helpers = [self._path(name) for name in _listed(helpers)]
        self.spares = [self._path(name) for name in _listed(spares)]
        self.size, self.cases = _count("size", size, self.place), _count("cases", cases, self.place)
        self.timeout, self.tolerance = _seconds(timeout, self.place), _tolerance(tolerance, self.place)
        self.penalties = read_penalties(penalties, f"{self.place}: ")
        self.backtracking, self.first_line = backtracking, first_line
        self.predicates: dict[Indicator, Predicate] = {}
        self.tolerance_notes: dict[Tolerance, Note] = {}
        self.bare_names = bare_names
        self._session: Prolog | None = None
        self._lock = threading.Lock()
        self.loader: Callable[[], Assignment] | None = None  # makes it again, if it came from a file

    def __reduce__(self) -> tuple[Callable[[], Assignment], tuple[()]]:
        """It holds functions and a session, which cannot be sent to another process. That one runs its file."""
        if self.loader is None:
            raise CheckError("an Assignment cannot be sent to another process; pass its file as assignment= instead")
        return self.loader, ()

    @property
    def model(self) -> Prolog:
        """A session that has the helpers and the model answer loaded, for generators and judges to call."""
        with self._lock:
            if self._session is None:
                session = Prolog(timeout=10 * self.timeout)
                with session.capture():
                    for file in (*self.helpers, self.model_file):
                        session.consult(file)
                    session.once("set_random(seed(1))")
                self._session = session
            return self._session

    def predicate(
        self,
        indicator: str,
        /,
        *,
        marks: float | Fraction | None = None,
        examples: Iterable[Arguments | str] | Mapping[str, Arguments | str] = (),
        answers: Literal["first", "all", "set"] = "first",
        judge: Judge | None = None,
        output: bool = False,
        advisory: bool | tuple[str, str] = False,
        timeout: float | None = None,
        tolerance: float | None = None,
        size: int | None = None,
        cases: int | None = None,
        forbid: Iterable[str] = (),
        require: Iterable[str] = (),
        name: str | None = None,
        sample: Callable[[int], Iterable[Arguments]] | None = None,
        placeholders: bool = False,
        tolerate: Iterable[Tolerance] = (),
        name_parts: PartNamer | None = None,
    ) -> Callable[[_Function], _Function]:
        """Test `indicator`, such as "runs/2", on its examples and on the decorated generator's cases."""
        _, place = _caller()
        predicate = self._declared(indicator, marks, place)
        predicate.forbid += [_rule(item, place) for item in _listed(forbid)]
        predicate.require += [_rule(item, place) for item in _listed(require)]
        if answers not in ("first", "all", "set"):
            _refuse(place, f'answers is "first", "all" or "set", not {answers!r}')
        tolerance = self.tolerance if tolerance is None else _tolerance(tolerance, place)
        judging = Judging(answers, judge, output, placeholders, tuple(tolerate), name_parts, tolerance)
        limit = self.timeout if timeout is None else _seconds(timeout, place)
        largest = self.size if size is None else _count("size", size, place)
        count = self.cases if cases is None else _count("cases", cases, place)

        def add(title: str, **source: Any) -> None:
            taken = {test.name for test in predicate.tests}
            titles = (title, *(f"{title} ({number})" for number in range(2, len(taken) + 2)))
            unique = next(one for one in titles if one not in taken)
            note = Note(*advisory) if isinstance(advisory, tuple) else Note("advisory", f"does not pass {unique}")
            predicate.tests.append(Test(predicate, unique, place, judging, limit, note if advisory else None, **source))

        if isinstance(examples, Mapping):
            named = list(examples.items())
        else:
            earlier = sum(test.example is not None for test in predicate.tests)
            named = [(f"example {number}", example) for number, example in enumerate(examples, earlier + 1)]
        for title, example in named:
            if not isinstance(example, str | list | tuple):
                _refuse(place, f"an example is a list of all the goal's arguments, not {example!r}")
            add(title, example=example)

        def decorate(generator: _Function) -> _Function:
            title = name or getattr(generator, "__name__", "generated")
            add(title, generator=generator, sample=sample, size=largest, cases=count)
            return generator

        return decorate

    def note(self, kind: str, message: str) -> Callable[[_Function], _Function]:
        """Decorates a function for `tolerate`: a project that passes only thanks to it gets this note."""

        def decorate(tolerance: _Function) -> _Function:
            self.tolerance_notes[tolerance] = Note(kind, message)
            return tolerance

        return decorate

    def _declared(self, indicator: str, marks: float | Fraction | None, place: str) -> Predicate:
        name, arity = _indicator(indicator, place)
        label = name if self.bare_names else f"{name}/{arity}"
        predicate = self.predicates.setdefault((name, arity), Predicate(name, arity, label, place))
        if marks is not None:
            if not isinstance(marks, int | float | Fraction) or not 0 <= marks < 1e9:
                _refuse(place, f"marks is a number, 0 or more, not {marks!r}")
            if predicate.declared_marks not in (None, Fraction(str(marks))):
                _refuse(place, f"{indicator} has other marks already; give them once, for all its tests")
            predicate.declared_marks = Fraction(str(marks))
        return predicate

    def _path(self, name: str | os.PathLike[str]) -> Path:
        path = Path(os.path.abspath(self.file.parent / name))
        if not path.is_file() and not (path := Path(f"{path}.pl")).is_file():
            _refuse(self.place, f"there is no file {os.fspath(name)} in {self.file.parent}")
        return path


def _caller() -> tuple[Path, str]:
    """The file that called the function that called this one, and its name and line for messages."""
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    caller = frame.f_back.f_back
    file = Path(os.path.abspath(caller.f_code.co_filename))
    return file, f"{file}:{caller.f_lineno}"


def _refuse(place: str, cause: str) -> NoReturn:
    raise CheckError(f"{place}: {cause}")


def _listed(items: Any) -> list[Any]:
    """One name on its own is a list of one, and not of its letters."""
    return [items] if isinstance(items, str | os.PathLike) else list(items)


def _count(name: str, value: int, place: str) -> int:
    if not isinstance(value, int) or not 1 <= value <= 100_000:
        _refuse(place, f"{name} is a whole number from 1 to 100,000, not {value!r}")
    return value


def _seconds(value: float, place: str) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1e6:
        _refuse(place, f"timeout is a positive number of seconds, not {value!r}")
    return value


def _tolerance(value: float | None, place: str) -> float | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1):
        _refuse(place, f"tolerance is a number from 0 up to 1, such as 1e-6, not {value!r}")
    return value


def _indicator(text: str, place: str) -> Indicator:
    parts = re.fullmatch(r"\(?'?(.+?)'?\)?\s*(//?)\s*(\d+)", text.strip()) if isinstance(text, str) else None
    if parts is None:
        _refuse(place, f'a predicate is written as "name/arity", not {text!r}')
    return parts[1], int(parts[3]) + (2 if parts[2] == "//" else 0)


def _rule(item: str, place: str) -> Indicator | str:
    return RECURSION if item == RECURSION else _indicator(item, place)
