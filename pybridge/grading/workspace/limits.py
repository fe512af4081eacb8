"""The limits on the processes and the files of confined code.

The system's own limits will not do: they count all of a user's processes, and do not hold for root.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import threading

import psutil

from ...engine.forking import ForkingProlog
from .scratch import Scratch

MOST_PROCESSES, MOST_FILES, MOST_MEGABYTES = 50, 1000, 100
_SECONDS_BETWEEN_LOOKS = 0.05
_OWN_PROCESSES = 2  # bubblewrap's first process, and the worker


class Watchdog:
    """Ends the confined processes when they pass a limit. What the scratch folder holds at first does not count."""

    def __init__(self, prolog: ForkingProlog, scratch: Scratch) -> None:
        self.breach = ""  # the first limit that was passed, in words
        self._prolog, self._scratch = prolog, scratch
        self._first: dict[int, psutil.Process] = {}
        sizes = [details.st_size for _, details in scratch.entries()]
        self._most_files, self._most_bytes = len(sizes) + MOST_FILES, sum(sizes) + MOST_MEGABYTES * 2**20
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self.look()

    def look(self) -> bool:
        """Enforce the limits now, and say whether one was passed."""
        breach = f"it starts over {MOST_PROCESSES} processes" if self._processes() > MOST_PROCESSES else self._excess()
        if breach:
            self.breach = self.breach or breach
            self._end_all()
        return bool(breach)

    def end_strays(self) -> bool:
        """End everything that runs inside, if there is more than the worker, and say whether there was."""
        has_strays = self._processes() > _OWN_PROCESSES
        if has_strays:
            self._end_all()
        return has_strays

    def _excess(self) -> str:
        entries = itertools.islice(self._scratch.entries(while_running=True), self._most_files + 1)
        try:
            sizes = [details.st_size for _, details in entries]
        except OSError:
            return "it makes a folder that is locked, or too deep to read"
        if len(sizes) > self._most_files:
            return f"it makes over {MOST_FILES:,} files and folders"
        return f"it writes over {MOST_MEGABYTES} MB of files" if sum(sizes) > self._most_bytes else ""

    def _processes(self) -> int:
        with contextlib.suppress(OSError, IndexError, psutil.Error):
            listed = f"/proc/{self._first_inside().pid}/root/proc"
            if not os.path.exists(f"{listed}/self"):  # we are listed only while bubblewrap still sees our own /proc
                return sum(map(str.isdigit, os.listdir(listed)))
        return 0

    def _end_all(self) -> None:
        """When the first process ends, the kernel ends the others before it reports that."""
        with contextlib.suppress(IndexError, psutil.Error):
            first = self._first_inside()
            first.kill()
            first.wait(10)

    def _first_inside(self) -> psutil.Process:
        """Bubblewrap's only child, whose /proc lists all that runs inside."""
        if (launched := self._prolog.pid) is None:
            raise psutil.NoSuchProcess(0)
        if launched not in self._first:
            self._first[launched] = psutil.Process(launched).children()[0]
        return self._first[launched]
