"""What a check finds."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

Status = Literal["passed", "failed", "error", "timeout", "missing"]
Source = Literal["example", "generated", "suite"]
PENALTY_KINDS = ("non_ascii", "warnings")


class CheckError(Exception):
    """The check cannot start: there is nothing to check, or nothing to check it with."""


class Clause(NamedTuple):
    """A clause of the project, as its author wrote it."""

    line: int
    source: str


@dataclass(frozen=True)
class Failure:
    """Why a test did not pass. The texts that do not apply are empty."""

    status: Status
    message: str
    goal: str = ""
    expected: str = ""
    actual: str = ""
    difference: str = ""
    output: str = ""
    caused_by: str = ""  # the predicate whose fault this is, if that is another one
    suspects: tuple[Clause, ...] | None = None  # the likeliest culprit first; None where none is looked for


@dataclass(frozen=True)
class Result:
    """One test of one file."""

    name: str
    predicate: str
    source: Source
    marks: Fraction
    failure: Failure | None = None
    seconds: float = field(default=0.0, compare=False)

    @property
    def status(self) -> Status:
        return self.failure.status if self.failure else "passed"

    @property
    def score(self) -> Fraction:
        return Fraction(0) if self.failure else self.marks


@dataclass(frozen=True)
class Remark:
    """A load error, a penalty or a note: something about the file that is not a test."""

    kind: str
    message: str
    lines: tuple[int, ...] = ()
    marks: Fraction = Fraction(0)  # what a penalty costs
    predicate: str = ""
    case: Failure | None = None


@dataclass
class Report:
    """All that is known about one file."""

    file: str
    max_score: Fraction
    strict: bool = False
    found: bool = True
    tests: list[Result] = field(default_factory=list)
    errors: list[Remark] = field(default_factory=list)
    penalties: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # the names of the tests that the suite leaves out for all

    @property
    def score(self) -> Fraction:
        return sum((test.score for test in self.tests), Fraction(0))

    @property
    def penalty(self) -> Fraction:
        return sum((penalty.marks for penalty in self.penalties), Fraction(0))

    @property
    def offences(self) -> list[Remark]:
        """What `strict` fails a file for: its penalties, and the notes that a course could make penalties of."""
        return self.penalties + [note for note in self.notes if note.kind in PENALTY_KINDS]

    @property
    def passed(self) -> bool:
        failed = any(test.failure for test in self.tests) or (self.strict and self.offences)
        return bool(self.tests) and not failed and not self.errors

    def groups(self) -> list[Group]:
        """The tests of each predicate together. A test that names none is a group of its own."""
        grouped: dict[str, list[Result]] = {}
        for test in self.tests:
            grouped.setdefault(test.predicate or test.name, []).append(test)
        return [Group(name, tests) for name, tests in grouped.items()]


@dataclass(frozen=True)
class Group:
    name: str
    tests: list[Result]

    @property
    def score(self) -> Fraction:
        return sum((test.score for test in self.tests), Fraction(0))

    @property
    def marks(self) -> Fraction:
        return sum((test.marks for test in self.tests), Fraction(0))

    @property
    def failure(self) -> Failure | None:
        """The smallest failure that is this predicate's own fault, or else the smallest of all."""
        failures = [test.failure for test in self.tests if test.failure]
        return min(failures, key=lambda one: (bool(one.caused_by), len(one.goal), len(one.expected)), default=None)


def clipped(text: str, most: int = 2000) -> str:
    """`text`, cut short if it is long."""
    return text if len(text) <= most else f"{text[:most]} ... ({len(text) - most:,} more characters)"


def read_penalties(declared: Mapping[str, float | Fraction], place: str = "") -> dict[str, Fraction]:
    for kind, marks in declared.items():
        if kind not in PENALTY_KINDS:
            raise CheckError(f"{place}a penalty is for {' or '.join(PENALTY_KINDS)}, not {kind!r}")
        if not isinstance(marks, int | float | Fraction) or not 0 <= marks < 1e9:
            raise CheckError(f"{place}the penalty for {kind} is a number of marks, 0 or more, not {marks!r}")
    return {kind: Fraction(str(marks)) for kind, marks in declared.items()}


def read_marks(text: str, place: str) -> Fraction:
    """The first figure of `text`, with a decimal point or comma."""
    figure = re.match(r"\s*(\d+(?:[.,]\d+)?|[.,]\d+)", text)
    if figure is None:
        raise CheckError(f"{place}: the marks should be a number, not {clipped(text.strip(), 40)!r}")
    return Fraction(figure[1].replace(",", "."))
