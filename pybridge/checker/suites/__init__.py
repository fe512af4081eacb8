"""A course's own tests, in the three formats that the course has used."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from ..results import CheckError
from .annotated import read_annotated
from .common import read_text
from .mooshak import read_mooshak
from .plunit import PlunitSuite, uses_plunit
from .scripts import ScriptSuite


def read_suite(name: str, only: Sequence[str] = (), projects: Collection[str] = ()) -> ScriptSuite | PlunitSuite:
    """The suite at a path, or the part of it that `only` names. `projects` are never taken for part of it."""
    path = Path(os.path.abspath(name))
    if not path.exists():
        raise CheckError(f"{name}: No such file or directory")
    if path.is_dir():
        return read_mooshak(path, only, {Path(os.path.abspath(project)) for project in projects})
    if not path.is_file():
        raise CheckError(f"{name}: not a regular file")
    text = read_text(path)
    if path.suffix.lower() == ".plt" or uses_plunit(text):
        return PlunitSuite(path, only)
    return read_annotated(path, text, only)
