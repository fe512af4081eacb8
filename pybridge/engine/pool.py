"""The sessions that run pysolve's own Prolog, shared by the whole process."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ..batch import on_cancel
from .modules import load_module
from .session import Prolog

# Room for the largest puzzles that the readers accept.
_STACK_LIMIT = 768 * 1024 * 1024

_idle: list[Prolog] = []


def warm_up() -> None:
    """Start a worker now, so that it boots while Python does something else."""
    if not _idle:
        _idle.append(Prolog(stack_limit=_STACK_LIMIT))


@contextlib.contextmanager
def borrow(*modules: str, idle: list[Prolog] = _idle) -> Iterator[Prolog]:
    """A session that no other thread has borrowed, with these files of `prolog/` loaded but not imported.

    It comes from `idle` and goes back there. Pass a list of your own to keep sessions apart from the shared ones.
    """
    try:
        session = idle.pop()
    except IndexError:
        session = Prolog(stack_limit=_STACK_LIMIT)
    try:
        with on_cancel(session.close):
            for module in modules:
                load_module(session, module)
            yield session
    finally:
        if not session._connection.closed:
            idle.append(session)
