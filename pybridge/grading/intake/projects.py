"""Finding the projects in a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from ..records import CheckError


class Submissions(NamedTuple):
    files: list[str]
    left_out: dict[str, list[str]]  # the files, by the reason


def find_submissions(paths: Sequence[str], is_handout: Callable[[Path], bool]) -> Submissions:
    """Each file as given, and for each folder the `.pl` files anywhere below it."""
    found = Submissions([], {})
    for path in paths:
        if not os.path.isdir(path):
            found.files.append(path)
            continue
        before = len(found.files)
        for file in natsorted(_walk(path)):
            if Path(file).suffix.lower() != ".pl":
                found.left_out.setdefault("not a .pl file", []).append(file)
            elif is_handout(Path(file)):
                found.left_out.setdefault("handed out by the course", []).append(file)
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
