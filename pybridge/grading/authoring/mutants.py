"""Copies of a program that each have one small fault."""

from __future__ import annotations

from typing import NamedTuple

from ...engine import pool
from ...engine.terms import String


class Mutant(NamedTuple):
    text: str
    clause_line: int  # where the changed clause starts
    line: int  # where the change is
    before: str  # that line, as it was and as it is
    after: str


def mutants(text: str) -> list[Mutant]:
    """Each changes one line, and leaves the others where they are."""
    with pool.borrow("checker/mutants") as prolog:
        mutations = prolog.call("pysolve_mutants:mutations", String(text), timeout=300)
    found = []
    for clause_line, start, end, parts in mutations:
        if "\n" in text[start:end]:
            continue
        replacement = "".join(part if isinstance(part, str) else text[part[0] : part[1]] for part in parts)
        if replacement == "mod":  # a word needs spaces where the symbol did not
            replacement = " mod "
        changed, line = text[:start] + replacement + text[end:], text.count("\n", 0, start) + 1
        before, after = (version.split("\n")[line - 1].strip() for version in (text, changed))
        found.append(Mutant(changed, clause_line, line, before, after))
    return sorted(found, key=lambda mutant: mutant.line)
