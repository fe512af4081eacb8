"""Terms as text for people: as `writeq/1` prints them, or as Python source."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from .values import Blob, Compound, Reserved, String, Var

# Text that is ready, or a value still to print with the highest operator priority that needs no brackets.
_Piece = str | tuple[Any, int]

_INFIX = {
    name: (priority, kind)
    for priority, kind, names in (
        (1200, "xfx", ":- --> =>"),
        (1100, "xfy", ";"),
        (1050, "xfy", "-> *->"),
        (700, "xfx", r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >= =@= \=@="),
        (600, "xfy", ":"),
        (500, "yfx", r"+ - /\ \/"),
        (400, "yfx", "* / // mod rem div << >>"),
        (200, "xfx", "**"),
        (200, "xfy", "^"),
    )
    for name in names.split()
}
_SYMBOLS = "+-*/\\^<>=~:.?@#&$"
_PREFIX_WORDS = {"dynamic", "discontiguous", "initialization", "multifile", "public", "table", "volatile"}
_BARE_ATOM = re.compile(rf"[a-z]\w*|(?!/\*|\.\Z)[{re.escape(_SYMBOLS)}]+|[!;]|\{{\}}", re.ASCII)
# Such a character can be in an atom, but cannot be written to a file or a terminal.
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPES = {code: f"\\x{code:X}\\" for code in (*range(32), 127)} | {9: r"\t", 10: r"\n", 92: "\\\\"}


def quoted(text: str, quote: str) -> str:
    """`text` between quotes, escaped so that Prolog reads it back as it is."""
    return quote + text.translate(_ESCAPES).replace(quote, "\\" + quote) + quote


def number(value: int | float | Fraction) -> str:
    """A number in Prolog's syntax."""
    if isinstance(value, float):
        text = float.__repr__(value)
        if special := {"inf": "1.0Inf", "-inf": "-1.0Inf", "nan": "1.5NaN"}.get(text):
            return special
        return text if "." in text else text.replace("e", ".0e")
    if value.denominator != 1:
        numerator, denominator = number(value.numerator), number(value.denominator)
        is_decimal = "x" not in numerator + denominator
        return f"{numerator}r{denominator}" if is_decimal else f"rdiv({numerator},{denominator})"
    # Python refuses to write very long integers in decimal.
    return f"{value.numerator:d}" if value.numerator.bit_length() < 2000 else hex(value.numerator)


def as_prolog(value: Any) -> str:
    """Any value that the bridge converts, in Prolog's syntax."""
    text: list[str] = []
    for piece in filter(None, _pieces(value, _prolog_pieces)):
        # `a- -1` must not run together into the operator `--`.
        glued = text and text[-1][-1] in _SYMBOLS and piece[0] in _SYMBOLS
        text.append(" " + piece if glued else piece)
    return _SURROGATE.sub(lambda found: f"\\x{ord(found[0]):X}\\", "".join(text))


def as_python(value: Any) -> str:
    """What `repr` gives, at any depth."""
    return "".join(_pieces(value, _python_pieces))


def _pieces(value: Any, expand: Callable[[Any, int], list[_Piece]]) -> Iterable[str]:
    pending: list[_Piece] = [(value, 1200)]
    while pending:
        piece = pending.pop()
        if isinstance(piece, str):
            yield piece
        else:
            pending.extend(reversed(expand(*piece)))


def _listed(values: Iterable[Any], separator: str = ",", priority: int = 999) -> list[_Piece]:
    return [piece for value in values for piece in (separator, (value, priority))][1:]


def _python_pieces(value: Any, _priority: int) -> list[_Piece]:
    if isinstance(value, Compound):
        return ["Term(", *_listed((value.name, *value.args), ", "), ")"]
    if isinstance(value, list):
        return ["[", *_listed(value, ", "), "]"]
    if isinstance(value, tuple) and len(value) > 1:
        return ["(", *_listed(value, ", "), ")"]
    if isinstance(value, Fraction):
        return [f"Fraction({number(value.numerator)}, {number(value.denominator)})"]
    return [number(value) if type(value) is int else repr(value)]


def _prolog_pieces(value: Any, priority: int) -> list[_Piece]:
    if isinstance(value, Compound):
        return _compound_pieces(value, priority)
    if isinstance(value, list):
        return ["[", *_listed(value), "]"]
    if isinstance(value, tuple):
        return ["(", *_listed(value, priority=998), ")"]
    text = _atomic(value)
    is_operator = text in _INFIX or text in _PREFIX_WORDS or not text.strip(_SYMBOLS)
    return [f"({text})" if is_operator and priority not in (999, 1200) else text]


def _compound_pieces(term: Compound, priority: int) -> list[_Piece]:
    if _is_list_cell(term):
        items: list[Any] = []
        tail: Any = term
        while _is_list_cell(tail):
            head, tail = tail.args
            items.append(head)
        return ["[", *_listed(items), "|", (tail, 999), "]"]
    if len(term.args) == 2 and term.name in _INFIX:
        own, kind = _INFIX[term.name]
        left, right = (min(own - (side == "x"), 1199) for side in kind[::2])
        operator = f" {term.name} " if term.name.isalpha() else term.name
        pieces: list[_Piece] = [(term.args[0], left), operator, (term.args[1], right)]
        return ["(", *pieces, ")"] if own > priority else pieces
    return [_atomic(term.name) + "(", *_listed(term.args), ")"]


def _is_list_cell(value: Any) -> bool:
    return isinstance(value, Compound) and value.name == "[|]" and len(value.args) == 2


def _atomic(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float | Fraction):
        return number(value)
    if isinstance(value, String):
        return quoted(value, '"')
    if isinstance(value, Var | Blob | Reserved):
        return str(value)
    if isinstance(value, str):
        return value if _BARE_ATOM.fullmatch(value) else quoted(value, "'")
    return repr(value)
