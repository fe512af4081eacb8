"""Loading pysolve's own Prolog files into a session."""

from __future__ import annotations

from ..paths import PROLOG
from .session import Prolog

LOAD_SECONDS = 60.0


def load_module(session: Prolog, name: str) -> None:
    """Load a file of `prolog/`, such as "checker/harness", unless the session has it. Nothing is imported.

    A worker that replaces this one loads it too. The session's own time limit does not apply.
    """
    path = f"{PROLOG}/{name}.pl"
    if path not in session._connection.replay.steps:
        session._load(path, "pybridge_loader:load_module", timeout=LOAD_SECONDS)
