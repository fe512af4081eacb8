"""A `.plt` file's tests, as pytest items."""

from __future__ import annotations

import contextlib
import dataclasses
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

from ..engine.errors import LoadMessage, PrologError
from ..engine.sources import spelled
from ..engine.terms import Term
from ..grading.api import Options, new_checker
from ..grading.records import CheckError, Report
from ..grading.reports.wording import failure_text, remark_text, visible
from ..grading.suites.listed import suite_faults
from ..grading.suites.plunit import PlunitSuite, UnitTest
from ..grading.workspace.project import open_project
from ..grading.workspace.sandbox import Sandbox
from .sandboxes import fail, load_files, open_sandbox
from .settings import option_files


class PlunitFile(pytest.File):
    """It tests the files of `--prolog-file`, or else the `.pl` file of its own name, if there is one."""

    sandbox: Sandbox
    suite: PlunitSuite

    def collect(self) -> Iterator[PlunitItem]:
        with contextlib.ExitStack() as cleanup:
            self._open(cleanup)
            tests = self.suite.find_tests(self.sandbox)
        if not tests:
            fail(f"{self.path}: no tests found; expected begin_tests and test/1")
        for name, test in tests.items():
            yield PlunitItem.from_parent(self, name=name, test=test)

    def setup(self) -> None:
        cleanup = contextlib.ExitStack()
        self.addfinalizer(cleanup.close)
        self._open(cleanup)

    def _open(self, cleanup: contextlib.ExitStack) -> None:
        timeout = self.config.getoption("prolog_timeout")
        try:
            if files := option_files(self.config):
                self._open_as_project(files, timeout, cleanup)
            else:
                self.suite = PlunitSuite(self.path)
                self.sandbox = cleanup.enter_context(open_sandbox(timeout, self._load_in_place))
            return
        except (CheckError, PrologError) as error:
            message = str(error)
        fail(message)

    def _open_as_project(self, files: list[Path], timeout: float, cleanup: contextlib.ExitStack) -> None:
        """As `pysolve check` does it, so that a solution that the suite loads gives way to these files."""
        checker = new_checker(Options(suite=self.path, timeout=timeout, projects=files), validate=False)
        cleanup.callback(checker.close)
        assert isinstance(checker.suite, PlunitSuite)
        report = Report(str(files[-1]), Fraction(0))
        layout = dataclasses.replace(checker.layout(files[-1]), earlier=files[:-1])
        project = cleanup.enter_context(open_project(layout, checker.rules, report))
        if project is None or report.errors:
            fail("\n".join(f"{files[-1]}: {remark_text(error)}" for error in report.errors))
        self.suite, self.sandbox = checker.suite, project.sandbox
        if faults := suite_faults(self.suite.load(project)):
            fail("\n".join(faults))
        for remark in report.offences:
            print(visible(f"Warning: {remark_text(remark)}", keep="\n"), file=sys.stderr)

    def _load_in_place(self, sandbox: Sandbox) -> list[LoadMessage]:
        """Nothing is being marked, so every load means what it does in swipl."""
        sandbox.use("files", "program", "units")
        files = [file for file in [self.path.with_suffix(".pl")] if file.is_file()]
        sandbox.set_up("pysolve_files", "know", [Term("project", spelled(file)) for file in files])
        sandbox.set_up("pysolve_program", "start_checking")
        return load_files(sandbox, files) + self.suite.load_as(self.path, sandbox)


class PlunitItem(pytest.Item):
    parent: PlunitFile

    def __init__(self, *, test: UnitTest, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test = test

    def runtest(self) -> None:
        suite = self.parent.suite
        outcome = suite.run_alone(self.name, self._test, self.parent.sandbox)
        if outcome.failure:
            fail(failure_text(outcome.failure))
        if outcome.skipped and any(test.name == self.name for test in suite.tests):
            fail(suite.not_run)
        if outcome.skipped:
            pytest.skip("plunit skips it: it is blocked, a fixme, or its condition fails")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._test.line - 1, self.name
