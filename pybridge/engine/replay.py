"""What a new worker is sent, so that it has loaded all that the session has loaded."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .errors import PrologError, PrologResourceError, PrologTimeout
from .replies import load_errors
from .sources import MAX_BYTES, source_text
from .terms import Term

_MOST_TEXT = 4 * MAX_BYTES


@dataclass
class Reading:
    """What one load reads besides its own text. When the load is repeated, it reads the same again."""

    texts: dict[str, str] = field(default_factory=dict)  # the files that it loads in turn, by path
    lines: list[str] = field(default_factory=list)  # from stdin
    is_repeat: bool = False
    paths: set[str] = field(default_factory=set)  # those that it has asked for
    size: int = 0  # of the paths and the texts


class Step(NamedTuple):
    """A request that every new worker is sent again, such as one that loads a file."""

    request: str
    limit: float | None
    folder: str | None  # Python's working directory at the time
    reading: Reading
    earlier_texts: dict[str, str]  # files that it may have skipped, because its earlier version had loaded them
    error_count: int

    def repeat(self) -> Reading:
        return Reading(self.earlier_texts | self.reading.texts, list(self.reading.lines), is_repeat=True)


class Replay:
    """The steps in order, by name."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self._reading: Reading | None = None  # that of the load in progress

    def record(self, name: str, step: Step) -> None:
        """Loading a name again moves it to the end.

        Its first load stays where it was, unless nothing has been loaded since, because the files in between
        may have needed it.
        """
        if earlier := self.steps.get(name):
            step = step._replace(earlier_texts=earlier.earlier_texts | earlier.reading.texts)
            first = f"{name} (first)"
            if name != next(reversed(self.steps)) and first not in self.steps:
                self.steps = {first if key == name else key: value for key, value in self.steps.items()}
        self.steps.pop(name, None)
        self.steps[name] = step

    def record_plain(self, name: str, goal: Term) -> None:
        """Add a goal of pysolve's own, which reads no file."""
        self.record(name, Step(f"once(query(term({goal},[]),[],[]))", None, None, Reading(), {}, 0))

    def record_unloading(self, path: str) -> None:
        if path in self.steps or any(path in step.earlier_texts | step.reading.texts for step in self.steps.values()):
            self.record_plain(f"{path} (unloaded)", Term(":", "pybridge_loader", Term("unload", path)))

    def run(self, send: Callable[[Step], list[Any] | None], *, allow_errors: bool) -> PrologError | None:
        """Send each step to a new worker. The result says what it lacks, if it could not load all that was loaded."""
        steps, loaded, faults = list(self.steps.values()), set(), []
        for step in steps:
            reading = step.repeat()
            try:
                with self.loading(reading):
                    errors = load_errors(send(step))
                if len(errors) > step.error_count:
                    faults.append((f"a load went wrong this time: {errors[-1]}", errors[-1].term))
            except PrologError as error:
                if error.loss or isinstance(error, PrologTimeout) or error.term == "closed":
                    raise
                faults.append((f"a load went wrong this time: {error}", error.term))
            loaded |= reading.paths
        if allow_errors:
            faults = []
        if missing := [path for step in steps for path in step.reading.texts if path not in loaded]:
            faults = [(f"{missing[0]} could not be loaded again", Term("existence_error", "source_sink", missing[0]))]
        return PrologError(f"Prolog was restarted, and {faults[0][0]}", faults[0][1]) if faults else None

    @contextlib.contextmanager
    def loading(self, reading: Reading) -> Iterator[None]:
        outer = self._reading
        try:
            self._reading = reading
            yield
        finally:
            self._reading = outer

    def text_of(self, path: str, data: bytes) -> str:
        """The text of a file whose bytes the worker has read. In a repeated load, it is the text that it had."""
        reading = self._reading or Reading()
        if path not in reading.texts:
            reading.size += len(path) + len(data)
            if reading.size > _MOST_TEXT:
                message = f"the files that one file loads are larger than {_MOST_TEXT // 1_000_000} MB"
                raise PrologResourceError(message, Term("resource_error", "source"))
            reading.texts[path] = source_text(data)
        reading.paths.add(path)
        return reading.texts[path]

    def line_from(self, read_line: Callable[[], str]) -> str:
        """The next line of stdin. In a repeated load, it is the line that was read at first."""
        reading = self._reading or Reading()
        if reading.is_repeat:
            return reading.lines.pop(0) if reading.lines else ""
        reading.lines.append(read_line())
        return reading.lines[-1]
