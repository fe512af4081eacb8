"""The pytest side of `pysolve check --suite test_x.py`, which starts a pytest with this plugin for each project.

Whatever files a test asks for, the `prolog` fixture holds the project and the teacher's helpers, and never a
solution. Each test's outcome is appended to the job's file.
"""

from __future__ import annotations

import _thread
import contextlib
import dataclasses
import os
import pickle
import random
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

from ..engine.clocks import CpuClock
from ..engine.errors import LoadMessage, PrologError, PrologTimeout
from ..engine.sources import prolog_path
from ..grading.failures import Failure, Status
from ..grading.records import Outcome, Test, clipped
from ..grading.reports.findings import remark_text
from ..grading.suites.python import JOB_VARIABLE, Job
from ..grading.suites.suite import slow_note
from ..grading.workspace.project import Project, open_project
from ..grading.workspace.sandbox import Sandbox, unknown_procedure
from ..why.explanation import Explanation
from .assignments import JOB
from .goals import WatchedProlog
from .sandboxes import SANDBOXES, Sandboxes, fail
from .settings import marked_names, timeout_for

# A whole test, with its Python, may take this many times the limit for one goal.
_GOALS_PER_TEST = 6


def pytest_configure(config: pytest.Config) -> None:
    job: Job = pickle.loads(Path(os.environ.pop(JOB_VARIABLE)).read_bytes())
    sys.dont_write_bytecode = True  # the suite's folder stays as it is
    config.option.prolog_timeout = job.setting.timeout
    config.stash[JOB] = job
    sandboxes = config.stash[SANDBOXES] = _ProjectSandboxes(job)
    config.pluginmanager.register(_Grader(job, sandboxes))


class _ProjectSession(WatchedProlog):
    """A session in which a test's own `consult` of a solution loads nothing, since the project is there."""

    project: Project

    def consult(self, path: str | os.PathLike[str] | None = None, **options: Any) -> list[LoadMessage]:
        if path is None:
            return super().consult(**options)
        file = Path(os.path.abspath(path))
        if (handout := self.project.setting.files.find(file.name)) and handout.is_given:
            self.holds("consult", prolog_path(self.project.sandbox.scratch.place(handout.name)))
        if handout:
            return []
        is_tests_own = file.resolve().is_relative_to(Path(tempfile.gettempdir()).resolve())
        return super().consult(path, **options) if is_tests_own else []


class _ProjectSandboxes(Sandboxes):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.latest: Project | None = None
        self._job = job
        self._projects: dict[tuple[str, ...], Project] = {}
        self._cleanup = contextlib.ExitStack()

    @contextlib.contextmanager
    def fresh_for(self, item: pytest.Item) -> Iterator[Sandbox]:
        names = tuple(marked_names(item))
        project = self.latest = self._projects.pop(names, None) or self._open(names)
        prolog = project.sandbox.prolog
        prolog.timeout = timeout_for(item)
        with project.sandbox.fresh():
            prolog.holds("pysolve_program:reset_random_seed")
            yield project.sandbox
        with contextlib.suppress(PrologError):  # the test may have closed it
            prolog.holds("true", timeout=60)
            self._projects[names] = project

    def _open(self, names: tuple[str, ...]) -> Project:
        """The hand-outs among the test's files are loaded before the project."""
        setting = self._job.setting
        setting = setting._replace(files=dataclasses.replace(setting.files, first=names))
        project = self._cleanup.enter_context(open_project(self._job.submission, setting, _ProjectSession))
        if not project.is_loaded:
            fail("\n".join(map(remark_text, project.errors)))
        assert isinstance(project.sandbox.prolog, _ProjectSession)
        project.sandbox.prolog.project = project
        return project

    def close(self) -> None:
        self._cleanup.close()


class _TestTooLong(BaseException):
    """It is no `Exception`, so that a test's own `except` does not swallow it."""


class _Grader:
    def __init__(self, job: Job, sandboxes: _ProjectSandboxes) -> None:
        self._job, self._sandboxes = job, sandboxes
        self._outcome = Outcome()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            _marks(item)
        if self._job.only is not None:
            items[:] = [item for item in items if _name(item) in self._job.only]

    def pytest_collectstart(self) -> None:
        random.seed(1)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        random.seed(1)
        self._outcome, self._sandboxes.latest = Outcome(), None
        started = time.perf_counter()
        result = yield
        outcome, name, project = self._outcome, _name(item), self._sandboxes.latest
        slow = slow_note(name, project.sandbox.prolog.largest_share()) if project and outcome.passed else ()
        outcome = outcome._replace(seconds=time.perf_counter() - started, notes=slow)
        with open(self._job.results, "ab") as file:
            file.write(pickle.dumps((Test(name, "", _marks(item), aliases=(name.partition("[")[0],)), outcome)))
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if "loaded_project" in getattr(item, "fixturenames", ()):  # an assignment's tests have their own limits
            return (yield)
        with _time_limit(_GOALS_PER_TEST * (timeout_for(item) or self._job.setting.timeout)):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, pytest.TestReport]:
        report: pytest.TestReport = yield
        if self._outcome.passed and report.skipped:
            self._outcome = Outcome(skipped=True)
        elif self._outcome.passed and report.failed:
            self._outcome = self._failed(call.excinfo.value if call.excinfo else None, report)
        return report

    def _failed(self, error: BaseException | None, report: pytest.TestReport) -> Outcome:
        project = self._sandboxes.latest
        status: Status = "error"
        message = error.reason if isinstance(error, PrologError) else f"{type(error).__name__}: {error}"
        lacks = unknown_procedure(error.term) if isinstance(error, PrologError) else None
        if isinstance(error, PrologTimeout | _TestTooLong):
            status, message = "timeout", message.removeprefix("_TestTooLong: ")
        elif isinstance(error, AssertionError | pytest.fail.Exception | None):
            status, message = "failed", str(error or report.longrepr) or "an assertion fails"
        elif lacks and project and lacks[0] in self._job.words:
            status, message = "missing", project.sandbox.absence(*lacks, self._job.words)
        # An explanation may show the session itself, with an address that differs from run to run.
        message = re.sub(r"<[\w.]+ object at 0x\w+>", "prolog", message)
        failure = Failure(status, clipped(message), output=clipped(report.capstdout), why=self._why(error, report))
        return Outcome(project.sandbox.advised(failure, lacks) if project else failure)

    def _why(self, error: BaseException | None, report: pytest.TestReport) -> Explanation | None:
        """An assignment's test brings its explanation. For any other, it is that of the last goal."""
        project = self._sandboxes.latest
        if project is None or report.when != "call":
            return getattr(error, "prolog_why", None)
        assert isinstance(project.sandbox.prolog, WatchedProlog)
        goals = getattr(error, "prolog_goals", project.sandbox.prolog.goals)
        return goals[-1].explanation if goals else None


def _name(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


def _marks(item: pytest.Item) -> Fraction:
    marker = item.get_closest_marker("marks")
    match marker.args if marker else (1,):
        case (int() | float() | Fraction() as marks,) if 0 <= marks < 1e9:
            return Fraction(str(marks))
    raise pytest.UsageError(f"{_name(item)}: the marks marker takes one number, 0 or more")


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt the main thread once this process and Prolog have together used that much processor time."""
    clock, finished, ran_out = CpuClock(seconds, os.getpid()), threading.Event(), threading.Event()

    def watch() -> None:
        while not finished.wait(max(clock.next_check() - time.monotonic(), 0.2)):
            if clock.has_run_out():
                ran_out.set()
                _thread.interrupt_main()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        try:
            watcher.start()
            yield
        finally:
            finished.set()
            watcher.join()
    except KeyboardInterrupt:
        if not ran_out.is_set():
            raise
        raise _TestTooLong(f"the whole test took over {seconds:g} s") from None
    finally:
        signal.signal(signal.SIGINT, earlier)
