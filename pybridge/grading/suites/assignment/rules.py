"""What a predicate must not, or must, use. Its source is read, and its cases are watched as they run."""

from __future__ import annotations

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
    recursive = [callee for callee, kind, _, _ in rows if kind == "recursive"]
    lines = [line for _, _, file, line in rows if file == prolog_path(project.submission.project)]

    def written(rule: Indicator | str, own_counts: bool) -> list[int]:
        """The lines of the clauses that use it, with 0 for one in another file."""
        return [
            line if file == prolog_path(project.submission.project) else 0
            for callee, kind, file, line in rows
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
            suspects = project.source.clauses_at(offences or lines)[:3]
            return Failure("failed", f"it uses {_in_words(rule)}, which is not allowed here", suspects=suspects)
    for rule in predicate.require:
        is_written, seen = bool(written(rule, own_counts=True)), is_called(rule, own_counts=True)
        if seen == "no" or (seen != "yes" and not is_written):
            message = f"it must use {_in_words(rule)}, and {'no case reaches that' if is_written else 'does not'}"
            return Failure("failed", message, suspects=project.source.clauses_at(lines)[:1])
    return None


def _in_words(rule: Indicator | str) -> str:
    return rule if isinstance(rule, str) else f"{rule[0]}/{rule[1]}"
