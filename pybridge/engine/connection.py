"""A worker that outlives its faults: limits, interrupts, and a new worker when one is lost."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from . import worker
from .clocks import WallClock
from .decoder import decode
from .errors import ConversionError, PrologError, PrologExit, PrologResourceError, PrologTimeout
from .link import Link, Sink, WorkerGone
from .output import discard
from .terms import Term, Var

# How long an interrupted goal has to stop before its process is killed, and how often it is asked.
_GRACE_SECONDS, _GRACE_REMINDERS = 0.5, 5
_LOST = "files are loaded again, but asserted facts and open queries are lost"

_connections: weakref.WeakSet[Connection] = weakref.WeakSet()


class Connection:
    """Hold `lock` around every call but `close`."""

    def __init__(self, new_link: Callable[[], Link]) -> None:
        self.lock = threading.RLock()
        # The requests that bring a new worker to the session's state, by the file that each one loads.
        self.replay: dict[str, tuple[str, float | None]] = {}
        # Changes whenever the worker does, which ends the open queries.
        self.generation = 0
        # Makes the clock that times a request, from its limit and the worker's process number.
        self.new_clock: Callable[[float, int], WallClock] = WallClock
        self._new_link = new_link
        self._link: Link | None = new_link()
        self.closed = False
        _connections.add(self)

    def ask(self, request: str, timeout: float | None, sink: Sink, known: Sequence[Var] = ()) -> list[Any] | None:
        """The outputs of a request, or None if its goal failed."""
        try:
            body = request.encode()
        except UnicodeEncodeError:
            raise ConversionError("text with a lone surrogate character has no Prolog form") from None
        what, reply = self._exchange(self._live_link(), worker.CALL, body, timeout, sink)
        if what == worker.REFUSED:
            raise PrologError("the goal was aborted, or its exception was too large to report", "$aborted")
        decoded: list[Any] = decode(reply.decode(errors="surrogatepass"), known)
        status, outputs = decoded[0], decoded[1:]
        if status == "true":
            return outputs
        if status == "false":
            return None
        raise _error(status, outputs)

    def fork(self) -> bool:
        """Go on in a copy of the worker, until `back`. False where the system cannot copy it."""
        return self._exchange(self._live_link(), worker.FORK, b"", None, discard)[0] == worker.DONE

    def back(self) -> None:
        self.generation += 1
        with contextlib.suppress(PrologError):
            self._exchange(self._live_link(), worker.BACK, b"", 10.0, discard)

    def drop(self) -> int:
        """End the worker, and return its exit status. The next call starts another."""
        link, self._link = self._link, None
        self.generation += 1
        return link.close() if link else 0

    def close(self) -> None:
        self.closed = True
        if link := self._link:
            link.kill()  # wakes a thread that is waiting on it
        with self.lock:
            self.drop()

    def _live_link(self) -> Link:
        if self.closed:
            raise PrologError("the session is closed", "closed")
        link = self._link = self._link or self._new_link()
        if not link.ready:
            try:
                link.wait_until_ready()
                for request, timeout in self.replay.values():
                    self._exchange(link, worker.CALL, request.encode(), timeout, discard)
            except BaseException:
                self.drop()
                raise
        return link

    def _exchange(
        self, link: Link, what: bytes, body: bytes, timeout: float | None, sink: Sink
    ) -> tuple[bytes, bytearray]:
        try:
            link.send(what, body)
            clock = None if timeout is None else self.new_clock(timeout, link.pid)
            reply = link.receive(clock.next_check() if clock else None, sink)
            while reply is None and clock and not clock.has_run_out():
                reply = link.receive(clock.next_check(), sink)
        except WorkerGone:
            raise self._death() from None
        except BaseException:  # Ctrl-C, or the sink took no more
            self._stop(link)
            raise
        if reply is None:
            loss = None if self._stop(link) else f"it would not stop, so Prolog was restarted: {_LOST}"
            raise PrologTimeout(f"the time limit of {timeout:g} s ran out", "time_limit_exceeded", loss)
        return reply

    def _stop(self, link: Link) -> bool:
        """Interrupt the running goal. False if its worker had to go."""
        stopped = False
        try:
            with contextlib.suppress(WorkerGone):
                for _ in range(_GRACE_REMINDERS):
                    link.interrupt()
                    if link.receive(time.monotonic() + _GRACE_SECONDS / _GRACE_REMINDERS, discard):
                        stopped = True
                        break
        finally:
            if not stopped:
                self.drop()
        return stopped

    def _death(self) -> PrologError:
        status = self.drop()
        if self.closed:
            return PrologError("the session is closed", "closed")
        number = -status if status < 0 else status - 128
        known = {member.value: member.name for member in signal.Signals}
        cause = f"was killed by {known[number]}" if number in known else f"ended with status {status}"
        return PrologExit(f"the Prolog process {cause}", Term("exit", status), _LOST)

    def _forked(self) -> None:
        self.lock = threading.RLock()
        if self._link:
            self._link.disown()
        self._link = None
        self.generation += 1


def _error(status: str, details: list[Any]) -> PrologError:
    if status == "halt":
        code, file, line = details
        place = Term("file", file, line)
        return PrologExit(f"the goal called halt({code})", Term("halt", code, place))
    term, text, where = details
    error = PrologError(str(text), term)
    match term:
        case Term("error", (Term("resource_error", _), _)):
            error = PrologResourceError(str(text), term)
    match where:
        case Term("place", (str(predicate), str(file), int(line))):
            error.predicate, error.file, error.line = predicate, file or None, line or None
    return error


def _after_fork() -> None:
    for connection in _connections:
        connection._forked()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
