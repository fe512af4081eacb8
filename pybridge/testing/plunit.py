"""A `.plt` file's tests, as pytest items."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..courses import BUILT_IN
from ..engine.errors import LoadMessage, PrologError
from ..engine.sources import from_file, prolog_path
from ..engine.terms import Term
from ..escaping import visible
from ..grading.options import Options
from ..grading.records import PENALTY_KINDS, CheckError, Test
from ..grading.reports.findings import remark_text
from ..grading.runner import Runner
from ..grading.suites.listed import in_words
from ..grading.suites.plunit import PlunitSuite, read_plunit
from ..grading.workspace.loads import SKIP, file_named
from ..grading.workspace.project import open_project
from ..grading.workspace.sandbox import Sandbox
from ..grading.workspace.submission import Submission
from .coverage import session_class
from .sandboxes import fail, fail_at, load_files, open_sandbox
from .settings import DEFAULT_TIMEOUT, option_files
from .summary import SUMMARY


class PlunitFile(pytest.File):
    """It tests the files of `--prolog-file`, or else the `.pl` file of its own name, if there is one."""

    sandbox: Sandbox
    suite: PlunitSuite
    planned: tuple[Test, ...] = ()  # the tests that must run, whatever the project is

    def collect(self) -> Iterator[PlunitItem]:
        with contextlib.ExitStack() as cleanup:
            self._open(cleanup)
            tests = self.suite.find_tests(self.sandbox)
        if not tests:
            fail(f"{self.path}: no tests found; expected begin_tests and test/1")
        for test, is_blocked in tests.items():
            yield PlunitItem.from_parent(self, name=test.name, test=test, is_blocked=is_blocked)

    def setup(self) -> None:
        cleanup = contextlib.ExitStack()
        self.addfinalizer(cleanup.close)
        self._open(cleanup)

    def _open(self, cleanup: contextlib.ExitStack) -> None:
        timeout = self.config.getoption("prolog_timeout") or DEFAULT_TIMEOUT
        try:
            self.suite = read_plunit(self.path, from_file(self.path).text)
            if files := option_files(self.config):
                self._open_as_project(files, timeout, cleanup)
            else:
                self.sandbox = cleanup.enter_context(open_sandbox(self.config, timeout, self._load_in_place))
            return
        except (CheckError, PrologError) as error:
            message = str(error).replace("--helpers", "--prolog-helpers")
        fail(message)

    def _open_as_project(self, files: list[Path], timeout: float, cleanup: contextlib.ExitStack) -> None:
        """As `pysolve check` does it, so that a solution that the suite loads gives way to these files."""
        options = Options(self.path, helpers=self.config.getoption("prolog_helpers"), timeout=timeout, confine=False)
        plan = Runner.start(options, BUILT_IN, files, validate=False).plan
        submission = Submission.of(files[-1])._replace(parts=tuple(files[:-1]))
        project = cleanup.enter_context(open_project(submission, plan.setting, session_class(self.config)))
        if project.errors:
            fail("\n".join(f"{files[-1]}: {remark_text(error)}" for error in project.errors))
        self.sandbox, self.planned = project.sandbox, plan.scheme.tests
        if faults := self.suite.load(project):
            fail("\n".join(map(in_words, faults)))
        for note in (note for note in project.notes if note.kind in PENALTY_KINDS):
            self.config.stash[SUMMARY].warnings.append(visible(f"{files[-1]}: {remark_text(note)}", keep="\n"))

    def _load_in_place(self, sandbox: Sandbox) -> list[LoadMessage]:
        """Nothing is being marked, so every load means what it does in swipl, but that the file is loaded once."""
        file = self.path.with_suffix(".pl")

        def decide(name: str, _asking: str, found: str) -> Term | str | None:
            # Goals run in a scratch folder. If Prolog does not find a file there, we look beside the suite.
            beside = None if found else file_named(name, self.path.parent)
            if found == prolog_path(file) or beside == file:
                return SKIP
            return Term("file", prolog_path(beside)) if beside else None

        sandbox.use(decide, "units")
        sandbox.set_up("pysolve_program", "start_checking", prolog_path(file), "none")
        return load_files(sandbox, [file] if file.is_file() else []) + self.suite.load_as(self.path, sandbox)


class PlunitItem(pytest.Item):
    parent: PlunitFile

    def __init__(self, *, test: Test, is_blocked: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test, self._is_blocked = test, is_blocked

    def runtest(self) -> None:
        outcome = None if self._is_blocked else self.parent.suite.run_alone(self._test, self.parent.sandbox)
        if outcome and outcome.failure:
            failure = self.parent.suite.explained(self._test, outcome.failure, self.parent.sandbox, None)
            fail_at(self.path, self._test.line, failure)
        if outcome is None or outcome.skipped:
            if self._test in self.parent.planned:
                fail(self.parent.suite.not_run)
            pytest.skip("plunit skips it: it is blocked, a fixme, or its condition fails")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._test.line - 1, self.name
