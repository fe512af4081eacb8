"""The words that all the formats share."""

from __future__ import annotations

from fractions import Fraction

from ..scoring import Grade


def number(marks: Fraction) -> int | float:
    return marks.numerator if marks.denominator == 1 else round(float(marks), 4)


def figure(marks: Fraction | float) -> str:
    return f"{float(marks):.2f}".rstrip("0").rstrip(".")


def total(grade: Grade) -> str:
    """A student's grade, or else the score of a project, which is before penalties."""
    return f"{figure(grade.final if grade.student else grade.score)}/{figure(grade.max_grade)}"


def deduction(penalty: Fraction | float) -> str:
    return f"-{figure(penalty)}" if penalty else ""


def signed(marks: Fraction) -> str:
    return f"{'-' if marks < 0 else '+'}{figure(abs(marks))}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def coverage(grade: Grade) -> str:
    """What a reader of the total must know about the tests that did not run."""
    if not grade.tests:
        return "no test ran"
    return f"{counted(len(grade.skipped), 'test')} skipped" if grade.skipped else ""
