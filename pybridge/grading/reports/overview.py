"""What the marks say about the class as a whole: their spread, shared failures, and tests that may be wrong."""

from __future__ import annotations

import collections
import hashlib
import math
import re
import statistics
from dataclasses import dataclass, field
from typing import NamedTuple

from ..intake.names import natural_order
from ..records import Failure, clipped
from ..scoring import Mark
from .wording import number, to_fix

# A test is doubted when this share of those who wrote its predicate fail it with one answer, and they are no
# fewer than this, and at least half of the class. Half of a class can share a real mistake, so half is too little.
_NEARLY_EVERYONE, _FEWEST_TO_DOUBT = 0.8, 3
_MOST_BANDS = 10


class Row(NamedTuple):
    """All that is kept of a student's result while the others are marked."""

    student: str
    file: str | None
    grade: float
    score: float
    max_score: float
    penalty: float
    notes: int
    to_fix: str
    parts: dict[str, float]  # the score for each predicate, or for each test that names none


@dataclass
class SharedFailure:
    """One way of failing a test or a predicate, and who failed in that way."""

    name: str
    students: list[str] = field(default_factory=list)
    failure: Failure | None = None  # kept only once a second student has it, so that memory does not grow


class Doubt(NamedTuple):
    """A test that nearly everyone fails in the same way."""

    test: str
    alike: int
    out_of: int
    failure: Failure

    def __str__(self) -> str:
        answer = self.failure.actual or self.failure.message
        return (
            f"the test {self.test} may be wrong: {self.alike} of {self.out_of} students fail it with the same answer"
            f" ({clipped(' '.join(answer.split()), 200)})"
        )


class Band(NamedTuple):
    """The grades from `low` up to `high`. Full marks have a band of their own, where the two are equal."""

    low: float
    high: float
    students: int


class Overview:
    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self._by_test: dict[bytes, SharedFailure] = {}
        self._by_predicate: dict[bytes, SharedFailure] = {}
        self._tried: collections.Counter[str] = collections.Counter()
        self._missing: collections.Counter[str] = collections.Counter()
        self.parts: dict[str, float] = {}  # what each predicate is worth
        self.passes: collections.Counter[str] = collections.Counter()  # how many students passed all its tests

    def __contains__(self, student: str) -> bool:
        return student in self._rows

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, mark: Mark) -> None:
        record, report = mark
        groups = report.groups()
        totals = record.grade, record.score, record.max_score, number(report.penalty)
        parts = {group.name: number(group.score) for group in groups}
        self._rows[record.student] = Row(record.student, record.file, *totals, len(report.notes), mark.to_fix, parts)
        self.parts.update({group.name: number(group.marks) for group in groups})
        self.passes.update(group.name for group in groups if not group.failure)
        for test in report.tests:
            self._tried[test.name] += 1
            self._missing[test.name] += test.status == "missing"
            if test.failure and not test.failure.caused_by and test.status != "timeout":
                _count(self._by_test, test.name, test.failure, record.student)
        for group in to_fix(report):
            if group.failure:
                _count(self._by_predicate, group.name, group.failure, record.student)

    def rows(self) -> list[Row]:
        return [self._rows[name] for name in sorted(self._rows, key=natural_order)]

    @property
    def max_score(self) -> float:
        return max(row.max_score for row in self._rows.values())

    @property
    def mean(self) -> float:
        return statistics.fmean(row.grade for row in self._rows.values())

    @property
    def median(self) -> float:
        return statistics.median(row.grade for row in self._rows.values())

    def spread(self) -> list[Band]:
        """How many students have a grade in each of a few bands of a round width."""
        top = self.max_score
        widths = (figure * 10.0**power for power in range(-1, 9) for figure in (1, 2, 5))
        width = next(width for width in widths if width * _MOST_BANDS >= top)
        grades = [row.grade for row in self._rows.values()]
        counts = collections.Counter(math.floor(round(grade / width, 6)) for grade in grades if grade < top)
        bands = [
            Band(index * width, min((index + 1) * width, top), counts[index])
            for index in range(math.ceil(round(top / width, 6)))
        ]
        return [*bands, Band(top, top, sum(grade >= top for grade in grades))]

    def shared_failures(self) -> list[SharedFailure]:
        """The faults that several students must fix, the commonest first."""
        shared = [one for one in self._by_predicate.values() if one.failure]
        for one in shared:
            one.students.sort(key=natural_order)
        return sorted(shared, key=lambda one: (-len(one.students), natural_order(one.name), one.students))

    def doubts(self) -> list[Doubt]:
        doubts = []
        for shared in self._by_test.values():
            if shared.failure is None:
                continue
            count, tried = len(shared.students), self._tried[shared.name]
            if shared.failure.status == "missing":  # when nobody at all has the predicate, the test may misspell it
                needed: float = tried
            else:
                needed = max(_NEARLY_EVERYONE * (tried - self._missing[shared.name]), tried / 2)
            if count >= max(round(needed, 6), _FEWEST_TO_DOUBT):
                doubts.append(Doubt(shared.name, count, tried, shared.failure))
        return sorted(doubts, key=lambda doubt: natural_order(doubt.test))


def _count(ways: dict[bytes, SharedFailure], name: str, failure: Failure, student: str) -> None:
    essence = _essence(failure)
    digest = hashlib.sha256(ascii((name, essence)).encode()).digest()
    shared = ways.setdefault(digest, SharedFailure(name))
    shared.students.append(student)
    if len(shared.students) == 2:
        shared.failure = essence


def _essence(failure: Failure) -> Failure:
    """The failure without what belongs to one student's file, such as its clauses or what it printed on the way."""
    if failure.status == "missing":
        return Failure("missing", "the predicate is missing")
    if failure.status == "timeout":
        return Failure("timeout", "it runs out of time")
    texts = failure.message, failure.goal, failure.expected, failure.actual, failure.difference
    # Prolog numbers its variables by their place in memory, which differs from one project to the next.
    message, goal, expected, actual, difference = (re.sub(r"\b_G?[0-9]+\b", "_", text) for text in texts)
    return Failure(failure.status, message, goal, expected, actual, difference)
