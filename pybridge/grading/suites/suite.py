"""What the plan needs to know of any kind of tests."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from ...source.outline import Indicator, outline
from ...source.tokens import names_in, words_in
from ..records import Outcome, Remark


class Usage(NamedTuple):
    """What the code of some tests refers to."""

    needs: tuple[frozenset[Indicator], ...] = ()  # for each test, the predicates that it calls and the suite lacks
    library: frozenset[Indicator] = frozenset()  # those of them that Prolog or a library has
    loads: tuple[str, ...] = ()  # the names of the files that it loads
    names: frozenset[str] = frozenset()  # all that it spells, which could be a file's name
    words: frozenset[str] = frozenset()

    @classmethod
    def of(cls, text: str, tests: Iterable[Indicator] = ()) -> Usage:
        """The tests are these predicates of the text, and its plunit tests."""
        found = outline(text)
        needs = tuple(found.needs([test]) for test in (*tests, *found.tests))
        return cls(needs, found.library, found.loads, names_in(text), words_in(text))

    def joined(self, other: Usage) -> Usage:
        sets = self.names | other.names, self.words | other.words
        return Usage(self.needs + other.needs, self.library | other.library, self.loads + other.loads, *sets)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Suite:
    modules: ClassVar[tuple[str, ...]] = ()  # the files of prolog/checker/ that it needs

    path: Path
    files: tuple[Path, ...]  # those that hold its tests and their answers, which no project may read
    folders: tuple[Path, ...]  # where the teacher's other files may lie
    usage: Usage
    timeout: float = 10.0
    first: tuple[Path, ...] = ()  # the files to load before every project, unless they are solutions
    warnings: tuple[str, ...] = ()  # for the teacher


def slow_note(test: str, share: float) -> tuple[Remark, ...]:
    """A note for a test that passed after using this share of its time limit, if that is over a half."""
    message = f"{test} passes, but uses over half of its time limit; it may fail on a slower machine"
    return (Remark("slow", message),) if share > 0.5 else ()


def unloaded_notes(outcomes: Mapping[str, Outcome]) -> list[Remark]:
    """A note for each hand-out that tests fail for want of, so that the teacher sees it too."""
    advice = {one.failure.unloaded: one.failure.message for one in outcomes.values() if one.failure}
    return [Remark("unloaded", message) for file, message in advice.items() if file]
