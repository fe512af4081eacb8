"""A course's own tests: the three formats that courses have used, and pytest files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ...engine.errors import LoadError
from ..records import CheckError
from ..workspace.outline import read_text
from .annotated import read_annotated
from .listed import ListedSuite
from .mooshak import read_mooshak
from .plunit import PlunitSuite, uses_plunit
from .python import PythonSuite


def read_suite(name: str | os.PathLike[str], arguments: Sequence[str] = ()) -> ListedSuite:
    """The suite at a path. `arguments` become its `argv`."""
    path = Path(os.path.abspath(name))
    if not path.exists():
        raise CheckError(f"{name}: No such file or directory")
    if path.is_dir():
        return read_mooshak(path, arguments)
    if not path.is_file():
        raise CheckError(f"{name}: not a regular file")
    if path.suffix.lower() == ".py":
        if arguments:
            raise CheckError(f"{name}: --suite-arg is for suites in Prolog")
        return PythonSuite(path)
    text = read_text(path)
    if path.suffix.lower() == ".plt" or uses_plunit(text):
        try:
            return PlunitSuite(path, arguments)
        except LoadError as error:
            raise CheckError(str(error)) from None
    return read_annotated(path, text, arguments)
