"""The sessions that run pysolve's own Prolog, shared by the whole process."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator
from typing import Any

from ..batch import on_cancel
from .modules import load_module
from .session import Prolog

# Room for the largest puzzles that the readers accept.
_STACK_LIMIT = 768 * 1024 * 1024
# How many idle sessions are kept when a thread that borrowed one ends.
_MOST_IDLE = 2
# How many sessions may be set aside because an iterator is open in them. Past that, they are lent all the same.
_MOST_SET_ASIDE = 4

_idle: list[Prolog] = []
_this_thread = threading.local()


class _Session(Prolog):
    """pysolve's own Prolog leaves nothing to tidy up, so its process is simply killed."""

    _recovers = True

    def __init__(self) -> None:
        super().__init__(stack_limit=_STACK_LIMIT)

    def _link_options(self) -> dict[str, Any]:
        return {}


class _Borrower:
    """Kept by a thread for as long as it lives, so that we learn when the threads of a batch have ended."""

    def __init__(self) -> None:
        self.lists: dict[int, list[Prolog]] = {}
        weakref.finalize(self, _close_surplus, self.lists, os.getpid()).atexit = False


def warm_up() -> None:
    """Start a worker now, so that it boots while Python does something else."""
    if not _idle:
        _idle.append(_Session())


@contextlib.contextmanager
def borrow(*modules: str, idle: list[Prolog] = _idle) -> Iterator[Prolog]:
    """A session that no other thread has borrowed, with these files of `prolog/` loaded but not imported.

    It comes from `idle` and goes back there. Pass a list of your own to keep sessions apart from the shared ones.
    An iterator that the block opens may be used after it.
    """
    if not hasattr(_this_thread, "borrower"):
        _this_thread.borrower = _Borrower()
    _this_thread.borrower.lists[id(idle)] = idle
    session = _take(idle)
    try:
        # Cancelling a batch closes its sessions, which must not end someone else's iterator.
        with contextlib.nullcontext() if _is_iterating(session) else on_cancel(session.close):
            for module in modules:
                load_module(session, module)
            yield session
    finally:
        if not session._connection.closed:
            idle.append(session)


def _take(idle: list[Prolog]) -> Prolog:
    waiting = idle[::-1]
    free = [session for session in waiting if not _is_iterating(session)]
    for session in free if free or len(waiting) < _MOST_SET_ASIDE else waiting:
        with contextlib.suppress(ValueError):  # another thread took it first
            idle.remove(session)
            return session
    return _Session()


def _is_iterating(session: Prolog) -> bool:
    return any(iterator() is not None for iterator in list(session._connection.iterators))


def _close_surplus(lists: dict[int, list[Prolog]], pid: int) -> None:
    if pid != os.getpid():  # after a fork, the workers are still the parent's
        return
    for idle in lists.values():
        free = [session for session in list(idle) if not _is_iterating(session)]
        for session in free[:-_MOST_IDLE]:
            with contextlib.suppress(ValueError):
                idle.remove(session)
                session.close()
