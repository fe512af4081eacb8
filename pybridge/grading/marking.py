"""Marking a whole class, from the download to the results."""

from __future__ import annotations

import contextlib
import functools
import os
import tempfile
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch import cores, in_order
from .api import Options, checker_for
from .intake.gathering import gather
from .intake.students import Student, listed_students, open_class, select
from .records import CheckError, Report
from .reports.moodle import Worksheet
from .reports.overview import Overview
from .reports.wording import counted
from .scoring import MarkRecord, mark_of
from .store import GRADEBOOK, RESULTS, WORKSHEET, ResultsFolder
from .task import mark_work, teachers_paths

if TYPE_CHECKING:
    from concurrent.futures import Executor

PathName = str | os.PathLike[str]
_MOST_DOUBTS = 10


class Marking:
    """One run. Making it finds every fault of the teacher's; `results` then does the work, and ends the run."""

    def __init__(
        self,
        students: PathName | Iterable[PathName],
        options: Options,
        *,
        warn: Callable[[str], object],
        file: str | None = None,
        student: Sequence[str] = (),
        output: PathName | None = None,
        moodle: PathName | None = None,
        moodle_columns: Sequence[str] | None = None,
    ) -> None:
        if moodle is not None and output is None:
            raise CheckError("--moodle needs -o FOLDER, where moodle.csv is written")
        if moodle_columns is not None and moodle is None:
            raise CheckError("--moodle-columns names the columns of the worksheet that --moodle gives")
        self._options, self._pattern, self._warn = options, file, warn
        self.overview = Overview()
        self._folder: ResultsFolder | None = None
        self._worksheet = None if moodle is None else Worksheet(Path(moodle), moodle_columns)
        with contextlib.ExitStack() as stack:
            own_files = [*teachers_paths(options), *(Path(path).resolve() for path in (output, moodle) if path)]
            if isinstance(students, str | os.PathLike):
                sources = [Path(students)]
                everyone = stack.enter_context(open_class(sources[0], own_files))
            else:
                sources = [Path(one) for one in students]
                everyone = listed_students(sources)
            self.students = select(everyone, student) if student else everyone
            self._hidden = [Path(path).resolve() for path in (*sources, output) if path is not None]
            warnings = list(stack.enter_context(contextlib.closing(checker_for(options))).warnings)
            if output is not None:
                _check_apart(Path(output), sources, everyone, moodle)
                self._folder = ResultsFolder(Path(output), everyone, keep=bool(student), with_worksheet=bool(moodle))
            if self._folder and self._worksheet:
                names = {one.name: one.entries[0].owner for one in everyone}
                roster = self._folder.participants.items()
                self._worksheet.match([(name, number, names.get(name, name)) for name, number in roster])
                warnings += self._worksheet.warnings
            for warning in warnings:
                warn(warning)
            self._resources = stack.pop_all()

    def results(self, jobs: int | None = None, executor: Executor | None = None) -> Generator[MarkRecord, None, None]:
        """Each student's record, in order. However the run ends, the results so far are saved."""
        try:
            with self._resources, contextlib.closing(self._reports(jobs or cores(), executor)) as reports:
                for student, report in zip(self.students, reports):
                    mark = mark_of(student.name, report)
                    if self._folder:
                        self._folder.add(mark)
                    self.overview.add(mark)
                    if self._folder:
                        self._folder.write_page(mark)
                    yield mark.record
        finally:
            if self.overview:
                self._finish()
        if self._folder and self._folder.faults:
            advice = f"the marks are in {RESULTS}, and marking any one --student writes the class's files again"
            raise CheckError("; ".join([*list(self._folder.faults.values())[:3], advice]))

    def _reports(self, jobs: int, executor: Executor | None) -> Generator[Report, None, None]:
        """Each student's work is unpacked shortly before its turn, so the disk never holds the whole class."""
        with tempfile.TemporaryDirectory(prefix="pysolve-mark-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            works = (gather(student, scratch / str(index)) for index, student in enumerate(self.students))
            task = functools.partial(mark_work, self._options, self._pattern, [*self._hidden, scratch])
            yield from in_order(task, works, jobs, executor)

    def _finish(self) -> None:
        """The files come before the messages, because a terminal that has closed makes printing fail."""
        done, folder = len(self.overview), self._folder
        complete = done == len(self.students)
        if folder:
            folder.finish(self.overview, self._worksheet if complete else None)
            if not complete:
                self._warn(f"only {done} of {len(self.students)} students were marked; see {folder.path}")
                for fault in folder.faults.values():
                    self._warn(fault)
            elif unmarked := folder.unmarked():
                self._warn(f"{folder.path} has no results for {counted(len(unmarked), 'student')} of the class")
            if not (complete and self._worksheet) and (folder.path / WORKSHEET).exists():
                self._warn(f"{folder.path / WORKSHEET} is from an earlier run, and does not have these marks")
            elif self._worksheet and not complete:
                self._warn(f"{WORKSHEET} was not written, because it would lack the other students")
        if len({row.max_score for row in self.overview.rows()}) > 1:
            self._warn("the results that were kept come from other tests, with another maximum; mark everyone again")
        doubts = self.overview.doubts()
        for doubt in doubts[:_MOST_DOUBTS]:
            self._warn(str(doubt))
        if len(doubts) > _MOST_DOUBTS:
            self._warn(f"and {counted(len(doubts) - _MOST_DOUBTS, 'more test')} may be wrong in the same way")


def _check_apart(output: Path, sources: Sequence[Path], students: Sequence[Student], moodle: PathName | None) -> None:
    """The results must not replace the worksheet, nor be mixed with anyone's work."""
    folder = output.resolve()
    if moodle is not None and Path(moodle).resolve().parent == folder and Path(moodle).name in (WORKSHEET, GRADEBOOK):
        raise CheckError(f"{moodle} would be replaced by the results; give the worksheet that Moodle wrote")
    classes = [source.resolve() for source in sources]
    works = [entry.path for student in students for entry in student.entries if entry.path]
    # A folder at the top of the class is someone's work, unless it is new, empty or holds an earlier run's results.
    is_work = folder.parent in classes and folder.is_dir() and any(folder.iterdir()) and not (folder / RESULTS).exists()
    if is_work or folder in classes or any(map(folder.is_relative_to, works)):
        raise CheckError(f"{output}: the results need a folder of their own, apart from the students' work")
