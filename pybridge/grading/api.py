"""From the options of `check` and `mark` to a checker that is ready. Here it meets the course's Hashi project."""

from __future__ import annotations

import collections
import dataclasses
import os
import threading
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..courses.hashi import assignment as hashi
from .records import CheckError, read_penalties
from .reports.data import as_record
from .reports.records import ReportRecord
from .runner import Checker
from .suites import read_suite
from .suites.assignment.definition import Assignment
from .suites.assignment.loading import load_assignment
from .suites.assignment.suite import AssignmentSuite
from .suites.suite import Suite
from .workspace.project import Rules

__all__ = ["Checker", "Options", "assignment_named", "check", "checker_for", "new_checker"]

_PathName = str | os.PathLike[str]
_MOST_KEPT = 4
# Budgets of inferences are worked out from the time limit, so an infinite one stands as this many seconds.
_LONGEST_TIMEOUT = 1e9

_checkers: collections.OrderedDict[str, Checker] = collections.OrderedDict()
_lock = threading.Lock()


@dataclasses.dataclass(frozen=True, eq=False)
class Options:
    """What chooses and limits the tests. Each instance stands for one run, in any process that it is sent to."""

    suite: _PathName | None = None
    assignment: _PathName | Assignment | None = None
    helpers: _PathName | None = None
    suite_args: Sequence[str] = ()
    penalties: Mapping[str, float] = dataclasses.field(default_factory=dict)
    only: Sequence[str] = ()
    seed: int | None = None
    strict: bool = False
    timeout: float | None = None
    confine: bool = False
    projects: Sequence[_PathName] = ()  # the files that were named as projects
    run: str = dataclasses.field(default_factory=lambda: uuid.uuid4().hex)

    def __post_init__(self) -> None:
        if self.suite is not None and self.assignment is not None:
            raise CheckError("give --suite or --assignment, not both")
        if self.suite is not None and self.seed is not None:
            raise CheckError("--seed is for the built-in tests and assignments, and --suite replaces those")
        if self.suite is None and self.suite_args:
            raise CheckError("--suite-arg needs --suite")
        if self.timeout is not None and not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise CheckError(f"timeout is a positive number of seconds, not {self.timeout!r}")
        if self.helpers is not None and not os.path.isdir(self.helpers):
            raise CheckError(f"{os.fspath(self.helpers)}: there is no such folder of helpers")
        if self.suite is not None and not os.path.exists(self.suite):
            raise CheckError(f"{os.fspath(self.suite)}: No such file or directory")
        # Another process may have another current folder.
        settled: dict[str, object] = {"only": _texts(self.only), "suite_args": _texts(self.suite_args)}
        settled["penalties"] = read_penalties(self.penalties or {})
        settled["timeout"] = None if self.timeout is None else min(self.timeout, _LONGEST_TIMEOUT)
        settled["projects"] = tuple(map(os.path.abspath, self.projects))
        for name in ("suite", "assignment", "helpers"):
            value = getattr(self, name)
            if isinstance(value, str | os.PathLike) and (name, value) != ("assignment", "hashi"):
                settled[name] = os.path.abspath(value)
        for name, value in settled.items():
            object.__setattr__(self, name, value)


def _texts(values: Iterable[str] | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values or ())


def assignment_named(name: _PathName | Assignment | None) -> Assignment:
    if isinstance(name, Assignment):
        return name
    return hashi if name in (None, "hashi") else load_assignment(name or "")


def new_checker(options: Options, *, validate: bool = True) -> Checker:
    """Raises `CheckError` for a fault of the teacher's. Without `validate`, cases are made only when needed."""
    spares, penalties = hashi.spares, {}
    suite: Suite
    if options.suite is None:
        assignment = assignment_named(options.assignment)
        suite = AssignmentSuite(assignment, options.seed, options.timeout)
        spares, penalties = assignment.spares or spares, assignment.penalties
        has_own_spares, is_for_hashi = bool(assignment.spares), False
        if assignment is hashi:  # its folder holds Python, and no handouts
            suite.folders = []
    else:
        suite = read_suite(options.suite, options.suite_args)
        if "pybridge.testing.course" in suite.words:  # a pytest file that imports the built-in tests
            suite.called |= frozenset(hashi.predicates)
        has_own_spares, is_for_hashi = False, not suite.called.isdisjoint(hashi.predicates)
        if is_for_hashi:
            penalties = hashi.penalties
    rules = Rules(
        options.timeout or suite.timeout,
        suite.modules,
        {**penalties, **read_penalties(options.penalties)},
        replace_damaged=has_own_spares or is_for_hashi,
        announce_spares=not has_own_spares,
    )
    checker = Checker(
        suite,
        rules,
        only=options.only,
        helpers=None if options.helpers is None else Path(options.helpers),
        spares={spare.stem: spare for spare in spares},
        projects=set(map(Path, options.projects)),
        strict=options.strict,
        confine=options.confine,
    )
    if validate:
        try:
            suite.validate()
        except BaseException:
            checker.close()
            raise
    return checker


def checker_for(options: Options) -> Checker:
    """This process's checker for a run. An executor's tasks share it, so expected answers are worked out once."""
    with _lock:
        if options.run not in _checkers:
            _checkers[options.run] = new_checker(options)
            if len(_checkers) > _MOST_KEPT:
                _checkers.popitem(last=False)  # its processes end when the last task has let go of it
        _checkers.move_to_end(options.run)
        return _checkers[options.run]


def check(
    project: _PathName,
    *,
    suite: _PathName | None = None,
    assignment: _PathName | Assignment | None = None,
    helpers: _PathName | None = None,
    suite_args: Sequence[str] = (),
    penalties: Mapping[str, float] | None = None,
    only: Sequence[str] = (),
    seed: int | None = None,
    strict: bool = False,
    timeout: float | None = None,
    confine: bool = False,
) -> ReportRecord:
    """Test one Prolog file, as `pysolve check` does. The report's attributes are the keys of `--json`.

    A fault in the suite, the assignment or the options raises `CheckError`. A fault in the project never raises.
    """
    options = Options(
        suite, assignment, helpers, suite_args, penalties or {}, only, seed, strict, timeout, confine, [project]
    )
    checker = new_checker(options)
    try:
        return as_record(checker.check(project))
    finally:
        checker.close()
