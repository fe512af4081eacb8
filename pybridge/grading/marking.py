"""Marking a whole class, from the download to the results, and writing those again."""

from __future__ import annotations

import concurrent.futures
import contextlib
import dataclasses
import functools
import os
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from pathlib import Path

from ..batch import cores, in_order
from .grader import Grader
from .intake.gathering import gather
from .intake.students import Student, listed_students, open_class, select
from .options import Course, Options, PathName, read_manual
from .planning.summary import summarise
from .records import CheckError, Evidence
from .reports.moodle import Worksheet
from .reports.overview import doubts, waiting
from .reports.sheets import OWN_COLUMNS
from .reports.wording import counted
from .scoring import Grade
from .store import ADJUSTMENTS, GRADEBOOK, UNFILLED, WORKSHEET, MarksFolder
from .stored import RESULTS, read_setup
from .workspace.scratch import remove_folder

_MOST_DOUBTS = 10


class Marking:
    """One run. Making it finds every fault of the teacher's; `results` then does the work, and ends the run."""

    def __init__(
        self,
        students: PathName | Iterable[PathName],
        options: Options,
        course: Course,
        *,
        warn: Callable[[str], object],
        patterns: Sequence[str] = (),
        chosen: Sequence[str] = (),
        manual: Mapping[str, float] | None = None,
        output: PathName | None = None,
        moodle: PathName | None = None,
        moodle_columns: Sequence[str] | None = None,
        executor: concurrent.futures.Executor | None = None,
    ) -> None:
        self._patterns, self._warn, self._executor = patterns, warn, executor
        self.grades: list[Grade] = []  # once the run has ended, those that were kept from an earlier one too
        self._folder: MarksFolder | None = None
        self._worksheet = _read_worksheet(moodle, moodle_columns, output)
        with contextlib.ExitStack() as stack:
            if isinstance(students, str | os.PathLike):
                sources = [Path(students)]
                own_files = [Path(path).resolve() for path in (*options.paths, output, moodle) if path]
                if isinstance(options.hidden, str | os.PathLike) and os.path.exists(options.hidden):
                    own_files += Path(options.hidden).resolve().parents  # its folder may lie among the students'
                everyone = stack.enter_context(open_class(sources[0], own_files))
            else:
                sources = [Path(one) for one in students]
                everyone = listed_students(sources)
            self.students = select(everyone, chosen) if chosen else everyone
            self._others = [Path(os.path.abspath(path)) for path in (*sources, output) if path is not None]
            if output is not None:
                _check_apart(Path(output), sources, everyone)
            grader = self._grader = stack.enter_context(contextlib.closing(Grader(options, course, self._others)))
            if executor and not isinstance(executor, concurrent.futures.ThreadPoolExecutor):
                pickle.dumps(grader)  # what cannot be sent is refused now, and not in the middle of the run
            items = read_manual(manual, [*OWN_COLUMNS, *grader.scheme.columns])
            scheme = dataclasses.replace(grader.scheme, manual=items)
            self.summary = summarise(grader.visible, grader.hidden, scheme, options, sources, patterns)
            if output is not None:
                self._folder = MarksFolder(Path(output), everyone, self.summary, self._worksheet, warn, bool(chosen))
            if self._folder and self._worksheet:
                self._worksheet.match(self._folder.participants())
            if grader.hidden and not options.confine:
                warn("with --no-confine, a project can read the hidden tests and print them in its own feedback")
            for warning in grader.warnings + (self._worksheet.warnings if self._worksheet else []):
                warn(warning)
            self._resources = stack.pop_all()

    def results(self, jobs: int | None = None) -> Generator[Grade, None, None]:
        """Each student's grade, in order. However the run ends, the results so far are saved."""
        folder, marked_with = self._folder, self._folder.differences if self._folder else ""
        try:
            with self._resources, contextlib.closing(self._evidence(jobs or cores())) as found:
                for student, evidence in zip(self.students, found):
                    grade = Grade(self.summary.scheme, evidence, student.name, marked_with)
                    grade = folder.add(grade) if folder else grade
                    self.grades.append(grade)
                    if folder:
                        folder.write_pages(grade)
                    yield grade
        finally:
            if self.grades:
                self._finish()
        if folder:
            _raise_faults(folder)

    def _evidence(self, jobs: int) -> Generator[Evidence, None, None]:
        """Each student's work is unpacked shortly before its turn, so the disk never holds the whole class."""
        desk = Path(tempfile.mkdtemp(prefix="pysolve-mark-")).resolve()
        try:
            works = (gather(student, desk / str(index)) for index, student in enumerate(self.students))
            task = functools.partial(self._grader.run_work, self._patterns, [*self._others, desk])
            yield from in_order(task, works, jobs, self._executor)
        finally:
            remove_folder(desk)

    def _finish(self) -> None:
        """The files come before the messages, because a terminal that has closed makes printing fail."""
        done, folder = len(self.grades), self._folder
        if folder:
            folder.finish(is_complete=done == len(self.students))
            self.grades = folder.grades()
            if done < len(self.students):
                self._warn(f"only {done} of {len(self.students)} students were marked; see {folder.path}")
                for fault in folder.faults.values():
                    self._warn(fault)
                if self._worksheet:
                    self._warn(f"{WORKSHEET} was not written, because it would lack the other students")
            _warn_of_gaps(folder, self._warn, done == len(self.students), bool(self._worksheet))
        _warn_of_grades(self.grades, self._warn)
        found = doubts(self.grades)
        for doubt in found[:_MOST_DOUBTS]:
            self._warn(str(doubt))
        if len(found) > _MOST_DOUBTS:
            self._warn(f"and {counted(len(found) - _MOST_DOUBTS, 'more test')} may be wrong in the same way")


def write_again(
    path: Path, moodle: PathName | None, moodle_columns: Sequence[str] | None, warn: Callable[[str], object]
) -> list[Grade]:
    """Write a folder's files from its stored results and its adjustments. Nothing runs."""
    if not (path / RESULTS).is_file():
        raise CheckError(f"{path}: this is not a folder of marks, since it has no {RESULTS}; pysolve mark -o makes one")
    worksheet = _read_worksheet(moodle, moodle_columns, path)
    if worksheet is None and (path / UNFILLED).is_file():
        worksheet = Worksheet(path / UNFILLED, read_setup(path).moodle_columns, "the last run's worksheet")
    folder = MarksFolder(path, (), None, worksheet, warn, keep=True)
    if not folder.grades():
        raise CheckError(f"{path}: it holds no student's result; run pysolve mark again")
    if worksheet:
        worksheet.match(folder.participants())
        for warning in worksheet.warnings:
            warn(warning)
    folder.finish(is_complete=True)
    _warn_of_gaps(folder, warn, True, bool(worksheet))
    _warn_of_grades(folder.grades(), warn)
    _raise_faults(folder)
    return folder.grades()


def _read_worksheet(path: PathName | None, columns: Sequence[str] | None, output: PathName | None) -> Worksheet | None:
    if path is None:
        if columns is not None:
            raise CheckError("--moodle-columns names the columns of the worksheet that --moodle gives")
        return None
    if output is None:
        raise CheckError("--moodle needs -o FOLDER, where moodle.csv is written")
    if Path(path).resolve() in (Path(output, name).resolve() for name in (WORKSHEET, GRADEBOOK)):
        raise CheckError(f"{path} would be replaced by the results; give the worksheet that Moodle wrote")
    return Worksheet(Path(path), columns)


def _warn_of_gaps(folder: MarksFolder, warn: Callable[[str], object], is_complete: bool, has_worksheet: bool) -> None:
    if is_complete and (unmarked := folder.unmarked()):
        warn(f"{folder.path} has no results for {counted(len(unmarked), 'student')} of the class")
    if not (is_complete and has_worksheet) and (folder.path / WORKSHEET).exists():
        warn(f"{folder.path / WORKSHEET} is from an earlier run, and does not have these marks")


def _warn_of_grades(grades: Sequence[Grade], warn: Callable[[str], object]) -> None:
    for grade in grades:
        if grade.is_unexplained:
            warn(f"{grade.student} has no mark to publish: {grade.unexpected[0].message}")
        for kind, cost in grade.costs.items():
            if not cost and grade.given.get(kind):
                warn(f"{ADJUSTMENTS} gives {grade.student} a penalty for {kind}, which their work did not get")
    for item, students in waiting(grades).items():
        warn(f"no grade to publish until {ADJUSTMENTS} has marks for {item}: {', '.join(students)}")


def _raise_faults(folder: MarksFolder) -> None:
    if folder.faults:
        advice = f"the marks are in {RESULTS}, and pysolve report writes the other files again"
        raise CheckError("; ".join([*list(folder.faults.values())[:3], advice]))


def _check_apart(output: Path, sources: Sequence[Path], students: Sequence[Student]) -> None:
    """The results must not be mixed with anyone's work."""
    folder = output.resolve()
    classes = [source.resolve() for source in sources]
    works = [entry.path for student in students for entry in student.entries if entry.path]
    # A folder at the top of the class is someone's work, unless it is new, empty or holds an earlier run's results.
    is_work = folder.parent in classes and folder.is_dir() and any(folder.iterdir()) and not (folder / RESULTS).exists()
    if is_work or folder in classes or any(map(folder.is_relative_to, works)):
        raise CheckError(f"{output}: the results need a folder of their own, apart from the students' work")
