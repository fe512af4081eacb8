"""The plans of a run's two sets of tests: the visible one, and the hidden one if there is one."""

from __future__ import annotations

import dataclasses
import fnmatch
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from ..options import Course, Options, texts
from ..records import CheckError, Scheme, Test
from ..suites.assignment.definition import Assignment
from ..suites.assignment.exported import is_exported, read_exported
from ..suites.assignment.suite import AssignmentSuite
from ..suites.listed import ListedSuite
from ..workspace.confinement import Confinement
from ..workspace.submission import EMPTY
from ..workspace.table import FileTable, HiddenFolder, Role
from .files import OtherSet
from .plan import Plan, make_plan, read_tests, time_limit

_PYTEST_NAMES = ("test_*.py", "*_test.py")


def make_plans(
    options: Options, course: Course, confinement: Confinement | None, students: Collection[Path]
) -> tuple[Plan | None, Plan | None]:
    """The visible plan and the hidden one. Raises `CheckError` for a fault of the teacher's."""

    def plan(own: Options, suite: ListedSuite | AssignmentSuite, other: OtherSet) -> Plan:
        return make_plan(own, course, confinement, students, suite, other)

    if options.hidden is None:
        return plan(options, _read(options, course), OtherSet()), None
    sets = _split(options, course)
    suites = [_read(own, course) for own in sets]
    if len(sets) == 1:
        return None, plan(sets[0], suites[0], OtherSet(is_hidden=True))
    visible = plan(sets[0], suites[0], OtherSet(hidden=_hidden_folder(suites[0], suites[1], options)))
    hidden = plan(sets[1], suites[1], OtherSet(is_hidden=True, visible=visible.setting.files))
    visible, hidden = _without_solutions_of(hidden, visible), _without_solutions_of(visible, hidden)
    if only := texts(options.only):
        for name in only:
            if not any(_narrowed(one, [name]).scheme.tests for one in (visible, hidden)):
                raise CheckError(f"no test or predicate, visible or hidden, is called {name}")
        visible, hidden = _narrowed(visible, only), _narrowed(hidden, only)
    return visible, hidden if hidden.scheme.tests else None


def loading_only(hidden: Plan) -> Plan:
    """A plan that only loads a project, and has none of the teacher's files but pysolve's copies of the course's."""
    table = hidden.setting.files
    nothing = FileTable(
        suite=EMPTY.home / "no suite",
        files=(),
        spares={stem: file for stem, file in table.spares.items() if file.path in hidden.course.assignment.spares},
        folders=(EMPTY.home,),
        helpers=None,
        secrets=(*table.secrets, *table.folders),
        wanted=frozenset(),
        suite_names=frozenset(),
        suite_loads=(),
        project_names=table.project_names,
    )
    scheme = dataclasses.replace(hidden.scheme, tests=(), skipped=())
    return Plan(hidden.suite, scheme, hidden.setting._replace(files=nothing, modules=()), hidden.course)


def _read(options: Options, course: Course) -> ListedSuite | AssignmentSuite:
    if options.suite is not None and is_exported(options.suite):
        return read_exported(options.suite, options, time_limit(options))
    return read_tests(options, course)


def _split(options: Options, course: Course) -> list[Options]:
    """The options of each set, the hidden one last. Each gets those that its kind of tests takes."""
    shared = dataclasses.replace(options, suite=None, assignment=None, hidden=None, seed=None, suite_args=())
    assert options.hidden is not None
    if isinstance(options.hidden, Assignment) or _is_assignment(os.fspath(options.hidden), course):
        sets = [dataclasses.replace(shared, assignment=options.hidden)]
    else:
        sets = [dataclasses.replace(shared, suite=options.hidden)]
    if options.suite is not None or options.assignment is not None:
        sets.insert(0, dataclasses.replace(shared, suite=options.suite, assignment=options.assignment))
    in_prolog = [own.suite is not None and Path(own.suite).suffix.lower() != ".py" for own in sets]
    if options.seed is not None and all(own.suite is not None for own in sets):
        raise CheckError("--seed is for the built-in tests and assignments, and this run has only suites")
    if options.suite_args and not any(in_prolog):
        raise CheckError("--suite-arg is for suites in Prolog, and this run has none")
    return [
        dataclasses.replace(
            own,
            seed=options.seed if own.suite is None else None,
            suite_args=options.suite_args if takes_arguments else (),
            only=options.only if len(sets) == 1 else (),
        )
        for own, takes_arguments in zip(sets, in_prolog)
    ]


def _is_assignment(name: str, course: Course) -> bool:
    if name == course.name and not os.path.exists(name):
        return True
    is_pytests = any(fnmatch.fnmatch(Path(name).name, pattern) for pattern in _PYTEST_NAMES)
    return Path(name).suffix.lower() == ".py" and not is_pytests


def _hidden_folder(
    visible: ListedSuite | AssignmentSuite, hidden: ListedSuite | AssignmentSuite, options: Options
) -> HiddenFolder:
    folder, own = hidden.folders[0].resolve(), visible.folders[0].resolve()
    helpers = None if options.helpers is None else Path(options.helpers).resolve()
    if helpers == folder or (own == folder and helpers is None):
        sharing = "--helpers" if helpers else visible.path.name
        raise CheckError(
            f"{sharing} and the hidden {hidden.path.name} share a folder, so pysolve cannot tell which files students"
            " may load. Give the hidden tests a folder of their own, or put the hand-outs in one, which may be empty,"
            " and pass it as --helpers"
        )
    inside = tuple(path for path in (own, helpers) if path and folder in path.parents)
    return HiddenFolder(folder, tuple(map(Path.resolve, hidden.files)), inside)


def _without_solutions_of(other: Plan, plan: Plan) -> Plan:
    """A file that solves the other set's tests is a solution here too, unless this set's own tests load it."""
    table = plan.setting.files
    solutions = {file.path for file in other.setting.files.files if file.role is Role.SOLUTION}
    solutions -= {file.path for file in table.loaded_by_suite}
    files = [
        file._replace(role=Role.SOLUTION, is_given=False) if file.path in solutions else file for file in table.files
    ]
    setting = plan.setting._replace(files=dataclasses.replace(table, files=tuple(files)))
    return dataclasses.replace(plan, setting=setting)


def _narrowed(plan: Plan, only: Sequence[str]) -> Plan:
    """The plan with just the tests that these names choose, which may be none."""
    suite, names = plan.suite, set(only)
    tests: Sequence[Test]
    if isinstance(suite, AssignmentSuite):
        chosen = tuple((name, arity) for name, arity in suite.chosen if names & {name, f"{name}/{arity}"})
        suite = dataclasses.replace(suite, chosen=chosen)
        tests = suite.tests()
    else:
        tests = [test for test in plan.scheme.tests if names & {test.name, test.predicate, *test.aliases}]
    return dataclasses.replace(
        plan, suite=suite, scheme=Scheme(tuple(tests), (), plan.scheme.penalties, plan.scheme.strict)
    )
