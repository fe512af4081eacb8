"""Values from Prolog as data that any JSON reader takes."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from .errors import ConversionError
from .terms import Reserved, Term, Var

# `json.dumps` recurses twice for each level of a compound, and refuses integers of more than 4,300 digits.
_MAX_DEPTH, _MAX_BITS = 200, 14_000


def json_form(value: Any, depth: int = 0, *, with_goals: bool = True) -> Any:
    """A constraint mentions its own variable, so the variables in one are written without their `goals`."""
    if depth > _MAX_DEPTH:
        raise ConversionError(f"the answer is nested more than {_MAX_DEPTH} deep, which is too deep for JSON")

    def inner(values: Any, with_goals: bool = with_goals) -> list[Any]:
        return [json_form(each, depth + 1, with_goals=with_goals) for each in values]

    match value:
        case str():
            return str(value)
        case int():
            return value if value.bit_length() <= _MAX_BITS else {"integer": hex(value)}
        case float():
            return value if math.isfinite(value) else {"float": str(value)}
        case Fraction():
            return dict(zip(("numerator", "denominator"), inner(value.as_integer_ratio())))
        case list():
            return inner(value)
        case tuple():
            return {"functor": ",", "args": inner((value[0], value[1] if len(value) == 2 else value[1:]))}
        case Var(name):
            goals = inner(value.goals, with_goals=False) if with_goals else []
            return {"var": name, "goals": goals} if goals else {"var": name}
        case Term(Reserved("dict"), (_, pairs)):
            return dict(zip([str(pair.args[0]) for pair in pairs], inner(pair.args[1] for pair in pairs)))
        case Term(name, args):
            return {"functor": str(name), "args": inner(args)}
    raise ConversionError(f"a value of type {type(value).__name__} is not one that Prolog gives")
