"""Calling `prolog/core/` about a puzzle."""

from __future__ import annotations

from typing import Any

from ..engine import pool
from .kind import kind_named
from .values import Puzzle


def ask(predicate: str, puzzle: Puzzle, *arguments: Any, needs: tuple[str, ...], timeout: float | None) -> Any:
    """The output of `predicate(Kind, Puzzle, arguments..., Out)`.

    `needs` are the files that it uses, with `{}` for the puzzle's folder. They are loaded before the
    clock starts, so that a time limit is spent on the puzzle.
    """
    with pool.borrow(*(file.format(puzzle.kind) for file in needs)) as prolog:
        term = kind_named(puzzle.kind).to_term(puzzle)
        return prolog.call(predicate, puzzle.kind, term, *arguments, timeout=timeout)
