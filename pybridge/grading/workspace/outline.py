"""What a file defines, calls and names, found without running it."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ...decoding import decode
from ...engine import pool
from ...engine.sources import MAX_BYTES
from ...engine.terms import String
from .sandbox import contained

Indicator = tuple[str, int]  # a predicate's name and arity

_QUOTED_OR_COMMENT = re.compile(r"""\b0'.|'([^'\n]*)'|"([^"\n]*)"|%[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_PATH_LIKE = re.compile(r"[\w./-]*\w(?![\w(])")
_WORD = re.compile(r"[^\W\d_]+")
_SUITE = re.compile(r"^\s*%+\s*output\s*:|^\s*:-\s*begin_tests\(", re.MULTILINE | re.IGNORECASE)
_PROLOG_SUFFIXES = {".pl", ".plt", ".pro", ".prolog", ".qlf"}


class Outline(NamedTuple):
    defined: tuple[Indicator, ...] = ()
    called: frozenset[Indicator] = frozenset()
    asked: frozenset[Indicator] = frozenset()  # called for a result, and not only to check or to print
    has_rules: bool = False
    is_module: bool = False


def outline(text: str) -> Outline:
    """Clauses with syntax errors are passed over."""
    if "\0" not in text and text.strip():
        with contained(), pool.borrow("checker/outline") as prolog, prolog.capture():
            found = prolog.call("pysolve_outline:outline", String(text), timeout=60)
            defined, called, asked = (tuple(map(tuple, indicators)) for indicators in found[:3])
            return Outline(defined, frozenset(called), frozenset(asked), found[3] == "true", found[4] == "true")
    return Outline()


def read_text(path: Path) -> str:
    with open(path, "rb") as file:
        return decode(file.read(MAX_BYTES))


def has_prolog_suffix(path: Path) -> bool:
    """Also true of a copy such as `model.pl.bak`."""
    return not _PROLOG_SUFFIXES.isdisjoint(suffix.lower().rstrip("~") for suffix in path.suffixes)


def has_tests(text: str) -> bool:
    return bool(_SUITE.search(text))


def names_in(code: str) -> set[str]:
    """Every atom, string and path in Prolog code that could be a file's name. Comments and functors are not."""
    names = set()

    def keep_quoted(match: re.Match[str]) -> str:
        quoted = match[1] or match[2] or ""
        names.add(quoted)
        return f" {re.sub(r'~[a-z]', ' ', quoted)} "

    names.update(_PATH_LIKE.findall(_QUOTED_OR_COMMENT.sub(keep_quoted, code)))
    return {name for name in names if 0 < len(name) < 1000 and "\0" not in name}


def words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", _QUOTED_OR_COMMENT.sub(lambda match: f" {match[1] or match[2] or ''} ", code)))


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
