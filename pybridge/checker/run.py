"""Checking files against a suite, several at a time."""

from __future__ import annotations

import abc
import contextlib
import threading
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from fractions import Fraction

from ..engine.errors import PrologError
from .project import Project, Setting, load_project
from .results import Remark, Report
from .sandbox import Sandbox, fault


class Suite(abc.ABC):
    """Tests that can be run on any number of projects, from several threads."""

    setting: Setting
    max_score: Fraction

    def preparation(self) -> Iterable[object]:
        """Work that `run` would otherwise have to do, in steps that another thread can take meanwhile."""
        return ()

    @abc.abstractmethod
    def run(self, project: Project, report: Report) -> None:
        """Add the results and notes to the report."""


def check_files(
    files: Sequence[str], suite: Suite, *, jobs: int = 1, strict: bool = False, timeout: float | None = None
) -> Generator[Report, None, None]:
    """A report on each file, in order. Closing the generator stops all the work at once."""
    batch = _Batch(suite, strict, timeout)
    # The threads mostly wait: each file's Prolog is a process of its own.
    with ThreadPoolExecutor(jobs) as threads, ThreadPoolExecutor(1) as helper:
        try:
            helper.submit(batch.prepare)  # if this fails, the checks will meet the same error and raise it
            yield from threads.map(batch.check, files)
        finally:
            batch.stop()
            threads.shutdown(cancel_futures=True)


class _Batch:
    def __init__(self, suite: Suite, strict: bool, timeout: float | None) -> None:
        self._suite = suite
        self._strict = strict
        self._setting = suite.setting._replace(timeout=timeout or suite.setting.timeout)
        self._lock = threading.Lock()
        self._open: set[Sandbox] = set()
        self._stopped = False

    def prepare(self) -> None:
        for _ in self._suite.preparation():
            if self._stopped:
                return

    def check(self, file: str) -> Report:
        report = Report(file, self._suite.max_score, self._strict)
        with contextlib.ExitStack() as stack:
            try:
                if project := load_project(report, self._setting, lambda limit: self._sandbox(limit, stack)):
                    self._suite.run(project, report)
            except PrologError as error:
                report.errors.append(Remark("check", f"the tests could not go on: {fault(error)[1]}"))
        if not report.tests and not report.errors:
            report.errors.append(Remark("check", "no test ran"))
        return report

    def _sandbox(self, timeout: float, stack: contextlib.ExitStack) -> Sandbox:
        with self._lock:
            if self._stopped:
                raise CancelledError
            sandbox = stack.enter_context(Sandbox(timeout))
            self._open.add(sandbox)
        stack.callback(self._open.discard, sandbox)
        return sandbox

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        for sandbox in self._open.copy():
            sandbox.prolog.close()
