"""Two ways to tell when a goal has used up its time limit."""

from __future__ import annotations

import contextlib
import threading
import time


class WallClock:
    """The limit is in seconds of real time. `pid` is the process that runs the goal."""

    def __init__(self, limit: float, pid: int) -> None:
        self.limit = limit
        self._pid = pid
        self._started = time.monotonic()

    def next_check(self) -> float:
        """The moment, by `time.monotonic`, until which there is no need to ask `has_run_out`."""
        return self._started + self.limit

    def has_run_out(self) -> bool:
        return time.monotonic() >= self._started + self.limit


class CpuClock(WallClock):
    """The limit is in seconds of processor time, used by the process and all that it starts.

    A goal that sleeps or blocks uses none, so the time spent so has a cap of its own, twice as long. Time
    spent waiting for a busy processor counts towards neither, which keeps marks the same under any load.
    Only Linux tells that wait apart from sleep; elsewhere the cap grows with the machine's load instead.
    Most goals end before the first check, and cost nothing to watch; counting starts at that check.
    """

    def __init__(self, limit: float, pid: int) -> None:
        super().__init__(limit, pid)
        self.used = 0.0
        self._blocked = 0.0
        self._checked = self._started
        self._seen: dict[int, float] | None = None  # the processor time of each process at the last check

    def next_check(self) -> float:
        return self._checked + min(self.limit / 20, 0.2)

    def has_run_out(self) -> bool:
        times, wants_to_run = _sample(self._pid)
        now = time.monotonic()
        if self._seen is not None:
            spent = sum(max(seconds - self._seen.get(pid, 0.0), 0.0) for pid, seconds in times.items())
            self.used += spent
            if not wants_to_run:
                self._blocked += max((now - self._checked) / _load() - spent, 0.0)
        self._seen, self._checked = times, now
        return self.used >= self.limit or self._blocked >= 2 * self.limit


def _sample(root: int) -> tuple[dict[int, float], bool]:
    """The processor time of a process and its descendants, and whether any of them is known to be ready to run."""
    import psutil

    times, wants_to_run = {}, False
    with contextlib.suppress(psutil.Error):
        for process in [psutil.Process(root), *psutil.Process(root).children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                spent = process.cpu_times()
                times[process.pid] = spent.user + spent.system + spent.children_user + spent.children_system
                for thread in process.threads() if psutil.LINUX else ():
                    if thread.id != threading.get_native_id():  # a process may time itself
                        wants_to_run |= psutil.Process(thread.id).status() == psutil.STATUS_RUNNING
    return times, wants_to_run


def _load() -> float:
    """How many processes compete for each core, or 1 on Linux, where waiting for a core is never counted."""
    import psutil

    return 1.0 if psutil.LINUX else max(1.0, psutil.getloadavg()[0] / (psutil.cpu_count() or 1))
