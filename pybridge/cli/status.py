"""Exit statuses, and the one line that goes with a fault."""

from __future__ import annotations

import click

from ..engine.errors import PrologError, PrologExit, PrologNotFound, PrologResourceError, PrologTimeout
from ..formats.errors import PuzzleError
from ..outputs import OverwriteError

DONE, FAILED, BAD_INPUT, UNAVAILABLE, INTERRUPTED = 0, 1, 2, 3, 130


def status_of(error: Exception) -> int | None:
    """The exit status for a fault that is not a bug in pysolve."""
    if isinstance(error, PrologTimeout | PrologResourceError | PrologNotFound | PrologExit):
        return UNAVAILABLE
    if isinstance(error, PrologError | PuzzleError | OverwriteError | OSError):
        return BAD_INPUT
    return None


def complain(fault: Exception | str) -> None:
    """Say it on stderr."""
    if isinstance(fault, OSError) and fault.strerror:
        fault = f"{fault.filename}: {fault.strerror}" if fault.filename else fault.strerror
    click.echo(f"pysolve: {fault}", err=True)
