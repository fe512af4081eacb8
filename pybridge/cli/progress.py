"""A bar on the terminal that shows that long work is going on."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator


class Progress:
    """Shows nothing for the first second, or when stderr is not a terminal."""

    def __init__(self, doing: str) -> None:
        self._bar, self._finished, self._lock = None, threading.Event(), threading.Lock()
        if sys.stderr.isatty():
            from tqdm import tqdm

            layout = f"{doing}: |{{bar}}| {{desc}}{{elapsed}} (Ctrl-C stops)"
            self._bar = tqdm(total=1, delay=1, miniters=0, leave=False, ncols=72, nrows=24, bar_format=layout)
            threading.Thread(target=self._keep_time, daemon=True).start()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._finished.set()
            if self._bar is not None:
                self._bar.close()

    def advance(self, count: int, share: float) -> None:
        """`count` things are done, which is about this `share` of them all."""
        if self._bar is not None:
            self._bar.desc, self._bar.n = f"{count:,} done, ", min(share, 1)

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bar away while something else is printed."""
        with self._lock:
            if self._bar is not None and self._bar.format_dict["elapsed"] >= 1:
                self._bar.clear()
            yield

    def _keep_time(self) -> None:
        """tqdm draws only when it is told of progress, and its clock must run on while one item takes long."""
        while self._bar is not None and not self._finished.wait(0.2):
            with self._lock:
                self._bar.update(0)
