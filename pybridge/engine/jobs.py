"""The thread under `AsyncProlog`: calls go to it as jobs, and async callbacks come back to the event loop."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import inspect
import math
import os
import queue
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .clocks import WallClock
from .errors import PrologError, PrologTimeout
from .session import Prolog

_Result = TypeVar("_Result")
# How often the thread looks whether its job has been cancelled, in seconds.
_CHECK_SECONDS = 0.01


class _Job:
    """One call, which is made in the context of the task that awaits it."""

    def __init__(self, action: Callable[[], Any]) -> None:
        self.action = action
        self.context = contextvars.copy_context()
        self.loop = asyncio.get_running_loop()
        self.future: Future[Any] = Future()
        self.queued = time.monotonic()
        self.waited = 0.0
        self.cancelled = False


class _JobClock(WallClock):
    """It has run for as long as its job waited, and runs out at once when the job is cancelled."""

    def __init__(self, limit: float, is_cancelled: Callable[[], bool], waited: float) -> None:
        super().__init__(limit, 0)
        self._started -= waited
        self._checked = time.monotonic()
        self._is_cancelled = is_cancelled

    def next_check(self) -> float:
        return min(super().next_check(), self._checked + _CHECK_SECONDS)

    def has_run_out(self) -> bool:
        self._checked = time.monotonic()
        return self._is_cancelled() or super().has_run_out()


class _Callback:
    """An async callback that is running. The thread is waiting for it, so that is where its own calls must go."""

    def __init__(self, session: ThreadedProlog) -> None:
        self.session = session
        self.jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()  # None says that it has ended
        self.is_running = True


_callbacks: contextvars.ContextVar[tuple[_Callback, ...]] = contextvars.ContextVar("callbacks", default=())


class ThreadedProlog(Prolog):
    """Call its blocking methods only through `run`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._thread, self._pid = _new_thread(), os.getpid()
        self._jobs: list[_Job] = []  # the one that is running, after those whose callbacks it is inside
        self._closing: _Job | None = None
        self._connection.new_clock = self._new_clock

    def _new_clock(self, limit: float, _pid: int) -> WallClock:
        job = self._jobs[-1]
        if job is self._closing:
            return WallClock(limit, 0)
        return _JobClock(limit, lambda: job.cancelled or self._closing is not None, job.waited)

    def _limit(self, timeout: float | None) -> float:
        """Even a call without a limit needs a clock, since that is what notices a cancellation."""
        return super()._limit(timeout) or math.inf

    async def run(self, timeout: float | None, action: Callable[[], _Result]) -> _Result:
        """Do `action` in the session's thread. The wait for its turn counts against the time limit."""
        if self._closing:
            raise _closed()
        limit, job = self._limit(timeout), _Job(action)
        self._submit(job)
        outcome = asyncio.wrap_future(job.future)
        try:
            await asyncio.wait([outcome], timeout=None if limit == math.inf else limit)
            if job.future.cancel():  # it has not started
                message = f"the time limit of {limit:g} s ran out while other tasks were using the session"
                raise PrologTimeout(message, "time_limit_exceeded")
            result: _Result = await outcome
        except PrologTimeout:
            if self._closing:
                raise _closed() from None
            raise
        finally:
            job.cancelled = True
            job.future.cancel()
            outcome.cancel()
        return result

    async def shut_down(self) -> None:
        """Stop the running job, refuse those that wait, and end the process and then the thread."""
        if self._closing is None:
            self._closing = _Job(self.close)
            self._submit(self._closing)
            self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(self._closing.future))
        if not self._jobs:  # else a callback is closing its own session, and the thread is waiting for it
            self._thread.shutdown()

    def blocking_form(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function for `register`, which waits for the event loop if `function` turns out to be async."""
        if not callable(function) or inspect.isbuiltin(function) or inspect.isgeneratorfunction(function):
            return function  # it is not async, and `register` must see it for what it is

        def call(*arguments: Any) -> Any:
            value = function(*arguments)
            if inspect.isawaitable(value):
                value = self._wait_for(value)
            return self._each(value) if inspect.isasyncgen(value) else value

        def items(*arguments: Any) -> Iterator[Any]:
            yield from call(*arguments)

        return items if inspect.isasyncgenfunction(function) else call

    def _submit(self, job: _Job) -> None:
        if self._pid != os.getpid():  # a thread does not survive a fork
            self._thread, self._pid = _new_thread(), os.getpid()
        if callback := self._running_callback():
            callback.jobs.put(job)
        else:
            self._thread.submit(self._do, job)

    def _running_callback(self) -> _Callback | None:
        return next((each for each in _callbacks.get() if each.session is self and each.is_running), None)

    def _do(self, job: _Job) -> None:
        if not job.future.set_running_or_notify_cancel():
            return
        job.waited = time.monotonic() - job.queued
        try:
            job.future.set_result(job.context.run(self._act, job))
        except BaseException as error:
            job.future.set_exception(error)

    def _act(self, job: _Job) -> Any:
        if self._closing and job is not self._closing:
            raise _closed()
        self._jobs.append(job)
        try:
            return job.action()
        finally:
            self._jobs.pop()

    def _each(self, items: AsyncGenerator[Any, Any]) -> Iterator[Any]:
        try:
            while True:
                yield self._wait_for(anext(items))
        except StopAsyncIteration:
            return
        except GeneratorExit:
            if self._jobs:  # else the garbage collector has come here, and the event loop will close it
                self._wait_for(items.aclose())

    def _wait_for(self, awaitable: Awaitable[Any]) -> Any:
        """Await it in the event loop, and meanwhile make the calls that it asks for. A time limit cancels it."""
        callback, loop = _Callback(self), self._jobs[-1].loop

        async def in_loop() -> Any:
            _callbacks.set((callback, *_callbacks.get()))
            try:
                return await awaitable
            finally:
                callback.is_running = False

        running = asyncio.run_coroutine_threadsafe(in_loop(), loop)
        running.add_done_callback(lambda _: callback.jobs.put(None))
        while not (self._connection.is_callback_late() or loop.is_closed()):
            with contextlib.suppress(queue.Empty):
                if (job := callback.jobs.get(timeout=_CHECK_SECONDS)) is None:
                    return running.result()
                self._do(job)
        loop.call_soon_threadsafe(self._abandon, callback)
        running.cancel()
        raise PrologTimeout("the calling goal's time limit ran out", "time_limit_exceeded")

    def _abandon(self, callback: _Callback) -> None:
        """The thread waits for this callback no longer, so its calls take their turn like any other."""
        callback.is_running = False
        while not callback.jobs.empty():
            if job := callback.jobs.get():
                start = self._do if self._closing else self._submit  # once the session is closed, a job only raises
                start(job)


def _new_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, thread_name_prefix="AsyncProlog")


def _closed() -> PrologError:
    return PrologError("the session is closed", "closed")
