"""Call SWI-Prolog from Python, and solve logic puzzles with it.

Names are imported on first use, so that importing this package starts nothing and costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from . import course
    from .engine.asynchronous import AsyncProlog
    from .engine.boards import blanks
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
    from .grading.api import check, mark, report
    from .grading.records import CheckError
    from .grading.suites.assignment.definition import Assignment
    from .puzzles.batch import solve_many
    from .puzzles.explaining import explain
    from .puzzles.generating import generate
    from .puzzles.hinting import hint
    from .puzzles.reading import read_puzzles
    from .puzzles.solving import count, solutions, solve, verify

__all__ = [
    "Assignment",
    "AsyncProlog",
    "CheckError",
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
    "blanks",
    "check",
    "count",
    "course",
    "explain",
    "generate",
    "hint",
    "mark",
    "read_puzzles",
    "report",
    "solutions",
    "solve",
    "solve_many",
    "verify",
]

# The module that defines each name, but for Prolog's errors.
_HOMES = {
    "Assignment": "grading.suites.assignment.definition",
    "AsyncProlog": "engine.asynchronous",
    "CheckError": "grading.records",
    "Prolog": "engine.session",
    "PuzzleError": "formats.errors",
    "blanks": "engine.boards",
    "check": "grading.api",
    "count": "puzzles.solving",
    "explain": "puzzles.explaining",
    "generate": "puzzles.generating",
    "hint": "puzzles.hinting",
    "mark": "grading.api",
    "read_puzzles": "puzzles.reading",
    "report": "grading.api",
    "solutions": "puzzles.solving",
    "solve": "puzzles.solving",
    "solve_many": "puzzles.batch",
    "verify": "puzzles.solving",
    **dict.fromkeys(("String", "Term", "Var"), "engine.terms"),
}


def __getattr__(name: str) -> Any:
    if name == "course":
        return importlib.import_module(".course", __name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f".{_HOMES.get(name, 'engine.errors')}", __name__), name)
    return value


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for `%load_ext pybridge`."""
    from . import notebook

    notebook.load_ipython_extension(shell)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
