"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import sys
from collections.abc import Iterable
from typing import BinaryIO


def write_atomically(path: str | os.PathLike[str], text: str | Iterable[str], encoding: str = "utf-8") -> None:
    """Replace the file's content in one step. It keeps its permissions, and a link still leads to it."""
    pieces = (piece.encode(encoding, "backslashreplace") for piece in ([text] if isinstance(text, str) else text))
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
            with open(path, "wb") as device:
                device.writelines(pieces)
        else:
            _replace(os.path.realpath(path), pieces)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: str, pieces: Iterable[bytes]) -> None:
    exists = os.path.exists(target)
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".pysolve-{os.urandom(6).hex()}")
    try:
        unnamed = _unnamed_file(folder)
        with unnamed or open(draft, "xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
            if unnamed:
                # Python only follows the link in /proc if it is given a descriptor, which an absolute path ignores.
                os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
        if exists:
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.remove(draft)
        raise


def _unnamed_file(folder: str) -> BinaryIO | None:
    """A new file that vanishes if the process is killed while writing it. Only Linux has those, on most disks."""
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with contextlib.suppress(OSError):
            return open(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
