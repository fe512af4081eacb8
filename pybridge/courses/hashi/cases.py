"""The generated cases: a balanced sample for the marks, and a generator of small ones for shrinking."""

from __future__ import annotations

import functools
import itertools
import json
import random
from collections.abc import Hashable
from typing import Any

from .games import Game, Grid, Shape, hub_grid, play, random_grid, small_grid
from .situations import SITUATIONS

SMALL, LARGE, TOUCHING = "small grids", "large grids", "touching islands"
# How many cases a test has, unless there are more kinds of situation than that:
# for the predicates that take a whole state, and for the others.
_CASES = {SMALL: (50, 120), LARGE: (8, 25), TOUCHING: (15, 30)}
_TAKE_A_STATE = (
    "actualiza_vizinhas_apos_pontes",
    "ilhas_terminadas",
    "tira_ilhas_terminadas",
    "marca_ilhas_terminadas",
    "trata_ilhas_terminadas",
)


def sample(predicate: str, family: str, seed: int) -> list[tuple[Any, ...]]:
    """A predicate's inputs in the games of a family, taken from each kind of situation in turn."""
    chance = random.Random(f"{seed} {family} {predicate}")
    kinds: dict[Hashable, list[tuple[Any, ...]]] = {}
    for game in _games(family, seed):
        for kind, inputs in SITUATIONS[predicate](game, chance):
            kinds.setdefault((kind, len(game.islands) // 20), []).append(inputs)
    piles = list(kinds.values())
    chance.shuffle(piles)
    for pile in piles:
        chance.shuffle(pile)
    wanted = max(_CASES[family][predicate not in _TAKE_A_STATE], len(piles))
    drawn: dict[str, tuple[Any, ...]] = {}
    for inputs in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*piles))):
        # Inputs that differ only in the names of their placeholders are the same.
        drawn.setdefault(json.dumps(inputs, default=lambda term: getattr(term, "args", None)), inputs)
        if len(drawn) == wanted:
            break
    return list(drawn.values())


def small_case(predicate: str, touching: bool, chance: random.Random, size: int) -> tuple[Any, ...] | None:
    """A predicate's inputs at one moment of a game with up to `size` islands."""
    grid = small_grid(size, touching, chance)
    game = play(grid, chance.randint(0, size + 1), chance)
    situations = [inputs for _, inputs in SITUATIONS[predicate](game, chance)]
    return chance.choice(situations) if situations else None


@functools.lru_cache(6)
def _games(family: str, seed: int) -> list[Game]:
    chance = random.Random(f"{seed} {family}")
    return [play(grid, moves, chance) for grid, moves in _grids(family, chance)]


def _grids(family: str, chance: random.Random) -> list[tuple[Grid, int]]:
    """The grids of a family, each with the most moves to play on it."""

    def drawn(least: int, most: int, islands: int) -> Grid:
        sides = chance.randint(least, most), chance.randint(least, most)
        return random_grid(Shape(*sides, islands, family == TOUCHING), chance)

    if family == TOUCHING:
        pairs = [([[2, 2]], 2), ([[1], [1]], 2)]
        return pairs + [(drawn(2, 5, 3 + number // 3), 4) for number in range(12)]
    if family == SMALL:
        lines = [Shape(1, 1, 1), Shape(1, 3, 2), Shape(3, 1, 2), Shape(1, 9, 4), Shape(9, 1, 4)]
        grids = [random_grid(shape, chance) for shape in lines]
        grids += [drawn(3, 5, 3 + number // 4) for number in range(16)]
        grids += [drawn(5, 9, 6 + number // 3) for number in range(16)]
        grids += [hub_grid(number, 2, chance) for number in range(4, 9)] + [hub_grid(8, 4, chance)]
        return [(grid, 8) for grid in grids]
    # Large enough for two-digit positions and long bridges; small enough for a slow, sound project.
    sparse = [random_grid(Shape(4, 36, 12), chance), random_grid(Shape(36, 4, 12), chance), drawn(25, 40, 9)]
    far = hub_grid(8, 20, chance)
    return [*((grid, 4) for grid in sparse), (far, 8), (drawn(10, 14, 22), 12), (drawn(14, 22, 42), 4)]
