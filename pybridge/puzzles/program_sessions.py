"""Sessions that hold a user's Prolog program, just as it is on disk."""

from __future__ import annotations

import collections
import contextlib
import os
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..engine import pool
from ..engine.errors import LoadError, LoadMessage, PrologError, PrologTimeout
from ..engine.session import Prolog
from ..engine.sources import prolog_path

# Only the programs that were used last keep their processes.
_MOST_PROGRAMS = 4

_idle_sessions: collections.OrderedDict[Path, list[Prolog]] = collections.OrderedDict()
_lock = threading.Lock()


class Loaded(NamedTuple):
    """What a session holds."""

    module: str
    files: dict[str, bytes | None]  # the content of the program, and of each file that it loads
    warnings: list[LoadMessage]
    pid: int
    goals: dict[str | None, Any]  # what has been found out about each goal, by its text


_loaded: weakref.WeakKeyDictionary[Prolog, Loaded] = weakref.WeakKeyDictionary()


@contextlib.contextmanager
def borrow(path: Path, timeout: float | None) -> Iterator[tuple[Prolog, Loaded]]:
    """A session with the program in it. One in which it has changed is replaced, so no old clause lingers."""
    while True:
        with pool.borrow("programs/loading", "programs/solving", idle=_idle_sessions_of(path)) as prolog:
            if prolog in _loaded and not _is_current(prolog, _loaded[prolog]):
                prolog.close()
                continue
            try:
                if prolog not in _loaded:
                    _loaded[prolog] = _load(prolog, path, timeout)
                yield prolog, _loaded[prolog]
                return
            except BaseException as error:
                is_intact = isinstance(error, Exception | GeneratorExit) and not getattr(error, "loss", None)
                if not (prolog in _loaded and is_intact):
                    prolog.close()
                raise


def _idle_sessions_of(path: Path) -> list[Prolog]:
    with _lock:
        idle = _idle_sessions.setdefault(path, [])
        _idle_sessions.move_to_end(path)
        if len(_idle_sessions) > _MOST_PROGRAMS:
            _, oldest = _idle_sessions.popitem(last=False)
            while oldest:
                oldest.pop().close()
        return idle


def _is_current(prolog: Prolog, loaded: Loaded) -> bool:
    """Whether the files are unchanged, and no earlier puzzle has left facts behind that could change a result."""
    if loaded.pid != os.getpid() or any(_content(file) != content for file, content in loaded.files.items()):
        return False
    try:
        return prolog.holds("pysolve_loading:database_is_unchanged")
    except PrologError:  # the process has died meanwhile
        return False


def _load(prolog: Prolog, path: Path, timeout: float | None) -> Loaded:
    content = _content(path)  # read first, so that an edit during the load counts as a change
    prolog.holds("pysolve_loading:before_loading")
    try:
        warnings = prolog.consult(path, timeout=timeout)
    except LoadError as error:
        warnings = [_excusing_halt(message) for message in error.messages]
        if any(message.severity == "error" for message in warnings):
            raise LoadError(warnings) from None
    except PrologTimeout as error:
        raise PrologTimeout(f"{path}: {error.reason} while the file was loading", error.term) from None
    module, files = prolog.call("pysolve_loading:after_loading", prolog_path(path))
    contents = {file: _content(file) for file in files} | {os.fspath(path): content}
    return Loaded(module, contents, warnings, os.getpid(), {})


def _excusing_halt(message: LoadMessage) -> LoadMessage:
    if "halt_while_loading" in str(message.term):
        return message._replace(severity="warning", text="halt is ignored while the file loads")
    return message


def _content(file: str | Path) -> bytes | None:
    try:
        return Path(file).read_bytes() if os.path.isfile(file) else None
    except OSError:
        return None
