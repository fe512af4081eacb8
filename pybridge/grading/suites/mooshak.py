"""A folder from the Mooshak judge: one subfolder a test, each with an input and an output."""

from __future__ import annotations

import re
from fractions import Fraction
from pathlib import Path

from natsort import natsorted

from ...source.files import has_tests, read_text
from ..records import CheckError, Test
from .scripts import ScriptSuite, Step, read_marks, usage_of

# A line of .data.tcl. Tcl puts braces round a value that is empty or has spaces.
_SETTING = re.compile(r'^[ \t]*set[ \t]+(\w+)[ \t]+[{"]?(.*?)[}"]?[ \t]*$', re.MULTILINE)


def read_mooshak(folder: Path, arguments: tuple[str, ...]) -> ScriptSuite:
    entries = natsorted((entry for entry in folder.iterdir() if not entry.name.startswith(".")), key=str)
    steps, points, files = {}, {}, []
    for entry in filter(Path.is_dir, entries):
        settings = _settings(entry)
        goals, output = (_file(entry, role, settings or {}) for role in ("input", "output"))
        if goals is None and output is None:
            continue
        if goals is None or output is None:
            raise CheckError(f"{entry}: this test has no {'input' if goals is None else 'output'} file")
        step = Step(read_text(goals), read_text(output))
        if not step.goals.strip():
            raise CheckError(f"{entry}: this test's input is empty")
        steps[entry.name] = step
        files += [goals, output]
        if settings is not None:
            points[entry.name] = read_marks(settings.get("Points") or "0", str(entry / ".data.tcl"))
    if not steps:
        raise CheckError(f"{folder}: no tests found; expected subfolders that each hold an input and an output")
    if not any(points.values()):
        points = {}
    scripts = {Test(name, "", points.get(name, Fraction(1))): [step] for name, step in steps.items()}
    sources = [entry for entry in entries if entry.suffix == ".pl" and entry.is_file()]
    return ScriptSuite(
        path=folder,
        files=tuple(files),
        folders=(folder, folder.parent),
        usage=usage_of(scripts),
        first=tuple(source for source in sources if not has_tests(read_text(source))),
        arguments=arguments,
        scripts=scripts,
    )


def _settings(folder: Path) -> dict[str, str] | None:
    file = folder / ".data.tcl"
    return dict(_SETTING.findall(read_text(file))) if file.is_file() else None


def _file(folder: Path, role: str, settings: dict[str, str]) -> Path | None:
    """The input or the output. Folders are often renamed after an export, so the usual names are tried too."""
    stated = settings.get(role)
    names = [stated, role, f"{role}.txt"] if stated else [role, f"{role}.txt"]
    found = next((folder / name for name in names if (folder / name).is_file()), None)
    if stated and found is None:
        raise CheckError(f"{folder / '.data.tcl'}: the {role} file that it names, {stated}, is not there")
    return found
