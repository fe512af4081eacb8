"""From a plan's scheme and the evidence on one project to its marks, in exact fractions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from .failures import Failure, Status
from .records import PENALTY_KINDS, UNEXPECTED, Evidence, Remark, Scheme, Source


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
        return sum((test.score for test in self.tests), Fraction(0))

    @property
    def marks(self) -> Fraction:
        return sum((test.marks for test in self.tests), Fraction(0))

    @property
    def failure(self) -> Failure | None:
        """The smallest failure that is this predicate's own fault, or else the smallest of all."""
        failures = [test.failure for test in self.tests if test.failure]
        return min(failures, key=lambda one: (bool(one.caused_by), len(one.goal), len(one.expected)), default=None)


@dataclass(frozen=True)
class Grade:
    """The marks of one project. In a class, it also has its student."""

    scheme: Scheme
    evidence: Evidence
    student: str = ""
    marked_with: str = ""  # the options in which this student's run differed from the class's

    @property
    def tests(self) -> list[Result]:
        outcomes = self.evidence.outcomes
        return [
            Result(test.name, test.predicate, test.source, test.marks, outcome.failure, outcome.seconds)
            for test in self.scheme.tests
            if (outcome := outcomes.get(test.name)) is not None
        ]

    @property
    def groups(self) -> list[Group]:
        grouped: dict[str, list[Result]] = {}
        for test in self.tests:
            grouped.setdefault(test.predicate or test.name, []).append(test)
        return [Group(name, tests) for name, tests in grouped.items()]

    @property
    def errors(self) -> list[Remark]:
        return list(self.evidence.errors)

    @property
    def penalties(self) -> list[Remark]:
        costs = self.scheme.penalties
        return [replace(note, marks=costs[note.kind]) for note in self.evidence.notes if costs.get(note.kind)]

    @property
    def notes(self) -> list[Remark]:
        return [note for note in self.evidence.notes if not self.scheme.penalties.get(note.kind)]

    @property
    def offences(self) -> list[Remark]:
        """What a strict scheme fails a project for, whether or not it costs marks."""
        return [note for note in self.evidence.notes if note.kind in PENALTY_KINDS]

    @property
    def score(self) -> Fraction:
        return sum((test.score for test in self.tests), Fraction(0))

    @property
    def max_score(self) -> Fraction:
        return self.scheme.max_score

    @property
    def penalty(self) -> Fraction:
        return sum((penalty.marks for penalty in self.penalties), Fraction(0))

    @property
    def final(self) -> Fraction:
        """The score less the penalties, and at least 0."""
        return max(self.score - self.penalty, Fraction(0))

    @property
    def passed(self) -> bool:
        failed = any(test.failure for test in self.tests) or (self.scheme.strict and self.offences)
        return bool(self.tests) and not failed and not self.errors

    @property
    def is_unexplained(self) -> bool:
        """Whether an unexpected error ended the marking, so that a person must look at it."""
        return any(error.kind == UNEXPECTED for error in self.errors)
