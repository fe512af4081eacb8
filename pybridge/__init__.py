"""Call SWI-Prolog from Python, and solve logic puzzles with it.

Names are imported on first use, so that importing this package starts nothing and costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from . import course
    from .engine.errors import (
        ConversionError,
        LoadError,
        LoadMessage,
        PrologError,
        PrologExit,
        PrologNotFound,
        PrologResourceError,
        PrologTimeout,
    )
    from .engine.session import Prolog
    from .engine.terms import String, Term, Var
    from .formats.errors import PuzzleError
    from .puzzles.batch import solve_many
    from .puzzles.explaining import explain
    from .puzzles.generating import generate
    from .puzzles.reading import read_puzzles
    from .puzzles.solving import count, solutions, solve, verify

__all__ = [
    "ConversionError",
    "LoadError",
    "LoadMessage",
    "Prolog",
    "PrologError",
    "PrologExit",
    "PrologNotFound",
    "PrologResourceError",
    "PrologTimeout",
    "PuzzleError",
    "String",
    "Term",
    "Var",
    "count",
    "course",
    "explain",
    "generate",
    "read_puzzles",
    "solutions",
    "solve",
    "solve_many",
    "verify",
]

# Cheapest first.
_HOMES = (
    "engine.errors",
    "engine.terms",
    "formats.errors",
    "engine.session",
    "puzzles.reading",
    "puzzles.solving",
    "puzzles.batch",
    "puzzles.generating",
    "puzzles.explaining",
)


def __getattr__(name: str) -> Any:
    if name == "course":
        return importlib.import_module(".course", __name__)
    if name in __all__:
        for home in _HOMES:
            if value := getattr(importlib.import_module(f".{home}", __name__), name, None):
                globals()[name] = value
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
