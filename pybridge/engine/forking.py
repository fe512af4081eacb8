"""A session that hands out clean copies of itself, for running many tests on one loaded file."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from .clocks import CpuClock
from .link import Launcher
from .session import STACK_LIMIT, Prolog


class ForkingProlog(Prolog):
    """`memory_limit` caps the whole process and each file that it writes, on Linux. It starts in `folder`.

    Time limits are in processor time. When its process is lost, it goes on from the files that it loaded.
    """

    _recovers = True

    def __init__(
        self,
        timeout: float | None = None,
        *,
        stack_limit: int = STACK_LIMIT,
        memory_limit: int = 0,
        folder: str | None = None,
        launcher: Launcher | None = None,
    ) -> None:
        self._options = {"memory_limit": memory_limit, "folder": folder, "launcher": launcher}
        super().__init__(timeout, stack_limit=stack_limit)
        self._connection.new_clock = self._new_clock
        self._clocks: list[CpuClock] = []

    def _link_options(self) -> dict[str, Any]:
        return self._options

    def _new_clock(self, limit: float, pid: int) -> CpuClock:
        # Only the latest clock can still be running, and the earlier ones matter only if they were busy.
        self._clocks = [clock for clock in self._clocks if clock.used] + [CpuClock(limit, pid)]
        return self._clocks[-1]

    def largest_share(self) -> float:
        """The largest share of its time limit that a call has used since this was last asked."""
        clocks, self._clocks = self._clocks, []
        return max((clock.used / clock.limit for clock in clocks), default=0.0)

    @property
    def pid(self) -> int | None:
        """The number of the process that was started. None once it has gone; the next call starts another."""
        conversation = self._connection._conversation
        return conversation.link.pid if conversation else None

    def end_worker(self) -> None:
        with self._connection.lock:
            self._connection.drop()

    @contextlib.contextmanager
    def isolated(self) -> Iterator[None]:
        """Whatever the block does to the session is undone at its end.

        A fork does that in a few milliseconds. Without one, the worker is replaced, so anything that
        must last has to come from `consult`, not from a goal.
        """
        connection = self._connection
        with connection.lock:
            files = dict(connection.replay.steps)
            forked = connection.fork()
            generation = connection.generation
        try:
            yield
        finally:
            with connection.lock:
                connection.replay.steps = files
                if forked and generation == connection.generation:
                    connection.back()
                else:
                    connection.drop()
