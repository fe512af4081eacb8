"""A Prolog session for someone else's code: a scratch folder, limits, and a clean copy for each test."""

from __future__ import annotations

import contextlib
import difflib
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ..engine.errors import LoadError, LoadMessage, PrologError, PrologNotFound, PrologTimeout
from ..engine.forking import ForkingProlog
from ..engine.output import Output
from ..engine.terms import Term
from ..paths import PROLOG
from .results import Failure, Status, clipped

_STACK_LIMIT = 512 * 2**20
_MEMORY_LIMIT = 2 * 2**30
_OUTPUT_LIMIT = 8_000_000


class Sandbox:
    """It contains accidents, not code that sets out to do harm. `timeout` is the limit for a test's goals."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        # The session's own limit is for loading and housekeeping, which a short `timeout` should not cut off.
        patience = max(2 * timeout, 5)
        self.printed_while_loading = ""
        self._scratch = tempfile.TemporaryDirectory(prefix="pysolve-", ignore_cleanup_errors=True)
        try:
            self.prolog = ForkingProlog(
                patience, stack_limit=_STACK_LIMIT, memory_limit=_MEMORY_LIMIT, folder=self._scratch.name
            )
        except BaseException:
            self._scratch.cleanup()
            raise

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any thread may call this; a running goal then raises."""
        self.prolog.close()
        self._scratch.cleanup()

    def use(self, *modules: str) -> None:
        """Load these files of `prolog/checker/`, importing nothing. Do it before any other loading."""
        for module in modules:
            self.prolog._load(f"{PROLOG}/checker/{module}.pl", "pybridge_loader:load_module", timeout=60)

    def set_up(self, module: str, predicate: str, argument: str) -> None:
        """Call one of our own predicates, as a directive so that a replaced worker calls it too."""
        self.load(text=f":- {module}:{Term(predicate, argument)}.")

    def load(self, path: Path | None = None, *, text: str | None = None) -> list[LoadMessage]:
        """The warnings and errors of a file. Raises `PrologError` if loading did not reach its end."""
        with self.capture() as output:
            try:
                return self.prolog.consult(path, text=text)
            except LoadError as error:
                if isinstance(error.term, Term) and error.term.name in ("halt", "exit", "existence_error"):
                    raise
                return error.messages
            finally:
                self.printed_while_loading = output.stdout + output.stderr

    def capture(self) -> contextlib.AbstractContextManager[Output]:
        return self.prolog.capture(_OUTPUT_LIMIT)

    @contextlib.contextmanager
    def fresh(self) -> Iterator[None]:
        """What the block does to the database is undone, and the files that it makes are removed."""
        folder = Path(self._scratch.name)
        before = _entries(folder)
        try:
            with self.prolog.isolated():
                yield
        finally:
            for entry in _entries(folder) - before:
                shutil.rmtree(entry, ignore_errors=True)
                with contextlib.suppress(OSError):
                    os.remove(entry)

    def absence(self, name: str, arity: int, taken: Collection[str] = ()) -> str:
        """Say that a predicate is missing, and what may have been meant. Names in `taken` were not."""
        written = []
        with contained(), self.fresh(), self.capture():
            written = self.prolog.call("pysolve_harness:written")
        for module, *indicator in written:
            if indicator == [name, arity]:
                return f"{name}/{arity} is defined in the module {module}, which does not export it"
        arities = {other: count for _, other, count in written if other == name or other not in taken}
        nearest = difflib.get_close_matches(name, arities, n=1, cutoff=0.7)
        hint = f"; the nearest name is {nearest[0]}/{arities[nearest[0]]}" if nearest else ""
        return f"{name}/{arity} is not defined{hint}"


def _entries(folder: Path) -> set[Path]:
    try:
        return set(folder.iterdir())
    except OSError:  # the checked code removed it
        folder.mkdir(exist_ok=True)
        return set()


def fault(error: PrologError) -> tuple[Status, str]:
    """The status and the message for what checked code did. An error that is not its doing is raised."""
    if isinstance(error, PrologNotFound) or error.term == "closed":
        raise error
    # What a restart costs a session is of no concern to a test, which starts afresh.
    message = str(error).partition("; it would not stop")[0].partition("; files are loaded again")[0]
    return "timeout" if isinstance(error, PrologTimeout) else "error", clipped(message, 500)


def failure_of(error: PrologError, goal: str, output: Output) -> Failure:
    return Failure(*fault(error), goal, output=printed(output))


def printed(output: Output) -> str:
    return clipped(output.stdout + output.stderr)


@contextlib.contextmanager
def contained() -> Iterator[None]:
    """Ignore a fault of the checked code."""
    try:
        yield
    except PrologError as error:
        fault(error)


def unknown_procedure(exception: Any) -> tuple[str, int] | None:
    """The name and arity of the predicate that an exception says is undefined."""
    match exception:
        case Term("error", (Term("existence_error", ("procedure", indicator)), _)):
            match indicator:
                case Term(":", (_, Term("/", (str(name), int(arity))))) | Term("/", (str(name), int(arity))):
                    return name, arity
    return None
