"""New puzzles."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..engine import pool
from ..engine.terms import Term
from ..formats.errors import PuzzleError
from .explaining import kind_with_steps
from .kind import Kind, kind_named
from .values import Puzzle, Solution

DIFFICULTIES = ("easy", "medium", "tricky", "hard")
SYMMETRIES = ("rotational", "none")
_REPEATS_BEFORE_GIVING_UP = 100

# One number for a square, or the rows and the columns: (7, 10) or "7x10".
Size = int | tuple[int, int] | str


class NewPuzzle(NamedTuple):
    puzzle: Puzzle
    solution: Solution
    difficulty: str
    seed: int  # with the same request, this seed gives this puzzle first


def generate(
    kind: str,
    size: Size | None = None,
    *,
    difficulty: str | None = None,
    symmetry: str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
) -> Puzzle:
    """A puzzle with exactly one solution, the same for the same `seed`.

    `difficulty` is easy, medium, tricky or hard: the level of the hardest step that `explain` needs. For Hashi and
    towers, `size` may be (rows, columns); without it, the puzzle has its kind's usual size. A Sudoku's `symmetry`
    is "rotational" unless it is "none".
    """
    return next(new_puzzles(kind, size, difficulty, symmetry, seed, timeout)).puzzle


def new_puzzles(
    kind: str, size: Size | None, difficulty: str | None, symmetry: str | None, seed: int | None, timeout: float | None
) -> Iterator[NewPuzzle]:
    """Different puzzles, for as long as there are any."""
    record = kind_with_steps(kind)
    rows, columns = _rows_and_columns(record, size)
    if difficulty not in (None, *DIFFICULTIES):
        raise PuzzleError(f"difficulty is one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
    if symmetry not in (None, *SYMMETRIES):
        raise PuzzleError(f"symmetry is one of {', '.join(SYMMETRIES)}, not {symmetry!r}")
    if symmetry == "rotational" and not record.symmetric:
        raise PuzzleError(f"cannot make a {record.title} puzzle symmetric")
    request = Term("request", rows, columns, difficulty or "any", symmetry or "rotational")
    extent = str(rows) if rows == columns else f"{rows}x{columns}"
    wanted = " ".join(filter(None, [difficulty, record.title, f"puzzle of size {extent}"]))
    made: set[str] = set()
    repeats = 0
    for own_seed in _seeds(seed):
        with pool.borrow("core/generate", f"{kind}/clues", f"{kind}/steps") as prolog:
            bits = random.Random(str(own_seed)).getrandbits(48)
            found = prolog.call("generate:graded_puzzle", kind, request, bits, timeout=timeout)
        if found is None:
            raise PuzzleError(f"found no {wanted}; try a larger size or another difficulty")
        if found == "no_such_level":
            raise PuzzleError(f"{record.title} has no {difficulty} techniques; try another difficulty")
        term, answer, grade = found.args
        puzzle = Puzzle(kind, record.from_term(term))
        repeats = repeats + 1 if repr(puzzle) in made else 0
        if repeats == _REPEATS_BEFORE_GIVING_UP:
            raise PuzzleError(f"found no further {wanted} after {len(made)}; try a larger size")
        if not repeats:
            made.add(repr(puzzle))
            yield NewPuzzle(puzzle, Solution(puzzle, record.solution_from_term(answer)), grade, own_seed)


def booklet(puzzles: Sequence[NewPuzzle]) -> str:
    """A page to print, with puzzles of one kind and then their solutions."""
    from ..render.page import Leaf, to_booklet

    kind = kind_named(puzzles[0].puzzle.kind)
    leaves = [Leaf(new.difficulty, new.puzzle.picture(), new.solution.picture()) for new in puzzles]
    rules = kind.summary.replace("1 to N", f"1 to {leaves[0].puzzle.scene.values}")
    return to_booklet(kind.title.capitalize(), rules, leaves)


def _seeds(first: int | None) -> Iterator[int]:
    """The seed that was asked for, or a random one, and then others that follow from it."""
    if first is None:
        first = random.Random().getrandbits(32)
    yield first
    later = random.Random(f"after {first}")
    while True:
        yield later.getrandbits(32)


def _rows_and_columns(kind: Kind, size: Size | None) -> tuple[int, int]:
    if size is None:
        size = kind.default_size
    sides = size if isinstance(size, tuple | list) else (size, size)
    if isinstance(size, str) and (found := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", size)):
        sides = (int(found[1]), int(found[2] or found[1]))
    sizes = kind.sizes
    match sides:
        case [int(rows), int(columns)] if rows in sizes and columns in sizes:
            if rows != columns and not kind.oblong:
                raise PuzzleError(f"a {kind.title} puzzle is square, so its size cannot be {rows}x{columns}")
            return rows, columns
    known = f"{sizes[0]} to {sizes[-1]}" if isinstance(sizes, range) else ", ".join(map(str, sizes))
    raise PuzzleError(f"cannot make a {kind.title} puzzle of size {size}; the sizes are {known}")
