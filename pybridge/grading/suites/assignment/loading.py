"""Running a teacher's Python, and saying where it went wrong."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path

from ....engine.errors import PrologError, PrologNotFound
from ...records import CheckError, clipped
from .definition import Assignment

_folders: set[Path] = set()  # of the assignments that this process has loaded


def load_assignment(name: str | os.PathLike[str]) -> Assignment:
    """The `assignment` that a Python file defines. As in a script, the file may import those beside it."""
    path = Path(os.path.abspath(name))
    if not path.is_file():
        raise CheckError(f"{name}: there is no such assignment file")
    module = types.ModuleType(f"_assignment_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    _forget_namesakes(path.parent)
    sys.path.insert(0, str(path.parent))
    try:
        with teachers_code(path, f"{path}:1"):
            exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    assignment = getattr(module, "assignment", None)
    if not isinstance(assignment, Assignment):
        raise CheckError(f"{path}:1: the file must define assignment = Assignment(...)")
    assignment.loader = functools.partial(load_assignment, path)
    return assignment


def _forget_namesakes(folder: Path) -> None:
    """The visible and the hidden assignment may each have a `generators.py`, and Python would import only the first."""
    own = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    for name, module in list(sys.modules.items()):
        file, top = getattr(module, "__file__", None), name.partition(".")[0]
        places = [other / part for other in _folders - {folder} for part in (top, f"{top}.py")] if top in own else []
        if file and any(map(Path(file).is_relative_to, places)):
            del sys.modules[name]
    _folders.add(folder)


@contextlib.contextmanager
def teachers_code(file: Path, place: str, doing: str = "") -> Iterator[None]:
    """Turn an exception into a `CheckError` that names the last line of `file` that it passed, or else `place`."""
    try:
        yield
    except (CheckError, PrologNotFound):
        raise
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        words = str(error) if isinstance(error, PrologError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(file):
            lines, words = [error.lineno], f"SyntaxError: {error.msg}"
        where = f"{file}:{lines[-1]}" if lines else place
        raise CheckError(f"{where}: {doing}{clipped(' '.join(words.split()), 500)}") from None
