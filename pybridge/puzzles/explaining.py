"""Why a puzzle has its solution, or has none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..engine.terms import Term
from ..formats.errors import PuzzleError
from ..render.shapes import Position, Scene, with_clues_faded
from ..render.svg import Picture, to_svg
from .calls import ask, has_part
from .figures import step_page
from .kind import Fact, Kind, kind_named
from .reading import one_puzzle
from .steps import Step, facts_from_terms, records, step_from_term
from .values import Puzzle, Solution

_NEEDS = ("core/explain", "{}/solver", "{}/steps")
_CLUES_NAMED = 12  # in a headline
# What a proof needs said before it, in text and beside a picture.
IGNORED = "Any other clues are ignored in the proof."
FADED = "Any other clues are faded, and are ignored in the proof."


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
        if len(names) > _CLUES_NAMED:
            names[_CLUES_NAMED - 2 :] = [f"{len(names) - _CLUES_NAMED + 2} more clues"]
        demand = kind_named(self.puzzle.kind).clue_demand
        if len(names) == 1:
            return f"no solution: {names[0]} cannot {demand}"
        each = "both" if len(names) == 2 else "all"
        return f"no solution: {', '.join(names[:-1])} and {names[-1]} cannot {each} {demand}"

    def as_json(self) -> dict[str, Any]:
        """What `pysolve explain --json` prints."""
        steps = [step.as_json() for step in self.steps]
        if self.status == "solved":
            differences = records(self.differences)
            return {"status": self.status, "steps": steps, "solution": self.solution, "differences": differences}
        conflict = [{key: value for key, value in clue.items() if value} for clue in records(self.conflict)]
        return {"status": self.status, "conflict": conflict, "reason": self.headline(), "proof": steps, "note": IGNORED}

    def svg(self) -> str:
        """The solution, or the puzzle with its conflict highlighted."""
        return to_svg([self.picture()])

    def html(self) -> str:
        """A page that steps forwards and back."""
        clues: str | list[Term] = "all"
        if self.status != "solved":
            clues = [
                Term("clue", clue.clue) if clue.clue else Term("position", clue.position) for clue in self.conflict
            ]
        differing = [at for difference in self.differences for at in difference.where]
        return step_page(
            self.puzzle,
            self.scene(),
            self.headline() if self.status == "solved" else f"{self.headline()}. {FADED}",
            first_candidates(self.puzzle, clues),
            self.steps,
            cells=differing,
            conflict=self.conflict_cells(),
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def picture(self) -> Picture:
        if self.solution is not None:
            return self.solution.picture()
        return Picture(self.scene(), conflict=self.conflict_cells())

    def scene(self) -> Scene:
        """The puzzle as the steps take it. A proof ignores the clues outside its conflict, so those are faded."""
        scene = self.puzzle.picture().scene
        return scene if self.status == "solved" else with_clues_faded(scene, self._clue_cells())

    def conflict_cells(self) -> Sequence[Position]:
        if self.status != "solved" and not self.conflict:
            return self.steps[-1].cells
        return self._clue_cells()

    def _clue_cells(self) -> list[Position]:
        locate = kind_named(self.puzzle.kind).clue_position
        numbered = [locate(self.puzzle, clue.clue) for clue in self.conflict if locate and clue.clue]
        return [*numbered, *(clue.position for clue in self.conflict if clue.position)]


def explain(
    kind: str, puzzle: Any, *, limit: int | None = None, timeout: float | None = None, **options: Any
) -> Explanation:
    """The steps to the solution, at most `limit` of them, or why there is none."""
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise PuzzleError(f"limit is a whole number, 1 or more, or None; not {limit!r}")
    record = kind_with_steps(kind)
    read = one_puzzle(record, puzzle, options, timeout)
    found: Term = ask("explain:full_explanation", read, limit or "inf", needs=_NEEDS, timeout=timeout)
    if found.name == "unsolvable":
        return unsolvable_from_term(read, found)
    steps, answer, differences = found.args
    solution = None if answer == "unfinished" else Solution(read, record.solution_from_term(answer))
    differing = [Difference(tuple(term.args[0]), term.args[1:]) for term in differences]
    return Explanation(read, found.name, [step_from_term(step) for step in steps], solution, [], differing)


def first_candidates(puzzle: Puzzle, clues: str | list[Term] = "all") -> Sequence[Fact]:
    """What is possible before any step, by all the puzzle's clues or by only some."""
    return facts_from_terms(ask("explain:first_candidates", puzzle, clues, needs=_NEEDS, timeout=None))


def kind_with_steps(name: str) -> Kind:
    """A puzzle that has only its rules can be solved, but not explained, played or generated."""
    kind = kind_named(name)
    if missing := [f"{part}.pl" for part in ("solver", "steps", "clues") if not has_part(name, part)]:
        raise PuzzleError(f"{kind.title} has no steps, hints or new puzzles: prolog/{name}/ lacks {', '.join(missing)}")
    return kind


def unsolvable_from_term(puzzle: Puzzle, term: Term) -> Explanation:
    labels, proof = term.args
    steps = [step_from_term(step) for step in proof]
    return Explanation(puzzle, "unsolvable", steps, None, [_clue(label) for label in labels], [])


def _clue(label: Term) -> Clue:
    where, text = label.args
    return Clue(str(text), **{where.name: where.args[0]})
