"""An assignment in a pytest run: the names of its tests, and a project loaded to take them."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import pytest

from ..grading.api import Options, assignment_named, new_checker
from ..grading.records import CheckError, Report
from ..grading.reports.wording import remark_text
from ..grading.suites.assignment.definition import Assignment, Test
from ..grading.suites.assignment.examiner import Examiner, advisory_tests
from ..grading.suites.assignment.suite import AssignmentSuite
from ..grading.suites.python import Job
from ..grading.workspace.project import open_project
from .sandboxes import fail
from .settings import DEFAULT_TIMEOUT

# Where `grading.py` says which project is being marked.
JOB = pytest.StashKey[Job]()
_ASSIGNMENT = pytest.StashKey[Assignment]()


def assignment_of(config: pytest.Config) -> Assignment:
    if _ASSIGNMENT not in config.stash:
        name = config.getoption("prolog_assignment") or "hashi"
        try:
            config.stash[_ASSIGNMENT] = assignment_named(
                name if name == "hashi" else config.invocation_params.dir / name
            )
        except CheckError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
    return config.stash[_ASSIGNMENT]


def _tests(assignment: Assignment, advisory: bool) -> dict[tuple[str, str], Test]:
    return {
        (predicate.label, test.name): test
        for predicate in assignment.predicates.values()
        for test in (advisory_tests(predicate, assignment.backtracking) if advisory else predicate.marked_tests)
    }


def test_names(config: pytest.Config, advisory: bool) -> list[tuple[str, str]]:
    """The predicate and the name of each test that carries marks, or else of each advisory one."""
    return list(_tests(assignment_of(config), advisory))


class LoadedProject(NamedTuple):
    report: Report
    suite: AssignmentSuite
    examiner: Examiner | None  # None if the file did not finish loading

    def examined(self) -> Examiner:
        return self.examiner or fail("\n".join(map(remark_text, self.report.errors)))

    def test(self, predicate: str, name: str) -> Test:
        """The test, with its cases made. A fault of the teacher's ends the run."""
        assignment = self.suite.assignment
        test = (_tests(assignment, advisory=False) | _tests(assignment, advisory=True))[predicate, name]
        try:
            self.suite.make_cases(test.predicate)
        except CheckError as error:
            pytest.exit(str(error), returncode=2)
        return test


def load(config: pytest.Config, files: Sequence[Path], timeout: float, cleanup: contextlib.ExitStack) -> LoadedProject:
    """The last of `files`, loaded after the others. It stays loaded until `cleanup` is closed."""
    strict, is_default = config.getoption("prolog_strict"), timeout == DEFAULT_TIMEOUT
    options = Options(
        assignment=assignment_of(config),
        seed=config.getoption("prolog_seed"),
        timeout=None if is_default and config.getoption("prolog_assignment") else timeout,
    )
    try:
        checker = new_checker(options, validate=False)
    except CheckError as error:
        pytest.exit(str(error), returncode=2)
    cleanup.callback(checker.close)
    assert isinstance(checker.suite, AssignmentSuite)
    if job := config.stash.get(JOB, None):
        layout, rules = job.layout, dataclasses.replace(checker.rules, confinement=job.rules.confinement)
    else:
        layout, rules = dataclasses.replace(checker.layout(files[-1]), earlier=list(files[:-1])), checker.rules
    report = Report(str(layout.project), Fraction(0), strict)
    project = cleanup.enter_context(open_project(layout, rules, report))
    return LoadedProject(report, checker.suite, Examiner(project, checker.suite.cases, strict) if project else None)
