"""A folder of marks. It keeps the plan's summary and each student's evidence, from which its other files are written.

Each step leaves a folder that opens, so a run may be killed at any moment.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import itertools
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..files import write_atomically
from .intake.names import natural_order, page_names
from .intake.students import Student
from .planning.summary import Summary
from .records import CheckError, Scheme, Test
from .reports import pages, sheets
from .reports.json_records import json_line, read_grade
from .reports.moodle import Worksheet
from .reports.wording import number
from .scoring import Grade

RESULTS, GRADEBOOK, CLASS_PAGE, WORKSHEET = "results.jsonl", "marks.csv", "index.html", "moodle.csv"
# Each student's participant number, by which a later run knows them even if a namesake has joined the class.
_ROSTER = ".students.json"
# The plan's summary, and a digest of each sheet as it was written. A folder of format 1 has none.
_PLAN, _FORMAT = ".plan.json", 2


class MarksFolder:
    """Nothing in the folder changes until the first student is marked."""

    def __init__(
        self,
        path: Path,
        students: Sequence[Student],
        summary: Summary,
        worksheet: Worksheet | None,
        warn: Callable[[str], object],
        keep: bool,
    ) -> None:
        """With `keep`, the results that are in the folder stay, until a student's new one replaces theirs."""
        self.path, self._summary, self._worksheet, self._warn, self._keep = path, summary, worksheet, warn, keep
        self.faults: dict[str, str] = {}  # what went wrong, for each file that could not be written
        self.roster = {student.name: student.participant for student in students}
        self.differences = ""  # the options in which this run differs from the one whose results are kept
        self._grades: dict[str, Grade] = {}
        self._started = False
        self._set_aside: Path | None = None  # where the earlier results are, while a whole run replaces them
        self._check_writable([RESULTS, GRADEBOOK, CLASS_PAGE, _ROSTER, _PLAN, *[WORKSHEET] * bool(worksheet)])
        roster, stored = self._read_json(_ROSTER), self._read_json(_PLAN)
        if stored.get("format", _FORMAT) != _FORMAT:
            raise CheckError(f"{path}: a newer pysolve wrote this folder of marks")
        self._digests: dict[str, str] = stored.get("written", {})
        recorded = Summary.from_json(stored["plan"]) if stored else None
        self._earlier = self._read_results(recorded, has_roster=bool(roster))
        earlier_pages = page_names({*roster, *(grade.student for grade in self._earlier)})
        is_folder_of_marks = roster or (path / RESULTS).exists()
        self._earlier_files = [GRADEBOOK, CLASS_PAGE, WORKSHEET, *earlier_pages.values()] if is_folder_of_marks else []
        if keep and self._earlier:
            self._keep_earlier(roster, recorded)
        self._pages = page_names(self.roster)
        same = [name for name in self._grades if self.roster[name] == roster.get(name, ...)]
        kept = [page for name in same if (page := self._pages[name]) == earlier_pages[name]]
        self._stale = set(self._earlier_files).difference(kept, [GRADEBOOK, CLASS_PAGE, WORKSHEET] * keep)
        for name in {GRADEBOOK, CLASS_PAGE, *[WORKSHEET] * bool(worksheet), *self._pages.values()}:
            if name not in self._earlier_files and os.path.lexists(path / name):
                raise CheckError(f"{path / name} would be replaced, and pysolve did not write it; choose another -o")

    def add(self, grade: Grade) -> None:
        if not self._started:
            self._start()
        with open(self.path / RESULTS, "ab") as results:
            results.write(f"{json_line(grade)}\n".encode())
        self._grades[grade.student] = grade
        self._write(self._pages[grade.student], pages.student_page(grade))

    def finish(self, is_complete: bool) -> None:
        """Write the class's files."""
        grades = self.grades()
        for grade in grades:
            if not (self.path / self._pages[grade.student]).exists():
                self._write(self._pages[grade.student], pages.student_page(grade))
        self._write(GRADEBOOK, sheets.gradebook(grades))
        self._write(CLASS_PAGE, pages.class_page(grades, self._summary, self._pages, self.unmarked()))
        if self._worksheet and is_complete:
            self._write(WORKSHEET, self._worksheet.filled(self._grades))
        self._write(RESULTS, self._results())
        self._write(_PLAN, self._plan())
        if self._set_aside and is_complete and not self.faults:
            shutil.rmtree(self._set_aside, ignore_errors=True)

    def grades(self) -> list[Grade]:
        return [self._grades[name] for name in sorted(self._grades, key=natural_order)]

    def unmarked(self) -> list[str]:
        return sorted(self.roster.keys() - self._grades.keys(), key=natural_order)

    def _results(self) -> str:
        return "".join(f"{json_line(grade)}\n" for grade in self.grades())

    def _plan(self) -> str:
        return json.dumps({"format": _FORMAT, "plan": self._summary.as_json(), "written": self._digests})

    def _start(self) -> None:
        """Clear away what this run does not keep, so that no old mark passes for a new one. Nothing is lost by it."""
        if self._earlier_files and not self._keep:
            self._copy_aside()
        for name in filter(
            self._is_edited, (GRADEBOOK, WORKSHEET) if self._worksheet or not self._keep else [GRADEBOOK]
        ):
            kept = (self.path / name).rename(self._free_name(f"{Path(name).stem}-edited", ".csv"))
            self._warn(f"{self.path / name} is not as pysolve wrote it, so it is kept as {kept}")
        for name in self._stale:
            (self.path / name).unlink(missing_ok=True)
        write_atomically(self.path / RESULTS, self._results())
        write_atomically(self.path / _ROSTER, json.dumps(self.roster))
        write_atomically(self.path / _PLAN, self._plan())
        self._started = True

    def _copy_aside(self) -> None:
        draft, self._set_aside = self.path / ".earlier", self._free_name("earlier", "")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for name in (RESULTS, _ROSTER, _PLAN, *self._earlier_files):
            with contextlib.suppress(FileNotFoundError):
                shutil.copy2(self.path / name, draft)
        self._warn(f"the earlier results are kept in {self._set_aside} until this run is complete")
        draft.rename(self._set_aside)

    def _free_name(self, stem: str, suffix: str) -> Path:
        names = (f"{stem}-{count}{suffix}" if count > 1 else stem + suffix for count in itertools.count(1))
        return next(self.path / name for name in names if not os.path.lexists(self.path / name))

    def _is_edited(self, name: str) -> bool:
        """With no digest of a gradebook, it is compared with the one that the earlier results give."""
        if not (self.path / name).is_file() or name not in self._earlier_files:
            return False
        expected = _digest(sheets.gradebook(self._earlier).encode()) if name == GRADEBOOK and self._earlier else None
        known = {self._digests.get(name), expected} - {None}
        return bool(known or name == GRADEBOOK) and _digest((self.path / name).read_bytes()) not in known

    def _read_json(self, name: str) -> dict[str, Any]:
        with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
            return dict(json.loads((self.path / name).read_bytes()))
        return {}

    def _read_results(self, recorded: Summary | None, has_roster: bool) -> list[Grade]:
        """The latest result of each student. A last line with no end, as a full disk leaves it, is passed over."""
        lines = (self.path / RESULTS).read_bytes().split(b"\n") if (self.path / RESULTS).exists() else []
        grades = {}
        for count, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
                grade = read_grade(
                    record, recorded.scheme if recorded else _scheme_of_format_1(record, self._summary.scheme)
                )
                grades[grade.student] = grade
            except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
                is_torn = count == len(lines) and (has_roster or grades)
                if line.strip() and not is_torn and (self._keep or not has_roster):
                    place = f"{self.path / RESULTS}, line {count}"
                    raise CheckError(f"{place}: this is not a student's result; mark the class in another -o") from None
        return list(grades.values())

    def _keep_earlier(self, roster: dict[str, Any], recorded: Summary | None) -> None:
        """Take over the earlier results, if they are of the same tests."""
        new = self._summary
        changed = [
            name for name, value in new.choices.items() if recorded and recorded.choices.get(name, value) != value
        ]
        if any(_weights(grade.scheme) != _weights(new.scheme) for grade in self._earlier):
            changed = changed or ["the tests"]
        if changed:
            command = f"It was marked by: {recorded.command}" if recorded else "Give its options again"
            raise CheckError(
                f"{self.path} holds the marks of other tests or options (a change in {', '.join(changed[:5])}), so one"
                f" student's cannot be added. {command}. Without --student, everyone is marked again"
            )
        if recorded:
            limits = (
                f"{name} {value or 'none'}" for name, value in new.limits.items() if value != recorded.limits[name]
            )
            self._summary, self.differences = recorded, ", ".join(limits)
        names = {participant: name for name, participant in self.roster.items() if participant is not None}
        for grade in self._earlier:
            name, participant = grade.student, roster.get(grade.student)
            if participant is not None:
                name = names.get(participant) or (f"{name} ({participant})" if name in self.roster else name)
            self.roster.setdefault(name, participant)
            self._grades[name] = dataclasses.replace(grade, student=name)

    def _check_writable(self, names: Sequence[str]) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise CheckError(f"{self.path}: the results cannot be written here: {reason}") from None
        for name in names:
            try:
                with contextlib.suppress(FileNotFoundError):
                    os.close(os.open(self.path / name, os.O_RDWR))
            except OSError as error:
                advice = "; if it is open in Excel, close it" if isinstance(error, PermissionError) else ""
                raise CheckError(f"{self.path / name} cannot be written: {error.strerror}{advice}") from None

    def _write(self, name: str, text: str) -> None:
        """A file that someone opened during the run must not cost the other files."""
        try:
            write_atomically(self.path / name, text)
            if name in (GRADEBOOK, WORKSHEET):
                self._digests[name] = _digest((self.path / name).read_bytes())
        except OSError as error:
            self.faults[name] = f"{self.path / name} could not be written: {error.strerror}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _weights(scheme: Scheme) -> list[tuple[str, Fraction]]:
    return [(test.name, test.marks) for test in scheme.tests]


def _scheme_of_format_1(record: dict[str, Any], planned: Scheme) -> Scheme:
    """Such a result has only rounded marks. Where they agree with the plan's, those are the exact ones."""
    rows = record["tests"]
    rounded = [(test.name, number(test.marks)) for test in planned.tests if rows]
    tests = tuple(Test(row["name"], row["predicate"], Fraction(str(row["max_score"])), row["source"]) for row in rows)
    if rounded == [(row["name"], row["max_score"]) for row in rows] and record["max_score"] == number(
        planned.max_score
    ):
        tests = planned.tests
    # Strictness shows only where it is all that fails a project, so any that did not pass may as well have had it.
    return Scheme(tests, tuple(record["skipped"]), strict=not record["passed"])
