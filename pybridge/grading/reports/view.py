"""What a student may see of a grade. The teacher sees it whole; nothing but this file leaves anything out.

A student's page and Moodle's feedback are written from a `Feedback` alone. It is built up from what is allowed, so
whatever a grade comes to hold stays out of it. Of the hidden tests it takes numbers, and the predicates' names.
"""

from __future__ import annotations

import dataclasses
from fractions import Fraction
from typing import NamedTuple

from ..records import HIDDEN, UNEXPECTED, Adjustment, Remark
from ..scoring import Grade
from .wording import figure, signed

_FOR_A_PERSON = Remark(UNEXPECTED, "this work could not be marked automatically, so the teacher must look at it")


class Marks(NamedTuple):
    name: str
    score: Fraction
    most: Fraction


class Decision(NamedTuple):
    """An adjustment, or a manual item that waits for one, in words."""

    item: str
    effect: str
    comment: str


class Feedback(NamedTuple):
    student: str
    final: Fraction
    max_grade: Fraction
    is_provisional: bool
    score: Fraction  # of both sets of tests
    max_score: Fraction
    penalty: Fraction  # before any adjustment
    visible: Grade  # it has no hidden test, and no evidence from a process that ran one
    hidden: list[Marks]
    decisions: list[Decision]


def for_student(grade: Grade) -> Feedback:
    visible = grade.visible
    errors = [error for error in visible.errors if error.kind != UNEXPECTED] + [_FOR_A_PERSON] * grade.is_unexplained
    names = _hidden_names(grade)
    return Feedback(
        student=grade.student,
        final=grade.final,
        max_grade=grade.max_grade,
        is_provisional=not grade.is_publishable,
        score=grade.score,
        max_score=grade.max_score,
        penalty=visible.penalty,
        visible=dataclasses.replace(visible, evidence=dataclasses.replace(visible.evidence, errors=tuple(errors))),
        hidden=_hidden_marks(grade.hidden) if grade.hidden else [],
        decisions=[one._replace(item=names.get(one.item, one.item)) for one in decisions(grade)],
    )


def decisions(grade: Grade) -> list[Decision]:
    """As the teacher sees them."""
    mentioned = {one.item for one in grade.adjustments}
    waiting = [Adjustment(item, None) for item in grade.unmarked_items if item not in mentioned]
    return [
        Decision(one.item or ("comment" if one.marks is None else "adjustment"), _effect(one, grade), one.comment)
        for one in (*grade.adjustments, *waiting)
    ]


def _effect(adjustment: Adjustment, grade: Grade) -> str:
    item, marks, scheme = adjustment.item, adjustment.marks, grade.scheme
    if item in scheme.manual:
        return "not marked yet" if marks is None else f"{figure(marks)}/{figure(scheme.manual[item])}"
    if marks is None:
        return ""
    if not item:
        return signed(marks)
    if item in scheme.columns:
        return f"{figure(marks)}/{figure(scheme.columns[item])}, in place of {figure(grade.scores[item])}"
    cost = figure(grade.costs[item])
    return f"a penalty of {figure(marks)}, in place of {cost}" if marks else f"the penalty of {cost} is waived"


def _hidden_marks(hidden: Grade) -> list[Marks]:
    """A row for each predicate, and one for all the tests that name none."""
    rows: dict[str, Marks] = {}
    scores = {test.name: test.score for test in hidden.tests}
    for test in sorted(hidden.scheme.tests, key=lambda test: not test.predicate):
        name, score, most = rows.get(test.predicate, Marks(test.predicate, Fraction(0), Fraction(0)))
        rows[name] = Marks(name, score + scores.get(test.name, 0), most + test.marks)
    return [row._replace(name=row.name or ("other tests" if len(rows) > 1 else "all tests")) for row in rows.values()]


def _hidden_names(grade: Grade) -> dict[str, str]:
    """What to call each hidden column of the gradebook."""
    return {
        HIDDEN + (test.predicate or test.name): "a hidden test" + (test.predicate and f" of {test.predicate}")
        for test in (grade.scheme.hidden.tests if grade.scheme.hidden else ())
    }
