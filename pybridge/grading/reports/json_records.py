"""The objects of `--json`, which are also what a folder of marks stores. In Python their keys are attributes too."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..failures import Status
from ..records import Evidence, Outcome, Remark, Scheme, Source
from ..scoring import Grade, Result
from .case_records import CaseRecord, Record, case_record, read_case, those_with_a_value
from .wording import number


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
    loaded: list[str]


class MarkRecord(ReportRecord):
    """The report of one student's project, with their name and their grade."""

    student: str
    grade: float
    marked_with: str


def as_record(grade: Grade) -> ReportRecord:
    """It holds no times, so that two runs give the same one."""
    evidence = grade.evidence
    return ReportRecord(
        file=evidence.file or None,
        score=number(grade.score),
        max_score=number(grade.max_score),
        passed=grade.passed,
        errors=list(map(_remark, grade.errors)),
        penalties=list(map(_remark, grade.penalties)),
        notes=list(map(_remark, grade.notes)),
        tests=list(map(_result, grade.tests)),
        skipped=list(grade.scheme.skipped) if grade.tests else [],
        **those_with_a_value(loaded=list(evidence.loaded), marked_with=grade.marked_with),
    )


def as_mark_record(grade: Grade) -> MarkRecord:
    return MarkRecord(student=grade.student, grade=number(grade.final), **as_record(grade))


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
    outcomes = {test["name"]: Outcome(read_case(test)) for test in record["tests"]}
    errors, notes = (
        tuple(map(_read_remark, some)) for some in (record["errors"], record["penalties"] + record["notes"])
    )
    file, loaded = record["file"] or "", tuple(record.get("loaded", ()))
    costs = {penalty["kind"]: Fraction(str(penalty["marks"])) for penalty in record["penalties"]}
    evidence = Evidence(file, bool(file), outcomes, errors, notes, loaded)
    return Grade(
        dataclasses.replace(scheme, penalties=costs), evidence, str(record["student"]), record.get("marked_with", "")
    )


def _read_remark(remark: Mapping[str, Any]) -> Remark:
    case = read_case(remark["case"]) if "case" in remark else None
    return Remark(
        remark["kind"], remark["message"], tuple(remark["lines"]), predicate=remark.get("predicate", ""), case=case
    )
