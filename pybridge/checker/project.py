"""Loading the file to be checked, and accounting for all that happens meanwhile."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import LoadError, LoadMessage, PrologError
from ..engine.sources import MAX_BYTES
from ..engine.terms import Term
from ..paths import PROLOG, SAMPLES
from .results import Remark, Report, clipped
from .sandbox import Sandbox, fault
from .source import SourceText

# The two files that the course hands out, and our copies of them.
COURSE_FILES = {
    "codigo_comum": PROLOG / "course" / "codigo_comum.pl",
    "puzzles_publicos": SAMPLES / "puzzles_publicos.pl",
}
_MOST_MESSAGES = 20


class Setting(NamedTuple):
    """What a suite needs around the project."""

    timeout: float
    modules: tuple[str, ...] = ()  # of prolog/checker/
    helpers: tuple[Path, ...] = ()  # loaded first; the project's own request for one does nothing
    folder: Path | None = None  # searched for a file that the project asks for and lacks


class Project(NamedTuple):
    """A file that has loaded, perhaps with errors."""

    path: Path
    source: SourceText
    sandbox: Sandbox
    printed_while_loading: str


def load_project(report: Report, setting: Setting, new_sandbox: Callable[[float], Sandbox]) -> Project | None:
    """Load `report.file` and add its errors and penalties to the report. None if no test can run."""
    path = Path(os.path.abspath(report.file))
    try:
        source = SourceText(_read(path))
    except OSError as error:
        report.found = False
        report.errors.append(Remark("file", error.strerror or str(error)))
        return None
    helpers = [helper for helper in setting.helpers if helper != path]
    while True:
        sandbox = new_sandbox(setting.timeout)
        messages, finished = _load(sandbox, path, setting, helpers)
        damage = _course_file_damage(messages, path, helpers)
        if damage is None:
            break
        sandbox.close()
        helpers.append(COURSE_FILES[Path(damage.file).stem])
        words = f"{_placed(damage, path)}. That file is damaged, so pysolve's own copy was used"
        report.notes.append(Remark("helper", words))

    errors = [message for message in messages if message.severity == "error"]
    report.errors += [_load_error(error, path, source) for error in errors[:_MOST_MESSAGES]]
    if len(errors) > _MOST_MESSAGES:
        report.errors.append(Remark("load", f"and {len(errors) - _MOST_MESSAGES} more errors"))
    given = {*COURSE_FILES, *(helper.stem for helper in helpers)} - {path.stem}
    warnings = [one for one in messages if one.severity == "warning" and Path(one.file).stem not in given]
    report.penalties += filter(None, [source.non_ascii(), _warnings_penalty(warnings, path)])
    return Project(path, source, sandbox, sandbox.printed_while_loading) if finished else None


def _read(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # a pipe could be read only once, and might never end
        raise OSError("not a regular file")
    with open(path, "rb") as file:
        return file.read(MAX_BYTES)


def _load(sandbox: Sandbox, path: Path, setting: Setting, helpers: Sequence[Path]) -> tuple[list[LoadMessage], bool]:
    """What Prolog said, and whether it got to the end."""
    sandbox.use("harness", "includes", *setting.modules)
    messages: list[LoadMessage] = []
    current = path
    try:
        if setting.folder:
            sandbox.set_up("pysolve_includes", "search_folder", setting.folder.as_posix())
        for current in helpers:
            messages += sandbox.load(current)
            sandbox.set_up("pysolve_includes", "provide", current.stem)
        current = path
        return messages + sandbox.load(path), True
    except LoadError as error:
        return messages + error.messages, False
    except PrologError as error:
        cause = f"loading did not finish: {fault(error)[1]}"
        return [*messages, LoadMessage("error", str(current), None, cause)], False


def _course_file_damage(messages: list[LoadMessage], path: Path, helpers: Sequence[Path]) -> LoadMessage | None:
    """The first error in a copy of a course file that ours could replace."""
    replaceable = set(COURSE_FILES) - {path.stem, *(helper.stem for helper in helpers)}
    errors = (message for message in messages if message.severity == "error")
    return next((error for error in errors if Path(error.file).stem in replaceable), None)


def _load_error(error: LoadMessage, path: Path, source: SourceText) -> Remark:
    if Path(error.file) != path:
        return Remark("load", _placed(error, path))
    lines: tuple[int, ...] = (error.line,) if error.line else ()
    if not lines and isinstance(error.term, Term) and error.term.name == "halt":
        lines = source.halting_lines()  # an initialization goal runs when no line is being read
    return Remark("load", clipped(error.text, 500), lines)


def _warnings_penalty(warnings: list[LoadMessage], path: Path) -> Remark | None:
    if not warnings:
        return None
    lines = sorted({warning.line for warning in warnings if warning.line and Path(warning.file) == path})
    listed = [_placed(warning, path) for warning in warnings[:_MOST_MESSAGES]]
    if len(warnings) > _MOST_MESSAGES:
        listed.append(f"and {len(warnings) - _MOST_MESSAGES} more")
    return Remark("warnings", "\n".join(["the file loads with warnings", *listed]), tuple(lines), marks=Fraction(2))


def _placed(message: LoadMessage, path: Path) -> str:
    file = "" if Path(message.file) == path else Path(message.file).name
    place = ", ".join(filter(None, [file, f"line {message.line}" if message.line else ""]))
    return ": ".join(filter(None, [place, clipped(message.text, 500)]))


def printing_note(project: Project, when: str, sample: str) -> Remark:
    first_line = clipped(sample.strip().partition("\n")[0], 60) or "blank space"
    message = f"it prints {when} ({first_line}); the course warns that extra printing can fail every test"
    return Remark("printing", message, project.source.printing_lines())
