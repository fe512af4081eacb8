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
    "String",
    "Term",
    "Var",
    "course",
]

# Cheapest first.
_HOMES = ("engine.errors", "engine.terms", "engine.session")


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
