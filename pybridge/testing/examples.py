"""Hypothesis runs a test many times on one fixture, so each of its examples gets a clean copy of the session."""

from __future__ import annotations

import functools
from typing import Any

import hypothesis
import pytest

from ..grading.workspace.sandbox import Sandbox
from .goals import WatchedProlog

__tracebackhide__ = True


def isolate_examples(item: pytest.Function, sandbox: Sandbox, patch: pytest.MonkeyPatch) -> None:
    """An exception of an example has `prolog_goals`, since the last example to run may not be the one reported."""
    test, prolog = item.function, sandbox.prolog
    body = test.hypothesis.inner_test
    goals = prolog.goals if isinstance(prolog, WatchedProlog) else []

    @functools.wraps(body)
    def run_example(*arguments: Any, **keywords: Any) -> Any:
        with sandbox.fresh():
            goals.clear()
            try:
                return body(*arguments, **keywords)
            except BaseException as error:
                vars(error)["prolog_goals"] = list(goals)
                raise

    patch.setattr(test.hypothesis, "inner_test", run_example)
    # Hypothesis has no public way to change a test's settings. Its own plugin does it like this.
    given = test._hypothesis_internal_use_settings
    checks = [hypothesis.HealthCheck.function_scoped_fixture] if _is_all_reset(item) else []
    deadline = None if given.deadline == hypothesis.settings().deadline else given.deadline
    settings = hypothesis.settings(
        given, deadline=deadline, suppress_health_check=[*given.suppress_health_check, *checks]
    )
    patch.setattr(test, "_hypothesis_internal_use_settings", settings)


def _is_all_reset(item: pytest.Function) -> bool:
    """Whether each function-scoped fixture that the test names is `prolog`, or is built on it."""
    info, parameters = item._fixtureinfo, item.callspec.params if hasattr(item, "callspec") else {}
    fixtures = [info.name2fixturedefs[name][-1] for name in info.argnames if name not in ("request", *parameters)]
    return all(one.scope != "function" or "prolog" in (one.argname, *one.argnames) for one in fixtures)
