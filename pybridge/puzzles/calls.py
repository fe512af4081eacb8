"""Calling `prolog/core/` about a puzzle."""

from __future__ import annotations

import functools
from typing import Any

from ..engine import pool
from ..engine.session import Prolog
from ..engine.terms import Term
from ..paths import PROLOG
from .kind import kind_named
from .values import Puzzle


def ask(predicate: str, puzzle: Puzzle, *arguments: Any, needs: tuple[str, ...], timeout: float | None) -> Any:
    """The output of `predicate(Kind, Puzzle, arguments..., Out)`.

    `needs` are the files that it uses, with `{}` for the puzzle's folder. They are loaded before the
    clock starts, so that a time limit is spent on the puzzle.
    """
    with pool.borrow(*(file.format(puzzle.kind) for file in needs)) as prolog:
        term = kind_named(puzzle.kind).to_term(puzzle)
        return call_in_symbols(prolog, puzzle, predicate, puzzle.kind, term, *arguments, timeout=timeout)


def call_in_symbols(prolog: Prolog, puzzle: Puzzle, predicate: str, *inputs: Any, timeout: float | None = None) -> Any:
    """Call "module:name". If the puzzle is written in letters, so are the values in the sentences that it gives."""
    if not puzzle.details.symbols:
        return prolog.call(predicate, *inputs, timeout=timeout)
    module, _, name = predicate.partition(":")
    goal = Term(":", module, Term(name, *inputs))
    return prolog.call("core_words:with_symbols", list(puzzle.details.symbols), goal, timeout=timeout)


@functools.cache
def has_part(kind: str, part: str) -> bool:
    """Whether the puzzle has that one of the Prolog files that `prolog/core/protocol.pl` lists."""
    return (PROLOG / kind / f"{part}.pl").exists()


def solver_files(kind: str) -> tuple[str, str]:
    """The files that solving uses. A puzzle with no solver of its own is solved from its rules."""
    part = "solver" if has_part(kind, "solver") else "rules"
    return "core/puzzles", f"{kind}/{part}"
