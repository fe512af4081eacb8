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
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from ..files import write_atomically
from .adjustments import Sheet
from .intake.names import natural_order, page_names
from .intake.students import Student, moodle_layout
from .planning.summary import Summary
from .records import Adjustment, CheckError, Scheme
from .reports import pages, sheets
from .reports.feedback_zip import feedback_zip
from .reports.json_records import json_line
from .reports.moodle import Worksheet
from .scoring import Grade
from .stored import PLAN, RESULTS, ROSTER, SOURCES, read_grades, read_json, read_setup, source_line

GRADEBOOK, CLASS_PAGE, WORKSHEET, FEEDBACK = "marks.csv", "index.html", "moodle.csv", "feedback.zip"
ADJUSTMENTS = "adjustments.csv"
UNFILLED = ".worksheet.csv"  # what moodle.csv was made from


class MarksFolder:
    """Nothing in the folder changes until the first student is marked, or `finish` is called."""

    def __init__(
        self,
        path: Path,
        students: Sequence[Student],
        summary: Summary | None,
        worksheet: Worksheet | None,
        warn: Callable[[str], object],
        keep: bool,
    ) -> None:
        """With `keep`, the results that are in the folder stay, until a student's new one replaces theirs.

        `summary` is that of the run which is to add to them, if there is one.
        """
        self.path, self._worksheet, self._warn, self._keep = path, worksheet, warn, keep
        self.faults: dict[str, str] = {}  # what went wrong, for each file that could not be written
        self.differences = ""  # the options in which this run differs from the one whose results are kept
        self._grades: dict[str, Grade] = {}
        self._started = False
        self._set_aside: Path | None = None  # where the earlier results are, while a whole run replaces them
        self._check_writable([RESULTS, GRADEBOOK, CLASS_PAGE, FEEDBACK, ROSTER, PLAN, *[WORKSHEET] * bool(worksheet)])
        roster, self._setup = read_json(path / ROSTER), read_setup(path)
        recorded = self._setup.summary
        self._earlier = read_grades(path, recorded and recorded.scheme, summary and summary.scheme, keep)
        self.roster = {student.name: student.participant for student in students} if summary else dict(roster)
        earlier_pages = page_names({*roster, *(grade.student for grade in self._earlier)})
        own_files = [GRADEBOOK, CLASS_PAGE, WORKSHEET, FEEDBACK, UNFILLED]
        is_folder_of_marks = roster or (path / RESULTS).exists()
        self._earlier_files = [*own_files, *_with_teachers(earlier_pages.values())] if is_folder_of_marks else []
        if summary:
            self._setup.summary = self._agreed(summary, recorded) if keep and self._earlier else summary
            self._setup.layout = moodle_layout(students) or self._setup.layout * bool(keep and self._earlier)
        if keep:
            self._keep_earlier(roster)
        self._remember_names(roster)
        self._pages = page_names(self.roster)
        same = [name for name in self._grades if self.roster[name] == roster.get(name, ...)]
        kept = [page for name in same if (page := self._pages[name]) == earlier_pages[name]]
        self._stale = set(self._earlier_files).difference(_with_teachers(kept), own_files * keep)
        self._check_names([GRADEBOOK, CLASS_PAGE, *[WORKSHEET] * bool(worksheet), *[FEEDBACK] * self._is_moodles])
        self._adjustments = self._read_adjustments(warn)
        if self._completed_sheet():
            self._check_writable([ADJUSTMENTS])

    def add(self, grade: Grade) -> Grade:
        """Store a student's result. Gives it with its adjustments."""
        if not self._started:
            self._start()
            self._store()
        grade = self._grades[grade.student] = self._adjusted(grade)
        for name, line in ((SOURCES, source_line(grade)), (RESULTS, json_line(grade))):
            with open(self.path / name, "ab") as file:
                file.write(f"{line}\n".encode())
        return grade

    def finish(self, is_complete: bool) -> None:
        """Write all the files, with the adjustments as they are now: the teacher may have typed some meanwhile."""
        if not self._started:
            self._start()
        try:
            self._adjustments = self._read_adjustments(lambda _: None)
            if sheet := self._completed_sheet():
                self._write(ADJUSTMENTS, sheet)
        except CheckError as error:
            self.faults[ADJUSTMENTS] = f"{error}, so the adjustments are as they were when the run began"
        self._grades = {name: self._adjusted(grade) for name, grade in self._grades.items()}
        grades = self.grades()
        self._write(RESULTS, _lines(map(json_line, grades)))
        self._write(SOURCES, _lines(map(source_line, grades)))
        feedback = {grade.student: self.write_pages(grade) for grade in grades}
        self._write(GRADEBOOK, sheets.gradebook(grades))
        self._write(CLASS_PAGE, pages.class_page(grades, self._setup.summary, self._pages, self.unmarked()))
        if self._worksheet and is_complete:
            self._setup.moodle_columns = self._worksheet.columns
            self._write(UNFILLED, self._worksheet.unfilled())
            self._write(WORKSHEET, self._worksheet.filled(self._grades))
        if self._is_moodles:
            numbered = {
                (owner, number): feedback[name]
                for name, number, owner in self.participants()
                if number is not None and name in feedback
            }
            self._write(FEEDBACK, feedback_zip(numbered, self._setup.layout))
        self._write(PLAN, self._setup.as_text())
        if self._set_aside and is_complete and not self.faults:
            shutil.rmtree(self._set_aside, ignore_errors=True)

    def grades(self) -> list[Grade]:
        return [self._grades[name] for name in sorted(self._grades, key=natural_order)]

    def unmarked(self) -> list[str]:
        return sorted(self.roster.keys() - self._grades.keys(), key=natural_order)

    def participants(self) -> list[tuple[str, int | None, str]]:
        """Each student's name, their number, and the name on their entry, which a classmate may have too."""
        return [(name, number, name.removesuffix(f" ({number})")) for name, number in self.roster.items()]

    @property
    def _is_moodles(self) -> bool:
        return bool(self._setup.layout) and any(number is not None for number in self.roster.values())

    def write_pages(self, grade: Grade) -> str:
        """Write a student's page and the teacher's page about them. Gives the first."""
        name, page = self._pages[grade.student], pages.student_page(grade)
        self._write(f"{pages.TEACHERS}/{name}", pages.teacher_page(grade, name))
        self._write(name, page)
        return page

    def _adjusted(self, grade: Grade) -> Grade:
        adjustments = self._adjustments[grade.student]
        return grade if adjustments == grade.adjustments else dataclasses.replace(grade, adjustments=adjustments)

    def _read_adjustments(self, warn: Callable[[str], object]) -> dict[str, tuple[Adjustment, ...]]:
        schemes = {name: self._grades[name].scheme if name in self._grades else self._scheme for name in self.roster}
        return Sheet(self.path / ADJUSTMENTS).adjustments(schemes, self._present_names(), warn)

    def _completed_sheet(self) -> bytes | None:
        students = sorted(self.roster, key=natural_order)
        return Sheet(self.path / ADJUSTMENTS).completed(students, self._present_names(), self._scheme.manual)

    @property
    def _scheme(self) -> Scheme:
        if self._setup.summary:
            return self._setup.summary.scheme
        return self._earlier[0].scheme if self._earlier else Scheme(())

    def _remember_names(self, roster: dict[str, int | None]) -> None:
        """A namesake who joins the class changes a student's name, and the teacher's rows still have the old one."""
        known = self._setup.former_names | {name: number for name, number in roster.items() if number is not None}
        numbers = set(self.roster.values())
        self._setup.former_names = {
            name: number for name, number in known.items() if name not in self.roster and number in numbers
        }

    def _present_names(self) -> dict[str, str]:
        names = {number: name for name, number in self.roster.items()}
        return {former: names[number] for former, number in self._setup.former_names.items()}

    def _start(self) -> None:
        """Clear away what this run does not keep, so that no old mark passes for a new one. Nothing is lost by it."""
        if self._earlier_files and not self._keep:
            self._copy_aside()
        replaced = [GRADEBOOK, *[WORKSHEET] * bool(self._worksheet or not self._keep), FEEDBACK]
        for file in (self.path / name for name in filter(self._is_edited, replaced)):
            kept = file.rename(self._free_name(f"{file.stem}-edited", file.suffix))
            self._warn(f"{file} is not as pysolve wrote it, so it is kept as {kept}")
        for name in self._stale:
            (self.path / name).unlink(missing_ok=True)
        (self.path / pages.TEACHERS).mkdir(exist_ok=True)
        self._started = True

    def _store(self) -> None:
        """Write what is kept and the class that it belongs to, so that results can be added line by line."""
        _replace(self.path / RESULTS, _lines(map(json_line, self.grades())))
        _replace(self.path / SOURCES, _lines(map(source_line, self.grades())))
        _replace(self.path / PLAN, self._setup.as_text())
        _replace(self.path / ROSTER, json.dumps(self.roster))

    def _copy_aside(self) -> None:
        draft, self._set_aside = self.path / ".earlier", self._free_name("earlier", "")
        shutil.rmtree(draft, ignore_errors=True)
        (draft / pages.TEACHERS).mkdir(parents=True)
        for name in (RESULTS, ROSTER, PLAN, SOURCES, ADJUSTMENTS, *self._earlier_files):
            with contextlib.suppress(FileNotFoundError):
                shutil.copy2(self.path / name, draft / name)
        self._warn(f"the earlier results are kept in {self._set_aside} until this run is complete")
        draft.rename(self._set_aside)

    def _free_name(self, stem: str, suffix: str) -> Path:
        names = (f"{stem}-{count}{suffix}" if count > 1 else stem + suffix for count in itertools.count(1))
        return next(self.path / name for name in names if not os.path.lexists(self.path / name))

    def _is_edited(self, name: str) -> bool:
        """With no digest of a gradebook, it is compared with the one that the earlier results give."""
        if not (self.path / name).is_file() or name not in self._earlier_files:
            return False
        found, known = _digest((self.path / name).read_bytes()), self._setup.written.get(name)
        if found == known or (name == WORKSHEET and known is None):
            return False
        return not (name == GRADEBOOK and self._earlier and found == _digest(sheets.gradebook(self._earlier).encode()))

    def _agreed(self, new: Summary, recorded: Summary | None) -> Summary:
        """The summary to keep, if the earlier results are of the same tests."""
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
        limits = [(name, value) for name, value in new.limits.items() if recorded and value != recorded.limits[name]]
        self.differences = ", ".join(f"{name} {value or 'none'}" for name, value in limits)
        return recorded or new

    def _keep_earlier(self, roster: dict[str, int | None]) -> None:
        names = {participant: name for name, participant in self.roster.items() if participant is not None}
        for grade in self._earlier:
            name, participant = grade.student, roster.get(grade.student)
            if participant is not None:
                name = names.get(participant) or (f"{name} ({participant})" if name in self.roster else name)
            self.roster.setdefault(name, participant)
            self._grades[name] = dataclasses.replace(grade, student=name)

    def _check_names(self, names: Sequence[str]) -> None:
        teachers, earlier = self.path / pages.TEACHERS, set(self._earlier_files)
        foreign = [name for name in (*names, *_with_teachers(self._pages.values())) if name not in earlier]
        try:
            os.fsencode("".join(self._pages.values()))
        except UnicodeEncodeError:
            raise CheckError("a student's name cannot be a file's name in this locale; set PYTHONUTF8=1") from None
        for name in foreign + [pages.TEACHERS] * (not teachers.is_dir()):
            if os.path.lexists(self.path / name):
                raise CheckError(
                    f"{self.path / name} would be replaced, and pysolve did not write it; choose another -o"
                )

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

    def _write(self, name: str, content: str | bytes) -> None:
        """A file that someone opened during the run must not cost the other files."""
        try:
            data = _replace(self.path / name, content)
            if name in (GRADEBOOK, WORKSHEET, FEEDBACK):
                self._setup.written[name] = _digest(data)
            self.faults.pop(name, None)
        except OSError as error:
            self.faults[name] = f"{self.path / name} could not be written: {error.strerror}"


def _replace(path: Path, content: str | bytes) -> bytes:
    """A file that has this content already is left alone, so that its date says when it last changed."""
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    if path.is_file() and path.read_bytes() == data:
        return data
    if path.suffix == ".html":  # a page can always be made again, and waiting for the disk on each is slow
        path.write_bytes(data)
    else:
        write_atomically(path, data)
    return data


def _with_teachers(students_pages: Collection[str]) -> list[str]:
    return [*students_pages, *(f"{pages.TEACHERS}/{name}" for name in students_pages)]


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _weights(scheme: Scheme | None) -> object:
    return scheme and ([(test.name, test.marks) for test in scheme.tests], _weights(scheme.hidden), scheme.manual)
