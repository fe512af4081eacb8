"""Finding the projects in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from .project import COURSE_FILES
from .results import CheckError

_SUITE_NAME = re.compile(r"testes?_?(publicos|privados)")


class Submissions(NamedTuple):
    files: list[str]
    left_out: dict[str, list[str]]  # the files, by the reason


def find_submissions(paths: Sequence[str], suite_files: Collection[Path] = ()) -> Submissions:
    """Each file as given, and for each folder the `.pl` files anywhere below it."""
    found = Submissions([], {})
    suite_names = {file.name for file in suite_files}
    for path in paths:
        if not os.path.isdir(path):
            found.files.append(path)
            continue
        before = len(found.files)
        for file in sorted(_walk(path), key=natural_order):
            if reason := _reason_to_leave(Path(file), suite_names):
                found.left_out.setdefault(reason, []).append(file)
            else:
                found.files.append(file)
        if len(found.files) == before:
            raise CheckError(f"{path}: there is no project (a .pl file of a student's own) in this folder")
    return found


def _walk(top: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise error

    files = []
    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        files += [os.path.join(folder, name) for name in names if not name.startswith(".")]
    return files


def _reason_to_leave(file: Path, suite_names: Collection[str]) -> str | None:
    if file.suffix.lower() != ".pl":
        return "not a .pl file"
    stem = file.stem.lower()
    if stem in COURSE_FILES or _SUITE_NAME.fullmatch(stem) or file.name in suite_names:
        return "handed out by the course"
    return None


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts `test2` before `test10`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]
