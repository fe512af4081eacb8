"""Finding the projects in a folder."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from natsort import natsorted

from ..planning.plan import Plan
from ..records import CheckError
from .choosing import is_handout
from .names import is_clutter


def find_projects(paths: Sequence[str], plan: Plan) -> tuple[list[str], dict[str, list[str]]]:
    """Each file as given, and for each folder the `.pl` files anywhere below it; and the others, by the reason."""
    projects: list[str] = []
    left_out: dict[str, list[str]] = {}
    for path in paths:
        if not os.path.isdir(path):
            projects.append(path)
            continue
        before = len(projects)
        for file in natsorted(_walk(path)):
            if Path(file).suffix.lower() != ".pl":
                left_out.setdefault("not a .pl file", []).append(file)
            elif os.path.isfile(file) and is_handout(Path(file), plan):
                left_out.setdefault("handed out by the course", []).append(file)
            else:
                projects.append(file)
        if len(projects) == before:
            raise CheckError(f"{path}: there is no project (a .pl file of a student's own) in this folder")
    return projects, left_out


def _walk(top: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise error

    files = []
    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if not is_clutter(name)]
        files += [os.path.join(folder, name) for name in names if not is_clutter(name)]
    return files
