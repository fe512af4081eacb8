"""The sessions that run pysolve's own Prolog, shared by the whole process."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator

from ..paths import PROLOG
from .session import Prolog

# Room for the largest puzzles that the readers accept.
_STACK_LIMIT = 768 * 1024 * 1024

_idle: list[Prolog] = []
_this_thread = threading.local()


class Crew:
    """Threads whose work can be called off from another. Ctrl-C reaches only the main thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[Prolog] = set()
        self._dismissed = False

    def join(self) -> None:
        """Make the calling thread one of the crew."""
        _this_thread.crew = self

    def dismiss(self) -> None:
        """End the sessions that the crew has borrowed, and any that it borrows later."""
        with self._lock:
            self._dismissed = True
            for session in self._busy:
                session.close()

    @contextlib.contextmanager
    def _using(self, session: Prolog) -> Iterator[None]:
        with self._lock:
            self._busy.add(session)
            if self._dismissed:
                session.close()
        try:
            yield
        finally:
            with self._lock:
                self._busy.remove(session)


def warm_up() -> None:
    """Start a worker now, so that it boots while Python does something else."""
    if not _idle:
        _idle.append(Prolog(stack_limit=_STACK_LIMIT))


@contextlib.contextmanager
def borrow(*modules: str) -> Iterator[Prolog]:
    """A session that no other thread has borrowed, with these files of `prolog/` loaded but not imported."""
    try:
        session = _idle.pop()
    except IndexError:
        session = Prolog(stack_limit=_STACK_LIMIT)
    crew: Crew | None = getattr(_this_thread, "crew", None)
    try:
        with crew._using(session) if crew else contextlib.nullcontext():
            for module in modules:
                path = f"{PROLOG}/{module}.pl"
                if path not in session._connection.replay:
                    session._load(path, "pybridge_loader:load_module")
            yield session
    finally:
        if not session._connection.closed:
            _idle.append(session)
