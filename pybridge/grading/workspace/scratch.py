"""The folder that checked code works in, and putting it back as it was."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from pathlib import Path
from typing import NamedTuple

_Stamp = tuple[int, int, int, int]


class Snapshot(NamedTuple):
    """What the folder held at one moment."""

    backup: Path
    stamps: dict[str, _Stamp]  # by the path within the folder, parents first


class Scratch:
    """Code may write anywhere below `root`. It starts in `work`, which lies deep enough for a `../data.txt`.

    Checked code may leave links here, so nothing in this class follows one.
    """

    def __init__(self) -> None:
        self._top = tempfile.TemporaryDirectory(prefix="pysolve-", ignore_cleanup_errors=True)
        self.root = Path(self._top.name).resolve() / "scratch"
        self.work, self.temporary = self.root / "work", self.root / "tmp"
        self.work.mkdir(parents=True)
        self.temporary.mkdir()

    def close(self) -> None:
        self._top.cleanup()

    def snapshot(self) -> Snapshot:
        backup = Path(tempfile.mkdtemp(dir=self._top.name))
        kept = [name for name in self._stamps() if _copy(self.root / name, backup / name)]
        return Snapshot(backup, {name: _backdated(self.root / name) for name in kept})

    def restore(self, snapshot: Snapshot) -> None:
        """Remove what is new since the snapshot, and bring back what has changed."""
        now = self._stamps()
        for name, stamp in reversed(now.items()):
            old = snapshot.stamps.get(name)
            with contextlib.suppress(OSError):
                if stat.S_ISDIR(stamp[0]):
                    if old is None or not stat.S_ISDIR(old[0]):
                        os.rmdir(self.root / name)
                # A file is rewritten in place where it can be, so that a stream that is open on it still works.
                elif old != stamp and not (old and stat.S_ISREG(old[0]) and old[0] == stamp[0]):
                    os.remove(self.root / name)
        for name, old in snapshot.stamps.items():
            if now.get(name) != old and _copy(snapshot.backup / name, self.root / name):
                snapshot.stamps[name] = _backdated(self.root / name)

    def _stamps(self) -> dict[str, _Stamp]:
        stamps = {}
        folders = [""]
        while folders:
            folder = folders.pop()
            with contextlib.suppress(OSError):
                if not os.access(self.root / folder, os.R_OK | os.W_OK | os.X_OK):
                    os.chmod(self.root / folder, 0o700)
                for entry in list(os.scandir(self.root / folder)):
                    name = os.path.join(folder, entry.name)
                    stamps[name] = _stamp(os.lstat(entry))
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(name)
        return stamps


def _stamp(details: os.stat_result) -> _Stamp:
    if stat.S_ISDIR(details.st_mode):
        return stat.S_IFDIR, 0, 0, 0
    return details.st_mode, details.st_size, details.st_mtime_ns, details.st_ino


def _backdated(path: Path) -> _Stamp:
    """The stamp of a file whose time is set back, so that a write shows even before the system's clock ticks."""
    details = os.lstat(path)
    if stat.S_ISREG(details.st_mode):
        os.utime(path, (details.st_atime, details.st_mtime - 2))
    return _stamp(os.lstat(path))


def _copy(source: Path, target: Path) -> bool:
    """Copy a file or a link, or make an empty folder. False if it is none of those, or cannot be read."""
    try:
        if stat.S_ISDIR(os.lstat(source).st_mode):
            target.mkdir(exist_ok=True)
        else:
            shutil.copy(source, target, follow_symlinks=False)
    except OSError:
        return False
    return True
