"""One request from its sending to its reply: callbacks on the way, the time limit, and stopping its goal."""

from __future__ import annotations

import time

from . import worker
from .callbacks import Callbacks, read_callback
from .clocks import CpuClock, WallClock
from .link import Link, Message, WorkerGone
from .output import Sink

# An interrupted goal has this long to stop before its process is killed, and is asked again at each reminder.
# The grace is in processor time, so that a busy machine does not cost a session its facts.
_GRACE_SECONDS, _REMINDER_SECONDS = 0.5, 0.05
# The grace starts again whenever the worker shows that it is loading a library or sending, up to this limit.
_LONGEST_GRACE_SECONDS = 15.0
# Prolog cannot be interrupted while it reads a request, which takes up to a second for this many bytes.
_BYTES_PER_SECOND = 2_000_000
_INTERRUPT = b"result(interrupt,[],[])"


class OutOfTime(Exception):
    """The request's time limit, or that of a goal which is waiting for it in a callback, has run out."""

    def __init__(self, clock: WallClock) -> None:
        self.clock = clock


class Conversation:
    """The turns that Python and one worker take. After an exception, call `stop` before the next request."""

    def __init__(self, link: Link, callbacks: Callbacks) -> None:
        self.link = link
        self.depth = 0  # how many callbacks are running
        self.waiting = False  # whether Python is in the middle of sending or receiving
        self.paused_query: int | None = None  # the iterator whose answer was the latest reply, if any
        self._callbacks = callbacks
        self._clocks: tuple[WallClock, ...] = ()  # those of the goals that the running callbacks belong to
        self._last_callback = -1  # the number of the latest message whose callback was started

    def request(self, kind: bytes, body: bytes, clock: WallClock | None, sink: Sink) -> Message:
        """Send a request, run the callbacks that it leads to, and return its reply."""
        link, clocks = self.link, (*self._clocks, clock) if clock else self._clocks
        try:
            self.waiting, self.paused_query = True, None
            link.send(kind, body)
            while True:
                message = link.receive(min([clock.next_check() for clock in clocks]) if clocks else None, sink)
                if message is None:
                    if late := _run_out(clocks):
                        raise OutOfTime(late)
                elif message[0] == worker.CALLBACK:
                    self._answer_callback(message[1], clocks)
                elif link.depth == self.depth:
                    return message
                else:  # the goals that were waiting for callbacks are gone
                    raise WorkerGone
        finally:
            self.waiting = False

    def is_callback_late(self) -> bool:
        """Whether a goal that is waiting for the running callback has run out of time."""
        return _run_out(self._clocks) is not None

    def is_out_of_step(self) -> bool:
        """Whether an earlier request was left unfinished, as when a second Ctrl-C cuts `stop` short."""
        return self.link.in_flight or self.link.depth != self.depth

    def stop(self, request_size: int) -> bool:
        """Interrupt the goal of the latest request, and wait for its end. False if it will not end."""
        link, patience = self.link, _GRACE_SECONDS + request_size / _BYTES_PER_SECOND
        grace, last_chance = CpuClock(patience, link.pid), time.monotonic() + patience + _LONGEST_GRACE_SECONDS
        try:
            self.waiting, self.paused_query = True, None
            link.ask_to_repeat()
            while time.monotonic() < last_chance:
                link.interrupt()
                heard = link.bytes_heard
                message = link.receive_repeat(time.monotonic() + _REMINDER_SECONDS)
                if message and link.depth <= self.depth:
                    return link.depth == self.depth
                if message is None and link.bytes_heard > heard:
                    grace = CpuClock(_GRACE_SECONDS, link.pid)
                elif time.monotonic() >= grace.next_check() and grace.has_run_out():
                    break
                if message:
                    # A callback that has not started yet may be a clean-up handler's, so it is still run.
                    is_new = message[0] == worker.CALLBACK and link.number != self._last_callback
                    clocks = (WallClock(_LONGEST_GRACE_SECONDS, 0),)
                    link.send(worker.LATE_RESULT, self._run_callback(message[1], clocks) if is_new else _INTERRUPT)
                    link.ask_to_repeat()
        finally:
            self.waiting = False
        return False

    def _answer_callback(self, body: bytearray, clocks: tuple[WallClock, ...]) -> None:
        result = self._run_callback(body, clocks)
        late = _run_out(clocks)
        self.link.send(worker.LATE_RESULT if late else worker.RESULT, result)
        if late:
            raise OutOfTime(late)

    def _run_callback(self, body: bytearray, clocks: tuple[WallClock, ...]) -> bytes:
        depth, outer_clocks = self.depth, self._clocks
        try:
            self._last_callback = self.link.number
            message, own_limit = read_callback(body)
            if own_limit is not None:  # Prolog enforces it on the goal, and we on the calls that the callback makes
                clocks = (*clocks, WallClock(own_limit, 0))
            self.depth, self._clocks, self.waiting = self.link.depth, clocks, False
            result = self._callbacks.answer(message)
            self.link.check_open()  # the function may have closed the session, or crashed its worker
            if self.is_out_of_step() and not self.stop(0):
                raise WorkerGone
            return result.encode()
        finally:
            self.depth, self._clocks, self.waiting = depth, outer_clocks, True
            self.paused_query = None


def _run_out(clocks: tuple[WallClock, ...]) -> WallClock | None:
    return next((clock for clock in clocks if time.monotonic() >= clock.next_check() and clock.has_run_out()), None)
