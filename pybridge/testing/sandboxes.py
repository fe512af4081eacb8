"""Loaded files, kept between tests so that each test pays only for a clean copy."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

import pytest

from ..engine.errors import LoadMessage, PrologError
from ..escaping import visible
from ..grading.failures import Failure
from ..grading.reports.findings import failure_text
from ..grading.workspace.sandbox import Sandbox
from ..why.text import shown_path
from .coverage import session_class
from .settings import DEFAULT_TIMEOUT, files_for, timeout_for
from .summary import SUMMARY

_MOST_KEPT = 4


class Sandboxes:
    def __init__(self) -> None:
        self._kept: dict[object, Sandbox] = {}

    @contextlib.contextmanager
    def fresh_for(self, item: pytest.Item) -> Iterator[Sandbox]:
        files, timeout = files_for(item), timeout_for(item) or DEFAULT_TIMEOUT
        # A test may rewrite a file that a later one loads.
        key = tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
        sandbox = self._kept.pop(key, None) or open_sandbox(item.config, timeout, lambda new: load_files(new, files))
        sandbox.prolog.timeout = timeout
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(sandbox)
            with sandbox.fresh():
                yield sandbox
            with contextlib.suppress(PrologError):  # the test may have closed it
                sandbox.prolog.holds("true", timeout=60)
                cleanup.pop_all()
                self._kept[key] = sandbox
        if len(self._kept) > _MOST_KEPT:
            self._kept.pop(next(iter(self._kept))).close()

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()


# Where `grading.py` leaves sandboxes of its own for the `prolog` fixture.
SANDBOXES = pytest.StashKey[Sandboxes]()


def open_sandbox(config: pytest.Config, timeout: float, load: Callable[[Sandbox], list[LoadMessage]]) -> Sandbox:
    """A sandbox that `load` has filled. An error fails the test, with Prolog's words and no traceback."""
    with contextlib.ExitStack() as cleanup:
        try:
            sandbox = cleanup.enter_context(Sandbox(timeout, session=session_class(config)))
            messages = load(sandbox)
            errors = [str(message) for message in messages if message.severity == "error"]
        except PrologError as error:
            errors = [str(error)]
        if errors:
            fail("\n".join(errors))
        cleanup.pop_all()
    config.stash[SUMMARY].warnings += [visible(str(message), keep="\n") for message in messages]
    return sandbox


def load_files(sandbox: Sandbox, files: Sequence[Path]) -> list[LoadMessage]:
    messages = []
    for file in files:
        messages += sandbox.load(file)
        print(visible(sandbox.printed_while_loading, keep="\n\t"), end="")
    return messages


def fail(message: str) -> NoReturn:
    pytest.fail(visible(message, keep="\n"), pytrace=False)


def fail_at(file: Path, line: int, failure: Failure) -> NoReturn:
    """Fail with a `prolog_crash`: the place and the words for pytest's reports of one line."""
    error = pytest.fail.Exception(failure_text(failure, shown_path(str(file))), pytrace=False)
    vars(error)["prolog_why"] = failure.why
    words = failure.difference if failure.difference and "\n" not in failure.difference else failure.message
    vars(error)["prolog_crash"] = (str(file), line, visible(" ".join(words.split("\n"))))
    raise error
