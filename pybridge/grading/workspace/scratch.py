"""The folder that checked code works in, and putting it back as it was."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
import uuid
import weakref
from collections.abc import Iterator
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
        self._top = Path(tempfile.mkdtemp(prefix="pysolve-")).resolve()
        self.close = weakref.finalize(self, remove_folder, self._top)
        self.root = self._top / "scratch"
        self.work, self.temporary = self.root / "work", self.root / "tmp"
        self.work.mkdir(parents=True)
        self.temporary.mkdir()

    def place(self, name: str) -> Path:
        """Where a file is put: at its path from the folder that goals run in, if that stays in the scratch folder."""
        target = Path(os.path.normpath(self.work / name))
        return target if self.holds(target) else self.work / Path(name).name

    def holds(self, path: str | Path) -> bool:
        return self.root in Path(path).parents

    def snapshot(self) -> Snapshot:
        backup = Path(tempfile.mkdtemp(dir=self._top))
        kept = [name for name, _ in list(self.entries()) if _copy(self.root / name, backup / name)]
        return Snapshot(backup, {name: _backdated(self.root / name) for name in kept})

    def restore(self, snapshot: Snapshot) -> None:
        """Remove what is new since the snapshot, and bring back what has changed."""
        now = {}
        for name, details in self.entries():
            stamp, old = _stamp(details), snapshot.stamps.get(name)
            # A file is rewritten in place where it can be, so that a stream that is open on it still works.
            if old == stamp or (old and stat.S_ISREG(old[0]) and old[0] == stamp[0]):
                now[name] = stamp
            elif stat.S_ISDIR(details.st_mode):
                remove_folder(self.root / name)
            else:
                with contextlib.suppress(OSError):
                    os.remove(self.root / name)
        for name, old in snapshot.stamps.items():
            if now.get(name) != old and _copy(snapshot.backup / name, self.root / name):
                snapshot.stamps[name] = _backdated(self.root / name)

    def entries(self, *, while_running: bool = False) -> Iterator[tuple[str, os.stat_result]]:
        """All that the folder holds, parents first.

        While code is running, any name may become a link at any moment. So no permission is changed then, and a
        folder that cannot be read raises `OSError`.
        """
        folders = [""]
        while folders:
            folder = folders.pop()
            with contextlib.suppress(FileNotFoundError, NotADirectoryError if while_running else OSError):
                if not while_running:
                    _unlock(self.root / folder)
                for entry in list(os.scandir(self.root / folder)):
                    name, details = os.path.join(folder, entry.name), os.lstat(entry)
                    if stat.S_ISDIR(details.st_mode):
                        folders.append(name)
                    yield name, details


def remove_folder(top: Path) -> None:
    """`shutil.rmtree` gives up at about a thousand levels. This moves each level up to the top, so none is too deep."""
    with contextlib.suppress(OSError):
        _unlock(top)
        while entries := list(top.iterdir()):
            for entry in entries:
                if _unlock(entry):
                    for inner in list(entry.iterdir()):
                        _unlock(inner)
                        inner.rename(top / uuid.uuid4().hex)
                    entry.rmdir()
                else:
                    entry.unlink()
        top.rmdir()


def _unlock(path: Path) -> bool:
    """Whether it is a folder. If so, it is given back any permissions that code took away."""
    mode = os.lstat(path).st_mode
    if stat.S_ISDIR(mode) and ~mode & stat.S_IRWXU:
        os.chmod(path, stat.S_IRWXU)
    return stat.S_ISDIR(mode)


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
