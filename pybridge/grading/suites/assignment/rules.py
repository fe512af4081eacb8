"""What a predicate must not, or must, use."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ....engine.sources import spelled
from ...records import Failure
from ...workspace.outline import Indicator
from ...workspace.project import Project
from .definition import RECURSION, Predicate


class _Use(NamedTuple):
    caller: str  # a key for a call with its arguments
    call: str
    callee: Indicator
    is_own: bool  # the student defines the callee
    line: int | None  # in the project's own file


def broken_rule(predicate: Predicate, project: Project, tested: Collection[Indicator]) -> Failure | None:
    """The first rule that the predicate breaks.

    A student may write their own version of a forbidden library predicate, but may not call a forbidden one
    of the `tested` predicates.
    """
    if not predicate.forbid and not predicate.require:
        return None
    with project.sandbox.fresh(), project.sandbox.capture():
        rows = project.sandbox.prolog.call("pysolve_uses:uses", predicate.name, predicate.arity) or []
    file = spelled(project.layout.project)
    uses = [
        _Use(caller, call, tuple(callee), is_own == "true", line if place == file else None)
        for caller, call, callee, is_own, place, line in rows
    ]
    callees: dict[str, set[str]] = {}
    for use in uses:
        if use.is_own:
            callees.setdefault(use.caller, set()).add(use.call)
    recursive = [use for use in uses if use.is_own and _reaches(use.call, use.caller, callees)]
    others = set(tested) - {(predicate.name, predicate.arity)}

    for rule in predicate.forbid:
        named = (use for use in uses if use.callee == rule and (not use.is_own or use.callee in others))
        if offences := recursive if rule == RECURSION else list(named):
            lines = list(dict.fromkeys(use.line for use in offences if use.line))
            suspects = tuple(map(project.source.clause_at, lines[:3]))
            return Failure("failed", f"it uses {_spelled(rule)}, which is not allowed here", suspects=suspects)
    for rule in predicate.require:
        if not (recursive if rule == RECURSION else any(use.callee == rule for use in uses)):
            lines = list(dict.fromkeys(use.line for use in uses if use.line))
            suspects = tuple(map(project.source.clause_at, lines[:1]))
            return Failure("failed", f"it must use {_spelled(rule)}, and does not", suspects=suspects)
    return None


def _reaches(start: str, target: str, callees: Mapping[str, set[str]]) -> bool:
    seen, pending = {start}, [start]
    while pending:
        new = callees.get(pending.pop(), set()) - seen
        seen |= new
        pending += new
    return target in seen


def _spelled(rule: Indicator | str) -> str:
    return rule if isinstance(rule, str) else f"{rule[0]}/{rule[1]}"
