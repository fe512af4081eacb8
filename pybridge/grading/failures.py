"""What is known of one case that went wrong."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..source.tokens import Clause
from ..why.explanation import Explanation

Status = Literal["passed", "failed", "error", "timeout", "missing"]
CASE_TEXTS = ("message", "goal", "expected", "actual", "difference", "output", "caused_by")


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
    why: Explanation | None = None  # of the run that failed
    unloaded: str = ""  # the hand-out that has a predicate which the project lacks

    def __post_init__(self) -> None:
        """A project can forge what its process replies. That must fail here, and not in the class's reports."""
        if not all(isinstance(getattr(self, name), str) for name in CASE_TEXTS):
            raise TypeError("the details of a failure must be text")
