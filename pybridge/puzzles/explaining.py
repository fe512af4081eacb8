"""Why a puzzle has its solution, or has none."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term
from ..formats.errors import PuzzleError
from ..render.page import Frame, to_page
from ..render.shapes import Position, Shape
from ..render.svg import Picture, to_svg
from .calls import ask
from .kind import Fact, kind_named
from .reading import one_puzzle
from .values import Puzzle, Solution


class Step(NamedTuple):
    """One deduction. `cells` are what it rests on, and `changes` what is known after it."""

    rule: str
    reason: str
    cells: tuple[Position, ...]
    changes: tuple[Fact, ...]


class Clue(NamedTuple):
    """A clue in a cell has a `position`. One from a clue list has `clue`, its index there from 1."""

    text: str
    position: Position | None = None
    clue: int | None = None


class Difference(NamedTuple):
    """An unknown that has one value in one solution, and another in another."""

    where: tuple[Position, ...]
    values: tuple[int, int]


class Explanation(NamedTuple):
    """`status` is "solved" or "unsolvable".

    The `steps` lead to the `solution`, or show that the clues of the `conflict` cannot hold together. An empty
    conflict means that the layout alone is to blame. `differences` is empty unless there are several solutions.
    """

    puzzle: Puzzle
    status: str
    steps: list[Step]
    solution: Solution | None
    conflict: list[Clue]
    differences: list[Difference]

    def headline(self) -> str:
        if self.status == "solved":
            return "this puzzle has more than one solution" if self.differences else "this puzzle has one solution"
        if not self.conflict:
            return "no solution, whatever the clues: the layout is to blame"
        names = [clue.text for clue in self.conflict]
        if len(names) == 1:
            return f"no solution: {names[0]} cannot hold"
        return f"no solution: {', '.join(names[:-1])} and {names[-1]} cannot hold together"

    def svg(self) -> str:
        """The solution, or the puzzle with its conflict highlighted."""
        return to_svg([self._picture()])

    def html(self) -> str:
        """A page that steps forwards and back."""
        kind = kind_named(self.puzzle.kind)
        frames = [Frame(self.headline(), [at for where, _ in self.differences for at in where], {})]
        for step in self.steps:
            drawn: dict[Hashable, Sequence[Shape]] = {
                fact.where: kind.marks(self.puzzle, fact) for fact in step.changes
            }
            frames.append(Frame(step.reason, step.cells, drawn))
        return to_page(f"{kind.title}, step by step", kind.scene(self.puzzle), frames, self._conflict_cells())

    def _repr_svg_(self) -> str:
        return self.svg()

    def _picture(self) -> Picture:
        if self.solution is not None:
            return self.solution._picture()
        return self.puzzle._picture()._replace(conflict=self._conflict_cells())

    def _conflict_cells(self) -> Sequence[Position]:
        if self.status != "solved" and not self.conflict:
            return self.steps[-1].cells
        locate = kind_named(self.puzzle.kind).clue_position
        numbered = [locate(self.puzzle, clue.clue) for clue in self.conflict if locate and clue.clue]
        return [*numbered, *(clue.position for clue in self.conflict if clue.position)]


def explain(
    kind: str, puzzle: Any, *, limit: int | None = None, timeout: float | None = None, **options: Any
) -> Explanation:
    """The steps to the solution, at most `limit` of them, or why there is none."""
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise PuzzleError(f"limit is a whole number, 1 or more, or None; not {limit!r}")
    record = kind_named(kind)
    read = one_puzzle(record, puzzle, options)
    needs = ("core/explain", "{}/solver", "{}/steps")
    found: Term = ask("explain:puzzle_explanation", read, limit or "inf", needs=needs, timeout=timeout)
    if found.name == "unsolvable":
        labels, proof = found.args
        return Explanation(read, found.name, list(map(_step, proof)), None, list(map(_clue, labels)), [])
    steps, answer, differences = found.args
    solution = None if answer == "unfinished" else Solution(read, record.solution_from_term(answer))
    differing = [Difference(tuple(term.args[0]), term.args[1:]) for term in differences]
    return Explanation(read, found.name, list(map(_step, steps)), solution, [], differing)


def _step(term: Term) -> Step:
    rule, reason, cells, facts = term.args
    return Step(rule, str(reason), tuple(cells), tuple(Fact(*map(tuple, fact.args)) for fact in facts))


def _clue(label: Term) -> Clue:
    where, text = label.args
    return Clue(str(text), **{where.name: where.args[0]})
