"""The folder of results. Each student's result is saved as it comes, and the class's files are written at the end."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..files import write_atomically
from .intake.names import natural_order, page_names
from .intake.students import Student
from .records import CheckError
from .reports import exports
from .reports.moodle import Worksheet
from .reports.overview import Overview
from .scoring import Mark, read_mark

RESULTS, GRADEBOOK, CLASS_PAGE, WORKSHEET = "results.jsonl", "marks.csv", "index.html", "moodle.csv"
# Each student's participant number, by which a later run knows them even if a namesake has joined the class.
_ROSTER = ".students.json"


class ResultsFolder:
    """Nothing in the folder changes until the first student is marked."""

    def __init__(self, path: Path, students: Sequence[Student], *, keep: bool, with_worksheet: bool) -> None:
        """With `keep`, the results that are in the folder stay, until a student's new one replaces theirs."""
        self.path = path
        self.faults: dict[str, str] = {}  # what went wrong, for each file that could not be written
        self.participants = {student.name: student.participant for student in students}
        self._offsets: dict[str, int] = {}  # where each student's latest line starts in RESULTS
        self._renamed: set[str] = set()  # the earlier names of students who now have another
        self._started = False
        earlier = self._earlier_roster()
        self._earlier_pages = page_names(earlier)
        if keep:
            self._keep_earlier_results(earlier)
        self._pages = page_names(self.participants)
        self._check_writable([RESULTS, GRADEBOOK, CLASS_PAGE, _ROSTER, *[WORKSHEET] * with_worksheet])

    def add(self, mark: Mark) -> None:
        if not self._started:
            self._start()
        with open(self.path / RESULTS, "ab") as results:
            offset = results.tell()
            results.write(_line(mark).encode())
        self._offsets[mark.record.student] = offset

    def write_page(self, mark: Mark) -> None:
        self._write(self._pages[mark.record.student], exports.student_page(mark))

    def finish(self, overview: Overview, worksheet: Worksheet | None) -> None:
        """Write the class's files. `overview` has this run's marks, and is given those that were kept."""
        for student in self._students():
            if student not in overview:
                overview.add(self._read(student))
            if not (self.path / self._pages[student]).exists():
                self.write_page(self._read(student))
        self._write(GRADEBOOK, exports.gradebook(overview))
        self._write(CLASS_PAGE, exports.class_page(overview, self._pages, self.unmarked()))
        if worksheet is not None:
            self._write(WORKSHEET, worksheet.filled(lambda name: self._read(name) if name in self._offsets else None))
        self._write(RESULTS, self._lines())

    def unmarked(self) -> list[str]:
        return sorted(self.participants.keys() - self._offsets.keys(), key=natural_order)

    def _students(self) -> list[str]:
        return sorted(self._offsets, key=natural_order)

    def _read(self, student: str) -> Mark:
        with open(self.path / RESULTS, "rb") as results:
            results.seek(self._offsets[student])
            mark = read_mark(results.readline())
        mark.record.student = student
        return mark

    def _lines(self) -> Iterator[str]:
        return (_line(self._read(student)) for student in self._students())

    def _start(self) -> None:
        """Remove what an earlier run left and this one does not keep, so that no old mark passes for a new one."""
        write_atomically(self.path / RESULTS, self._lines())
        self._offsets = dict(self._scan())
        for student, page in self._earlier_pages.items():
            if student not in self._offsets or self._pages[student] != page or student in self._renamed:
                (self.path / page).unlink(missing_ok=True)
        write_atomically(self.path / _ROSTER, json.dumps(self.participants))
        self._started = True

    def _scan(self) -> Iterator[tuple[str, int]]:
        """The student and the offset of each line of RESULTS."""
        offset = 0
        with open(self.path / RESULTS, "rb") as results:
            for number, line in enumerate(results, 1):
                try:
                    if line.strip():
                        yield read_mark(line).record.student, offset
                except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
                    place = f"{self.path / RESULTS}, line {number}"
                    raise CheckError(f"{place}: this is not a student's result; mark the whole class again") from None
                offset += len(line)

    def _earlier_roster(self) -> dict[str, int | None]:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            return dict(json.loads((self.path / _ROSTER).read_bytes()))
        return {}

    def _keep_earlier_results(self, earlier: dict[str, int | None]) -> None:
        if not (self.path / RESULTS).exists():
            return
        names = {participant: name for name, participant in self.participants.items() if participant is not None}
        for old_name, offset in self._scan():
            name, participant = old_name, earlier.get(old_name)
            if participant is not None:
                name = names.get(participant) or (f"{name} ({participant})" if name in self.participants else name)
            if name != old_name:
                self._renamed.add(old_name)
            self.participants.setdefault(name, participant)
            self._offsets[name] = offset

    def _check_writable(self, names: Iterable[str]) -> None:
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

    def _write(self, name: str, text: str | Iterable[str]) -> None:
        """A file that someone opened during the run must not cost the other files."""
        try:
            write_atomically(self.path / name, text)
            self.faults.pop(name, None)
        except OSError as error:
            self.faults[name] = f"{self.path / name} could not be written: {error.strerror}"


def _line(mark: Mark) -> str:
    return json.dumps(mark.record) + "\n"
