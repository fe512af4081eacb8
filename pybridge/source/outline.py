"""What Prolog source defines, calls and loads, found without running it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping

from ..engine import pool
from ..engine.errors import PrologError, PrologNotFound
from ..engine.terms import String

Indicator = tuple[str, int]  # a predicate's name and arity


@dataclasses.dataclass(frozen=True)
class Outline:
    defined: tuple[Indicator, ...] = ()  # in the order of the file, without those inside plunit units
    stubs: frozenset[Indicator] = frozenset()  # those whose clauses only fail, raise or accept anything
    has_rules: bool = False
    tests: tuple[Indicator, ...] = ()  # a name for each plunit test, which is a key of `calls`
    calls: Mapping[Indicator, frozenset[Indicator]] = dataclasses.field(default_factory=dict)
    library: frozenset[Indicator] = frozenset()  # those of the called predicates that Prolog or a library has
    loads: tuple[str, ...] = ()  # the names of files, as it spells them
    is_module: bool = False

    def needs(self, callers: Iterable[Indicator]) -> frozenset[Indicator]:
        """What these predicates call, directly or through others of this file, and the file does not define."""
        reached, pending = set(), list(callers)
        while pending:
            if (predicate := pending.pop()) not in reached:
                reached.add(predicate)
                pending += self.calls.get(predicate, ())
        return frozenset(reached - self.calls.keys())


def outline(text: str) -> Outline:
    """Clauses with syntax errors are passed over. So is a whole text that is binary, or too much to read."""
    if "\0" in text or not text.strip():
        return Outline()
    try:
        with pool.borrow("checker/outline") as prolog, prolog.capture():
            rows, library, loads, is_module = prolog.call("pysolve_outline:outline", String(text), timeout=60)
    except PrologError as error:
        if isinstance(error, PrologNotFound) or error.term == "closed":
            raise
        return Outline()

    def heads(*kinds: str) -> tuple[Indicator, ...]:
        return tuple(dict.fromkeys((name, arity) for kind, name, arity, _ in rows if kind in kinds))

    calls: dict[Indicator, frozenset[Indicator]] = {}
    for _, name, arity, called in rows:
        calls[name, arity] = calls.get((name, arity), frozenset()).union(map(tuple, called))
    return Outline(
        defined=heads("fact", "rule", "stub"),
        stubs=frozenset(heads("stub")).difference(heads("fact", "rule")),
        has_rules=bool(heads("rule")),
        tests=heads("test"),
        calls=calls,
        library=frozenset(map(tuple, library)),
        loads=tuple(loads),
        is_module=is_module == "true",
    )
