"""A pytest file as a suite. It is run in a pytest of its own for each project, by `pybridge.testing.grading`."""

from __future__ import annotations

import ast
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...batch import on_cancel
from ...engine.errors import LoadMessage
from ..records import CheckError, Failure, clipped
from ..workspace.layout import Layout
from ..workspace.outline import Indicator, names_in, outline, words_in
from ..workspace.project import Project, Rules
from .listed import ListedSuite, Test
from .suite import Outcome

JOB_VARIABLE = "PYSOLVE_GRADING_JOB"


class Job(NamedTuple):
    """What the pytest process is told. It appends a pickled `Test` and `Outcome` to `results` for each test."""

    layout: Layout
    rules: Rules
    only: frozenset[str] | None  # the tests to run; None for all
    words: set[str]  # those in the suite's strings
    results: Path


class PythonSuite(ListedSuite):
    no_tests = "expected functions whose names start with test"
    not_run = "the test skips itself on this project, but not on an empty one"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        sources = [path, *filter(Path.is_file, [path.with_name("conftest.py")])]
        nodes = [node for source in sources for node in ast.walk(_parse(source))]
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        self.files = sources
        self.names = {name for text in texts for name in (text, *names_in(text)) if 0 < len(name) < 1000}
        self.names = {name for name in self.names if "\0" not in name}
        self.words = {word for text in texts for word in words_in(text)}
        self.words.update(node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module)
        goals = outline("".join(f":- {text.rstrip('. ')} .\n" for text in texts if "(" in text))
        by_name = frozenset(filter(None, map(_called_by_name, nodes)))
        self.called, self.asked = goals.called | by_name, goals.asked | by_name

    def load(self, project: Project) -> list[LoadMessage]:
        return []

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
            job = Job(project.layout, project.rules, only, self.words, Path(name, "results"))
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


def _called_by_name(node: ast.AST) -> Indicator | None:
    """The predicate of `prolog.call("name", ...)`, `prolog.holds("name", ...)` or `prolog.once("name")`."""
    match node:
        case ast.Call(func=ast.Attribute(attr=method), args=[ast.Constant(value=str(name)), *inputs]):
            if method == "call":
                return name, len(inputs) + 1
            if method in ("holds", "once", "query", "all") and name.isidentifier():
                return name, len(inputs)
    return None
