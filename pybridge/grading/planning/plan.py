"""The plan of a run. It is made once, from the teacher's files and the options alone, and never changes."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import PrologError
from ...source.files import has_prolog_suffix
from ..options import Course, Options, read_penalties, texts
from ..records import CheckError, Outcome, Scheme, Test
from ..suites.assignment.definition import Assignment
from ..suites.assignment.loading import load_assignment
from ..suites.assignment.suite import AssignmentSuite, read_assignment
from ..suites.listed import ListedSuite, in_words, named
from ..suites.reading import read_suite
from ..workspace.confinement import Confinement
from ..workspace.project import Setting, open_project
from ..workspace.sandbox import contained, fault
from ..workspace.submission import EMPTY, Submission
from ..workspace.table import FileTable, Role
from .files import OtherSet, make_table

# Budgets of inferences are worked out from the time limit, so an infinite one stands as this many seconds.
_LONGEST_TIMEOUT = 1e9
_PROJECT_NAMES = ("project", "solution")
_ALONE = OtherSet()


@dataclasses.dataclass(frozen=True)
class Plan:
    suite: ListedSuite | AssignmentSuite
    scheme: Scheme
    setting: Setting
    course: Course
    warnings: tuple[str, ...] = ()  # for the teacher
    is_all_free: bool = False  # whether an empty project passes every test

    @property
    def inputs(self) -> list[Path]:
        """The teacher's files that a run reads."""
        table = self.setting.files
        return [*table.secrets, *(file.path for file in table.files), *table.data_named(table.suite_names).values()]


class _Survey(NamedTuple):
    """What a suite does with no student's code."""

    outcomes: dict[Test, Outcome]
    loads: list[str]  # the names of the files that it loads
    loads_at_start: list[str]  # those that it loads before any test runs
    faults: list[str]


def assignment_named(name: str | os.PathLike[str] | Assignment | None, course: Course) -> Assignment:
    if isinstance(name, Assignment):
        return name
    return course.assignment if name is None or name == course.name else load_assignment(name)


def time_limit(options: Options) -> float | None:
    return None if options.timeout is None else min(options.timeout, _LONGEST_TIMEOUT)


def read_tests(options: Options, course: Course) -> ListedSuite | AssignmentSuite:
    if options.suite is None:
        return read_assignment(assignment_named(options.assignment, course), options, time_limit(options))
    return read_suite(options.suite, texts(options.suite_args))


def make_plan(
    options: Options,
    course: Course,
    confinement: Confinement | None,
    students: Collection[Path],
    suite: ListedSuite | AssignmentSuite | None = None,
    other: OtherSet = _ALONE,
) -> Plan:
    """The plan of one set of tests, which is `suite` if that has been read.

    Raises `CheckError` for a fault of the teacher's. `students` are the files and folders that are to be tested.
    """
    limit, declared = time_limit(options), read_penalties(options.penalties)
    suite = suite or read_tests(options, course)
    is_own_suite = list(students) == [suite.path]  # the project holds its tests, so what they load is the student's
    if is_own_suite:
        suite = dataclasses.replace(suite, usage=suite.usage._replace(loads=()))
    own_spares = suite.assignment.spares if isinstance(suite, AssignmentSuite) else []
    helpers = None if options.helpers is None else Path(os.path.abspath(options.helpers))
    names = (*_PROJECT_NAMES, *course.project_names)
    table, usage = make_table(suite, helpers, own_spares or course.assignment.spares, names, students, other)
    suite = dataclasses.replace(suite, usage=usage)
    setting = Setting(table, limit or suite.timeout, suite.modules, confinement, replace_damaged=bool(own_spares))
    if isinstance(suite, AssignmentSuite):
        penalties = suite.assignment.penalties | declared
        return Plan(suite, Scheme(tuple(suite.tests()), (), penalties, options.strict), setting, course)

    survey = _survey(suite, Submission.of(suite.path) if is_own_suite else EMPTY, setting)
    setting = setting._replace(files=_with_loads(table, survey, students))
    outcomes = _chosen(suite, survey, texts(options.only))
    is_courses = _is_courses(suite, setting, survey, course)
    scheme = Scheme(
        tests=tuple(test for test, outcome in outcomes.items() if not outcome.skipped),
        skipped=tuple(test.name for test, outcome in outcomes.items() if outcome.skipped),
        penalties=(course.assignment.penalties if is_courses else {}) | declared,
        strict=options.strict,
    )
    warnings = [*suite.warnings, *survey.faults * (not is_own_suite), *_withheld(setting.files)]
    if not is_own_suite and (free := [test.name for test, outcome in outcomes.items() if outcome.passed]):
        warnings.append(f"{suite.path.name}: even an empty project passes {', '.join(free)}")
    is_all_free = not is_own_suite and not any(outcome.failure for outcome in survey.outcomes.values())
    return Plan(suite, scheme, setting._replace(replace_damaged=is_courses), course, tuple(warnings), is_all_free)


def refuse_all_free(plan: Plan) -> None:
    if plan.is_all_free:
        raise CheckError(
            f"{plan.suite.path}: an empty project passes every test ({named([one.name for one in plan.scheme.tests])}),"
            " so none could earn a mark; does the suite hold a solution, or test only built-in predicates? If it loads"
            " a solution, pass a folder with only the hand-outs as --helpers"
        )


def _survey(suite: ListedSuite, submission: Submission, setting: Setting) -> _Survey:
    try:
        with open_project(submission, setting) as project:
            faults = [remark.message for remark in project.errors + project.notes]
            if not project.is_loaded:
                raise CheckError(f"{suite.path}: its helpers do not load: {faults[0]}")
            faults += map(in_words, suite.load_without_project(project))
            at_start = list(project.policy.asked_by_suite)
            return _Survey(dict(suite.survey(project)), project.policy.asked_by_suite, at_start, faults)
    except PrologError as error:
        raise CheckError(f"{suite.path}: the suite does not load: {fault(error)[1]}") from None


def _with_loads(table: FileTable, survey: _Survey, students: Collection[Path]) -> FileTable:
    """The table, once it is known which files the suite loads, and which of them before the project."""
    table = dataclasses.replace(table, suite_loads=tuple(dict.fromkeys([*survey.loads, *table.suite_loads])))
    # In a clone of the course's repository, the files that the suite loads are the student's, whatever they were.
    is_clone = bool(students) and set(students) <= {file.path for file in table.loaded_by_suite}
    clones = {project.parent for project in students if is_clone}
    for file in table.loaded_by_suite:
        if file.role is Role.DOUBTFUL and file.path.parent not in clones:
            raise CheckError(
                f"{table.suite.name} loads {file.name}, and pysolve cannot tell whether that is a hand-out or a"
                " solution. Put the files that students may load in a folder of their own, which may be empty, and"
                " pass it as --helpers"
            )
    parts = [file for file in table.loaded_by_suite if file.role is Role.TESTS]
    files = tuple(file._replace(role=Role.HANDOUT, is_given=True) if file in parts else file for file in table.files)
    before: list[str] = []  # a project may need these as it loads, as it does their operators
    for name in survey.loads_at_start:
        if (handout := table.find(name)) is None or not handout.is_given:
            return dataclasses.replace(table, files=files, first=tuple(dict.fromkeys([*table.first, *before])))
        before += [name] * (not handout.has_tests)
    return dataclasses.replace(table, files=files)


def _withheld(table: FileTable) -> list[str]:
    """Warnings about the Prolog files that the suite seems to need, and does not get."""
    loaded, suite = table.loaded_by_suite, table.suite.name
    unlisted = [file.name for file in loaded if file.role is Role.UNLISTED]
    read = [file.name for file in table.files if file.name in table.suite_names and has_prolog_suffix(file.path)]
    read = [name for name in read if table.find(name) not in loaded and not table.helpers]
    hidden = dataclasses.replace(table, hidden=None).data_named(table.suite_names)
    return [
        *(
            f"{suite} names {name}, which lies with the hidden tests and so is withheld; --helpers can hand out a copy"
            for name in sorted(hidden.keys() - table.data_named(table.suite_names).keys())
        ),
        *(f"{suite} loads {name}, which is not in --helpers, so it gets the student's file" for name in unlisted),
        *(f"{suite} names {name} and does not load it, so it is withheld; --helpers can hand it out" for name in read),
    ]


def _chosen(suite: ListedSuite, survey: _Survey, only: Sequence[str]) -> dict[Test, Outcome]:
    if all(outcome.skipped for outcome in survey.outcomes.values()):
        cause = "all are blocked or skipped" if survey.outcomes else next(iter(survey.faults), suite.no_tests)
        raise CheckError(f"{suite.path}: no tests found; {cause}")
    names = {test: {test.name, test.predicate, *test.aliases} for test in survey.outcomes}
    for name in set(only).difference(*names.values()):
        raise CheckError(f"{suite.path}: no test or predicate of this suite is called {name}")
    return {test: outcome for test, outcome in survey.outcomes.items() if not only or names[test] & set(only)}


def _is_courses(suite: ListedSuite, setting: Setting, survey: _Survey, course: Course) -> bool:
    """Whether the course's model earns marks: it passes most of the tests whose predicates it has."""
    if course.pytest_module in suite.usage.words:
        return True
    if setting.files.wanted.isdisjoint(course.assignment.predicates):
        return False
    tests = [test for test, outcome in survey.outcomes.items() if outcome.failure]
    with contained(), open_project(Submission.of(course.assignment.model_file), setting) as model:
        suite.load(model)
        tried = [one for one in suite.attempt(model, tests) if not one.failure or one.failure.status != "missing"]
        return 2 * sum(outcome.passed for outcome in tried) > len(tried)
    return False
