"""What a run is to test, and what it finds. `scoring.py` turns the two into marks."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from .failures import Failure

Source = Literal["example", "generated", "suite"]
PENALTY_KINDS = {"non_ascii": "the file has non-ASCII characters", "warnings": "the file loads with warnings"}
UNEXPECTED = "unexpected"  # the kind of an error that pysolve could not account for
HIDDEN = "hidden: "  # what stands before a hidden test or predicate wherever the teacher sees both sets


class CheckError(Exception):
    """The check cannot start: there is nothing to check, or nothing to check it with."""


class Test(NamedTuple):
    name: str
    predicate: str
    marks: Fraction
    source: Source = "suite"
    aliases: tuple[str, ...] = ()  # the other names that --only knows it by
    line: int = 0  # where a plunit test starts


@dataclass(frozen=True)
class Scheme:
    """The part of a plan that decides marks. It is the same for every student."""

    tests: tuple[Test, ...]
    skipped: tuple[str, ...] = ()  # the names of the tests that the suite leaves out for all
    penalties: Mapping[str, Fraction] = field(default_factory=dict)
    strict: bool = False
    hidden: Scheme | None = None  # the hidden tests, which have no penalties of their own
    manual: Mapping[str, Fraction] = field(default_factory=dict)  # the most that a person may give for each item

    @functools.cached_property
    def visible(self) -> Scheme:
        return Scheme(self.tests, self.skipped, self.penalties, self.strict)

    @functools.cached_property
    def columns(self) -> dict[str, Fraction]:
        """The marks of each predicate, and of each test that names none, under its heading in the gradebook."""
        columns: dict[str, Fraction] = {}
        for test in self.tests:
            heading = test.predicate or test.name
            columns[heading] = columns.get(heading, Fraction(0)) + test.marks
        hidden = self.hidden.columns if self.hidden else {}
        return columns | {HIDDEN + heading: marks for heading, marks in hidden.items()}

    @functools.cached_property
    def max_score(self) -> Fraction:
        return sum(self.columns.values(), Fraction(0))

    @property
    def max_grade(self) -> Fraction:
        return self.max_score + sum(self.manual.values())


class Adjustment(NamedTuple):
    """What a person decided about one student's grade."""

    item: str  # a manual item, a column of the gradebook or a penalty's kind; if empty, the marks are added
    marks: Fraction | None  # with none, it is only a comment
    comment: str = ""


@dataclass(frozen=True)
class Remark:
    """An error or a note: something about the project that is not a test. A grade makes penalties of some notes."""

    kind: str
    message: str
    lines: tuple[int, ...] = ()
    marks: Fraction = Fraction(0)  # what a penalty costs
    predicate: str = ""
    case: Failure | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.message, str) and all(0 <= line < 2**31 for line in self.lines)):
            raise TypeError("a remark needs a text, and the numbers of lines")


class Outcome(NamedTuple):
    """How one test went on one project."""

    failure: Failure | None = None
    skipped: bool = False  # the test did not run, as when its condition is false
    stopped: bool = False  # it ran out of time, halted or crashed
    notes: tuple[Remark, ...] = ()
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.skipped


@dataclass(frozen=True)
class Evidence:
    """What each test did on one project, and what loading it said. It holds no marks."""

    file: str
    found: bool = True
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)  # by the test's name; empty if none could run
    errors: tuple[Remark, ...] = ()
    notes: tuple[Remark, ...] = ()
    loaded: tuple[str, ...] = ()  # the teacher's files that the project got by loading them
    hidden: Evidence | None = None  # all that came from processes that ran hidden tests; the rest holds none of it
    sources: Mapping[str, str] = field(default_factory=dict)  # the student's Prolog files, the project first


def clipped(text: str, most: int = 2000) -> str:
    """`text`, cut short if it is long."""
    return text if len(text) <= most else f"{text[:most]} ... ({len(text) - most:,} more characters)"
