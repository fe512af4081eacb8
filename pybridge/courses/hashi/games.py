"""Random grids, and random play on them through the model answer."""

from __future__ import annotations

import functools
import random
from typing import NamedTuple

from pybridge import course
from pybridge.course import Island, Position, State

Grid = list[list[int]]
_DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Move(NamedTuple):
    before: State
    bridges: int
    first: Island
    second: Island
    after: State


class Game(NamedTuple):
    grid: Grid
    islands: list[Island]
    moves: list[Move]


class Shape(NamedTuple):
    rows: int
    columns: int
    islands: int
    touching: bool = False


def play(grid: Grid, most_moves: int, chance: random.Random) -> Game:
    islands, state = _start(tuple(map(tuple, grid)))
    moves: list[Move] = []
    while len(moves) < most_moves and (options := _options(state)):
        bridges, first, second = chance.choice(options)
        after = course.junta_pontes(state, bridges, first, second) or []
        moves.append(Move(state, bridges, first, second, after))
        state = after
    return Game(grid, islands, moves)


@functools.lru_cache(2000)
def _start(rows: tuple[tuple[int, ...], ...]) -> tuple[list[Island], State]:
    """Shrinking comes back to the same few small grids again and again."""
    islands = course.ilhas(rows)
    return islands, course.estado(islands)


def _options(state: State) -> list[tuple[int, Island, Island]]:
    """Moves that overfill neither an island nor a pair. Each pair comes in both orders."""
    unfinished = [entry for entry in state if entry[0].n != "X"]
    room = {island.pos: island.n - len(bridges) for island, _, bridges in unfinished}
    options = []
    for island, neighbours, bridges in unfinished:
        for neighbour in neighbours:
            built = sum(neighbour.pos in bridge.args for bridge in bridges)
            most = min(2 - built, room[island.pos], room[neighbour.pos])
            options += [(count, island, neighbour) for count in range(1, most + 1)]
    return options


def random_grid(shape: Shape, chance: random.Random) -> Grid:
    # Small numbers finish soon, and equal ones expose code that tells islands apart by their number.
    numbers = chance.choice([(1, 2), (2,), (1, 2, 3), (2, 3, 4), (1, 2, 3, 4, 5, 6, 7, 8), (3, 5, 6, 7, 8)])
    grid = [[0] * shape.columns for _ in range(shape.rows)]
    for row, column in _places(shape, chance):
        grid[row][column] = chance.choice(numbers)
    return grid


def small_grid(islands: int, touching: bool, chance: random.Random) -> Grid:
    """A grid just large enough for its islands, made of few choices so that it shrinks well.

    Unless islands may touch, one that would is left out. Each is mostly in line with an earlier one.
    """
    cells: dict[Position, int] = {}
    step = 1 if touching else 2
    for _ in range(islands):
        row, column = chance.choice(list(cells)) if cells else (0, 0)
        down, across = chance.choice([*_DIRECTIONS, (1, 1), (1, -1)])
        reach = chance.choice([step, step, step, step + 1, step + 2, 1])
        place = (row + down * reach, column + across * reach) if cells else (0, 0)
        number = chance.choice([1, 2, 1, 2, 3, 2, 4, 5, 6, 7, 8])
        if all(abs(place[0] - other[0]) + abs(place[1] - other[1]) >= step for other in cells):
            cells[place] = number
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells))
    return [[cells.get((row, column), 0) for column in columns] for row in rows]


def hub_grid(number: int, reach: int, chance: random.Random) -> Grid:
    """What chance seldom draws: an island with four neighbours that add up to it, and crossings far out.

    `number` is from 4 to 8, and the neighbours are `reach` cells away. Two arms are crossed near their ends.
    """
    grid = [[0] * (2 * reach + 1) for _ in range(2 * reach + 1)]
    grid[reach][reach] = number
    doubles = chance.sample(_DIRECTIONS, number - 4)
    for down, across in _DIRECTIONS:
        grid[reach + down * reach][reach + across * reach] = 1 + ((down, across) in doubles)
    for down, across in chance.sample(_DIRECTIONS, 2) if reach > 3 else ():
        row, column = reach + down * (reach - 1), reach + across * (reach - 1)
        grid[row + across][column + down] = grid[row - across][column - down] = 2
    return grid


def _places(shape: Shape, chance: random.Random) -> list[Position]:
    """Cells, from 0: mostly in line with one another, and often in pairs that cross."""
    places: list[Position] = []
    for _ in range(shape.islands * 20):
        for row, column in _candidates(shape, places, chance):
            distances = [abs(row - other[0]) + abs(column - other[1]) for other in places]
            if min(distances, default=2) >= (1 if shape.touching else 2) and len(places) < shape.islands:
                places.append((row, column))
        if len(places) == shape.islands:
            break
    return places


def _candidates(shape: Shape, places: list[Position], chance: random.Random) -> list[Position]:
    row, column = chance.randrange(shape.rows), chance.randrange(shape.columns)
    kind = chance.random()
    if kind < (0.15 if places else 0.6) and min(shape.rows, shape.columns) > 2:
        row, column = chance.randrange(1, shape.rows - 1), chance.randrange(1, shape.columns - 1)
        return [
            (chance.randrange(row), column),
            (row, chance.randrange(column)),
            (row, chance.randrange(column + 1, shape.columns)),
            (chance.randrange(row + 1, shape.rows), column),
        ]
    if not places or kind > 0.95:
        return [(row, column)]
    old_row, old_column = chance.choice(places)
    if shape.touching and kind < 0.6:
        down, across = chance.choice(_DIRECTIONS)
        return [((old_row + down) % shape.rows, (old_column + across) % shape.columns)]
    return [chance.choice([(old_row, column), (row, old_column)])]
