"""A Prolog session for someone else's code: a scratch folder, limits, and a clean copy for each test."""

from __future__ import annotations

import contextlib
import dataclasses
import difflib
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...batch import on_cancel
from ...engine.errors import LoadError, LoadMessage, PrologError, PrologNotFound, PrologTimeout
from ...engine.forking import ForkingProlog
from ...engine.link import Launcher
from ...engine.modules import load_module
from ...engine.output import Output
from ...engine.printing import as_prolog
from ...engine.terms import Term
from ..failures import Failure, Status
from ..records import clipped
from .confinement import INSTEAD
from .limits import Watchdog
from .scratch import Scratch, Snapshot

_STACK_LIMIT = 512 * 2**20
_MEMORY_LIMIT = 2 * 2**30
_OUTPUT_LIMIT = 8_000_000


class Sandbox:
    """Use it in a `with` block. `timeout` is the limit for a test's goals, in seconds of processor time.

    By itself it contains only accidents. A confinement's `launcher` also contains deliberate harm.
    """

    def __init__(
        self,
        timeout: float,
        scratch: Scratch | None = None,
        launcher: Launcher | None = None,
        session: type[ForkingProlog] = ForkingProlog,
    ) -> None:
        self.timeout, self.scratch = timeout, scratch or Scratch()
        self.printed_while_loading = ""
        self.handouts: Mapping[tuple[str, int], str] = {}  # the file in which the teacher hands out each predicate
        self._set_ups: list[Term] = []
        self._before_loading: Snapshot | None = None
        self._after_loading: Snapshot | None = None
        self._is_in_copy = False
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(self.scratch.close)
            # The session's own limit is for loading and housekeeping, which a short `timeout` should not cut off.
            self.prolog = session(
                max(2 * timeout, 5),
                stack_limit=_STACK_LIMIT,
                memory_limit=_MEMORY_LIMIT,
                folder=str(self.scratch.work),
                launcher=launcher,
            )
            cleanup.callback(self.prolog.close)
            cleanup.enter_context(on_cancel(self.prolog.close))
            self.watchdog = Watchdog(self.prolog, self.scratch) if launcher else None
            if self.watchdog:
                cleanup.callback(self.watchdog.close)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def use(self, decide: Callable[[str, str, str], object], *modules: str) -> None:
        """Load the checker's Prolog, with these further files of it. Do it before any other loading.

        `decide` says what each load of a file means, as `LoadPolicy.decide` does.
        """
        try:
            for module in ("files", "program", *modules):
                load_module(self.prolog, f"checker/{module}")
        except PrologNotFound as error:
            if self.watchdog is None:
                raise
            cause = str(error).partition(". To install it")[0]
            raise PrologNotFound(f"confinement failed: inside bubblewrap, {cause}. You can {INSTEAD}") from None
        self.prolog.register("pysolve_files:decision/4", decide)
        self.prolog.register("pysolve_files:set_up_goal/2", self._set_ups.__getitem__)

    def need(self, module: str) -> None:
        """Load one more file of the checker's, which only a project with a fault needs."""
        with self.fresh(copy=False), self.capture():
            load_module(self.prolog, f"checker/{module}")

    def set_up(self, module: str, predicate: str, *arguments: Any) -> list[LoadMessage]:
        """Call one of our own predicates from a directive, so that a replaced worker calls it too.

        The directive fetches its goal as data, because a project may have changed the syntax that text is read in.
        """
        self._set_ups.append(Term(":", module, Term(predicate, *arguments) if arguments else predicate))
        return self.load(text=f":-(:(pysolve_files,set_up({len(self._set_ups) - 1}))).")

    def load(self, path: Path | None = None, *, text: str | None = None) -> list[LoadMessage]:
        """The warnings and errors of a file. Raises `PrologError` if loading did not reach its end."""
        self._before_loading = self._before_loading or self.scratch.snapshot()
        self._after_loading = None
        with self.capture() as output:
            try:
                return ForkingProlog.consult(self.prolog, path, text=text)
            except LoadError as error:
                if error.is_unfinished:
                    raise
                return error.messages
            finally:
                self.printed_while_loading = output.stdout + output.stderr

    def capture(self) -> contextlib.AbstractContextManager[Output]:
        return self.prolog.capture(_OUTPUT_LIMIT)

    @contextlib.contextmanager
    def fresh(self, *, copy: bool = True) -> Iterator[None]:
        """The block sees the database and the scratch folder as they were after loading.

        `copy=False` saves the cost of copying the process, for goals that are known to change nothing.
        """
        if self._before_loading and self.prolog.pid is None:
            # A new worker loads the files again, and their directives must find the folder as they first did.
            self.scratch.restore(self._before_loading)
            self.prolog.holds("true")
        loaded = self._after_loading = self._after_loading or self.scratch.snapshot()
        was_in_copy, self._is_in_copy = self._is_in_copy, self._is_in_copy or copy
        try:
            with self.prolog.isolated() if copy else contextlib.nullcontext():
                yield
        finally:
            self._is_in_copy = was_in_copy
            # An outer block's copy would be taken for a stray process. That block settles when it ends.
            if (not was_in_copy and self._settle(copy)) or copy:
                self.scratch.restore(loaded)

    def _settle(self, after_copy: bool) -> bool:
        """End any process that confined code has left running. Says whether the code has passed a limit."""
        if self.watchdog is None:
            return False
        if after_copy and self.prolog.pid:
            with contextlib.suppress(PrologError):
                self.prolog.holds("true")  # once it answers, the copy that ran the test is gone
        if self.watchdog.look() or self.watchdog.end_strays():
            self.prolog.end_worker()
        return bool(self.watchdog.breach)

    def written(self) -> list[Any]:
        """The module, name and arity of each predicate that the student's files define."""
        with contained(), self.capture():
            return self.prolog.call("pysolve_program:written") or []
        return []

    def advised(self, failure: Failure, lacks: tuple[str, int] | None) -> Failure:
        """The failure, with what to do if the predicate that it `lacks` is in a hand-out."""
        if lacks is None or lacks not in self.handouts:
            return failure
        file = self.handouts[lacks]
        name = as_prolog(file.removesuffix(".pl"))
        advice = f"{lacks[0]}/{lacks[1]} is in {file}; add :- [{name}]."
        return dataclasses.replace(failure, message=advice, unloaded=file)

    def absence(self, name: str, arity: int, taken: Collection[str] = ()) -> str:
        """Say that a predicate is missing, and what may have been meant. Names in `taken` were not."""
        written = self.written()
        for module, *indicator in written:
            if indicator == [name, arity] and module != "user":
                return f"{name}/{arity} is defined in the module {module}, which does not export it"
        arities = {other: count for _, other, count in sorted(written) if other == name or other not in taken}
        nearest = difflib.get_close_matches(name, arities, n=1, cutoff=0.7)
        hint = f"; the nearest name is {nearest[0]}/{arities[nearest[0]]}" if nearest else ""
        return f"{name}/{arity} is not defined{hint}"


def is_cancelled(error: Exception) -> bool:
    """Whether a session was closed under its caller, as it is when a run is interrupted."""
    return isinstance(error, PrologError) and error.term == "closed"


def fault(error: PrologError) -> tuple[Status, str]:
    """The status and the message for what checked code did. An error that is not its doing is raised."""
    if isinstance(error, PrologNotFound) or is_cancelled(error):
        raise error
    return "timeout" if isinstance(error, PrologTimeout) else "error", clipped(error.reason, 500)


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
