"""One student's result, and its JSON object, from which a later run can read it back."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from .records import Clause, Failure, Remark, Report, Result
from .reports.data import as_record
from .reports.records import ReportRecord
from .reports.wording import number, summary


class MarkRecord(ReportRecord):
    """The report of one student's project, with their name and their grade."""

    student: str
    grade: float


class Mark(NamedTuple):
    """The totals are to be taken from `record`, because a report that was read back has only rounded marks."""

    record: MarkRecord
    report: Report

    @property
    def to_fix(self) -> str:
        offends = self.report.penalties or not self.record.passed
        return summary(self.report) or ("penalties" if offends else "")


def mark_of(student: str, report: Report) -> Mark:
    record = MarkRecord(student=student, grade=number(max(report.score - report.penalty, Fraction(0))))
    record.update(as_record(report))
    if not report.found:
        record.file = None
    return Mark(record, report)


def read_mark(line: str | bytes) -> Mark:
    """The reverse of `json.dumps(mark.record)`."""
    record = MarkRecord(json.loads(line))
    tests = [
        Result(test["name"], test["predicate"], test["source"], _fraction(test["max_score"]), _failure(test))
        for test in record["tests"]
    ]
    report = Report(record["file"] or "", _fraction(record["max_score"]), found=record["file"] is not None, tests=tests)
    report.errors, report.penalties, report.notes = (
        [_remark(remark) for remark in record[key]] for key in ("errors", "penalties", "notes")
    )
    report.skipped = record["skipped"]
    if not isinstance(record["student"], str) or not all(record[key] >= 0 for key in ("grade", "score")):
        raise ValueError("a result needs a student's name, a grade and a score")
    return Mark(record, report)


def _failure(case: Mapping[str, Any]) -> Failure | None:
    if case.get("status") == "passed":
        return None
    texts = {field.name: case[field.name] for field in dataclasses.fields(Failure) if field.name in case}
    suspects = tuple(map(Clause, case["lines"], case["clauses"])) if "lines" in case else None
    return Failure(**{"status": "failed", "message": "", **texts, "suspects": suspects})


def _remark(remark: Mapping[str, Any]) -> Remark:
    case = _failure(remark["case"]) if "case" in remark else None
    marks = _fraction(remark.get("marks", 0))
    return Remark(remark["kind"], remark["message"], tuple(remark["lines"]), marks, remark.get("predicate", ""), case)


@functools.lru_cache(1024)
def _fraction(rounded: float) -> Fraction:
    """The simplest fraction that JSON shows as this number, so that three tests worth 0.3333 add up to 1 again."""
    fractions = (Fraction(round(rounded * denominator), denominator) for denominator in itertools.count(1))
    return next(fraction for fraction in fractions if number(fraction) == round(rounded, 4))
