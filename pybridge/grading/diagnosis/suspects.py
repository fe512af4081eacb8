"""Which clauses of a project a failure points to.

Two kinds of evidence are used. One is the smallest call, made on the way to the failure, whose answer differs
from the model's. The other is spectrum-based fault localisation: a clause is suspect when failing cases use it
and passing ones do not, which the Ochiai coefficient measures.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ...engine.terms import String
from ...source.outline import Indicator
from ..suites.assignment.goals import GoalRunner
from ..suites.assignment.reference import Case
from ..workspace.sandbox import contained

MOST_SUSPECTS = 3
_LEAST_BUDGET = 20_000  # inferences for each watched goal


class Use(NamedTuple):
    """The clauses whose head matched a call of one goal's, and those whose body then succeeded."""

    entered: set[int]
    finished: set[int]


class Coverage(NamedTuple):
    clauses: list[tuple[int, Indicator]]  # the line and the predicate of each
    uses: list[Use]  # for each goal


def coverage(runner: GoalRunner, goals: Sequence[str], mode: str, budget: int, timeout: float) -> Coverage | None:
    """None if the project's code stopped the run."""
    with contained(), runner.sandbox.fresh(), runner.sandbox.capture():
        clauses = runner.prolog.call("pysolve_coverage:project_clauses")
        texts = list(map(String, goals))
        uses = runner.prolog.call("pysolve_coverage:clauses_used", texts, mode, budget, timeout=timeout)
        return Coverage([(line, (name, arity)) for line, name, arity in clauses], [Use(*map(set, use)) for use in uses])
    return None


def suspects(
    runner: GoalRunner,
    failing: Sequence[Case],
    passing: Sequence[Case],
    differing: tuple[Indicator, Case] | None,
    cleared: Callable[[Indicator], bool],
    predicate: Indicator,
) -> list[int]:
    """The first lines of the likeliest clauses.

    The first of `failing` is the case that the report shows, and `differing` the smallest call that it makes
    that goes wrong. A predicate is `cleared` if it passes tests of its own.
    """
    cases = [*([differing[1]] if differing else []), *failing, *passing]
    # A goal that loops shows its clauses long before its budget ends.
    budget = _LEAST_BUDGET + 50 * max(case.model.inferences for case in cases)
    found = coverage(runner, [case.text for case in cases], failing[0].judging.answers, budget, failing[0].time_limit)
    if found is None:
        return []
    clauses, uses = found
    in_call = uses.pop(0).entered if differing else set()
    bad, good = uses[: len(failing)], uses[len(failing) :]
    shown = bad[0].entered
    reached = {clauses[number][1] for number in shown} | {predicate}
    blameless = {one for one in reached if one != predicate and cleared(one)}

    def ochiai(uses_it: Callable[[Use], bool]) -> float:
        in_bad, in_good = sum(map(uses_it, bad)), sum(map(uses_it, good))
        return in_bad / math.sqrt(len(bad) * (in_bad + in_good)) if in_bad else 0.0

    def score(number: int) -> float:
        siblings = {other for other, clause in enumerate(clauses) if clause[1] == clauses[number][1]}
        of_predicate = ochiai(lambda use: not siblings.isdisjoint(use.entered))
        if not any(number in use.finished for use in uses):
            # A clause that never succeeds is dead code, although its predicate is called: its head or a test is wrong.
            return max(of_predicate, 0.5) + 0.01
        by_use = max(ochiai(lambda use: number in use.entered), ochiai(lambda use: number in use.finished))
        return by_use if number in shown else max(by_use, of_predicate) / 2

    # Where no head matches, no clause of that predicate is entered, so those never entered stay in the running.
    ever_entered = {clauses[number][1] for use in uses for number in use.entered}
    callers: Collection[Indicator] = reached | ever_entered | ({differing[0]} if differing else set())
    candidates = [number for number, (_, owner) in enumerate(clauses) if owner in callers and owner not in blameless]
    ranked = sorted(candidates, key=lambda number: -score(number))
    if differing:
        near = [number for number in ranked if clauses[number][1] == differing[0]]
        near.sort(key=lambda number: -(score(number) + (0.2 if number in in_call else 0)))
        ranked = near[:2] + [number for number in ranked if number in in_call][:1] + ranked
    return list(dict.fromkeys(clauses[number][0] for number in ranked))[:MOST_SUSPECTS]
