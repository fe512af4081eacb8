"""A user's own constraints: Prolog source that defines `constraints/1`."""

from __future__ import annotations

import contextlib
import functools
import os
import weakref
from collections.abc import Iterator
from pathlib import Path

from ..engine import pool
from ..engine.errors import LoadError, LoadMessage, PrologError, PrologExit, PrologResourceError, PrologTimeout
from ..engine.session import Prolog
from ..formats.errors import PuzzleError
from ..paths import PROLOG

_FIND = "predicate_property(constraints(_), file(File)), predicate_property(constraints(_), line_count(Line))"

# For each session, the version of the source that it holds.
_versions: weakref.WeakKeyDictionary[Prolog, bytes] = weakref.WeakKeyDictionary()


class UsersCodeError(LoadError):
    """The user's constraints or program cannot be used, or raise an error."""


@functools.lru_cache(maxsize=2)
def _idle_sessions(_source: str | Path) -> list[Prolog]:
    """Each source has sessions of its own, so that what it defines cannot change any other result."""
    return []


class Constraints:
    """Source text, or the file at a path."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        if not isinstance(source, str | os.PathLike):
            raise PuzzleError(f"constraints is Prolog source text or a Path, not {type(source).__name__}")
        if isinstance(source, str) and len(source) < 1000 and os.path.isfile(source):
            raise PuzzleError(f"this is a file's name, not Prolog source; pass constraints=Path({source!r})")
        self.source = source if isinstance(source, str) else Path(os.path.abspath(source))
        self.name = "the constraints" if isinstance(source, str) else os.fspath(source)
        self.warnings: list[LoadMessage] = []
        # A file may have been edited since a session loaded it, so each new request loads it again.
        self._version = b"" if isinstance(source, str) else os.urandom(8)

    @contextlib.contextmanager
    def borrow(self, *modules: str, timeout: float | None) -> Iterator[Prolog]:
        """As `pool.borrow`, with the source loaded into the module `user`.

        An error that the constraints raise in the block becomes a `UsersCodeError` with their line.
        """
        with pool.borrow(*modules, idle=_idle_sessions(self.source)) as prolog:
            if _versions.get(prolog) != self._version:
                try:
                    self._consult(prolog, timeout)
                except BaseException:
                    prolog.close()  # a half-loaded source must not be used again
                    raise
                _versions[prolog] = self._version
            try:
                yield prolog
            except (PrologTimeout, PrologResourceError, PrologExit):
                raise
            except PrologError as error:
                raise self._blamed(error, prolog) from None

    def _consult(self, prolog: Prolog, timeout: float | None) -> None:
        if prolog not in _versions:
            prolog.consult(text=":- use_module(library(clpfd)).")
        try:
            if isinstance(self.source, str):
                self.warnings = prolog.consult(text=self.source, timeout=timeout)
            else:
                self.warnings = prolog.consult(self.source, timeout=timeout)
        except LoadError as error:
            raise UsersCodeError(error.messages) from None
        if not prolog.once("current_predicate(constraints/1)"):
            raise UsersCodeError([LoadMessage("error", self.name, None, "constraints/1 is not defined")])

    def _blamed(self, error: PrologError, prolog: Prolog) -> PrologError:
        file, line = error.file, error.line
        if not file or Path(file) == PROLOG / "core/constraints.pl":
            # No clause of the user's was running, so we point to the one where it all starts.
            start = prolog.once(_FIND)
            file, line = (start["File"], start["Line"]) if start else (self.name, None)
        elif Path(file).is_relative_to(PROLOG):
            return error
        cause = prolog.call("pybridge_errors:bare_text", error.term)
        return UsersCodeError([LoadMessage("error", file, line, str(cause), error.term)])
