"""A file's bytes to plain text, with every character still in its line and column."""

from __future__ import annotations

import re
from typing import BinaryIO

from ..decoding import decode, normalise
from .errors import PuzzleError

MAX_BYTES = 32_000_000

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_PLAIN = (
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u3000\ufeff\x0b\x0c\x1a", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\x85\u2028\u2029", "\n")
    | {"\xb7": ".", "\u2026": "..."}
    | {chr(0xFF00 + code): chr(0x20 + code) for code in range(1, 95)}  # full-width forms
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def read_text(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    _check_size(len(data))
    if data.startswith(b"PK") and b"xl/workbook" in data:
        from .sheets import first_sheet_as_csv

        return first_sheet_as_csv(data)
    if data.startswith(_SIGNATURES):
        raise PuzzleError("this is a document, a picture or an archive; save the puzzle as plain text, CSV or .xlsx")
    return decode(data)


def plain(text: str) -> str:
    """Undo what editors and web pages do to spaces, dashes and quotes. A binary file is refused."""
    _check_size(len(text))
    text = normalise(text)
    if found := _BINARY.search(text):
        line, column = (
            text.count("\n", 0, found.start()) + 1,
            found.start() - text.rfind("\n", 0, found.start()),
        )
        raise PuzzleError(f"this is a binary file, not text (it holds byte {ord(found[0]):#04x})", line, column)
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if not text.isascii():
        for typographic, simple in _PLAIN.items():  # on a large text, this is far quicker than str.translate
            text = text.replace(typographic, simple)
    return text


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PuzzleError(f"the input is larger than the limit of {MAX_BYTES // 1_000_000} MB; split it")
