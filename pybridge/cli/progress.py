"""A line on the terminal that shows that long work is going on."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

import click

_QUIET_SECONDS, _BAR = 1.0, 24


class Progress:
    """Shows nothing for the first second, or when stderr is not a terminal."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._status = ""
        self._shown = 0
        self._lock = threading.Lock()
        self._finished = threading.Event()

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        with self.aside():
            pass

    def advance(self, count: int, share: float) -> None:
        """`count` things are done, which is about this `share` of them all."""
        self._status = f"[{'#' * round(share * _BAR):-<{_BAR}}] {count:,} done, "

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Take the line away while something else is printed."""
        with self._lock:
            if self._shown:
                click.echo("\r" + " " * self._shown + "\r", err=True, nl=False)
                self._shown = 0
            yield

    def _tick(self) -> None:
        started = time.monotonic()
        self._finished.wait(_QUIET_SECONDS)
        while not self._finished.is_set():
            line = f"{self._doing}: {self._status}{time.monotonic() - started:.0f} s (Ctrl-C stops)"
            with self._lock:
                if not self._finished.is_set():
                    click.echo("\r" + line, err=True, nl=False)
                    self._shown = len(line)
            self._finished.wait(0.2)
