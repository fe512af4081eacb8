"""A worker that outlives its faults: threads take turns at it, and a new one replaces it when it is lost."""

from __future__ import annotations

import collections
import contextlib
import os
import signal
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from . import requests, worker
from .callbacks import Callbacks
from .clocks import WallClock
from .conversation import Conversation, OutOfTime
from .decoder import decode
from .errors import ConversionError, PrologError, PrologExit, PrologResourceError, PrologTimeout
from .link import QUIT_SECONDS, Link, WorkerGone, current_folder
from .output import Sink, discard, sink_for
from .replay import Reading, Replay, Step
from .replies import error_of, load_errors
from .sources import prolog_path
from .terms import Term, Var

_Result = TypeVar("_Result")
# An answer, as `prolog/bridge/answers.pl` describes it, or None if the goal failed.
Reply = list[Any] | None

_LOST = "files are loaded again, but asserted facts and open queries are lost"
_UNTIL_RESET = "the session answers nothing until reset() is called"
# On Windows, Ctrl-C cannot interrupt a wait for a lock, so we wait in spells of this many seconds.
_LOCK_SPELL = 0.1
_SWITCH_SECONDS = 60.0

_connections: weakref.WeakSet[Connection] = weakref.WeakSet()


class Connection:
    """`ask` and `remember` wait for their turn. Hold `lock` around `advance`, `fork`, `back` and `drop`.

    When a worker is lost with changes that a new one would not have, every call is refused until `reset`.
    One that `recovers` goes on without them.
    """

    def __init__(self, new_link: Callable[[], Link], stack_limit: int, *, recovers: bool) -> None:
        self.lock = threading.RLock()
        self.replay = Replay()
        # Changes whenever the worker does, which ends the open queries.
        self.generation = 0
        # Makes the clock that times a request, from its limit and the worker's process number.
        self.new_clock: Callable[[float, int], WallClock] = WallClock
        self.callbacks = Callbacks(stack_limit, self.replay)
        # Each iterator that has not finished, with its number once it has started, and those to be closed.
        self.iterators: dict[weakref.ref[Any], int | None] = {}
        self.abandoned: collections.deque[weakref.ref[Any]] = collections.deque()
        self.closed = False
        self._recovers = recovers
        self._loss: str | None = None  # why calls are refused
        self._has_partial_load = False  # whether the worker has part of a file, which is in no step of the replay
        if not recovers:
            self.replay.record_plain("<watch>", Term(":", "pybridge_changes", "watch_changes"))
        self._stack_limit = stack_limit
        self._new_link = new_link
        self._conversation: Conversation | None = Conversation(new_link(), self.callbacks)
        self._caught_up = False  # whether the worker has started, and has been sent the replay
        _connections.add(self)

    def in_turn(self, limit: float | None, action: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `action(limit, seconds waited, arguments...)` when no other thread is using the session."""
        # The lock is taken inside the `try`, so that Ctrl-C cannot leave it held.
        try:
            waited = 0.0 if self.lock.acquire(False) else self._wait_for_lock(limit)
            return action(limit, waited, *arguments)
        finally:
            try:  # noqa: SIM105, since Ctrl-C could strike inside `suppress`
                self.lock.release()
            except RuntimeError:  # it was never taken
                pass

    def ask(self, request: str, limit: float | None, known: Sequence[Var] = (), spent: float = 0.0) -> Reply:
        """The reply to a request, or None if its goal failed. `spent` seconds of the limit are gone already."""
        return self.in_turn(limit, self._exchange, request, known, spent)

    def reset(self, limit: float | None) -> None:
        """Replace the worker, and accept the loss of its changes."""
        self.in_turn(limit, self._reset)

    def remember(self, name: str, request: str, limit: float | None) -> Reply:
        """Ask now, and again in every new worker."""
        return self.in_turn(limit, self._remember, name, request)

    def advance(self, limit: float | None, waited: float, number: int, opening: str, known: Sequence[Var]) -> Reply:
        """The next reply of an iterator. For the first, `opening` is the text of its query."""
        conversation = self._prepare(limit)
        if conversation.paused_query == number:
            reply = self._send(conversation, worker.AGAIN, b"", limit, waited, sink_for(self), known)
        else:
            request = f"open({number},{opening})" if opening else f"next({number})"
            reply = self._call(conversation, request, limit, waited, sink_for(self), known)
        conversation.paused_query = number
        return reply

    def close_abandoned(self, limit: float | None) -> None:
        """Close those iterators now if the worker is free. Otherwise the next call does."""
        if self._is_free():
            self.in_turn(limit, lambda *_: self._is_free() and self._prepare(limit))

    def is_callback_late(self) -> bool:
        """For a running callback: whether the goal that waits for it has run out of time, or is gone."""
        return self._conversation is None or self._conversation.is_callback_late()

    def fork(self) -> bool:
        """Go on in a copy of the worker, until `back`. False where the system cannot copy it."""
        return self._switch_process(self._prepare(None), worker.FORK)

    def back(self) -> None:
        self.generation += 1
        if self._conversation:
            self._conversation.link.folder = None
            with contextlib.suppress(PrologError):
                self._switch_process(self._conversation, worker.BACK)
        self.callbacks.close_iterators()

    def drop(self, cause: str = "ended") -> int:
        """End the worker, and return its exit status. The next call starts another."""
        status = self._let_go(Link.close, f"its Prolog process {cause}")
        self.callbacks.close_iterators()
        return status

    def close(self) -> None:
        """End the worker for good. A goal that another thread is waiting for raises there."""
        try:
            self._halt_if_free()
        finally:
            self.closed = True
            if conversation := self._conversation:
                conversation.link.kill()
            self.in_turn(None, lambda *_: self.drop())

    def _let_go(self, release: Callable[[Link], int], cause: str) -> int:
        """Do without the worker from now on, and find out whether any change has gone with it."""
        conversation, earlier_loss, status = self._conversation, self._loss, 0
        if conversation and not self._recovers:  # the worst is assumed first, in case Ctrl-C or a fork comes now
            self._loss = f"what was asserted, retracted or set in this session was lost when {cause}"
        self._conversation, self._caught_up = None, False
        self.generation += 1
        if conversation:
            status = release(conversation.link)
            if not (conversation.link.had_changes or self._has_partial_load):
                self._loss = earlier_loss
        self._has_partial_load = False
        return status

    def _reset(self, *_: object) -> None:
        accepted = self._loss
        self._halt_if_free()
        self.drop()
        self._loss = None
        try:
            self._prepare(None)
        except PrologError:
            if self._loss is None or self._loss != accepted:  # else a file still does not load, as the user knows
                raise
            self._loss = None

    def _halt_if_free(self) -> None:
        if self._conversation and self._conversation.link.graceful and self._is_free():
            with contextlib.suppress(PrologError):
                self.in_turn(_LOCK_SPELL, self._quit)

    def _switch_process(self, conversation: Conversation, kind: bytes) -> bool:
        try:
            return conversation.request(kind, b"", WallClock(_SWITCH_SECONDS, 0), discard)[0] == worker.DONE
        except (WorkerGone, OutOfTime):
            raise self._death(conversation) from None
        except BaseException:  # we cannot tell which of the two processes is serving
            self.drop()
            raise

    def _is_free(self) -> bool:
        """Whether there is a worker that is ready, and not in the middle of a request."""
        conversation = self._conversation
        return conversation is not None and self._caught_up and not self.closed and not conversation.waiting

    def _quit(self, *_: object) -> None:
        """Let Prolog halt in its usual way. Its iterators are closed first, while callbacks still work."""
        if self._conversation and self._conversation.depth == 0:
            self.abandoned.extend(self.iterators)
            conversation = self._prepare(QUIT_SECONDS)
            self._call(conversation, "quit", QUIT_SECONDS, 0.0, sink_for(self))

    def _wait_for_lock(self, limit: float | None) -> float:
        started = time.monotonic()
        while True:
            left = _LOCK_SPELL if limit is None else limit - (time.monotonic() - started)
            if left <= 0:
                raise PrologTimeout(
                    f"the time limit of {limit:g} s ran out while another thread was using the session",
                    "time_limit_exceeded",
                )
            if self.lock.acquire(timeout=min(left, _LOCK_SPELL)):
                return time.monotonic() - started

    def _exchange(self, limit: float | None, waited: float, request: str, known: Sequence[Var], spent: float) -> Reply:
        conversation = self._prepare(limit)
        return self._call(conversation, request, limit, spent + waited, sink_for(self), known)

    def _remember(self, limit: float | None, waited: float, name: str, request: str) -> Reply:
        conversation = self._prepare(limit)
        folder, reading = current_folder(), Reading()
        try:
            with self.replay.loading(reading):
                reply = self._call(conversation, request, limit, waited, sink_for(self))
            step = Step(request, limit and limit * 2 + 1, folder, reading, {}, len(load_errors(reply)))
            self.replay.record(name, step)
        except BaseException as error:
            # A plain PrologError says that nothing was loaded. A time limit, Ctrl-C or `halt` cuts a load short.
            self._has_partial_load |= type(error) is not PrologError and conversation is self._conversation
            raise
        return reply

    def _prepare(self, limit: float | None) -> Conversation:
        """A worker that has the session's files, works in Python's folder, and has no abandoned iterator."""
        if self.closed:
            raise PrologError("the session is closed", "closed")
        if self._loss:
            raise PrologError(f"{self._loss}; {_UNTIL_RESET}", "changes_lost")
        conversation = self._conversation = self._conversation or Conversation(self._new_link(), self.callbacks)
        if conversation.waiting:
            raise PrologError("a signal handler or a finaliser cannot use a session that is in a call", "busy")
        if not self._caught_up and conversation.depth == 0:
            self._catch_up(conversation)
        if conversation.is_out_of_step() and not self._stop(conversation):
            raise PrologExit("an earlier goal was interrupted", Term("exit", -9), self._cost_of_killing())
        if conversation.link.follows_python and (folder := current_folder()) != conversation.link.folder:
            self._change_folder(conversation, folder)
        if self.abandoned:
            self._close_abandoned(conversation, limit)
        return conversation

    def _catch_up(self, conversation: Conversation) -> None:
        def repeat(step: Step) -> Reply:
            if conversation.link.follows_python:
                self._change_folder(conversation, step.folder)
            return self._call(conversation, step.request, step.limit, 0.0, discard)

        try:
            conversation.link.wait_until_ready()
            fault = self.replay.run(repeat, allow_errors=self._recovers)
        except BaseException:
            self.drop()
            raise
        self._loss = fault.reason if fault and not self._recovers else None
        self._caught_up = True
        if fault:
            raise PrologError(fault.reason, fault.term, self._loss and _UNTIL_RESET)

    def _change_folder(self, conversation: Conversation, folder: str | None) -> None:
        if folder is not None and folder != conversation.link.folder:
            conversation.link.folder = None
            query = requests.of_call(
                "pybridge_calls:change_folder", [prolog_path(folder)], self._stack_limit, output=False
            )
            self._call(conversation, f"once({query.text})", None, 0.0, discard)
            conversation.link.folder = folder

    def _close_abandoned(self, conversation: Conversation, limit: float | None) -> None:
        # A clean-up handler may call back into Python and so come here again, which is why the list may shrink.
        for _ in range(len(self.abandoned)):
            if not self.abandoned:
                break
            reference = self.abandoned[0]
            self.abandoned.rotate(-1)
            try:
                if (number := self.iterators.get(reference)) is not None:
                    self._call(conversation, f"close({number})", limit, 0.0, sink_for(self))
            except PrologError as error:
                if error.term == "busy":  # it can be closed once the callback is over
                    continue
                if error.loss or self.closed:  # but an error in its clean-up is no concern of this call
                    raise
            self.iterators.pop(reference, None)
            with contextlib.suppress(ValueError):
                self.abandoned.remove(reference)

    def _call(
        self,
        conversation: Conversation,
        request: str,
        limit: float | None,
        waited: float,
        sink: Sink,
        known: Sequence[Var] = (),
    ) -> Reply:
        try:
            body = request.encode()
        except UnicodeEncodeError:
            raise ConversionError("text with a lone surrogate character has no Prolog form") from None
        return self._send(conversation, worker.CALL, body, limit, waited, sink, known)

    def _send(
        self,
        conversation: Conversation,
        kind: bytes,
        body: bytes,
        limit: float | None,
        waited: float,
        sink: Sink,
        known: Sequence[Var],
    ) -> Reply:
        try:
            clock = None if limit is None else self.new_clock(max(limit - waited, 1e-6), conversation.link.pid)
            outcome, text = conversation.request(kind, body, clock, sink)
        except WorkerGone:
            raise self._death(conversation) from None
        except OutOfTime as late:
            loss = None if self._stop(conversation, len(body)) else self._cost_of_killing()
            whose = f"the time limit of {limit:g} s" if late.clock is clock else "the calling goal's time limit"
            raise PrologTimeout(f"{whose} ran out", "time_limit_exceeded", loss) from None
        except BaseException as error:  # Ctrl-C, or the sink took no more
            if not self._stop(conversation, len(body)):
                _tell_of_restart(error, self._cost_of_killing())
            raise
        if outcome == worker.REFUSED:
            raise PrologError("the goal was aborted, or its exception was too large to report", "$aborted")
        reply = decode(text, known)
        if type(reply) is list and len(reply) > 1 and reply[0] in ("true", "undefined", "rows"):
            return reply
        if reply == ["false"]:
            return None
        failure = error_of(reply)
        raise failure from self.callbacks.cause_of(failure.term)

    def _stop(self, conversation: Conversation, request_size: int = 0) -> bool:
        """Interrupt the running goal. False if its worker had to go."""
        with contextlib.suppress(WorkerGone, PrologResourceError):
            if conversation.stop(request_size):
                return True
        if conversation is self._conversation:
            self.drop("was killed, because a goal would not stop")
        return False

    def _cost(self) -> str:
        return f"{_LOST}, so {_UNTIL_RESET}" if self._loss else _LOST

    def _cost_of_killing(self) -> str:
        return f"it would not stop, so Prolog was restarted: {self._cost()}"

    def _death(self, conversation: Conversation) -> PrologError:
        status = self.drop("crashed or was killed") if conversation is self._conversation else conversation.link.close()
        if self.closed:
            return PrologError("the session is closed", "closed")
        number = -status if status < 0 else status - 128
        known = {member.value: member.name for member in signal.Signals}
        cause = f"was killed by {known[number]}" if number in known else f"ended with status {status}"
        return PrologExit(f"the Prolog process {cause}", Term("exit", status), self._cost())

    def _forked(self) -> None:
        self.lock = threading.RLock()
        self._let_go(Link.disown, "Python forked, since the Prolog process stays with the parent")


def _tell_of_restart(error: BaseException, loss: str) -> None:
    """The exception that stopped the goal is on its way to the caller, who must learn what it cost."""
    if isinstance(error, PrologError):
        error.loss = loss
        error.args = (f"{error.reason}; {error.loss}",)
        return
    notice = f"the goal was interrupted; {loss}"
    if not error.args and isinstance(error, KeyboardInterrupt):
        error.args = (notice,)
    warnings.warn(notice, RuntimeWarning, stacklevel=2)


def _after_fork() -> None:
    for connection in _connections:
        connection._forked()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
