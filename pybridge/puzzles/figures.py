"""Steps as pictures: what is known after each, and the pattern that its sentence speaks of."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from ..render.page import Frame, to_page
from ..render.shapes import Disc, Label, Line, Position, Scene, Shape, Tile, mark_place, mark_size
from .kind import Fact, Where, kind_named
from .steps import Link, Step
from .values import Puzzle

Point = tuple[float, float]


def step_page(
    puzzle: Puzzle,
    scene: Scene,
    opening: str,
    candidates: Sequence[Fact],
    steps: Sequence[Step],
    *,
    written: Sequence[Fact] = (),
    cells: Sequence[Position] = (),
    conflict: Sequence[Position] = (),
) -> str:
    """A page whose first frame says `opening`, and shows the `written` values and the `candidates`."""
    kind = kind_named(puzzle.kind)
    if scene.values:  # a cell whose clue is ignored counts as empty, so its marks go over the clue
        ignored = [shape for shape in scene.front if shape.style == "ignored"]
        front = [shape for shape in scene.front if shape.style != "ignored"]
        scene = scene._replace(back=[*scene.back, *ignored], front=front)
    drawn = {fact.where: fact_shapes(puzzle, scene, fact, is_written=True) for fact in written}
    drawn |= {fact.where: fact_shapes(puzzle, scene, fact, is_written=False) for fact in candidates}
    frames = [Frame("", opening, cells, drawn), *step_frames(puzzle, scene, dict(candidates), steps)]
    return to_page(f"{kind.title.capitalize()}, step by step", scene, frames, conflict)


def step_frames(
    puzzle: Puzzle, scene: Scene, known: dict[Where, tuple[int, ...]], steps: Iterable[Step]
) -> list[Frame]:
    """`known` has the candidates before the first step, and is kept up to date."""
    frames = []
    for step in steps:
        chain = step_frames(puzzle, scene, dict(known), step.chain)
        drawn = {}
        for where, gone in step.removed:
            known[where] = tuple(value for value in known.get(where, ()) if value not in gone)
            drawn[where] = fact_shapes(puzzle, scene, Fact(where, known[where]), is_written=False)
        for fact in step.changes:
            drawn[fact.where] = fact_shapes(puzzle, scene, fact, is_written=step.places)
        under, over = figure(puzzle, scene, step)
        frames.append(Frame(rule_name(step.rule), step.reason, step.cells, drawn, under, over, chain))
    return frames


def rule_name(rule: str) -> str:
    """The name of a technique as solvers' guides write it, such as "XY-wing" for `xy_wing`."""
    first, _, rest = rule.partition("_")
    if first in ("x", "xy", "xyz", "w"):
        return f"{first.upper()}-{rest}"
    return rule.replace("_", " ")


def fact_shapes(puzzle: Puzzle, scene: Scene, fact: Fact, *, is_written: bool) -> Sequence[Shape]:
    """A cell's last candidate stays a small pencil mark until a step writes it in."""
    if scene.values and len(fact.values) == 1 and not is_written:
        return [_mark(puzzle, scene, fact.where[0], fact.values[0], "pencil")]
    return kind_named(puzzle.kind).marks(puzzle, fact)


def figure(puzzle: Puzzle, scene: Scene, step: Step) -> tuple[list[Shape], list[Shape]]:
    """The shapes of a step's pattern: those that go under the values and bridges, and those that go over them."""
    under: list[Shape] = [_link_line(scene, link) for link in step.links]
    for at, value, colour in step.candidates:
        # The two colours differ in shape too, for print and for readers who cannot tell them apart.
        width = 1.15 * mark_size(scene.values) if value else 0.98
        centre = _point(scene, at, value)
        under.append(Disc(centre, width / 2, "colour 1") if colour == 1 else Tile(centre, "colour 2", 0.9 * width))
    return under, [*_struck_out(puzzle, scene, step), *_chain_numbers(step)]


def _point(scene: Scene, at: Position, value: int) -> Point:
    return mark_place(at, value, scene.values) if value else at


def _mark(puzzle: Puzzle, scene: Scene, at: Position, value: int, style: str) -> Label:
    return Label(mark_place(at, value, scene.values), puzzle.details.symbol(value), style, mark_size(scene.values))


def _link_line(scene: Scene, link: Link) -> Line:
    """A link between candidates stops short of both, so that they stay readable."""
    start, end = _point(scene, *link.start), _point(scene, *link.end)
    gap = 0 if link.kind == "way" else min(0.5, 0.55 * mark_size(scene.values) / math.dist(start, end))
    down, across = gap * (end[0] - start[0]), gap * (end[1] - start[1])
    return Line((start[0] + down, start[1] + across), (end[0] - down, end[1] - across), link.kind)


def _struck_out(puzzle: Puzzle, scene: Scene, step: Step) -> Iterator[Shape]:
    """The pencil marks that a step removes, shown one last time."""
    if not scene.values or step.places:
        return
    reach = 0.45 * mark_size(scene.values)
    for where, values in step.removed:
        for value in values:
            label = _mark(puzzle, scene, where[0], value, "struck")
            row, column = label.at
            yield label
            yield Line((row + reach, column - reach), (row - reach, column + reach), "strike")


def _chain_numbers(step: Step) -> Iterator[Shape]:
    """Each link of a chain has its number at the first place that it changes. Those at one place share a label."""
    numbers: dict[Where, list[str]] = {}
    for number, link in enumerate(step.chain, 1):
        if link.changes:
            numbers.setdefault(link.changes[0].where, []).append(str(number))
    for where, texts in numbers.items():
        if len(where) == 1:
            centre = (where[0][0] - 0.44, where[0][1] - 0.44)
        else:
            centre = ((where[0][0] + where[1][0]) / 2, (where[0][1] + where[1][1]) / 2)
        text = ",".join(texts)
        yield Disc(centre, 0.07 + 0.045 * len(text), "badge")
        yield Label(centre, text, "badge number", 0.17)
