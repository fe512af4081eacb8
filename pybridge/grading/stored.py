"""What a folder of marks keeps, and reading that back, whichever release wrote it."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from .planning.summary import Summary
from .records import CheckError, Scheme, Test
from .reports.feedback_zip import FLAT
from .reports.json_records import read_grade
from .reports.wording import number
from .scoring import Grade

RESULTS = "results.jsonl"
# Each student's participant number, by which a later run knows them even if a namesake has joined the class.
ROSTER = ".students.json"
SOURCES = ".sources.jsonl"  # each student's Prolog, for the teacher's pages
PLAN = ".plan.json"  # a `Setup`. A folder of format 1 has none, and format 2 has no hidden tests or manual marks.
_FORMAT = 3
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


@dataclasses.dataclass
class Setup:
    """All that a folder knows besides its students' results."""

    summary: Summary | None = None
    written: dict[str, str] = dataclasses.field(default_factory=dict)  # a digest of each file that a person may edit
    layout: str = FLAT  # that of Moodle's download; empty if the class came from elsewhere
    former_names: dict[str, int] = dataclasses.field(default_factory=dict)  # with their participant numbers
    moodle_columns: Sequence[str] | None = None

    def as_text(self) -> str:
        known = {name: value for name, value in vars(self).items() if name != "summary"}
        return json.dumps({"format": _FORMAT, "plan": self.summary and self.summary.as_json(), **known})


def read_setup(folder: Path) -> Setup:
    stored = read_json(folder / PLAN)
    if stored.pop("format", _FORMAT) not in (2, _FORMAT):
        raise CheckError(f"{folder}: a newer pysolve wrote this folder of marks")
    try:
        plan = stored.pop("plan", None)
        return Setup(Summary.from_json(plan) if plan else None, **stored)
    except _DAMAGE:
        raise CheckError(f"{folder / PLAN} is damaged; remove it, and mark the whole class again") from None


def read_json(path: Path) -> dict[str, Any]:
    with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def source_line(grade: Grade) -> str:
    return json.dumps({"student": grade.student, "files": grade.evidence.sources})


def read_grades(folder: Path, recorded: Scheme | None, planned: Scheme | None, must_be_whole: bool) -> list[Grade]:
    """The latest result of each student. A last line with no end, as a full disk leaves it, is passed over.

    Where no scheme is `recorded`, the `planned` one serves if it agrees with the results.
    """
    lines, has_roster = _lines(folder / RESULTS), bool(read_json(folder / ROSTER))
    sources, grades = {}, {}
    for line in _lines(folder / SOURCES):
        with contextlib.suppress(*_DAMAGE):
            record = json.loads(line)
            sources[record["student"]] = dict(record["files"])
    for count, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            grade = read_grade(record, recorded or _scheme_of_format_1(record, planned))
            evidence = dataclasses.replace(grade.evidence, sources=sources.get(grade.student, {}))
            grades[grade.student] = dataclasses.replace(grade, evidence=evidence)
        except _DAMAGE:
            is_torn = count == len(lines) and (has_roster or grades)
            if line.strip() and not is_torn and (must_be_whole or not has_roster):
                place = f"{folder / RESULTS}, line {count}"
                raise CheckError(f"{place}: this is not a student's result; mark the class in another -o") from None
    return list(grades.values()) if recorded else _with_known_tests(list(grades.values()))


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().split(b"\n") if path.exists() else []


def _scheme_of_format_1(record: dict[str, Any], planned: Scheme | None) -> Scheme:
    """Such a result has only rounded marks. Where they agree with the plan's, those are the exact ones."""
    rows, most = record["tests"], record["max_score"]
    if record.get("max_grade", most) != most or any(row.get("hidden") for row in rows):
        raise ValueError("this is a later result, whose plan is lost")
    rounded = [(test.name, number(test.marks)) for test in planned.tests if rows] if planned else None
    if planned and rounded == [(row["name"], row["max_score"]) for row in rows] and most == number(planned.max_score):
        tests = planned.tests
    else:
        shares = [(row["predicate"] or row["name"], row["max_score"]) for row in rows]
        tests = tuple(
            Test(row["name"], row["predicate"], _unrounded(share[1], shares.count(share)), row["source"])
            for row, share in zip(rows, shares)
        ) or (Test("tests", "", _unrounded(most, 1)),)
    # Strictness shows only where it is all that fails a project, so any that did not pass may as well have had it.
    return Scheme(tests, tuple(record["skipped"]), strict=not record["passed"])


def _unrounded(share: float, count: int) -> Fraction:
    """The share of each of `count` tests in the simplest marks that round to `share`, as 1/3 is for 0.3333."""
    shares = (Fraction(round(share * count * parts), count * parts) for parts in (*range(1, 13), 20, 100, 1000))
    return next((exact for exact in shares if number(exact) == share), Fraction(str(share)))


def _with_known_tests(grades: Sequence[Grade]) -> list[Grade]:
    """Where no test could run, a result of format 1 does not name them. A classmate's does."""
    known = {number(grade.max_score): grade.scheme.tests for grade in grades if grade.tests}

    def completed(grade: Grade) -> Grade:
        tests = known.get(number(grade.max_score), grade.scheme.tests)
        return dataclasses.replace(grade, scheme=dataclasses.replace(grade.scheme, tests=tests))

    return [grade if grade.tests else completed(grade) for grade in grades]
