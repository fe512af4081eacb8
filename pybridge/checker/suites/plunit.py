"""A file of plunit tests. Each is worth 1."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from ...engine.errors import LoadMessage, PrologError
from ..project import Project, Setting, printing_note
from ..results import CheckError, Failure, Remark, Report, Result, Status, clipped
from ..run import Suite
from ..sandbox import Sandbox, failure_of, fault, printed
from .common import TIMEOUT, as_missing, read_text, selected, stand_in, suite_errors

_BEGIN_TESTS = re.compile(r"^\s*:-\s*begin_tests\(", re.MULTILINE)


class UnitTest(NamedTuple):
    unit: str
    label: str
    line: int
    name: str  # "unit:label", and the line if that is not enough
    blocked: bool


def uses_plunit(text: str) -> bool:
    return bool(_BEGIN_TESTS.search(text))


class UnitFile:
    """The sandboxes given to its methods must have the module `units`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path)

    def load(self, sandbox: Sandbox) -> list[LoadMessage]:
        sandbox.set_up("pysolve_units", "hold_back", self.path.as_posix())
        return sandbox.load(self.path)

    def tests(self, sandbox: Sandbox) -> list[UnitTest]:
        """The tests of this file, and of any file that it loads."""
        found = dict.fromkeys(map(tuple, sandbox.prolog.call("pysolve_units:unit_tests")))
        names = [f"{unit}:{label}" for unit, label, _, _ in found]
        return [
            UnitTest(unit, label, line, name if names.count(name) == 1 else f"{name}@{line}", blocked == "true")
            for (unit, label, line, blocked), name in zip(found, names)
        ]

    def run(self, test: UnitTest, sandbox: Sandbox) -> Failure | Literal["passed", "skipped"]:
        goal = f"run_tests({test.unit}:{test.label})."
        with sandbox.fresh(), sandbox.capture() as output:
            try:
                verdict = sandbox.prolog.call(
                    "pysolve_units:run_unit_test", test.unit, test.label, test.line, timeout=sandbox.timeout
                )
            except PrologError as error:
                return failure_of(error, goal, output)
        if verdict is None:
            return Failure("error", "this test did not load", goal)
        if isinstance(verdict, str):
            return "passed" if verdict == "passed" else "skipped"
        messages, exceptions = verdict.args
        words = "\n".join(dict.fromkeys(messages)).replace(f"{self.path.parent.as_posix()}/", "")
        status: Status = "error" if exceptions else "failed"
        failure = Failure(status, clipped(words) or "the test fails", goal, output=printed(output))
        return as_missing(failure, exceptions, self._text, sandbox)


class PlunitSuite(Suite):
    def __init__(self, path: Path, only: Sequence[str]) -> None:
        self._file = UnitFile(path)
        self._tests = selected(self._list(), only, lambda test: (test.name, test.unit, test.label), path)
        self._whole = not only
        self.files = [path]
        self.setting = Setting(TIMEOUT, ("units",), folder=path.parent)
        self.max_score = Fraction(sum(not test.blocked for test in self._tests))

    def _list(self) -> list[UnitTest]:
        """The tests are listed with no project, so that no project can change the list."""
        path = self._file.path
        with Sandbox(TIMEOUT) as sandbox:
            sandbox.use("units")
            try:
                errors = suite_errors(self._file.load(sandbox))
                tests = self._file.tests(sandbox)
            except PrologError as error:
                raise CheckError(f"{path}: the suite does not load: {fault(error)[1]}") from None
        if all(test.blocked for test in tests):
            cause = "all are blocked" if tests else errors[0].message if errors else "expected begin_tests and test/1"
            raise CheckError(f"{path}: no tests found; {cause}")
        return tests

    def run(self, project: Project, report: Report) -> None:
        sandbox = project.sandbox
        if project.printed_while_loading:
            report.notes.append(printing_note(project, "while it loads", project.printed_while_loading))
        own_tests = self._file.tests(sandbox)
        stand_in(project.path, self._file.path, sandbox)
        report.errors += suite_errors(self._file.load(sandbox))
        # A test that uses the project's operators can be read only now.
        known = {test[:3] for test in (*self._tests, *own_tests)}
        late = [test for test in self._file.tests(sandbox) if self._whole and test[:3] not in known]
        skipped = []
        for test in [*self._tests, *late]:
            outcome = "skipped" if test.blocked else self._file.run(test, sandbox)
            if outcome == "skipped":
                skipped.append(test.name)
            else:
                failure = outcome if isinstance(outcome, Failure) else None
                report.tests.append(Result(test.name, "", "suite", Fraction(1), failure))
        report.max_score = Fraction(len(report.tests)) or report.max_score
        if skipped:
            report.notes.append(
                Remark("skipped", f"the suite skips {', '.join(skipped)} (blocked, fixme or condition)")
            )
