"""Marking a whole class, from the download to the results."""

from __future__ import annotations

import concurrent.futures
import contextlib
import functools
import os
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path

from ..batch import cores, in_order
from .intake.gathering import gather
from .intake.students import Student, listed_students, open_class, select
from .options import Course, Options, PathName
from .planning.summary import summarise
from .records import CheckError, Evidence
from .reports.moodle import Worksheet
from .reports.overview import doubts
from .reports.wording import counted
from .runner import Runner
from .scoring import Grade
from .store import GRADEBOOK, RESULTS, WORKSHEET, MarksFolder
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
        output: PathName | None = None,
        moodle: PathName | None = None,
        moodle_columns: Sequence[str] | None = None,
        executor: concurrent.futures.Executor | None = None,
    ) -> None:
        if moodle is not None and output is None:
            raise CheckError("--moodle needs -o FOLDER, where moodle.csv is written")
        if moodle_columns is not None and moodle is None:
            raise CheckError("--moodle-columns names the columns of the worksheet that --moodle gives")
        self._patterns, self._warn, self._executor = patterns, warn, executor
        self.grades: list[Grade] = []  # once the run has ended, those that were kept from an earlier one too
        self._folder: MarksFolder | None = None
        self._worksheet = None if moodle is None else Worksheet(Path(moodle), moodle_columns)
        with contextlib.ExitStack() as stack:
            if isinstance(students, str | os.PathLike):
                sources = [Path(students)]
                own_files = [Path(path).resolve() for path in (*options.paths, output, moodle) if path]
                everyone = stack.enter_context(open_class(sources[0], own_files))
            else:
                sources = [Path(one) for one in students]
                everyone = listed_students(sources)
            self.students = select(everyone, chosen) if chosen else everyone
            self._others = [Path(os.path.abspath(path)) for path in (*sources, output) if path is not None]
            if output is not None:
                _check_apart(Path(output), sources, everyone, moodle)
            self._runner = stack.enter_context(contextlib.closing(Runner.start(options, course, self._others)))
            if executor and not isinstance(executor, concurrent.futures.ThreadPoolExecutor):
                pickle.dumps(self._runner)  # what cannot be sent is refused now, and not in the middle of the run
            self.summary = summarise(self._runner.plan, options, sources, patterns)
            if output is not None:
                self._folder = MarksFolder(Path(output), everyone, self.summary, self._worksheet, warn, bool(chosen))
            if self._folder and self._worksheet:
                names = {one.name: one.owner for one in everyone}
                self._worksheet.match(
                    [(name, number, names.get(name, name)) for name, number in self._folder.roster.items()]
                )
            for warning in self._runner.warnings + (self._worksheet.warnings if self._worksheet else []):
                warn(warning)
            self._resources = stack.pop_all()

    def results(self, jobs: int | None = None) -> Generator[Grade, None, None]:
        """Each student's grade, in order. However the run ends, the results so far are saved."""
        folder, marked_with = self._folder, self._folder.differences if self._folder else ""
        try:
            with self._resources, contextlib.closing(self._evidence(jobs or cores())) as found:
                for student, evidence in zip(self.students, found):
                    grade = Grade(self.summary.scheme, evidence, student.name, marked_with)
                    if folder:
                        folder.add(grade)
                    self.grades.append(grade)
                    yield grade
        finally:
            if self.grades:
                self._finish()
        if folder and folder.faults:
            advice = f"the marks are in {RESULTS}, and marking any one --student writes the class's files again"
            raise CheckError("; ".join([*list(folder.faults.values())[:3], advice]))

    def _evidence(self, jobs: int) -> Generator[Evidence, None, None]:
        """Each student's work is unpacked shortly before its turn, so the disk never holds the whole class."""
        desk = Path(tempfile.mkdtemp(prefix="pysolve-mark-")).resolve()
        try:
            works = (gather(student, desk / str(index)) for index, student in enumerate(self.students))
            task = functools.partial(self._runner.run_work, self._patterns, [*self._others, desk])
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
            elif unmarked := folder.unmarked():
                self._warn(f"{folder.path} has no results for {counted(len(unmarked), 'student')} of the class")
            if not (done == len(self.students) and self._worksheet) and (folder.path / WORKSHEET).exists():
                self._warn(f"{folder.path / WORKSHEET} is from an earlier run, and does not have these marks")
            elif self._worksheet and done < len(self.students):
                self._warn(f"{WORKSHEET} was not written, because it would lack the other students")
        for grade in self.grades:
            if grade.is_unexplained:
                self._warn(f"{grade.student} has no mark to publish: {grade.errors[0].message}")
        found = doubts(self.grades)
        for doubt in found[:_MOST_DOUBTS]:
            self._warn(str(doubt))
        if len(found) > _MOST_DOUBTS:
            self._warn(f"and {counted(len(found) - _MOST_DOUBTS, 'more test')} may be wrong in the same way")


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
