"""What each audience sees of a grade. The teacher sees it whole; nothing but this file leaves anything out."""

from __future__ import annotations

import dataclasses

from ..records import UNEXPECTED, Remark
from ..scoring import Grade

_FOR_A_PERSON = Remark(UNEXPECTED, "this work could not be marked automatically, so the teacher must look at it")


def for_student(grade: Grade) -> Grade:
    """The grade without what is about the run, or the marker's machine, and not about the student's work."""
    errors = tuple(_FOR_A_PERSON if error.kind == UNEXPECTED else error for error in grade.errors)
    return dataclasses.replace(
        grade, evidence=dataclasses.replace(grade.evidence, errors=errors, loaded=()), marked_with=""
    )
