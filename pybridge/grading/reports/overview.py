"""What the marks say about the class as a whole: their spread, shared failures, and tests that may be wrong."""

from __future__ import annotations

import collections
import math
import re
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..failures import Failure
from ..intake.names import natural_order
from ..records import clipped
from ..scoring import Grade
from .findings import failure_text, to_fix

# A test is doubted when this share of those who wrote its predicate fail it with one answer, and they are no
# fewer than this, and at least half of the class. Half of a class can share a real mistake, so half is too little.
_NEARLY_EVERYONE, _FEWEST_TO_DOUBT = 0.8, 3
_MOST_BANDS = 10
_UNLOADED = "unloaded"  # the note on a hand-out that was not loaded, which may cost even one student many marks


class SharedFailure(NamedTuple):
    """One way of failing a test or a predicate, and who failed in that way."""

    name: str
    failure: Failure
    students: list[str]


class Shared(NamedTuple):
    """Several students who fail one predicate, or have one kind of note, and the ways in which they do."""

    title: str
    students: list[str]
    ways: list[tuple[str, list[str]]]  # the words for each, and who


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


def averages(grades: Sequence[Grade]) -> tuple[float, float]:
    """The mean and the median."""
    finals = [float(grade.final) for grade in grades]
    return statistics.fmean(finals), statistics.median(finals)


def passes(grades: Sequence[Grade]) -> dict[str, int]:
    """How many students passed all the tests of each predicate, or each test that names none."""
    counts: dict[str, int] = {}
    for group in (group for grade in grades for group in grade.groups):
        counts[group.name] = counts.get(group.name, 0) + (group.failure is None)
    return counts


def spread(grades: Sequence[Grade]) -> list[Band]:
    """How many students have a grade in each of a few bands of a round width."""
    top, finals = float(grades[0].max_grade), [float(grade.final) for grade in grades]
    widths = (figure * 10.0**power for power in range(-1, 12) for figure in (1, 2, 5))
    width = next(width for width in widths if width * _MOST_BANDS >= top)
    counts = collections.Counter(math.floor(round(final / width, 6)) for final in finals if final < top)
    count = math.ceil(round(top / width, 6))
    bands = [Band(index * width, min((index + 1) * width, top), counts[index]) for index in range(count)]
    return [*bands, Band(top, top, sum(final >= top for final in finals))]


def shared_failures(grades: Sequence[Grade]) -> list[SharedFailure]:
    """The faults that several students must fix and that show in the same way, the commonest first."""
    shared = _grouped((group.name, group.failure, grade.student) for grade in grades for group in to_fix(grade))
    return sorted(shared, key=lambda one: (-len(one.students), natural_order(one.name), one.students))


def failing_together(grades: Sequence[Grade]) -> list[Shared]:
    """Each predicate that several students must fix, whatever their answers. Those with one answer are one way."""
    students: dict[str, list[str]] = {}
    for grade in grades:
        for group in to_fix(grade):
            students.setdefault(group.name, []).append(grade.student)
    alike, found = shared_failures(grades), []
    for name, failing in students.items():
        ways = [(failure_text(one.failure), one.students) for one in alike if one.name == name]
        grouped = {student for _, some in ways for student in some}
        others = [student for student in failing if student not in grouped]
        found += [Shared(name, failing, ways + [("", others)] * bool(others))] * (len(failing) > 1)
    return _commonest_first(found)


def shared_notes(grades: Sequence[Grade]) -> list[Shared]:
    """Each kind of note or penalty that several students have, by its predicate, and in one student's words."""
    kinds: dict[str, dict[str, tuple[str, list[str]]]] = {}
    for grade in grades:
        for note in (*grade.penalties, *grade.notes):
            topic = note.message if note.kind == _UNLOADED else note.predicate
            _, students = kinds.setdefault(note.kind, {}).setdefault(topic, (note.message.partition("\n")[0], []))
            students += [grade.student] * (grade.student not in students[-1:])
    found = []
    for kind, topics in kinds.items():
        ways = sorted(topics.values(), key=lambda way: -len(way[1]))
        students = list(dict.fromkeys(student for _, some in ways for student in some))
        found += [Shared(kind, students, ways)] * (len(students) > 1 or kind == _UNLOADED)
    return _commonest_first(found)


def _commonest_first(shared: Iterable[Shared]) -> list[Shared]:
    return sorted(shared, key=lambda one: (-len(one.students), natural_order(one.title)))


def waiting(grades: Sequence[Grade]) -> dict[str, list[str]]:
    """The students who have no marks yet for each manual item."""
    students: dict[str, list[str]] = {}
    for grade in grades:
        for item in grade.unmarked_items:
            students.setdefault(item, []).append(grade.student)
    return students


def doubts(grades: Sequence[Grade]) -> list[Doubt]:
    tests = [(test, grade.student) for grade in grades for test in grade.tests]
    tried = collections.Counter(test.name for test, _ in tests)
    missing = collections.Counter(test.name for test, _ in tests if test.status == "missing")
    own = ((test.name, test.failure, student) for test, student in tests if test.failure and not test.failure.caused_by)
    found = []
    for name, failure, students in _grouped(own):
        # When nobody at all has the predicate, the test may misspell it.
        written = _NEARLY_EVERYONE * (tried[name] - missing[name])
        needed = tried[name] if failure.status == "missing" else max(written, tried[name] / 2)
        if len(students) >= max(round(needed, 6), _FEWEST_TO_DOUBT) and failure.status != "timeout":
            found.append(Doubt(name, len(students), tried[name], failure))
    return sorted(found, key=lambda doubt: natural_order(doubt.test))


def teachers_files_loaded(grades: Sequence[Grade]) -> dict[str, int]:
    """How many projects loaded each hand-out themselves."""
    return collections.Counter(name for grade in grades for name in grade.evidence.loaded)


def _grouped(failures: Iterable[tuple[str, Failure | None, str]]) -> list[SharedFailure]:
    ways: dict[tuple[str, Failure], list[str]] = {}
    for name, failure, student in failures:
        if failure:
            ways.setdefault((name, _essence(failure)), []).append(student)
    return [SharedFailure(*way, sorted(names, key=natural_order)) for way, names in ways.items() if len(names) > 1]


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
