"""The next move from a player's own position, or the mistake in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term
from .calls import ask
from .explaining import Clue, Explanation, kind_with_steps, unsolvable_from_term
from .figures import step_page
from .kind import Fact, Where
from .positions import Entries, read_entries, without_position
from .reading import one_puzzle
from .steps import Step, facts_from_terms, records, step_from_term
from .values import Puzzle

_NEEDS = ("core/hint", "{}/solver", "{}/steps")


class Mistake(NamedTuple):
    where: Where
    reason: str


class Hint(NamedTuple):
    """`status` is "hint", "mistake", "solved" or "unsolvable".

    For a hint, the last of the `steps` places something new, and needs the others. `candidates` are those of the
    position, before the first step. For an unsolvable puzzle, `conflict` and `steps` are as in an `Explanation`.
    """

    puzzle: Puzzle
    entries: Entries
    status: str
    steps: Sequence[Step] = ()
    mistakes: Sequence[Mistake] = ()
    conflict: Sequence[Clue] = ()
    candidates: Sequence[Fact] = ()

    def headline(self) -> str:
        if self.status == "unsolvable":
            return self.explanation().headline()
        if self.status == "mistake":
            return "; ".join(mistake.reason for mistake in self.mistakes)
        if self.status == "solved":
            return "solved: the position is a complete answer"
        return "; then ".join(step.reason for step in self.steps)

    def as_json(self) -> dict[str, Any]:
        """What `pysolve hint --json` prints."""
        if self.status == "unsolvable":
            return self.explanation().as_json()
        if self.status == "mistake":
            return {"status": self.status, "mistakes": records(self.mistakes)}
        if self.status == "solved":
            return {"status": self.status}
        return {"status": self.status, "steps": [step.as_json() for step in self.steps]}

    def html(self) -> str:
        """A page that shows the position, and then each step."""
        if self.status == "unsolvable":
            return self.explanation().html()
        written = [Fact(where, (value,)) for where, value in self.entries.values.items()]
        opening = "your position" if self.steps else self.headline()
        wrong = [at for mistake in self.mistakes for at in mistake.where]
        scene, candidates = self.puzzle.picture().scene, self.open_candidates()
        return step_page(self.puzzle, scene, opening, candidates, self.steps, written=written, conflict=wrong)

    def open_candidates(self) -> list[Fact]:
        """The `candidates`, without those that say only what the position shows: an entry, or no bridge."""
        return [fact for fact in self.candidates if fact.values != (self.entries.values.get(fact.where, 0),)]

    def explanation(self) -> Explanation:
        return Explanation(self.puzzle, self.status, list(self.steps), None, list(self.conflict), [])


def hint(kind: str, puzzle: Any, position: Any = None, *, timeout: float | None = None, **options: Any) -> Hint:
    """Help for a player who has got as far as `position`: a partial answer, in any form that `verify` takes.

    Without one, the position is the start, or whatever bridges or marks the puzzle's own text shows.
    """
    record = kind_with_steps(kind)
    read = one_puzzle(record, puzzle, options, timeout)
    return hint_for(without_position(read), read_entries(record, read, position), timeout)


def hint_for(puzzle: Puzzle, entries: Entries, timeout: float | None) -> Hint:
    found: Term | str = ask("hint:puzzle_hint", puzzle, entries.terms(), needs=_NEEDS, timeout=timeout)
    if isinstance(found, str):
        return Hint(puzzle, entries, "solved")
    if found.name == "mistake":
        return Hint(puzzle, entries, "mistake", mistakes=mistakes_from_terms(found.args[0]))
    if found.name == "unsolvable":
        why = unsolvable_from_term(puzzle, found)
        return Hint(puzzle, entries, "unsolvable", why.steps, conflict=why.conflict)
    facts, steps = found.args
    return Hint(puzzle, entries, "hint", [step_from_term(step) for step in steps], candidates=facts_from_terms(facts))


def mistakes_from_terms(terms: Sequence[Term]) -> list[Mistake]:
    return [Mistake(tuple(term.args[0]), str(term.args[1])) for term in terms]
