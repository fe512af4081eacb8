"""New puzzles."""

from __future__ import annotations

import random
from collections.abc import Iterator

from ..engine import pool
from ..formats.errors import PuzzleError
from .kind import kind_named
from .values import Puzzle

DIFFICULTIES = ("easy", "medium", "hard")
_REPEATS_BEFORE_GIVING_UP = 100


def generate(
    kind: str,
    size: int,
    *,
    difficulty: str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
) -> Puzzle:
    """A puzzle with exactly one solution, the same for the same `seed`.

    `difficulty` is easy, medium or hard: the level of the hardest step that `explain` needs.
    """
    return next(new_puzzles(kind, size, difficulty, seed, timeout))


def new_puzzles(
    kind: str, size: int, difficulty: str | None, seed: int | None, timeout: float | None
) -> Iterator[Puzzle]:
    """Different puzzles, for as long as there are any."""
    record = kind_named(kind)
    sizes = record.sizes
    if not isinstance(size, int) or size not in sizes:
        known = f"{sizes[0]} to {sizes[-1]}" if isinstance(sizes, range) else ", ".join(map(str, sizes))
        raise PuzzleError(f"cannot make a {record.title} puzzle of size {size!r}; the sizes are {known}")
    if difficulty not in (None, *DIFFICULTIES):
        raise PuzzleError(f"difficulty is one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
    wanted = " ".join(filter(None, [difficulty, record.title, f"puzzle of size {size}"]))
    seeds = random.Random(None if seed is None else str(seed))
    made: set[str] = set()
    repeats = 0
    while repeats < _REPEATS_BEFORE_GIVING_UP:
        with pool.borrow("core/generate", f"{kind}/clues", f"{kind}/steps") as prolog:
            arguments = (kind, size, difficulty or "any", seeds.getrandbits(48))
            term = prolog.call("generate:new_puzzle", *arguments, timeout=timeout)
        if term is None:
            raise PuzzleError(f"found no {wanted}; try a larger size or another difficulty")
        puzzle = Puzzle(kind, record.from_term(term))
        repeats = repeats + 1 if repr(puzzle) in made else 0
        if not repeats:
            made.add(repr(puzzle))
            yield puzzle
    raise PuzzleError(f"found no further {wanted} after {len(made)}; try a larger size")
