"""The objects of `--json`, which are also what a folder of marks stores. In Python their keys are attributes too."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from ..failures import Status
from ..records import Adjustment, Evidence, Outcome, Remark, Scheme, Source
from ..scoring import Grade, Result
from .case_records import CaseRecord, Record, case_record, read_case, those_with_a_value
from .wording import number

_Record = TypeVar("_Record", bound=Record)


class ResultRecord(CaseRecord):
    """One test. Only one that did not pass has the keys of a case, and only a hidden one has `hidden`."""

    name: str
    predicate: str
    source: Source
    status: Status
    score: float
    max_score: float
    hidden: bool


class RemarkRecord(Record):
    """An error, a penalty or a note. Only a penalty has `marks`, and a note may have `predicate` and `case`."""

    kind: str
    message: str
    lines: list[int]
    marks: float
    predicate: str
    case: CaseRecord
    hidden: bool


class AdjustmentRecord(Record):
    """A row of `adjustments.csv`. One that is only a comment has None for its marks."""

    item: str
    marks: float | None
    comment: str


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
    loaded: list[str]


class MarkRecord(ReportRecord):
    """The report of one student's project, with their name and their grade."""

    student: str
    grade: float
    max_grade: float
    adjustments: list[AdjustmentRecord]
    marked_with: str


def as_record(grade: Grade) -> ReportRecord:
    """It holds no times, so that two runs give the same one."""
    evidence, visible, hidden = grade.evidence, grade.visible, grade.hidden

    def of_both(records: Callable[[Grade], Iterable[_Record]]) -> list[_Record]:
        flagged = [type(one)(one, hidden=True) for one in records(hidden)] if hidden else []
        return [*records(visible), *flagged]

    return ReportRecord(
        file=evidence.file or None,
        score=number(grade.score),
        max_score=number(grade.max_score),
        passed=grade.passed,
        errors=of_both(lambda one: map(_remark, one.errors)),
        penalties=list(map(_remark, grade.penalties)),
        notes=of_both(lambda one: map(_remark, one.notes)),
        tests=of_both(lambda one: map(_result, one.tests)),
        skipped=grade.skipped if grade.tests else [],
        **those_with_a_value(loaded=list(evidence.loaded), marked_with=grade.marked_with),
    )


def as_mark_record(grade: Grade) -> MarkRecord:
    adjustments = [
        AdjustmentRecord(item=item, marks=None if marks is None else number(marks), comment=comment)
        for item, marks, comment in grade.adjustments
    ]
    totals = {"grade": number(grade.final), "max_grade": number(grade.max_grade)}
    return MarkRecord(student=grade.student, **totals, **as_record(grade), adjustments=adjustments)


def json_line(grade: Grade) -> str:
    return json.dumps(as_mark_record(grade) if grade.student else as_record(grade))


def _result(test: Result) -> ResultRecord:
    names = {"name": test.name, "predicate": test.predicate, "source": test.source, "status": test.status}
    case = case_record(test.failure) if test.failure else {}
    return ResultRecord(names, score=number(test.score), max_score=number(test.marks), **case)


def _remark(remark: Remark) -> RemarkRecord:
    case = remark.case and case_record(remark.case)
    more = those_with_a_value(marks=number(remark.marks), predicate=remark.predicate, case=case)
    return RemarkRecord(kind=remark.kind, message=remark.message, lines=list(remark.lines), **more)


def read_grade(record: Mapping[str, Any], scheme: Scheme) -> Grade:
    """The reverse of `as_mark_record`. Its penalties are the record's, since one student's may differ."""
    evidence = dataclasses.replace(
        _read_evidence(record, hidden=False),
        loaded=tuple(record.get("loaded", ())),
        hidden=_read_evidence(record, hidden=True) if scheme.hidden else None,
    )
    costs = {penalty["kind"]: Fraction(str(penalty["marks"])) for penalty in record["penalties"]}
    adjustments = tuple(
        Adjustment(one["item"], None if one["marks"] is None else Fraction(str(one["marks"])), one["comment"])
        for one in record.get("adjustments", ())
    )
    student, marked_with = str(record["student"]), record.get("marked_with", "")
    if any(scheme.penalties.get(note.kind, 0) != costs.get(note.kind, 0) for note in evidence.notes):
        scheme = dataclasses.replace(scheme, penalties=costs)
    return Grade(scheme, evidence, student, marked_with, adjustments)


def _read_evidence(record: Mapping[str, Any], hidden: bool) -> Evidence:
    """That of one set of tests."""
    tests, errors, notes = (
        [one for one in some if one.get("hidden", False) == hidden]
        for some in (record["tests"], record["errors"], record["penalties"] + record["notes"])
    )
    outcomes, file = {test["name"]: Outcome(read_case(test)) for test in tests}, record["file"] or ""
    return Evidence(file, bool(file), outcomes, tuple(map(_read_remark, errors)), tuple(map(_read_remark, notes)))


def _read_remark(remark: Mapping[str, Any]) -> Remark:
    case = read_case(remark["case"]) if "case" in remark else None
    return Remark(
        remark["kind"], remark["message"], tuple(remark["lines"]), predicate=remark.get("predicate", ""), case=case
    )
