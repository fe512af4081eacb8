"""Bytes to text, for files saved by any editor on any system."""

import json


def decode(data: bytes) -> str:
    """The text of a file, with every line ending in LF."""
    return normalise(decode_exactly(data))


def decode_exactly(data: bytes) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows' Western encoding. The line ends stay as they are."""
    if not data:  # the library would log a warning
        return ""
    from bs4.dammit import UnicodeDammit  # it is slow to import, and many commands read no file

    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"]).unicode_markup or ""


def normalise(text: str) -> str:
    """Drop a byte order mark, and end every line in LF."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
