"""A bar on the terminal that shows that long work is going on."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS, _REDRAW_SECONDS = 1.0, 0.2


class Progress:
    """Shows nothing for the first second, or when stderr is not a terminal.

    A thread draws it, so the clock runs on even while one item takes long.
    """

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._count, self._share = 0, 0.0
        self._bar: tqdm[NoReturn] | None = None
        self._lock = threading.Lock()
        self._finished = threading.Event()

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            threading.Thread(target=self._draw, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._finished.set()
            if self._bar is not None:
                self._bar.close()

    def advance(self, count: int, share: float) -> None:
        """`count` things are done, which is about this `share` of them all."""
        self._count, self._share = count, share

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bar away while something else is printed."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            yield

    def _draw(self) -> None:
        if self._finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        while True:
            with self._lock:
                if self._finished.is_set():
                    return
                if self._bar is None:
                    self._bar = tqdm(total=1, leave=False, ncols=72, nrows=24, bar_format=f"{self._doing}: ")
                done = f"|{{bar}}| {self._count:,} done, " if self._count else ""
                self._bar.bar_format = f"{self._doing}: {done}{{elapsed}} (Ctrl-C stops)"
                self._bar.n = min(self._share, 1)
                self._bar.refresh()
            self._finished.wait(_REDRAW_SECONDS)
