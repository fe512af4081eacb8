"""Prolog files, and the files that their code names."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection
from pathlib import Path

from ..decoding import decode
from ..engine.sources import MAX_BYTES

_WORD = re.compile(r"[^\W\d_]+")
_TESTS = re.compile(r"^[ \t]*(%+[ \t]*output[ \t]*:|:-\s*begin_tests\()", re.MULTILINE | re.IGNORECASE)
_PROLOG_SUFFIXES = {".pl", ".plt", ".pro", ".prolog", ".qlf"}


def read_text(path: Path) -> str:
    with open(path, "rb") as file:
        return decode(file.read(MAX_BYTES))


def has_prolog_suffix(path: Path) -> bool:
    """Also true of a copy such as `model.pl.bak`."""
    return not _PROLOG_SUFFIXES.isdisjoint(suffix.lower().rstrip("~") for suffix in path.suffixes)


def has_tests(text: str) -> bool:
    return bool(_TESTS.search(text))


def named_files(names: Collection[str], folder: Path) -> dict[str, Path]:
    """The files that `names` spell, seen from `folder`, by their path from there.

    A program may also put a name together from parts, as in `format(atom(F), 'data/in~d.txt', [N])`. So a
    numbered file, or one in a folder that is named, counts when all the words of its name are in `names`.
    """
    try:
        starts = {part for entry in os.listdir(folder) for part in (entry, os.path.splitext(entry)[0])}
    except OSError:
        return {}
    found, subfolders = [], {""}
    for name in names:
        if name.partition("/")[0] in starts or name.startswith(("./", "../")) or os.path.isabs(name):
            found += [name + suffix for suffix in ("", ".pl", ".plt", ".prolog")]
            if not name.startswith(".") and not os.path.isabs(name):
                subfolders.update(part for part in (name, os.path.dirname(name)) if os.path.isdir(folder / part))
    words = {word for name in names for word in _WORD.findall(name)} | {"pl"}
    for subfolder in subfolders:
        with contextlib.suppress(OSError):
            for entry in os.listdir(folder / subfolder):
                is_pattern = subfolder or (re.search(r"\d", entry) and not has_prolog_suffix(Path(entry)))
                if is_pattern and not entry.startswith(".") and words.issuperset(_WORD.findall(entry)):
                    found.append(os.path.join(subfolder, entry))
    files = {os.path.normpath(name): Path(os.path.abspath(folder / name)) for name in sorted(found)}
    return {name: path for name, path in files.items() if os.path.isfile(path)}
