"""The pytest plugin. pytest loads it in every run, so it imports nothing of Prolog until a test asks."""

from __future__ import annotations

import inspect
import math
import re
import sys
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .settings import MARKERS, option_files, refuse_students_settings
from .summary import SUMMARY, Summary

if TYPE_CHECKING:
    from ..engine.session import Prolog
    from .goals import Goal
    from .sandboxes import Sandboxes

_ENGINE = Path(__file__).parent.parent / "engine"
_COURSE = "pybridge.testing.course"
_COURSE_FILE = Path(__file__).with_name("course.py")
_GOALS: pytest.StashKey[Sequence[Goal]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("prolog", "testing Prolog").addoption
    option("--prolog-file", action="append", default=[], metavar="FILE", help="Prolog to test; may be repeated")
    option("--prolog-timeout", type=float, metavar="SECONDS", help="limit for each goal (10)")
    option("--prolog-cov", action="store_true", help="report the clauses that no test entered")
    option("--prolog-plunit", action="store_true", help="collect the .plt files in folders as plunit tests")
    option("--prolog-assignment", metavar="FILE", help="also run this assignment's tests; hashi is built in")
    option("--prolog-helpers", metavar="FOLDER", help="the hand-outs of a .plt file or an assignment")
    option("--prolog-seed", type=int, metavar="N", help="seed for an assignment's generated cases")
    option("--prolog-strict", action="store_true", help="fail an assignment's tests on what would be a warning")


def pytest_configure(config: pytest.Config) -> None:
    for marker in MARKERS:
        config.addinivalue_line("markers", f"{marker}(*files, timeout=None): load files for the prolog fixture")
    config.addinivalue_line("markers", "marks(N): what the test is worth when pysolve marks with this file")
    config.addinivalue_line("markers", "prolog_assignment(which): repeat for an assignment's marked or advisory tests")
    if (timeout := config.getoption("prolog_timeout")) is not None and not 0 < timeout < math.inf:
        raise pytest.UsageError("--prolog-timeout must be a positive number of seconds")
    for path in option_files(config):
        if not path.is_file():
            raise pytest.UsageError(f"--prolog-file {path}: no such file")
    refuse_students_settings(config)
    config.stash[SUMMARY] = Summary(config)
    config.pluginmanager.register(config.stash[SUMMARY])
    # The course's tests have the module's name in their IDs, and pytest may have shown that as a relative path.
    config.args = [re.sub(rf"^(\.\.[/\\])*{_COURSE}(?=::|$)", lambda _: str(_COURSE_FILE), one) for one in config.args]
    if config.getoption("prolog_assignment") and not any(one.startswith(str(_COURSE_FILE)) for one in config.args):
        # With no other tests named, it is the assignment's alone that are wanted.
        others = config.args if config.args_source == pytest.Config.ArgsSource.ARGS else []
        config.args = [*others, str(_COURSE_FILE)]


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    """pytest would leave the file out of the IDs of tests that lie outside its root folder."""
    return pytest.Module.from_parent(parent, path=module_path, nodeid=_COURSE) if module_path == _COURSE_FILE else None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if marker := metafunc.definition.get_closest_marker("prolog_assignment"):
        from .assignments import assignment_of, tests_of

        tests = tests_of(assignment_of(metafunc.config), advisory=marker.args[0] == "advisory")
        metafunc.parametrize(("predicate", "test"), list(tests))


@pytest.fixture(scope="session")
def _prolog_sandboxes(pytestconfig: pytest.Config) -> Iterator[Sandboxes]:
    from .sandboxes import SANDBOXES, Sandboxes

    sandboxes = pytestconfig.stash.get(SANDBOXES, None) or Sandboxes()
    yield sandboxes
    sandboxes.close()


@pytest.fixture
def prolog(request: pytest.FixtureRequest, _prolog_sandboxes: Sandboxes) -> Iterator[Prolog]:
    """A Prolog session with the test's files freshly loaded. Nothing that the test does to it lasts."""
    from .goals import WatchedProlog

    with _prolog_sandboxes.fresh_for(request.node) as sandbox, pytest.MonkeyPatch.context() as patch:
        if isinstance(sandbox.prolog, WatchedProlog):
            sandbox.prolog.goals.clear()
            request.node.stash[_GOALS] = sandbox.prolog.goals
        given = getattr(request.function, "hypothesis", None)
        if given and not inspect.iscoroutinefunction(given.inner_test):
            from .examples import isolate_examples

            isolate_examples(request.node, sandbox, patch)
        yield sandbox.prolog


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".plt":
        return None
    if not (parent.config.getoption("prolog_plunit") or parent.session.isinitpath(file_path)):
        return None
    from .plunit import PlunitFile

    return PlunitFile.from_parent(parent, path=file_path)


def pytest_assertrepr_compare(config: pytest.Config, op: str, left: Any, right: Any) -> list[str] | None:
    if op != "==" or "pybridge.engine.terms" not in sys.modules:
        return None
    from .explaining import explain

    return explain(left, right, whole=config.get_verbosity() > 0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    _shorten_traceback(item, call)
    report = yield
    error = call.excinfo.value if call.excinfo else None
    if hasattr(error, "prolog_crash") and (crash := getattr(report.longrepr, "reprcrash", None)):
        crash.path, crash.lineno, crash.message = vars(error)["prolog_crash"]
    if report.failed and call.when != "teardown":
        # Hypothesis raises a group if its examples fail in several ways.
        examples = [one.prolog_goals for one in getattr(error, "exceptions", [error]) if hasattr(one, "prolog_goals")]
        for goals in filter(None, examples or [item.stash.get(_GOALS, ())]):
            report.sections.append(("Last Prolog goals", "\n".join(map(str, goals))))
            if call.when == "call" and (why := goals[-1].explanation) is not None:
                report.sections.append(("Why the last goal did that", why.text()))
    return report


def _shorten_traceback(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    """End the traceback of a Prolog error at the line that asked Prolog."""
    errors = sys.modules.get("pybridge.engine.errors")
    if errors and call.excinfo and isinstance(call.excinfo.value, errors.PrologError):
        entry = call.excinfo.tb
        while entry.tb_next and Path(entry.tb_next.tb_frame.f_code.co_filename).parent != _ENGINE:
            entry = entry.tb_next
        if not item.config.getoption("fulltrace"):
            entry.tb_next = None
