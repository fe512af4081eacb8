"""The cases of each test, made once for a seed and shared by all the files that are checked."""

from __future__ import annotations

import itertools
import random
import threading
from collections.abc import Hashable
from typing import Any

from ...engine.terms import Term, Var
from .examples import EXAMPLES
from .games import Game, Grid, Shape, hub_grid, play, random_grid
from .predicates import Predicate
from .reference import Case, cases_for
from .situations import SITUATIONS

DEFAULT_SEED = 1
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


def names_of_tests(predicate: Predicate) -> list[str]:
    """The tests that carry a predicate's marks."""
    return [*EXAMPLES[predicate.name], SMALL, LARGE]


class Cases:
    """Threads may share one. What it gives does not depend on the order of the requests."""

    def __init__(self, seed: int | None = None) -> None:
        self._seed = DEFAULT_SEED if seed is None else seed
        self._locks: dict[Hashable, threading.Lock] = {}
        self._games: dict[str, list[Game]] = {}
        self._cases: dict[tuple[str, str], list[Case]] = {}

    def of(self, predicate: Predicate, test: str) -> list[Case]:
        """The cases of one test, smallest first."""
        with self._lock((predicate.name, test)):
            if (predicate.name, test) not in self._cases:
                inputs = self._drawn(predicate, test) if test in _CASES else [EXAMPLES[predicate.name][test]]
                cases = cases_for(predicate, inputs)
                self._cases[predicate.name, test] = sorted(cases, key=lambda case: len(case.goal))
            return self._cases[predicate.name, test]

    def _lock(self, key: Hashable) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())

    def _games_of(self, family: str) -> list[Game]:
        with self._lock(family):
            if family not in self._games:
                chance = random.Random(f"{self._seed} {family}")
                self._games[family] = [play(grid, moves, chance) for grid, moves in _grids(family, chance)]
            return self._games[family]

    def _drawn(self, predicate: Predicate, family: str) -> list[tuple[str, ...]]:
        chance = random.Random(f"{self._seed} {family} {predicate.name}")
        kinds: dict[Hashable, list[tuple[Any, ...]]] = {}
        for game in self._games_of(family):
            for kind, inputs in SITUATIONS[predicate.name](game, chance):
                kinds.setdefault((kind, len(game.islands) // 20), []).append(inputs)
        piles = list(kinds.values())
        chance.shuffle(piles)
        for pile in piles:
            chance.shuffle(pile)
        wanted = max(_CASES[family][predicate.name not in _TAKE_A_STATE], len(piles))
        drawn: dict[tuple[str, ...], None] = {}
        for inputs in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*piles))):
            drawn[tuple(map(_text, inputs))] = None
            if len(drawn) == wanted:
                break
        return list(drawn)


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


def _text(value: Any) -> str:
    """An input as a student would type it. Placeholders are all different, so each is `_`."""
    if isinstance(value, Term):
        return f"{value.name}({','.join(map(_text, value.args))})"
    if isinstance(value, list):
        return f"[{','.join(map(_text, value))}]"
    if isinstance(value, tuple):
        return f"({value[0]},{value[1]})"
    return "_" if isinstance(value, Var) else repr(value)
