"""An assignment's tests: those of `pysolve check`, which are the Hashi project's unless another is named.

    pytest --pyargs pybridge.testing.course --prolog-file projeto.pl
    pytest --prolog-assignment lists.py --prolog-file answers.pl

To add to them, start a test file with `from pybridge.testing.course import *`.
"""

from __future__ import annotations

import contextlib
import functools
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from ..engine.errors import PrologNotFound
from ..escaping import visible
from ..grading.records import PENALTY_KINDS, Remark
from ..grading.reports.findings import remark_text
from ..grading.suites.assignment import definition
from ..grading.suites.assignment.evidence import advisory_note
from .assignments import JOB, LoadedProject, load
from .sandboxes import fail, fail_at
from .settings import files_for, timeout_for

__all__ = ["_project_loader", "loaded_project", "test_loading", "test_predicate", "test_unmarked"]

_Loader = Callable[[tuple[Path, ...], float | None], LoadedProject]


class CourseWarning(UserWarning):
    """Something that costs no test, unless `--prolog-strict` is given."""


@pytest.fixture(scope="module")
def _project_loader(pytestconfig: pytest.Config) -> Iterator[_Loader]:
    with contextlib.ExitStack() as cleanup:
        yield functools.cache(lambda files, timeout: load(pytestconfig, files, timeout, cleanup))


@pytest.fixture
def loaded_project(request: pytest.FixtureRequest, _project_loader: _Loader) -> LoadedProject:
    """The last of the test's files, loaded after the others."""
    files: tuple[Path, ...] = ()
    if JOB not in request.config.stash:
        files = files_for(request.node) or fail("name the project to test: --prolog-file projeto.pl")
    try:
        return _project_loader(files, timeout_for(request.node))
    except PrologNotFound as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def test_loading(loaded_project: LoadedProject) -> None:
    project = loaded_project.project
    if project.errors:
        loaded_project.fail_on(project.errors)
    offences = [note for note in project.notes if note.kind in PENALTY_KINDS]
    _object_to(loaded_project, offences, loaded_project.examiner.cases.suite.is_strict)


@pytest.mark.prolog_assignment("marked")
def test_predicate(loaded_project: LoadedProject, predicate: str, test: str) -> None:
    _take(loaded_project, loaded_project.test(predicate, test, advisory=False))


@pytest.mark.prolog_assignment("advisory")
def test_unmarked(loaded_project: LoadedProject, predicate: str, test: str) -> None:
    advisory = loaded_project.test(predicate, test, advisory=True)
    if not loaded_project.examiner.is_sound(advisory.predicate):
        pytest.skip("the predicate fails the tests that carry marks")
    _take(loaded_project, advisory)


def _take(project: LoadedProject, test: definition.Test) -> None:
    if failure := project.diagnosis.failure(test):
        if test.advisory and failure.status != "missing":
            _object_to(project, [advisory_note(test, failure)], project.examiner.cases.suite.binds(test))
        else:
            fail_at(project.project.submission.project, failure.suspects[0].line if failure.suspects else 1, failure)


def _object_to(project: LoadedProject, remarks: list[Remark], strict: bool) -> None:
    if text := "\n".join(map(remark_text, remarks)):
        if strict:
            project.fail_on(remarks)
        warnings.warn(CourseWarning(visible(text, keep="\n")), stacklevel=2)
