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


def from_text(text: str) -> Source:
    return Source(f"<text {next(_text_numbers)}>", _ENCODING_DIRECTIVE.sub("", normalise(text)))


def from_file(name: str | os.PathLike[str]) -> Source:
    """The file, or as in Prolog the one with `.pl` added to its name."""
    path = os.path.abspath(name)
    if not os.path.isfile(path) and os.path.isfile(path + ".pl"):
        path += ".pl"
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise _unreadable(name, getattr(error, "strerror", None) or str(error)) from None
    if len(data) > MAX_BYTES:
        raise _unreadable(name, f"the file is larger than {MAX_BYTES // 1_000_000} MB")
    text = decode(data)
    if "\0" in text:
        raise _unreadable(name, "this is a binary file, not Prolog source")
    # Bytes of a name that the locale cannot spell are UTF-8 to the worker.
    spelled = Path(path).as_posix().encode(errors="surrogateescape").decode(errors="replace")
    return Source(spelled, _ENCODING_DIRECTIVE.sub("", text))


def _unreadable(name: str | os.PathLike[str], cause: str) -> LoadError:
    term = Term("existence_error", "source_sink", os.fspath(name))
    return LoadError([LoadMessage("error", os.fspath(name), None, cause, term)])
