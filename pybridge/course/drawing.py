"""A picture of a state. A student's state may be wrong in any way, and is drawn as it is."""

from __future__ import annotations

from collections.abc import Iterator

from ..engine.errors import ConversionError
from ..engine.terms import Var
from ..puzzles.hashi import drawing
from ..puzzles.hashi.answers import bridges_of_state, is_position
from ..puzzles.hashi.formats import MAX_SIZE
from ..puzzles.kind import Fact
from ..render.page import rulers
from ..render.shapes import Disc, Label, Line, Scene, Shape, ruling
from ..render.svg import Picture, to_svg
from ..render.terminal import Look
from .terms import Bridge, Island, Position, State


class Drawing:
    """The grid reaches as far as the last island."""

    def __init__(self, state: State) -> None:
        self._entries = {}
        for index, entry in enumerate(state):
            if isinstance(entry, Var) or isinstance(entry[0], Var) or not _is_on_a_grid(entry[0].pos):
                raise ConversionError(f"estado[{index}] has no island with a row and a column from 1 to {MAX_SIZE}")
            self._entries[entry[0].pos] = entry
        counts = bridges_of_state(state)
        self._bridges = {ends: count for ends, count in sorted(counts.items()) if self._can_join(*ends) and count <= 2}
        self._impossible = {ends: count for ends, count in sorted(counts.items()) if ends not in self._bridges}
        self._height = max((row for row, _ in self._entries), default=1)
        self._width = max((column for _, column in self._entries), default=1)

    def text(self) -> str:
        """The drawing that `pysolve hashi` prints, and then any bridges that no drawing can have."""
        columns = range(1, self._width + 1)
        grid = [[self._label((row, column)) for column in columns] for row in range(1, self._height + 1)]
        lines = [drawing.show(grid, [[*ends, count] for ends, count in self._bridges.items()], Look())]
        lines += [f"impossible: {count} x {Bridge(*ends)}" for ends, count in self._impossible.items()]
        return "\n".join(lines)

    def svg(self) -> str:
        """Finished islands are shaded, a dotted line leads to a neighbour, and an impossible bridge is red."""
        front: list[Shape] = []
        for at, (island, _, _) in self._entries.items():
            front += [
                Disc(at, 0.38, "finished" if island.n == "X" else "ring"),
                Label(at, self._label(at), "given", 0.5),
            ]
        scene = Scene(self._height, self._width, ruling(self._height, self._width, "thin"), front)
        return to_svg([Picture(scene, [*rulers(scene), *self._lines()])])

    def __repr__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        return self.svg()

    def _label(self, at: Position) -> str:
        """An island's number. That of a finished one is the number of its bridges."""
        match self._entries.get(at):
            case [Island("X", _), _, list(bridges)] if bridges:
                return str(len(bridges))
            case [Island(n, _), _, _]:
                return "?" if isinstance(n, Var) else str(n)
        return ""

    def _can_join(self, start: Position, end: Position) -> bool:
        """Whether both are islands, on one row or column with no island between them."""
        in_line = start != end and (start[0] == end[0] or start[1] == end[1])
        between = (at for at in self._entries if start[0] <= at[0] <= end[0] and start[1] <= at[1] <= end[1])
        return in_line and set(between) == {start, end}

    def _lines(self) -> Iterator[Shape]:
        for at, (_, neighbours, _) in self._entries.items():
            for other in neighbours if isinstance(neighbours, list) else []:
                if isinstance(other, Island) and is_position(other.pos):
                    start, end = sorted([at, other.pos])
                    if (start, end) not in self._bridges:
                        # Each island draws its own half, so it shows if only one of the two has lost the other.
                        yield Line(at, ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2), "maybe")
        for ends, count in self._bridges.items():
            yield from drawing.marks([], Fact(ends, (count,)))
        yield from (Line(start, end, "barred") for start, end in self._impossible)


def _is_on_a_grid(position: Position) -> bool:
    return is_position(position) and all(1 <= number <= MAX_SIZE for number in position)
