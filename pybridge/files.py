"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], text: bytes | str | Iterable[str], encoding: str = "utf-8") -> None:
    """Replace the file's content in one step. It keeps its permissions, and a link still leads to it."""
    whole = text if isinstance(text, bytes | str) else "".join(text)
    data = whole if isinstance(whole, bytes) else whole.encode(encoding, "backslashreplace")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".pysolve-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
