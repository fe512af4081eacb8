"""A folder from the Mooshak judge: one subfolder a test, each with an input and an output."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from pathlib import Path

from ..results import CheckError
from ..submissions import natural_order
from .common import PROJECT_NAMES, read_marks, read_text
from .scripts import Script, ScriptSuite, Step

_POINTS = re.compile(r"^\s*set\s+Points\s+[{\"]?([^}\"\n]*)", re.MULTILINE)


def read_mooshak(folder: Path, only: Sequence[str], projects: Collection[Path]) -> ScriptSuite:
    entries = sorted(folder.iterdir(), key=lambda entry: natural_order(entry.name))
    entries = [entry for entry in entries if not entry.name.startswith(".")]
    scripts = list(filter(None, [_script(entry) for entry in entries if entry.is_dir()]))
    if not scripts:
        raise CheckError(f"{folder}: no tests found; expected subfolders that each hold an input and an output")
    sources = [entry for entry in entries if entry.suffix == ".pl" and entry.is_file()]
    # A project that lies here, the teacher's perhaps, would supply what the checked one lacks.
    helpers = [source for source in sources if source not in projects and source.stem not in PROJECT_NAMES]
    return ScriptSuite(folder, scripts, only, helpers=helpers)


def _script(folder: Path) -> Script | None:
    goals, output = _text(folder, "input"), _text(folder, "output")
    if goals is None and output is None:
        return None
    if goals is None or output is None:
        raise CheckError(f"{folder}: this test has no {'input' if goals is None else 'output'} file")
    if not goals.strip():
        raise CheckError(f"{folder}: this test's input is empty")
    points = _POINTS.search(_text(folder, ".data.tcl") or "")
    marks = read_marks(points[1], str(folder / ".data.tcl")) if points and points[1].strip() else Fraction(1)
    return Script(folder.name, "", marks, [Step(goals, output)])


def _text(folder: Path, name: str) -> str | None:
    return next((read_text(file) for file in (folder / name, folder / f"{name}.txt") if file.is_file()), None)
