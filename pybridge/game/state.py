"""A game of any puzzle. A move returns a new game, and Prolog is the judge."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term
from ..puzzles.calls import ask
from ..puzzles.explaining import first_candidates, kind_with_steps
from ..puzzles.hinting import Hint, hint_for, mistakes_from_terms
from ..puzzles.kind import Data, Fact, Where, kind_named
from ..puzzles.positions import Entries, playing_of, read_entries, without_position
from ..puzzles.reading import one_puzzle
from ..puzzles.solving import verify
from ..puzzles.steps import Step, step_from_term
from ..puzzles.values import Puzzle
from ..render.shapes import Position

_NEEDS = ("tutor/play", "{}/steps")
_FINISH_NEEDS = ("tutor/finish", "{}/solver", "{}/steps")


class Refused(Exception):
    """A move or a command cannot be carried out, for the reason given. The game goes on."""


class Move(NamedTuple):
    """Enter a digit in a cell or a tower, or so many bridges between two islands. A `value` of 0 clears the place."""

    where: Where
    value: int


class Game(NamedTuple):
    puzzle: Puzzle
    entries: Entries = Entries()
    faults: Sequence[Step] = ()  # the rules that the entries plainly break, each with its `reason` and `cells`
    finished: Sequence[Position] = ()  # the islands that have just their number of bridges
    moves: tuple[Move, ...] = ()  # those since the game was opened
    before: Game | None = None

    @classmethod
    def open(cls, kind: str, puzzle: Any, position: Any = None, **options: Any) -> Game:
        """A game at its start, or at a position. The arguments are those of `hint`."""
        record = kind_with_steps(kind)
        read = one_puzzle(record, puzzle, options)
        return cls.at(without_position(read), read_entries(record, read, position))

    @classmethod
    def at(cls, puzzle: Puzzle, entries: Entries) -> Game:
        """The game in which the player has written these entries."""
        return cls(puzzle)._with(entries)

    def play(self, move: Move) -> Game:
        """A move may break a rule, which shows in `faults`. It is refused only if the puzzle has no place for it."""
        where = tuple(sorted((row, column) for row, column in move.where))
        values = {place: value for place, value in self.entries.values.items() if place != where}
        if move.value:
            values[where] = move.value
        after = self._with(self.entries._replace(values=values))
        return after._replace(moves=(*self.moves, Move(where, move.value)), before=self)

    def pencil(self, cell: Position, values: Iterable[int]) -> Game:
        """Replace a cell's pencil marks. They are the player's notes, and break no rule."""
        marks = {at: noted for at, noted in self.entries.marks.items() if at != cell}
        if noted := tuple(sorted(set(values))):
            marks[cell] = noted
        return self._replace(entries=self.entries._replace(marks=marks), before=self)

    def undo(self) -> Game:
        if self.before is None:
            raise Refused("there is no move to undo")
        return self.before

    @property
    def position(self) -> Data:
        """The entries as plain lists: a partial answer, which `Game.open`, `hint` and `verify` all take."""
        return playing_of(kind_named(self.puzzle.kind)).answer(self.puzzle, self.entries.values)

    def places(self) -> Sequence[Fact]:
        """Each cell, tower or pair of islands that the player can fill, with its candidates at the start."""
        return first_candidates(self.puzzle)

    def is_solved(self) -> bool:
        """Whether the position is a valid answer. Any one will do."""
        return not self.faults and not verify(self.puzzle.kind, self.puzzle, self.position)

    def hint(self, *, use_marks: bool = False, timeout: float | None = None) -> Hint:
        """Players often note only some candidates of a cell, so the pencil marks count only with `use_marks`."""
        return hint_for(self.puzzle, self.entries if use_marks else Entries(self.entries.values), timeout)

    def follow(self, step: Step) -> Game:
        """Enter what a step places, as one move to undo."""
        after = self
        for fact in step.changes if step.places else ():
            after = after.play(Move(fact.where, min(fact.values)))
        return after._replace(before=self)

    def finish(self) -> Game:
        """A whole solution, as one move to undo. An entry stays if it can stand with the earlier ones that stay."""
        written = Entries(self.entries.values).terms()
        found = ask("tutor_finish:finished_position", self.puzzle, written, needs=_FINISH_NEEDS, timeout=None)
        if found is None:
            raise Refused("this puzzle has no solution")
        values = {tuple(entry.args[0]): entry.args[1] for entry in found}
        return self._with(self.entries._replace(values=values))._replace(before=self)

    def _with(self, entries: Entries) -> Game:
        written = Entries(entries.values).terms()
        verdict: Term = ask("tutor_play:position_verdict", self.puzzle, written, needs=_NEEDS, timeout=None)
        if verdict.name == "misfits":
            raise Refused(mistakes_from_terms(verdict.args[0])[0].reason)
        faults, finished = verdict.args
        return self._replace(entries=entries, faults=[step_from_term(term) for term in faults], finished=finished)
