"""What the checker asks of any kind of tests."""

from __future__ import annotations

import abc
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ..records import Failure, Remark, Report
from ..workspace.outline import Indicator
from ..workspace.project import Project


class Openers(NamedTuple):
    """Ways to load a file as a project would be loaded."""

    empty: Callable[[], AbstractContextManager[Project]]  # a project that has no code
    file: Callable[[Path, Report], AbstractContextManager[Project | None]]


class Outcome(NamedTuple):
    """How one test went on one project."""

    failure: Failure | None = None
    skipped: bool = False  # the test did not run, as when its condition is false
    stopped: bool = False  # it ran out of time, halted or crashed
    lacks: Indicator | None = None  # the undefined predicate that it failed for
    notes: tuple[Remark, ...] = ()
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.skipped


class Suite(abc.ABC):
    """Tests that can be run on any number of projects, from several threads."""

    timeout = 10.0
    modules: tuple[str, ...] = ()  # the files of prolog/checker/ that it needs

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.files: list[Path] = [path] if path else []  # its own, which no project may read
        self.folders: list[Path] = [path.parent, path.parent.parent] if path else []  # where helpers may lie
        self.first: dict[str, Path] = {}  # the helpers to load before every project, by name
        self.solutions: list[Path] = []  # those that it knows of
        self.solution_names: set[str] = set()  # the stems under which it loads the work to test
        self.names: set[str] = set()  # all that its code spells, which could be a file's name
        self.words: set[str] = set()  # every word of its code, which could be a predicate's name
        self.called: frozenset[Indicator] = frozenset()  # the predicates that it calls and does not define
        self.asked: frozenset[Indicator] = frozenset()  # those of them that it calls for a result
        self.warnings: list[str] = []  # for the teacher
        self.max_score = Fraction(0)

    @abc.abstractmethod
    def trial(self, project: Project) -> Iterator[tuple[str, Outcome]]:
        """The name and outcome of every test. It is asked before `settle`, to tell solutions from helpers."""

    @abc.abstractmethod
    def settle(self, openers: Openers, only: Sequence[str]) -> None:
        """Fix the tests and `max_score` for all projects."""

    @abc.abstractmethod
    def run(self, project: Project, report: Report) -> None:
        """Add the results and notes to the report."""

    @abc.abstractmethod
    def validate(self) -> None:
        """After `settle`, raise `CheckError` if the suite is unfit to mark with."""

    def close(self) -> None:  # noqa: B027
        """End any process that the suite keeps."""


def slow_note(test: str, share: float) -> Remark | None:
    """A note for a test that passed after using this share of its time limit, if that is over a half."""
    if share <= 0.5:
        return None
    return Remark("slow", f"{test} passes, but uses over half of its time limit; it may fail on a slower machine")
