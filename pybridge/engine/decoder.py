"""Prolog's replies to Python values. `prolog/bridge/codec.pl` describes the format."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .errors import PrologResourceError, unreadable_reply
from .terms import Term
from .values import Blob, PlainName, Reserved, String, Var

_INTEGER, _ATOM, _COMPOUND, _LIST, _TUPLE, _STRING, _VARIABLE, _FLOAT, _RATIO, _BLOB, _RESERVED, _PLAIN = range(12)
_parse_json = json.JSONDecoder(strict=False).raw_decode
_is_numbers = re.compile(r"[][0-9, -]*").fullmatch
# Python takes a time that grows with the square of a ratio's size to put it in its lowest terms.
_LARGEST_RATIO_BITS = 2**20


def decode(reply: str | bytearray, known: Sequence[Var] = ()) -> Any:
    """The term in `reply`. Variables of the request that are still unbound come back as themselves."""
    try:
        text = reply if isinstance(reply, str) else reply.decode(errors="surrogatepass")
        if text[0] == "=":
            return _flat(text)
        (term, constraints), variables = _evaluate(text, known)
        if not variables:
            return term
        goals: dict[Var, list[Any]] = {}
        for goal, constrained in constraints:
            for variable in constrained:
                if type(variable) is not Var:
                    raise TypeError
                goals.setdefault(variable, []).append(goal)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        raise unreadable_reply() from None
    for variable in variables.values():
        variable._goals = tuple(goals.get(variable, ()))
    return term


def _flat(reply: str) -> Any:
    """JSON with nothing but lists, integers, and strings without escapes."""
    if "\\" in reply or not _is_numbers("".join(reply.split('"')[::2]), 1):
        raise ValueError
    return _parse_json(reply, 1)[0]


def _evaluate(reply: str, known: Sequence[Var]) -> tuple[list[Any], dict[int, Var]]:
    tokens, at = _parse_json(reply)
    if not _is_numbers(reply, 0, at):
        raise ValueError
    variables: dict[int, Var] = {}
    stack: list[Any] = []
    push = stack.append
    for token in tokens:
        if type(token) is list:
            push(token)
            continue
        tag, size = token & 15, token >> 4
        if tag == _INTEGER:
            push(size)
        elif size < 0:  # it would read the same text again, any number of times
            raise ValueError
        elif tag == _ATOM:
            push(reply[at : at + size])
            at += size
        elif tag == _COMPOUND:
            start = len(stack) - size - 1
            stack[start:] = (Term(*stack[start:]),)
        elif tag == _TUPLE and size > 1:
            stack[-size:] = (tuple(stack[-size:]),)
        elif tag == _LIST:
            stack[-size:] = (stack[-size:],)
        elif tag == _VARIABLE:
            if size not in variables:
                variables[size] = copy.copy(known[size]) if size < len(known) else Var()
            push(variables[size])
        else:
            push(_FROM_TEXT[tag](reply[at : at + size]))
            at += size
    return stack, variables


def _ratio(text: str) -> int | Fraction:
    numerator, denominator = (int(part, 16) for part in text.split())
    if min(numerator.bit_length(), denominator.bit_length()) > _LARGEST_RATIO_BITS:
        message = "the answer holds a rational whose two parts both have over 315,000 digits"
        raise PrologResourceError(message, Term("resource_error", "answer_size"))
    return numerator if denominator == 1 else Fraction(numerator, denominator)


_FROM_TEXT: dict[int, Any] = {
    _STRING: String,
    _FLOAT: float,
    _RATIO: _ratio,
    _BLOB: Blob,
    _RESERVED: Reserved,
    _PLAIN: PlainName,
}
