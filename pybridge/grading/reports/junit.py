"""Grades as JUnit XML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from ...escaping import visible
from ..scoring import Grade
from .findings import failure_text, remark_text

_JUNIT_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


class _JUnitCase(NamedTuple):
    name: str
    element: str = ""  # "failure", "error" or "skipped"; a case that passed has none
    kind: str = ""
    text: str = ""
    seconds: float = 0.0


def junit(grades: Sequence[Grade]) -> str:
    root = ElementTree.Element("testsuites", name="pysolve check")
    for grade in grades:
        file = visible(grade.evidence.file)
        suite = ElementTree.SubElement(root, "testsuite", name=file)
        for name, element, kind, text, seconds in _junit_cases(grade):
            case = ElementTree.SubElement(suite, "testcase", classname=file, name=visible(name), time=f"{seconds:.3f}")
            if element == "skipped":
                ElementTree.SubElement(case, element, message=text)
            elif element:
                text = visible(text, keep="\n")
                ElementTree.SubElement(case, element, type=kind, message=text.partition("\n")[0]).text = text
        remarks = "\n".join(map(remark_text, [*grade.penalties, *grade.notes]))
        ElementTree.SubElement(suite, "system-out").text = visible(remarks, keep="\n")
    for parent in (root, *root):
        for count, element in _JUNIT_COUNTS.items():
            parent.set(count, str(len(parent.findall(f".//{element}"))))
        parent.set("time", f"{sum(float(case.attrib['time']) for case in parent.iter('testcase')):.3f}")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _junit_cases(grade: Grade) -> Iterator[_JUnitCase]:
    """Whatever fails the check is a failing case, even if it is not a test."""
    file = grade.evidence.file
    if grade.errors:
        yield _JUnitCase("loading", "error", "error", "\n".join(map(remark_text, grade.errors)))
    if grade.scheme.strict and grade.offences:
        yield _JUnitCase("penalties", "failure", "failed", "\n".join(map(remark_text, grade.offences)))
    for test in grade.tests:
        if test.failure:
            element = "failure" if test.status == "failed" else "error"
            yield _JUnitCase(test.name, element, test.status, failure_text(test.failure, file), test.seconds)
        else:
            yield _JUnitCase(test.name, seconds=test.seconds)
    for name in grade.scheme.skipped if grade.tests else ():
        yield _JUnitCase(name, "skipped", text="the suite leaves this test out")
