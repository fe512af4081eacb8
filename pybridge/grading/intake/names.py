"""Names of people and of files: reading, comparing and ordering them."""

from __future__ import annotations

import collections
import hashlib
import os
import re
import unicodedata
from collections.abc import Collection
from typing import Any

from natsort import natsort_key

from ...decoding import decode

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
# A student's page must not replace the class's page, and Windows keeps the other names for its devices.
_RESERVED = re.compile(r"(index|con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_PAGE_NAME = 56  # characters of up to four bytes each, in a file name of at most 255 bytes


def readable(name: str) -> str:
    """A file's name as its owner typed it, even if macOS split its accents or it is not in UTF-8."""
    if re.search("[\udc80-\udcff]", name):  # how Python holds the bytes that it could not decode
        name = decode(os.fsencode(name))
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """The name without capitals or accents."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def natural_order(name: str) -> tuple[Any, str]:
    """A sort key that puts `a2` before `a10`, and `Álvaro` between `Alice` and `ana`."""
    return natsort_key(folded(name)), name


def is_clutter(name: str) -> bool:
    """Whether a tool made this file or folder, as with `.git`, `.DS_Store` and `__MACOSX`."""
    return name.startswith(".") or name.casefold() in _CLUTTER


def page_names(students: Collection[str]) -> dict[str, str]:
    """A file name for each student's page, which is theirs alone on any system."""
    uses = collections.Counter(student.casefold() for student in students)
    pages = {}
    for student in students:
        name = re.sub(r"[^\w .'()-]", "_", student).strip(" .-")[:_LONGEST_PAGE_NAME]
        if name != student or uses[student.casefold()] > 1 or _RESERVED.fullmatch(name):
            digest = hashlib.sha256(student.encode(errors="backslashreplace")).hexdigest()
            name = f"{name.replace('.', '_')}~{digest[:8]}"
        pages[student] = f"{name}.html"
    return pages
