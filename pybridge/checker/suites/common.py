"""What the three formats share."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from ...decoding import decode
from ...engine.errors import LoadMessage
from ...engine.terms import Term
from ..project import COURSE_FILES
from ..results import CheckError, Failure, Remark, clipped
from ..sandbox import Sandbox, unknown_procedure

TIMEOUT = 10.0
# What a suite may call the file under test, when it loads that file itself.
PROJECT_NAMES = ("projeto", "projecto", "project")

Test = TypeVar("Test")


def read_text(path: Path) -> str:
    return decode(path.read_bytes())


def read_marks(text: str, place: str) -> Fraction:
    """The first figure of `text`, with a decimal point or comma."""
    figure = re.match(r"\s*(\d+(?:[.,]\d+)?|[.,]\d+)", text)
    if figure is None:
        raise CheckError(f"{place}: the marks should be a number, not {clipped(text.strip(), 40)!r}")
    return Fraction(figure[1].replace(",", "."))


def selected(
    tests: Sequence[Test], only: Sequence[str], names: Callable[[Test], Iterable[str]], suite: Path
) -> list[Test]:
    """The tests that answer to one of the names in `only`, or all."""
    for name in only:
        if not any(name in names(test) for test in tests):
            raise CheckError(f"{suite}: no test or predicate of this suite is called {name}")
    return [test for test in tests if not only or not set(only).isdisjoint(names(test))]


def stand_in(project: Path, suite: Path, sandbox: Sandbox) -> None:
    """If the suite loads a project by name, it gets the one being checked, not a file that lies nearby."""
    for name in {*PROJECT_NAMES, project.stem, suite.stem}:
        sandbox.set_up("pysolve_includes", "provide", name)


def suite_errors(messages: Iterable[LoadMessage]) -> list[Remark]:
    """What went wrong as the suite loaded. Its warnings are nobody's fault, unless it replaces code."""
    return [
        Remark("suite", f"in the suite: {clipped(str(message._replace(file=Path(message.file).name)), 500)}")
        for message in messages
        if message.severity == "error" or _replaces_code(message)
    ]


def _replaces_code(message: LoadMessage) -> bool:
    is_redefinition = isinstance(message.term, Term) and message.term.name == "redefined_procedure"
    return is_redefinition and message.file.endswith(".pl") and Path(message.file).stem not in COURSE_FILES


def as_missing(failure: Failure, exceptions: Iterable[Any], suite_text: str, sandbox: Sandbox) -> Failure:
    """The failure, or `missing` if it comes of an undefined predicate that the suite itself calls."""
    for name, arity in filter(None, map(unknown_procedure, exceptions)):
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", suite_text):
            called = re.findall(r"\w+(?=\()", suite_text)
            return dataclasses.replace(failure, status="missing", message=sandbox.absence(name, arity, called))
    return failure
