"""`check`, `mark` and `report`, for Python programs. Here grading is given the course whose tests are built in."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from ..courses import BUILT_IN
from .grader import Grader
from .marking import Marking, write_again
from .options import Options, PathName, texts
from .records import CheckError
from .reports.json_records import MarkRecord, ReportRecord, as_mark_record, as_record
from .scoring import Grade
from .workspace.submission import Submission

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

    from .suites.assignment.definition import Assignment

    class _Keywords(TypedDict, total=False):
        suite: PathName | None
        assignment: PathName | Assignment | None
        hidden: PathName | Assignment | None
        helpers: PathName | None
        suite_args: Sequence[str]
        penalties: Mapping[str, float] | None
        only: Sequence[str]
        seed: int | None
        strict: bool
        timeout: float | None


_warn = logging.getLogger("pybridge").warning


def check(project: PathName, *, confine: bool | None = None, **options: Unpack[_Keywords]) -> ReportRecord:
    """Test one Prolog file, as `pysolve check` does. The report's attributes are the keys of `--json`.

    The keywords are suite, assignment, hidden, helpers, suite_args, penalties, only, seed, strict and timeout. The
    code is confined where that can be done, unless `confine` is False. A fault in the tests or the options
    raises `CheckError`. A fault in the project never raises.
    """
    submission = Submission.of(project)
    with contextlib.closing(Grader(Options(**options, confine=confine), BUILT_IN, [submission.project])) as grader:
        for warning in grader.warnings:
            _warn(warning)
        return as_record(Grade(grader.scheme, grader.run(submission, str(project))))


def mark(
    students: PathName | Iterable[PathName],
    *,
    confine: bool = True,
    file: str | Iterable[str] | None = None,
    student: str | Iterable[str] = (),
    manual: Mapping[str, float] | None = None,
    output: PathName | None = None,
    moodle: PathName | None = None,
    moodle_columns: Sequence[str] | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    **options: Unpack[_Keywords],
) -> Generator[MarkRecord, None, None]:
    """Each student's report, in order, with `student` and `grade`. Its attributes are the keys of `--json`.

    `students` is a class's folder or zip archive, or else several paths, each of which is one student's work. The
    keywords are those of `check`, and the options of `pysolve mark`. The work goes to `executor`, or else `jobs`
    students are marked at a time. A fault in the arguments raises `CheckError` at once; a student's fault never
    raises. What the command would say on stderr is logged.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise CheckError(f"jobs is a whole number, 1 or more, not {jobs!r}")
    marking = Marking(
        students,
        Options(**options, confine=bool(confine)),
        BUILT_IN,
        warn=_warn,
        patterns=texts(file),
        chosen=texts(student),
        manual=manual,
        output=output,
        moodle=moodle,
        moodle_columns=moodle_columns,
        executor=executor,
    )
    for heading, words in marking.summary.lines.items():
        logging.getLogger("pybridge").info("%s: %s", heading, words)

    def records() -> Generator[MarkRecord, None, None]:
        with contextlib.closing(marking.results(jobs)) as grades:
            yield from map(as_mark_record, grades)

    return records()


def report(
    folder: PathName, *, moodle: PathName | None = None, moodle_columns: Sequence[str] | None = None
) -> list[MarkRecord]:
    """Write a folder of marks again from its results and its adjustments, as `pysolve report` does.

    Gives each student's report, as `mark` does. A bad row raises `CheckError`, and nothing is written.
    """
    return list(map(as_mark_record, write_again(Path(folder), moodle, moodle_columns, _warn)))
