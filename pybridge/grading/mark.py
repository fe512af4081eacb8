"""`mark`, as Python programs call it."""

from __future__ import annotations

import logging
from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from .api import Options
from .marking import Marking, PathName
from .records import CheckError
from .scoring import MarkRecord

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .suites.assignment.definition import Assignment


def mark(
    students: PathName | Iterable[PathName],
    *,
    suite: PathName | None = None,
    assignment: PathName | Assignment | None = None,
    helpers: PathName | None = None,
    suite_args: Sequence[str] = (),
    penalties: Mapping[str, float] | None = None,
    only: Sequence[str] = (),
    seed: int | None = None,
    strict: bool = False,
    timeout: float | None = None,
    confine: bool = True,
    file: str | None = None,
    student: str | Iterable[str] = (),
    output: PathName | None = None,
    moodle: PathName | None = None,
    moodle_columns: Sequence[str] | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Generator[MarkRecord, None, None]:
    """Each student's report, in order, with `student` and `grade`. Its attributes are the keys of `--json`.

    `students` is a class's folder or zip archive, or else several paths, each of which is one student's work. The
    keywords are the options of `pysolve mark`. The work goes to `executor`, or else `jobs` students are marked at a
    time. A fault in the arguments raises `CheckError` at once; a student's fault never raises. What the command
    would say on stderr is logged as a warning.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise CheckError(f"jobs is a whole number, 1 or more, not {jobs!r}")
    options = Options(
        suite=suite,
        assignment=assignment,
        helpers=helpers,
        suite_args=suite_args,
        penalties=penalties or {},
        only=only,
        seed=seed,
        strict=strict,
        timeout=timeout,
        confine=confine,
    )
    marking = Marking(
        students,
        options,
        warn=logging.getLogger("pybridge").warning,
        file=file,
        student=[student] if isinstance(student, str) else list(student),
        output=output,
        moodle=moodle,
        moodle_columns=moodle_columns,
    )
    return marking.results(jobs, executor)
