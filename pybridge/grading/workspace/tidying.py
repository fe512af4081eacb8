"""Taking out of the evidence what differs from one run to the next, or is private to the marker."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ...paths import PROLOG
from ...why.explanation import Explanation
from ..failures import CASE_TEXTS, Failure
from ..records import Evidence, Remark

_SCRATCH = r"""(?:\w:)?/[^\s'"]*?/pysolve-\w+/scratch/(?:work/)?"""
_VARIABLE_NUMBER = r"(?<=\b_)G?\d{3,}\b"


def tidy(evidence: Evidence, folders: Iterable[Path]) -> Evidence:
    """Name files without the scratch folder or one of `folders`, and unbound variables without their numbers."""
    private = [folder for folder in (*folders, PROLOG.parent) if len(folder.parts) > 2]
    spellings = {text for folder in private for text in (f"{folder}{os.sep}", f"{folder.as_posix()}/")}
    places = [rf"(?<![\w/]){re.escape(text)}" for text in sorted(spellings, key=len, reverse=True)]
    unwanted = re.compile("|".join([_SCRATCH, _VARIABLE_NUMBER, *places]))

    def case(failure: Failure | None) -> Failure | None:
        if failure is None:
            return None
        texts = {name: unwanted.sub("", getattr(failure, name)) for name in CASE_TEXTS}
        return Failure(failure.status, **texts, suspects=failure.suspects, why=why(failure.why))

    def why(explanation: Explanation | None) -> Explanation | None:
        return None if explanation is None else explanation.edited(short)

    def short(text: str) -> str:
        """The project keeps the name that the report calls it by."""
        bare = unwanted.sub("", text)
        return evidence.file if bare != text and bare == Path(evidence.file).name else bare

    def remarks(some: Iterable[Remark]) -> tuple[Remark, ...]:
        return tuple(
            dataclasses.replace(one, message=unwanted.sub("", one.message), case=case(one.case)) for one in some
        )

    outcomes = {name: one._replace(failure=case(one.failure), notes=()) for name, one in evidence.outcomes.items()}
    return dataclasses.replace(
        evidence, outcomes=outcomes, errors=remarks(evidence.errors), notes=remarks(evidence.notes)
    )
