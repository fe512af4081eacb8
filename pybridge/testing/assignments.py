"""An assignment in a pytest run: the names of its tests, and a project loaded to take them."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

import pytest

from ..courses import BUILT_IN
from ..grading.diagnosis.diagnosis import Diagnosis
from ..grading.failures import Failure
from ..grading.options import Options
from ..grading.planning.plan import assignment_named
from ..grading.records import CheckError, Remark
from ..grading.reports.findings import remark_text
from ..grading.runner import Runner
from ..grading.suites.assignment.definition import Assignment, Test
from ..grading.suites.assignment.examiner import Examiner
from ..grading.suites.assignment.suite import advisory_tests
from ..grading.suites.python import Job
from ..grading.workspace.project import Project, open_project
from ..grading.workspace.submission import Submission
from .coverage import session_class
from .sandboxes import fail_at

# Where `grading.py` says which project is being marked.
JOB = pytest.StashKey[Job]()
_ASSIGNMENT = pytest.StashKey[Assignment]()


def assignment_of(config: pytest.Config) -> Assignment:
    if _ASSIGNMENT not in config.stash:
        name = config.getoption("prolog_assignment")
        try:
            path = name if name in (None, BUILT_IN.name) else config.invocation_params.dir / name
            config.stash[_ASSIGNMENT] = assignment_named(path, BUILT_IN)
        except CheckError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
    return config.stash[_ASSIGNMENT]


def tests_of(assignment: Assignment, advisory: bool) -> dict[tuple[str, str], Test]:
    """The tests that carry marks, or else the advisory ones, by their predicate and their name."""
    return {
        (predicate.label, test.name): test
        for predicate in assignment.predicates.values()
        for test in (advisory_tests(predicate, assignment) if advisory else predicate.marked_tests)
    }


class LoadedProject(NamedTuple):
    project: Project
    examiner: Examiner
    diagnosis: Diagnosis

    def test(self, predicate: str, name: str, advisory: bool) -> Test:
        """The test, with its cases made. A fault of the teacher's ends the run."""
        test = tests_of(self.examiner.cases.assignment, advisory)[predicate, name]
        try:
            self.examiner.cases.make_all(test.predicate)
        except CheckError as error:
            pytest.exit(str(error), returncode=2)
        if not self.project.is_loaded:
            self.fail_on(self.project.errors)
        return test

    def fail_on(self, remarks: Sequence[Remark]) -> NoReturn:
        line = next((line for remark in remarks for line in remark.lines), 1)
        fail_at(self.project.submission.project, line, Failure("failed", "\n".join(map(remark_text, remarks))))


def load(
    config: pytest.Config, files: Sequence[Path], timeout: float | None, cleanup: contextlib.ExitStack
) -> LoadedProject:
    """The last of `files`, loaded after the others. It stays loaded until `cleanup` is closed."""
    chosen = {name: config.getoption(f"prolog_{name}") for name in ("helpers", "seed", "strict")}
    try:
        options = Options(assignment=assignment_of(config), timeout=timeout, confine=False, **chosen)
        runner = Runner.start(options, BUILT_IN, files, validate=False)
    except CheckError as error:
        pytest.exit(str(error), returncode=2)
    cleanup.callback(runner.close)
    if job := config.stash.get(JOB, None):
        submission, setting = job.submission, job.setting._replace(modules=runner.plan.setting.modules)
    else:
        submission, setting = Submission.of(files[-1])._replace(parts=tuple(files[:-1])), runner.plan.setting
    project = cleanup.enter_context(open_project(submission, setting, session_class(config)))
    examiner = Examiner(project, runner.cases)
    return LoadedProject(project, examiner, Diagnosis(examiner))
