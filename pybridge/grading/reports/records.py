"""The objects of `--json` as Python gives them: dicts whose keys are also attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..records import Source, Status


class Record(dict[str, Any]):
    """A JSON object. A key that it does not have is not an attribute either."""

    if not TYPE_CHECKING:  # a type checker should know only the keys that the subclasses declare

        def __getattr__(self, name: str) -> Any:
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"this record has no {name!r}; its keys are {', '.join(self)}") from None

        def __setattr__(self, name: str, value: Any) -> None:
            self[name] = value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class CaseRecord(Record):
    """What went wrong in one case. It has `message`, and those of the other keys that apply."""

    message: str
    goal: str
    expected: str
    actual: str
    difference: str
    output: str
    caused_by: str
    lines: list[int]
    clauses: list[str]


class ResultRecord(CaseRecord):
    """One test. Only one that did not pass has the keys of a case."""

    name: str
    predicate: str
    source: Source
    status: Status
    score: float
    max_score: float


class RemarkRecord(Record):
    """An error, a penalty or a note. Only a penalty has `marks`, and a note may have `predicate` and `case`."""

    kind: str
    message: str
    lines: list[int]
    marks: float
    predicate: str
    case: CaseRecord


class ReportRecord(Record):
    """All that is known about one project."""

    file: str | None
    score: float
    max_score: float
    passed: bool
    errors: list[RemarkRecord]
    penalties: list[RemarkRecord]
    notes: list[RemarkRecord]
    tests: list[ResultRecord]
    skipped: list[str]
