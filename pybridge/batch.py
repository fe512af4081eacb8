"""Doing one task for many items, a few at a time, with the results in order. Solving and checking both use it."""

from __future__ import annotations

import collections
import contextlib
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Items are taken only this far ahead of the results, so memory does not grow with their number.
_AHEAD_PER_JOB = 16
_this_thread = threading.local()


def cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    task: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int, executor: Executor | None = None
) -> Generator[_Result, None, None]:
    """`map(task, items)` on `executor`, or else on `jobs` threads. Closing the generator cancels the work."""
    if executor is not None:
        yield from _submit_ahead(task, items, jobs, executor)
    elif jobs == 1:
        yield from map(task, items)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # Threads are enough, because they spend their time waiting for Prolog processes.
        cancellation = Cancellation()
        with ThreadPoolExecutor(jobs, initializer=setattr, initargs=(_this_thread, "batch", cancellation)) as threads:
            try:
                yield from _submit_ahead(task, items, jobs, threads)
            finally:
                cancellation.cancel()


@contextlib.contextmanager
def on_cancel(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` if this thread's batch is cancelled before the block ends.

    Ctrl-C reaches only the main thread, so a task must say how its slow work can be ended from there.
    """
    cancellation: Cancellation | None = getattr(_this_thread, "batch", None)
    with cancellation.calling(stop) if cancellation else contextlib.nullcontext():
        yield


class Cancellation:
    """Lets one thread end the slow work of others, such as a Prolog search."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stops: list[Callable[[], object]] = []
        self._cancelled = False

    def run(self, task: Callable[[], _Result]) -> _Result:
        """Do `task` on this thread, in such a way that `cancel` ends it."""
        _this_thread.batch = self
        try:
            return task()
        finally:
            del _this_thread.batch

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            for stop in self._stops:
                stop()

    @contextlib.contextmanager
    def calling(self, stop: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._stops.append(stop)
            if self._cancelled:
                stop()
        try:
            yield
        finally:
            with self._lock:
                self._stops.remove(stop)


def _submit_ahead(
    task: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int, executor: Executor
) -> Generator[_Result, None, None]:
    waiting: collections.deque[Future[_Result]] = collections.deque()
    try:
        for item in items:
            waiting.append(executor.submit(task, item))
            while waiting and (len(waiting) >= _AHEAD_PER_JOB * jobs or waiting[0].done()):
                yield _result_of(waiting.popleft())
        while waiting:
            yield _result_of(waiting.popleft())
    finally:
        for future in waiting:
            future.cancel()


def _result_of(future: Future[_Result]) -> _Result:
    """Wait in short spells, because on Windows Ctrl-C cannot interrupt a wait that has no time limit."""
    finished = threading.Event()
    future.add_done_callback(lambda _: finished.set())
    while not (future.done() or finished.wait(0.2)):
        pass
    return future.result()
