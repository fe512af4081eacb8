"""Sessions that tell the run's summary which clauses they entered, for `--prolog-cov`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import pytest

from ..engine.clocks import CpuClock
from ..engine.errors import PrologError
from ..engine.forking import ForkingProlog
from ..engine.modules import load_module
from ..engine.sources import prolog_path
from ..paths import PROLOG, SAMPLES
from .goals import WatchedProlog
from .summary import SUMMARY, Summary

# Counting slows Prolog down, so time limits are this many times as long.
_SLOWDOWN = 5


class _CoveredProlog(WatchedProlog):
    summary: Summary

    def __init__(self, *arguments: Any, folder: str, **options: Any) -> None:
        super().__init__(*arguments, folder=folder, **options)
        self._left_out = [prolog_path(one) for one in (folder, PROLOG, SAMPLES)]
        load_module(self, "checker/entered")
        self.consult(text=":- pysolve_entered:start_counting.")  # a worker that replaces this one does it too

    def _new_clock(self, limit: float, pid: int) -> CpuClock:
        return super()._new_clock(_SLOWDOWN * limit, pid)

    @contextlib.contextmanager
    def isolated(self) -> Iterator[None]:
        with super().isolated():
            try:
                yield
            finally:
                self._collect()

    def close(self) -> None:
        self._collect()
        super().close()

    def _collect(self) -> None:
        if self.pid is None:
            return
        with contextlib.suppress(PrologError):  # the test may have left Prolog unable to answer
            for file, clauses in ForkingProlog.call(self, "pysolve_entered:counted", self._left_out, timeout=60) or []:
                self.summary.files.add(file)
                self.summary.clauses.update((file, line, name) for line, name, _ in clauses)
                self.summary.entered.update((file, line, name) for line, name, is_entered in clauses if is_entered)


def session_class(config: pytest.Config) -> type[WatchedProlog]:
    class CoveredProlog(_CoveredProlog):
        summary = config.stash[SUMMARY]

    return CoveredProlog if config.getoption("prolog_cov") else WatchedProlog
