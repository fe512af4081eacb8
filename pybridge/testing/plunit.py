"""A `.plt` file's tests, as pytest items."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..checker.reports.wording import failure_text
from ..checker.results import Failure
from ..checker.sandbox import Sandbox
from ..checker.suites.common import stand_in
from ..checker.suites.plunit import UnitFile, UnitTest
from ..engine.errors import LoadMessage
from .sandboxes import fail, load_files, open_sandbox
from .settings import option_files


class PlunitFile(pytest.File):
    """It tests the files of `--prolog-file`, or else the `.pl` file of its own name, if there is one."""

    sandbox: Sandbox
    units: UnitFile

    def collect(self) -> Iterator[PlunitItem]:
        self.units = UnitFile(self.path)
        with self._open() as sandbox:
            tests = self.units.tests(sandbox)
        if not tests:
            fail(f"{self.path}: no tests found; expected begin_tests and test/1")
        for test in tests:
            yield PlunitItem.from_parent(self, name=test.name, test=test)

    def setup(self) -> None:
        self.sandbox = self._open()
        self.addfinalizer(self.sandbox.close)

    def _open(self) -> Sandbox:
        return open_sandbox(self.config.getoption("prolog_timeout"), self._load)

    def _load(self, sandbox: Sandbox) -> list[LoadMessage]:
        sandbox.use("harness", "includes", "units")
        namesake = self.path.with_suffix(".pl")
        files = option_files(self.config) or [namesake] * namesake.is_file()
        messages = load_files(sandbox, files)
        for file in files:
            stand_in(file, self.path, sandbox)
        return messages + self.units.load(sandbox)


class PlunitItem(pytest.Item):
    parent: PlunitFile

    def __init__(self, *, test: UnitTest, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test = test

    def runtest(self) -> None:
        outcome = self.parent.units.run(self._test, self.parent.sandbox)
        if isinstance(outcome, Failure):
            fail(failure_text(outcome))
        if outcome == "skipped":
            pytest.skip("plunit skips it: it is blocked, a fixme, or its condition fails")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._test.line - 1, self.name
