"""Reports for other programs."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from ..records import Failure, Remark, Report, Result
from .records import CaseRecord, RemarkRecord, ReportRecord, ResultRecord
from .wording import failure_text, number, remark_text, summary, visible

_FORMULA_STARTS = ("=", "+", "-", "@")
_CASE_TEXTS = ("message", "goal", "expected", "actual", "difference", "output", "caused_by")
_JUNIT_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_record(report: Report) -> ReportRecord:
    """The JSON object of a report. It holds no times, so that two runs give the same one."""
    return ReportRecord(
        file=report.file,
        score=number(report.score),
        max_score=number(report.max_score),
        passed=report.passed,
        errors=[_remark(error) for error in report.errors],
        penalties=[_remark(penalty) for penalty in report.penalties],
        notes=[_remark(note) for note in report.notes],
        tests=[_result(test) for test in report.tests],
        skipped=list(report.skipped),
    )


def json_line(report: Report) -> str:
    return json.dumps(as_record(report))


def _result(test: Result) -> ResultRecord:
    record = ResultRecord(
        name=test.name,
        predicate=test.predicate,
        source=test.source,
        status=test.status,
        score=number(test.score),
        max_score=number(test.marks),
    )
    if test.failure:
        record.update(_case(test.failure))
    return record


def _case(failure: Failure) -> CaseRecord:
    record = CaseRecord({key: text for key in _CASE_TEXTS if (text := getattr(failure, key))})
    if failure.suspects is not None:
        record.lines = [clause.line for clause in failure.suspects]
        record.clauses = [clause.source for clause in failure.suspects]
    return record


def _remark(remark: Remark) -> RemarkRecord:
    record = RemarkRecord(kind=remark.kind, message=remark.message, lines=list(remark.lines))
    if remark.marks:
        record.marks = number(remark.marks)
    if remark.predicate:
        record.predicate = remark.predicate
    if remark.case:
        record.case = _case(remark.case)
    return record


def gradebook(reports: Sequence[Report]) -> str:
    """CSV: a row for each file, and a column for each predicate, or for each test that names none."""
    scores = [{group.name: number(group.score) for group in report.groups()} for report in reports]
    columns = list(dict.fromkeys(name for row in scores for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", "score", "max_score", "penalty", *map(text_cell, columns), "to_fix"])
    for report, row in zip(reports, scores):
        totals = number(report.score), number(report.max_score), number(report.penalty)
        parts = [row.get(name, 0) for name in columns]
        writer.writerow([text_cell(report.file), *totals, *parts, text_cell(summary(report))])
    return text.getvalue()


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even one that splits cells at semicolons."""
    parts = visible(text).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


class _JUnitCase(NamedTuple):
    name: str
    element: str = ""  # "failure", "error" or "skipped"; a case that passed has none
    kind: str = ""
    text: str = ""
    seconds: float = 0.0


def junit(reports: Sequence[Report]) -> str:
    root = ElementTree.Element("testsuites", name="pysolve check")
    for report in reports:
        file = visible(report.file)
        suite = ElementTree.SubElement(root, "testsuite", name=file)
        for name, element, kind, text, seconds in _junit_cases(report):
            case = ElementTree.SubElement(suite, "testcase", classname=file, name=visible(name), time=f"{seconds:.3f}")
            if element == "skipped":
                ElementTree.SubElement(case, element, message=text)
            elif element:
                text = visible(text, keep="\n")
                ElementTree.SubElement(case, element, type=kind, message=text.partition("\n")[0]).text = text
        remarks = "\n".join(map(remark_text, [*report.penalties, *report.notes]))
        ElementTree.SubElement(suite, "system-out").text = visible(remarks, keep="\n")
    for parent in (root, *root):
        for count, element in _JUNIT_COUNTS.items():
            parent.set(count, str(len(parent.findall(f".//{element}"))))
        parent.set("time", f"{sum(float(case.attrib['time']) for case in parent.iter('testcase')):.3f}")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _junit_cases(report: Report) -> Iterator[_JUnitCase]:
    """Whatever fails the check is a failing case, even if it is not a test."""
    if report.errors:
        yield _JUnitCase("loading", "error", "error", "\n".join(map(remark_text, report.errors)))
    if report.strict and report.offences:
        yield _JUnitCase("penalties", "failure", "failed", "\n".join(map(remark_text, report.offences)))
    for test in report.tests:
        if test.failure:
            element = "failure" if test.status == "failed" else "error"
            yield _JUnitCase(test.name, element, test.status, failure_text(test.failure), test.seconds)
        else:
            yield _JUnitCase(test.name, seconds=test.seconds)
    for name in report.skipped:
        yield _JUnitCase(name, "skipped", text="the suite leaves this test out")
