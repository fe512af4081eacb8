"""The Hashi project's tests. They are those of `pysolve check`.

    pytest --pyargs pybridge.testing.course --prolog-file projeto.pl

To add to them, start a test file with `from pybridge.testing.course import *`.
"""

from __future__ import annotations

import contextlib
import functools
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import pytest

from ..checker.hashi.cases import Cases, names_of_tests
from ..checker.hashi.examiner import OPTIONAL_TESTS, Examiner
from ..checker.hashi.predicates import PREDICATES
from ..checker.hashi.suite import optional_note
from ..checker.project import Setting, load_project
from ..checker.reports.wording import failure_text, remark_text, visible
from ..checker.results import Remark, Report
from ..checker.sandbox import Sandbox
from ..engine.errors import PrologNotFound
from .sandboxes import fail
from .settings import files_for, timeout_for

__all__ = ["_hashi_loader", "hashi_project", "test_loading", "test_predicate", "test_unmarked"]

_MARKED = [(name, test) for name, predicate in PREDICATES.items() for test in names_of_tests(predicate)]
_UNMARKED = [(name, test) for name in PREDICATES for test in OPTIONAL_TESTS]


class CourseWarning(UserWarning):
    """Something that costs no test, unless `--prolog-strict` is given."""


class HashiProject(NamedTuple):
    report: Report
    examiner: Examiner | None  # None if the file did not finish loading

    def examined(self) -> Examiner:
        return self.examiner or fail("\n".join(map(remark_text, self.report.errors)))


@pytest.fixture(scope="module")
def _hashi_loader(pytestconfig: pytest.Config) -> Iterator[Callable[[tuple[Path, ...], float], HashiProject]]:
    cases = Cases(pytestconfig.getoption("prolog_seed"))

    @functools.cache
    def load(files: tuple[Path, ...], timeout: float) -> HashiProject:
        report = Report(str(files[-1]), Fraction(0), pytestconfig.getoption("prolog_strict"))
        setting = Setting(timeout, helpers=files[:-1])
        project = load_project(report, setting, lambda limit: sandboxes.enter_context(Sandbox(limit)))
        return HashiProject(report, Examiner(project.sandbox, cases) if project else None)

    with contextlib.ExitStack() as sandboxes:
        yield load


@pytest.fixture
def hashi_project(
    request: pytest.FixtureRequest, _hashi_loader: Callable[[tuple[Path, ...], float], HashiProject]
) -> HashiProject:
    """The last of the test's files, loaded after the others."""
    files = files_for(request.node) or fail("name the project to test: --prolog-file projeto.pl")
    try:
        return _hashi_loader(files, timeout_for(request.node))
    except PrologNotFound as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def test_loading(hashi_project: HashiProject) -> None:
    report = hashi_project.report
    if report.errors:
        fail("\n".join(map(remark_text, report.errors)))
    _object_to(report.penalties, report.strict)


@pytest.mark.parametrize(("predicate", "test"), _MARKED)
def test_predicate(hashi_project: HashiProject, predicate: str, test: str) -> None:
    if failure := hashi_project.examined().failure(PREDICATES[predicate], test):
        fail(failure_text(failure))


@pytest.mark.parametrize(("predicate", "test"), _UNMARKED)
def test_unmarked(hashi_project: HashiProject, predicate: str, test: str) -> None:
    examiner, tested = hashi_project.examined(), PREDICATES[predicate]
    if not examiner.is_sound(tested):
        pytest.skip("the predicate fails the tests that carry marks")
    if failure := examiner.failure(tested, test):
        _object_to([optional_note(tested, test, failure)], hashi_project.report.strict)


def _object_to(remarks: list[Remark], strict: bool) -> None:
    if text := "\n".join(map(remark_text, remarks)):
        if strict:
            fail(text)
        warnings.warn(CourseWarning(visible(text, keep="\n")), stacklevel=2)
