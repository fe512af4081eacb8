"""Prolog source, read once so that a new worker can load exactly the same text."""

from __future__ import annotations

import itertools
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..decoding import decode, normalise
from .errors import LoadError, LoadMessage
from .terms import Term

MAX_BYTES = 64_000_000
# The text reaches Prolog already decoded, and the directive would decode it a second time.
_ENCODING_DIRECTIVE = re.compile(r"^[ \t]*:-[ \t]*encoding\([ \t'\w-]+\)[ \t]*\.", re.MULTILINE)
_text_numbers = itertools.count(1)


class Source(NamedTuple):
    name: str
    text: str
    compiled: bool = False  # then each character of the text stands for one byte of a .qlf file


def from_text(text: str, name: str | None = None) -> Source:
    return Source(name or f"<text {next(_text_numbers)}>", _ENCODING_DIRECTIVE.sub("", normalise(text)))


def source_text(data: bytes) -> str:
    """The text of a source file, in whatever encoding it was saved."""
    return _ENCODING_DIRECTIVE.sub("", decode(data))


def prolog_path(path: str | Path) -> str:
    """A path as Prolog writes it. Bytes of a name that the locale cannot spell are UTF-8 to the worker."""
    return Path(path).as_posix().encode(errors="surrogateescape").decode(errors="replace")


def from_file(name: str | os.PathLike[str]) -> Source:
    """The file, or as in Prolog the one with `.pl` added to its name."""
    path = os.path.abspath(name if os.path.exists(name) else os.path.expanduser(name))
    if not os.path.isfile(path) and os.path.isfile(path + ".pl"):
        path += ".pl"
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise _unreadable(name, getattr(error, "strerror", None) or str(error)) from None
    if len(data) > MAX_BYTES:
        raise _unreadable(name, f"the file is larger than {MAX_BYTES // 1_000_000} MB")
    if path.endswith(".qlf") and data.startswith(b"SWI-Prolog"):
        return Source(prolog_path(path), data.decode("latin-1"), compiled=True)
    text = source_text(data)
    if "\0" in text:
        raise _unreadable(name, "this is a binary file, not Prolog source")
    return Source(prolog_path(path), text)


def _unreadable(name: str | os.PathLike[str], cause: str) -> LoadError:
    term = Term("existence_error", "source_sink", os.fspath(name))
    return LoadError([LoadMessage("error", os.fspath(name), None, cause, term)])
