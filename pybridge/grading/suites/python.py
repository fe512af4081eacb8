"""A pytest file as a suite. It is run in a pytest of its own for each project, by `pybridge.testing.grading`."""

from __future__ import annotations

import ast
import dataclasses
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...batch import on_cancel
from ...source.tokens import may_be_file_name, names_in, tokens, words_in
from ..failures import Failure
from ..records import CheckError, Outcome, Test, clipped
from ..workspace.project import Project, Setting
from ..workspace.submission import Submission
from .listed import ListedSuite
from .suite import Usage

JOB_VARIABLE = "PYSOLVE_GRADING_JOB"
_LOADERS = ("prolog", "prolog_file", "consult")


class Job(NamedTuple):
    """What the pytest process is told. It appends a pickled `Test` and `Outcome` to `results` for each test."""

    submission: Submission
    setting: Setting
    only: frozenset[str] | None  # the tests to run; None for all
    words: frozenset[str]  # those in the suite's strings
    results: Path


def read_python(path: Path) -> PythonSuite:
    """Its strings are read as Prolog goals. Those outside any test, as in a fixture, count for every test."""
    sources = (path, *filter(Path.is_file, [path.with_name("conftest.py")]))
    nodes = [node for source in sources for node in ast.walk(_parse(source))]
    tests = [list(ast.walk(node)) for node in nodes if isinstance(node, ast.FunctionDef) and node.name[:4] == "test"]
    rules = [f"pysolve_test_{number} :- pysolve_shared." for number in range(len(tests))]
    owners = {node: f"pysolve_test_{number}" for number, test in enumerate(tests) for node in test}
    rules += [f"{owners.get(node, 'pysolve_shared')} :- {goal}" for node in nodes for goal in _goals(node)]
    usage = Usage.of("\n".join(["pysolve_shared.", *rules]), [(name, 0) for name in dict.fromkeys(owners.values())])
    texts = _strings(nodes)
    loaders = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _LOADERS]
    loads = [text for call in loaders for argument in call.args for text in _strings(list(ast.walk(argument)))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    usage = usage._replace(
        loads=(*usage.loads, *filter(may_be_file_name, loads)),
        names=frozenset(filter(may_be_file_name, texts)).union(*map(names_in, texts)),
        words=frozenset(modules).union(*map(words_in, texts)),
    )
    return PythonSuite(path=path, files=sources, folders=(path.parent, path.parent.parent), usage=usage)


@dataclasses.dataclass(frozen=True, kw_only=True)
class PythonSuite(ListedSuite):
    no_tests = "expected functions whose names start with test"
    not_run = "the test skips itself on this project, but not on an empty one"

    def survey(self, project: Project) -> Iterator[tuple[Test, Outcome]]:
        results, finished, printed = self._run_pytest(project, None)
        if not finished:
            errors = [line[1:].strip() for line in printed.splitlines() if line.startswith("E ")]
            cause = " ".join(errors or printed.split()[-60:])
            raise CheckError(f"{self.path}: pytest cannot run it: {clipped(cause, 500)}")
        return iter(results)

    def attempt(self, project: Project, tests: Sequence[Test]) -> Iterator[Outcome]:
        results, _, _ = self._run_pytest(project, frozenset(test.name for test in tests))
        outcomes = {test.name: outcome for test, outcome in results}
        for test in tests:
            yield outcomes.get(test.name, Outcome(Failure("error", "pytest ended before it ran this test")))

    def _run_pytest(
        self, project: Project, only: frozenset[str] | None
    ) -> tuple[list[tuple[Test, Outcome]], bool, str]:
        """The results, whether pytest got through all the tests, and what it printed."""
        with tempfile.TemporaryDirectory(prefix="pysolve-", ignore_cleanup_errors=True) as name:
            job = Job(project.submission, project.setting, only, self.usage.words, Path(name, "results"))
            job.results.touch()
            Path(name, "job").write_bytes(pickle.dumps(job))
            # The marker's own pytest settings and plugins could drop tests, shuffle them or stop at the first failure.
            environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
            environment |= {JOB_VARIABLE: str(Path(name, "job")), "PYTHONHASHSEED": "0", "TMPDIR": name}
            environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
            options = ["-q", "-o", "addopts=", "-p", "no:cacheprovider"]
            options += ["-p", "pybridge.testing.plugin", "-p", "pybridge.testing.grading"]
            with subprocess.Popen(
                [sys.executable, "-m", "pytest", *options, "--rootdir", ".", os.path.join(".", self.path.name)],
                cwd=self.path.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            ) as process:
                try:
                    with on_cancel(process.kill):
                        printed = process.communicate()[0]
                finally:
                    process.kill()
            return list(_read_results(job.results)), process.returncode in (0, 1, 5), printed


def _read_results(path: Path) -> Iterator[tuple[Test, Outcome]]:
    with open(path, "rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise CheckError(f"{path}:{getattr(error, 'lineno', None) or 1}: {getattr(error, 'msg', error)}") from None


def _strings(nodes: Sequence[ast.AST]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _goals(node: ast.AST) -> list[str]:
    """The goals that a string may be, or that `prolog.call("name", ...)` and its kin make."""
    text = ""
    match node:
        case ast.Constant(value=str(goal)) if "(" in goal:
            text = goal
        case ast.JoinedStr(values=parts):
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "_" for part in parts)
        case ast.Call(func=ast.Attribute(attr=method), args=[ast.Constant(value=str(name)), *inputs]):
            arity = len(inputs) + (method == "call")
            if method in ("call", "holds", "once", "query", "all") and name.isidentifier():
                text = f"{name}({', '.join('_' * arity)})" if arity else name
    goal = f"{text.rstrip('. ')} ."
    # A string that is no goal may open a quotation or a comment, which would swallow the goals after it.
    return [goal] if text and list(tokens(goal))[-1].kind == "end" else []
