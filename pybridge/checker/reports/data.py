"""Reports for other programs."""

from __future__ import annotations

import csv
import dataclasses
import io
import json
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from ..results import Failure, Remark, Report
from .wording import failure_text, number, remark_text, summary, visible

_FORMULA_STARTS = ("=", "+", "-", "@")


def json_line(report: Report) -> str:
    tests = [
        {
            "name": test.name,
            "predicate": test.predicate,
            "source": test.source,
            "status": test.status,
            "score": number(test.score),
            "max_score": number(test.marks),
            **_details(test.failure),
        }
        for test in report.tests
    ]
    remarks = {key: list(map(_remark, getattr(report, key))) for key in ("errors", "penalties", "notes")}
    scores = {"score": number(report.score), "max_score": number(report.max_score)}
    return json.dumps({"file": report.file, **scores, "passed": report.passed, **remarks, "tests": tests})


def _details(failure: Failure | None) -> dict[str, Any]:
    fields = dataclasses.asdict(failure) if failure else {}
    return {key: value for key, value in fields.items() if value and key != "status"}


def _remark(remark: Remark) -> dict[str, Any]:
    optional = {"marks": number(remark.marks), "predicate": remark.predicate, "case": _details(remark.case)}
    always = {"kind": remark.kind, "message": remark.message, "lines": remark.lines}
    return always | {key: value for key, value in optional.items() if value}


def gradebook(reports: Sequence[Report]) -> str:
    """CSV: a row for each file, and a column for each predicate, or for each test that names none."""
    scores = [{group.name: number(group.score) for group in report.groups()} for report in reports]
    columns = list(dict.fromkeys(name for row in scores for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", "score", "max_score", "penalty", *map(_cell, columns), "to_fix"])
    for report, row in zip(reports, scores):
        totals = number(report.score), number(report.max_score), number(report.penalty)
        writer.writerow([_cell(report.file), *totals, *(row.get(name, 0) for name in columns), _cell(summary(report))])
    return text.getvalue()


def _cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even one that splits cells at semicolons."""
    parts = visible(text).split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def junit(reports: Sequence[Report]) -> str:
    root = ElementTree.Element("testsuites", name="pysolve check")
    for report in reports:
        file = visible(report.file)
        suite = ElementTree.SubElement(root, "testsuite", name=file)
        for name, tag, kind, text in _junit_cases(report):
            case = ElementTree.SubElement(suite, "testcase", classname=file, name=visible(name))
            if tag:
                text = visible(text, keep="\n")
                ElementTree.SubElement(case, tag, type=kind, message=text.partition("\n")[0]).text = text
        remarks = "\n".join(map(remark_text, [*report.penalties, *report.notes]))
        ElementTree.SubElement(suite, "system-out").text = visible(remarks, keep="\n")
    for element in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _junit_cases(report: Report) -> list[tuple[str, str, str, str]]:
    """The name, element, type and text of each case. Whatever fails the check is a failing case."""
    cases = []
    if report.errors:
        cases.append(("loading", "error", "error", "\n".join(map(remark_text, report.errors))))
    if report.strict and report.penalties:
        cases.append(("penalties", "failure", "failed", "\n".join(map(remark_text, report.penalties))))
    for test in report.tests:
        tag = {"passed": "", "failed": "failure"}.get(test.status, "error")
        cases.append((test.name, tag, test.status, failure_text(test.failure) if test.failure else ""))
    return cases
