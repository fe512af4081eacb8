"""The options that choose and limit tests, for `check`, `mark` and the pytest plugin alike."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from .records import PENALTY_KINDS, CheckError

if TYPE_CHECKING:
    from .suites.assignment.definition import Assignment

PathName = str | os.PathLike[str]


class Course(NamedTuple):
    """All that is known of the course whose tests are built in."""

    name: str  # as --assignment spells it
    assignment: Assignment  # with the course's model answer, penalties and copies of its hand-outs
    project_names: tuple[str, ...]  # what the course calls a student's file
    suite_names: re.Pattern[str]  # what it calls its files of tests
    pytest_module: str  # a pytest suite that imports this has the assignment's tests


@dataclasses.dataclass(frozen=True)
class Options:
    suite: PathName | None = None
    assignment: PathName | Assignment | None = None
    hidden: PathName | Assignment | None = None
    helpers: PathName | None = None
    suite_args: Sequence[str] = ()
    penalties: Mapping[str, float] | None = None
    only: Sequence[str] = ()
    seed: int | None = None
    strict: bool = False
    timeout: float | None = None
    confine: bool | None = True  # with None, code is confined where that can be done

    def __post_init__(self) -> None:
        if self.suite is not None and self.assignment is not None:
            raise CheckError("give --suite or --assignment, not both")
        if self.suite is not None and self.hidden is None and self.seed is not None:
            raise CheckError("--seed is for the built-in tests and assignments, and --suite replaces those")
        if self.suite is None and self.hidden is None and self.suite_args:
            raise CheckError("--suite-arg needs --suite")
        if self.timeout is not None and not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise CheckError(f"timeout is a positive number of seconds, not {self.timeout!r}")
        if self.helpers is not None and not os.path.isdir(self.helpers):
            raise CheckError(f"{os.fspath(self.helpers)}: there is no such folder of helpers")

    @property
    def paths(self) -> list[PathName]:
        """The tests and the helpers, where they are files or folders."""
        given = (self.suite, self.assignment, self.hidden, self.helpers)
        return [path for path in given if isinstance(path, str | os.PathLike) and os.path.exists(path)]


def texts(values: Iterable[str] | None) -> tuple[str, ...]:
    """One text on its own is a list of one, and not of its letters."""
    return (values,) if isinstance(values, str) else tuple(values or ())


def read_manual(declared: Mapping[str, float] | None, taken: Collection[str]) -> dict[str, Fraction]:
    """The items that a person marks. Their names must differ from those in `taken`, and from each other."""
    names = {name.casefold() for name in (*taken, *PENALTY_KINDS)}
    for name, marks in (declared or {}).items():
        if not (isinstance(name, str) and re.fullmatch(r"[^\W\d](.*\S)?", name) and name.isprintable()):
            raise CheckError(f"--manual needs a name that starts with a letter, as in style=4, not {name!r}")
        if name.casefold() in names:
            raise CheckError(f"--manual {name}: a test, a penalty or a column of marks.csv has that name already")
        if not isinstance(marks, int | float | Fraction) or not 0 <= marks < 1e9:
            raise CheckError(f"--manual {name} is worth a number of marks, 0 or more, not {marks!r}")
        names.add(name.casefold())
    return {name: Fraction(str(marks)) for name, marks in (declared or {}).items()}


def read_penalties(declared: Mapping[str, float] | None, place: str = "") -> dict[str, Fraction]:
    for kind, marks in (declared or {}).items():
        if kind not in PENALTY_KINDS:
            raise CheckError(f"{place}a penalty is for {' or '.join(PENALTY_KINDS)}, not {kind!r}")
        if not isinstance(marks, int | float | Fraction) or not 0 <= marks < 1e9:
            raise CheckError(f"{place}the penalty for {kind} is a number of marks, 0 or more, not {marks!r}")
    return {kind: Fraction(str(marks)) for kind, marks in (declared or {}).items()}
