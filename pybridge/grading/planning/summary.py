"""A plan in a few lines for the teacher, and in the form that a folder of marks keeps."""

from __future__ import annotations

import datetime
import hashlib
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ... import __version__
from ...engine import pool
from ...source.files import read_text
from ..options import Options, texts
from ..records import HIDDEN, Scheme, Test
from ..reports.wording import counted, figure, number
from ..suites.assignment.suite import AssignmentSuite
from ..suites.listed import named
from ..workspace.table import Role
from .plan import Plan


class Summary(NamedTuple):
    scheme: Scheme
    lines: dict[str, str]  # what the run uses, under its headings
    command: str
    date: str
    versions: str
    choices: dict[str, str]  # what chose and weighed the tests, by the name of the option or the file
    limits: dict[str, str]  # the options that may differ for one student

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"scheme": _scheme_as_json(self.scheme)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Summary:
        return cls(**data)._replace(scheme=_read_scheme(data["scheme"]))


def _scheme_as_json(scheme: Scheme) -> dict[str, Any]:
    return {
        "tests": [[test.name, test.predicate, str(test.marks), test.source] for test in scheme.tests],
        "skipped": scheme.skipped,
        "penalties": {kind: str(marks) for kind, marks in scheme.penalties.items()},
        "strict": scheme.strict,
        "hidden": scheme.hidden and _scheme_as_json(scheme.hidden),
        "manual": {item: str(marks) for item, marks in scheme.manual.items()},
    }


def _read_scheme(data: dict[str, Any]) -> Scheme:
    tests = tuple(Test(name, label, Fraction(marks), source) for name, label, marks, source in data["tests"])
    penalties, manual = (
        {name: Fraction(marks) for name, marks in data.get(key, {}).items()} for key in ("penalties", "manual")
    )
    hidden = _read_scheme(data["hidden"]) if data.get("hidden") else None
    return Scheme(tests, tuple(data["skipped"]), penalties, data["strict"], hidden, manual)


def summarise(
    visible: Plan | None,
    hidden: Plan | None,
    scheme: Scheme,
    options: Options,
    sources: Sequence[Path],
    patterns: Sequence[str],
) -> Summary:
    plans = [plan for plan in (visible, hidden) if plan]
    suites = [plan.suite for plan in plans if isinstance(plan.suite, AssignmentSuite)]
    choices = {
        "--suite or --assignment": _tests_digest(visible, options),
        "--hidden": _tests_digest(hidden, options),
        "--manual": _listed(scheme.manual),
        "--suite-arg": shlex.join(texts(options.suite_args)),
        "--seed": str(suites[0].seed if suites else ""),
        "--strict": str(options.strict),
        "--helpers": "" if options.helpers is None else Path(os.path.abspath(options.helpers)).name,
        **_file_digests(visible),
        **{HIDDEN + name: digest for name, digest in _file_digests(hidden).items()},
    }
    limits = {
        "--file": shlex.join(patterns),
        "--timeout": f"{plans[0].setting.timeout:g}",
        "--penalty": _listed({kind: marks for kind, marks in scheme.penalties.items() if marks}),
    }
    lines = _lines(visible) if visible else {}
    for heading, words in _lines(hidden, visible.suite.files if visible else ()).items() if hidden else ():
        if heading == "Tests":
            lines["Hidden tests"] = words
        elif words not in ("nothing", lines.get(heading)):
            lines[f"{heading} (hidden tests)"] = words
    if scheme.manual:
        lines["Manual marks"] = f"{choices['--manual']}, for a grade out of {figure(scheme.max_grade)}"
    lines["Penalties"] = limits["--penalty"] or "none"
    with pool.borrow() as prolog:
        version = prolog.call("current_prolog_flag", "version")
    versions = f"pysolve {__version__}, SWI-Prolog {version // 10000}.{version // 100 % 100}.{version % 100}"
    date = datetime.date.today().isoformat()
    return Summary(scheme, lines, _command(options, scheme, sources, patterns), date, versions, choices, limits)


def _listed(marks: Mapping[str, Fraction]) -> str:
    return " ".join(f"{name}={figure(most)}" for name, most in sorted(marks.items()))


def _tests_digest(plan: Plan | None, options: Options) -> str:
    if plan is None:
        return ""
    # The built-in tests lie in pysolve's own file, and an `Assignment` that was passed as such in the caller's.
    is_named = plan.suite.path in (Path(os.path.abspath(path)) for path in options.paths)
    return _digest(plan.suite.files) if is_named else plan.suite.path.name


def _file_digests(plan: Plan | None) -> dict[str, str]:
    if plan is None:
        return {}
    table = plan.setting.files
    files = {file.name: file.path for file in table.files if file.is_given} | table.data_named(table.suite_names)
    return {name: _digest([path]) for name, path in files.items()}


def _lines(plan: Plan, unlisted: Sequence[Path] = ()) -> dict[str, str]:
    table, scheme = plan.setting.files, plan.scheme
    is_built_in = plan.suite.path == plan.course.assignment.file
    given = [file for file in table.files if file.role is Role.HANDOUT]
    handed = [file for file in given if table.helpers or file in table.loaded_by_suite]

    def of(*roles: Role) -> list[str]:
        return [file.name for file in table.files if file.role in roles and file.path not in unlisted]

    files = {
        "Handed out": [*(file.name for file in handed), *table.data_named(table.suite_names)] or ["nothing"],
        "Handed out to code that loads them": [file.name for file in given if file not in handed],
        "Solutions": of(Role.SOLUTION),
        "Starters": of(Role.STARTER),
        "Withheld, unless put in --helpers": of(Role.DOUBTFUL, Role.UNLISTED, Role.TESTS),
    }
    tests = f"{plan.course.name if is_built_in else plan.suite.path.name}, {counted(len(scheme.tests), 'test')}"
    return {
        "Tests": f"{tests} for a maximum of {figure(scheme.max_score)}",
        **{heading: named(names) for heading, names in files.items() if names},
    }


def _command(options: Options, scheme: Scheme, sources: Sequence[Path], patterns: Sequence[str]) -> str:
    """The command that runs the same tests, also where `mark` was called from Python."""
    assignment, hidden = (getattr(given, "file", given) for given in (options.assignment, options.hidden))
    single = {"suite": options.suite, "assignment": assignment, "hidden": hidden, "helpers": options.helpers}
    values: list[tuple[str, object]] = [*single.items(), ("seed", options.seed), ("timeout", options.timeout)]
    values += [("penalty", f"{kind}={marks}") for kind, marks in (options.penalties or {}).items()]
    values += [("manual", f"{item}={number(marks)}") for item, marks in scheme.manual.items()]
    for name, repeated in (("suite-arg", options.suite_args), ("only", options.only), ("file", patterns)):
        values += [(name, value) for value in texts(repeated)]
    words = [word for name, value in values if value is not None for word in (f"--{name}", str(value))]
    flags = ["--strict"] * options.strict + ["--no-confine"] * (options.confine is False)
    return shlex.join(["pysolve", "mark", *map(str, sources[:3]), *words, *flags])


def _digest(paths: Iterable[Path]) -> str:
    """Saving a file again with other line ends does not change it."""
    return hashlib.sha256(ascii([read_text(path) for path in paths if path.is_file()]).encode()).hexdigest()[:16]
