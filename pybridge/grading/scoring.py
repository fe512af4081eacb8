"""From a plan's scheme, the evidence on one project and any adjustments to its marks, in exact fractions."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from .failures import Failure, Status
from .records import HIDDEN, PENALTY_KINDS, UNEXPECTED, Adjustment, Evidence, Remark, Scheme, Source


class Result(NamedTuple):
    """One test of one project."""

    name: str
    predicate: str
    source: Source
    marks: Fraction
    failure: Failure | None = None
    seconds: float = 0.0

    @property
    def status(self) -> Status:
        return self.failure.status if self.failure else "passed"

    @property
    def score(self) -> Fraction:
        return Fraction(0) if self.failure else self.marks


class Group(NamedTuple):
    """The tests of one predicate, or else one test that names none."""

    name: str
    tests: list[Result]

    @property
    def score(self) -> Fraction:
        return _sum([test.marks for test in self.tests if not test.failure])

    @property
    def marks(self) -> Fraction:
        return _sum([test.marks for test in self.tests])

    @property
    def failure(self) -> Failure | None:
        """The smallest failure that is this predicate's own fault, or else the smallest of all."""
        failures = [test.failure for test in self.tests if test.failure]
        return min(failures, key=lambda one: (bool(one.caused_by), len(one.goal), len(one.expected)), default=None)


@dataclass(frozen=True)
class Grade:
    """The marks of one project. In a class, it also has its student and the teacher's adjustments.

    Its lists cover both sets of tests, and what comes from the hidden set starts with `hidden: `.
    """

    scheme: Scheme
    evidence: Evidence
    student: str = ""
    marked_with: str = ""  # the options in which this student's run differed from the class's
    adjustments: tuple[Adjustment, ...] = ()

    @cached_property
    def visible(self) -> Grade:
        """The visible tests alone, with the penalties."""
        evidence = self.evidence
        return Grade(
            self.scheme.visible,
            Evidence(evidence.file, evidence.found, evidence.outcomes, evidence.errors, evidence.notes),
            self.student,
        )

    @cached_property
    def hidden(self) -> Grade | None:
        """The hidden tests alone, under their own names."""
        evidence = self.evidence.hidden or Evidence(self.evidence.file)
        return Grade(self.scheme.hidden, evidence) if self.scheme.hidden else None

    @cached_property
    def tests(self) -> list[Result]:
        outcomes = self.evidence.outcomes
        visible = [
            Result(test.name, test.predicate, test.source, test.marks, outcome.failure, outcome.seconds)
            for test in self.scheme.tests
            if (outcome := outcomes.get(test.name)) is not None
        ]
        return visible + list(map(_labelled_test, self.hidden.tests if self.hidden else ()))

    @cached_property
    def groups(self) -> list[Group]:
        grouped: dict[str, list[Result]] = {}
        for test in self.tests:
            grouped.setdefault(test.predicate or test.name, []).append(test)
        return [Group(name, tests) for name, tests in grouped.items()]

    @property
    def skipped(self) -> list[str]:
        return [*self.scheme.skipped, *(HIDDEN + name for name in (self.hidden.skipped if self.hidden else ()))]

    @property
    def errors(self) -> list[Remark]:
        return [*self.evidence.errors, *map(_labelled_remark, self.hidden.errors if self.hidden else ())]

    @property
    def penalties(self) -> list[Remark]:
        costs = self.scheme.penalties
        return [replace(note, marks=costs[note.kind]) for note in self.evidence.notes if costs.get(note.kind)]

    @property
    def notes(self) -> list[Remark]:
        visible = [note for note in self.evidence.notes if not self.scheme.penalties.get(note.kind)]
        return visible + list(map(_labelled_remark, self.hidden.notes if self.hidden else ()))

    @property
    def offences(self) -> list[Remark]:
        """What a strict scheme fails a project for, whether or not it costs marks."""
        return [note for note in self.evidence.notes if note.kind in PENALTY_KINDS]

    @cached_property
    def scores(self) -> dict[str, Fraction]:
        """What the tests gave in each column of the gradebook. That is 0 where they could not run."""
        return dict.fromkeys(self.scheme.columns, Fraction(0)) | {group.name: group.score for group in self.groups}

    @cached_property
    def score(self) -> Fraction:
        return _sum(self.scores.values())

    @property
    def max_score(self) -> Fraction:
        return self.scheme.max_score

    @property
    def max_grade(self) -> Fraction:
        return self.scheme.max_grade

    @property
    def costs(self) -> dict[str, Fraction]:
        """The penalty of each kind, before any adjustment."""
        kinds = [kind for kind in PENALTY_KINDS if kind not in self.scheme.columns]
        return dict.fromkeys(kinds, Fraction(0)) | {penalty.kind: penalty.marks for penalty in self.penalties}

    @cached_property
    def given(self) -> dict[str, Fraction]:
        """The marks that the teacher gave to named items."""
        return {one.item: one.marks for one in self.adjustments if one.item and one.marks is not None}

    @property
    def adjusted_scores(self) -> dict[str, Fraction]:
        return {column: self.given.get(column, score) for column, score in self.scores.items()}

    @property
    def penalty(self) -> Fraction:
        """What the penalties take off, once they are adjusted."""
        replaced = {kind: marks for kind, marks in self.given.items() if kind not in self.scheme.columns}
        return sum((replaced.get(kind, cost) for kind, cost in self.costs.items()), Fraction(0))

    @property
    def added(self) -> Fraction:
        """The sum of the adjustments that name no item."""
        return sum((one.marks for one in self.adjustments if one.marks and not one.item), Fraction(0))

    @property
    def unmarked_items(self) -> list[str]:
        return [item for item in self.scheme.manual if item not in self.given]

    @cached_property
    def final(self) -> Fraction:
        """All the marks less the penalties, held between 0 and the maximum."""
        manual = sum(self.given.get(item, 0) for item in self.scheme.manual)
        total = _sum(self.adjusted_scores.values()) + manual + self.added - self.penalty
        return min(max(total, Fraction(0)), self.max_grade)

    @property
    def passed(self) -> bool:
        failed = any(test.failure for test in self.tests) or (self.scheme.strict and self.offences)
        return bool(self.tests) and not failed and not self.errors

    @property
    def unexpected(self) -> list[Remark]:
        return [error for error in self.errors if error.kind == UNEXPECTED]

    @property
    def is_unexplained(self) -> bool:
        """Whether an unexpected error ended the marking, and no person has given marks in its place."""
        is_settled = any(one.marks is not None and one.item not in self.scheme.manual for one in self.adjustments)
        return not is_settled and bool(self.unexpected)

    @property
    def is_publishable(self) -> bool:
        return not self.is_unexplained and not self.unmarked_items


def _sum(marks: Collection[Fraction]) -> Fraction:
    """Several times as fast as `sum`, which reduces the fraction at each step."""
    common = math.lcm(*(one.denominator for one in marks))
    return Fraction(sum(one.numerator * (common // one.denominator) for one in marks), common)


def _labelled_test(test: Result) -> Result:
    predicate = test.predicate and HIDDEN + test.predicate
    return test._replace(name=HIDDEN + test.name, predicate=predicate, failure=_labelled_case(test.failure))


def _labelled_remark(remark: Remark) -> Remark:
    return replace(remark, message=HIDDEN + remark.message, predicate=remark.predicate and HIDDEN + remark.predicate)


def _labelled_case(case: Failure | None) -> Failure | None:
    return replace(case, caused_by=HIDDEN + case.caused_by) if case and case.caused_by else case
