"""What a predicate must not, or must, use. Its source is read, and its cases are watched as they run."""

from __future__ import annotations

from typing import Any

from ....engine.sources import prolog_path
from ....engine.terms import String
from ....source.outline import Indicator
from ...failures import Failure
from ...workspace.sandbox import contained
from .case_runner import CaseRunner
from .cases import Cases
from .definition import RECURSION, Predicate


def broken_rule(predicate: Predicate, runner: CaseRunner, cases: Cases) -> Failure | None:
    """The first rule that the predicate breaks.

    A student may write their own version of a forbidden library predicate, but may not call a forbidden one
    of the tested predicates.
    """
    if not predicate.forbid and not predicate.require:
        return None
    project = runner.goals.project
    with project.sandbox.fresh(), project.sandbox.capture():
        rows = project.sandbox.prolog.call("pysolve_uses:uses", *predicate.indicator) or []
    others = set(cases.assignment.predicates) - {predicate.indicator}
    recursive = [callee for _, callee, kind, _, _ in rows if kind == "recursive"]
    own_file = prolog_path(project.submission.project)
    lines = [line for *_, file, line in rows if file == own_file]

    def written(rule: Indicator | str, own_counts: bool) -> list[int]:
        """The lines of the clauses that use it, with 0 for one in another file."""
        return [
            line if file == own_file else 0
            for _, callee, kind, file, line in rows
            if (
                kind == "recursive"
                if rule == RECURSION
                else tuple(callee) == rule and (own_counts or kind == "library")
            )
        ]

    def is_called(rule: Indicator | str, own_counts: bool) -> object:
        """Whether a case uses it: "yes", "no", or "maybe" where that cannot be seen."""
        tried = [case for test in predicate.marked_tests for case in cases.of(test)]
        goals = [[String(case.text), case.judging.answers, runner.budget(case)] for case in tried]
        watched = [RECURSION, recursive] if rule == RECURSION else [list(rule), own_counts]
        with contained(), project.sandbox.fresh(), project.sandbox.capture():
            return project.sandbox.prolog.call("pysolve_watching:is_used", *watched, goals, timeout=tried[0].timeout)
        return "maybe"

    for rule in predicate.forbid:
        if (offences := written(rule, rule in others)) or is_called(rule, rule in others) == "yes":
            path = _calls_to(predicate.indicator, rule, rows) if offences else []
            names = [_in_words(predicate.indicator), *(_in_words(tuple(callee)) for _, callee, *_ in path)]
            through = f": {names[0]} calls {', which calls '.join(names[1:])}" if len(path) > 1 else ""
            on_the_way = [line for *_, file, line in path if file == own_file]
            suspects = project.source.clauses_at(on_the_way or lines)[:3]
            message = f"it uses {_in_words(rule)}, which is not allowed here{through}"
            return Failure("failed", message, suspects=suspects)
    for rule in predicate.require:
        is_written, seen = bool(written(rule, own_counts=True)), is_called(rule, own_counts=True)
        if seen == "no" or (seen != "yes" and not is_written):
            message = f"it must use {_in_words(rule)}, and {'no case reaches that' if is_written else 'does not'}"
            return Failure("failed", message, suspects=project.source.clauses_at(lines)[:1])
    return None


def _calls_to(start: Indicator, rule: Indicator | str, rows: list[Any]) -> list[Any]:
    """The rows of the calls that lead from `start` to what the rule names. They come in breadth-first order."""
    paths: dict[object, list[Any]] = {start: []}
    for row in rows:
        caller, callee, kind = tuple(row[0]), tuple(row[1]), row[2]
        path = [*paths.get(caller, []), row]
        if callee == rule or (rule == RECURSION and kind == "recursive"):
            return path
        paths.setdefault(callee, path)
    return []


def _in_words(rule: Indicator | str) -> str:
    return rule if isinstance(rule, str) else f"{rule[0]}/{rule[1]}"
