"""A plan in a few lines for the teacher, and in the form that a folder of marks keeps."""

from __future__ import annotations

import datetime
import hashlib
import os
import shlex
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ... import __version__
from ...engine import pool
from ...source.files import read_text
from ..options import Options, texts
from ..records import Scheme, Test
from ..reports.wording import counted, figure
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
        scheme = {
            "tests": [[test.name, test.predicate, str(test.marks), test.source] for test in self.scheme.tests],
            "skipped": self.scheme.skipped,
            "penalties": {kind: str(marks) for kind, marks in self.scheme.penalties.items()},
            "strict": self.scheme.strict,
        }
        return self._asdict() | {"scheme": scheme}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Summary:
        scheme = data["scheme"]
        tests = tuple(Test(name, label, Fraction(marks), source) for name, label, marks, source in scheme["tests"])
        penalties = {kind: Fraction(marks) for kind, marks in scheme["penalties"].items()}
        return cls(**data)._replace(scheme=Scheme(tests, tuple(scheme["skipped"]), penalties, scheme["strict"]))


def summarise(plan: Plan, options: Options, sources: Sequence[Path], patterns: Sequence[str]) -> Summary:
    suite, table = plan.suite, plan.setting.files
    # The built-in tests lie in pysolve's own file, and an `Assignment` that was passed as such in the caller's.
    is_named = options.suite is not None or options.assignment in options.paths
    choices = {
        "--suite or --assignment": _digest(suite.files) if is_named else suite.path.name,
        "--suite-arg": shlex.join(texts(options.suite_args)),
        "--seed": str(suite.seed if isinstance(suite, AssignmentSuite) else ""),
        "--strict": str(options.strict),
        "--helpers": "" if options.helpers is None else Path(os.path.abspath(options.helpers)).name,
        **{file.name: _digest([file.path]) for file in table.files if file.is_given},
        **{name: _digest([path]) for name, path in table.data_named(table.suite_names).items()},
    }
    limits = {
        "--file": shlex.join(patterns),
        "--timeout": f"{plan.setting.timeout:g}",
        "--penalty": " ".join(
            f"{kind}={figure(marks)}" for kind, marks in sorted(plan.scheme.penalties.items()) if marks
        ),
    }
    with pool.borrow() as prolog:
        version = prolog.call("current_prolog_flag", "version")
    versions = f"pysolve {__version__}, SWI-Prolog {version // 10000}.{version // 100 % 100}.{version % 100}"
    date = datetime.date.today().isoformat()
    return Summary(
        plan.scheme, _lines(plan, limits), _command(options, sources, patterns), date, versions, choices, limits
    )


def _lines(plan: Plan, limits: dict[str, str]) -> dict[str, str]:
    table, scheme = plan.setting.files, plan.scheme
    is_built_in = plan.suite.path == plan.course.assignment.file
    given = [file for file in table.files if file.role is Role.HANDOUT]
    handed = [file for file in given if table.helpers or file in table.loaded_by_suite]

    def of(*roles: Role) -> list[str]:
        return [file.name for file in table.files if file.role in roles]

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
        "Penalties": limits["--penalty"] or "none",
    }


def _command(options: Options, sources: Sequence[Path], patterns: Sequence[str]) -> str:
    """The command that runs the same tests, also where `mark` was called from Python."""
    assignment = getattr(options.assignment, "file", options.assignment)
    single = {"suite": options.suite, "assignment": assignment, "helpers": options.helpers}
    values: list[tuple[str, object]] = [*single.items(), ("seed", options.seed), ("timeout", options.timeout)]
    values += [("penalty", f"{kind}={marks}") for kind, marks in (options.penalties or {}).items()]
    for name, repeated in (("suite-arg", options.suite_args), ("only", options.only), ("file", patterns)):
        values += [(name, value) for value in texts(repeated)]
    words = [word for name, value in values if value is not None for word in (f"--{name}", str(value))]
    flags = ["--strict"] * options.strict + ["--no-confine"] * (options.confine is False)
    return shlex.join(["pysolve", "mark", *map(str, sources[:3]), *words, *flags])


def _digest(paths: Iterable[Path]) -> str:
    """Saving a file again with other line ends does not change it."""
    return hashlib.sha256(ascii([read_text(path) for path in paths if path.is_file()]).encode()).hexdigest()[:16]
