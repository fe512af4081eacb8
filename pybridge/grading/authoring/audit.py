"""How good an assignment's tests are: what they make the model do, and which faults in it they miss."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable

from ...batch import in_order
from ...engine.terms import String
from ...source.tokens import Clause
from ..records import clipped
from ..runner import Runner
from ..suites.assignment.case_runner import CaseRunner
from ..suites.assignment.cases import Cases
from ..suites.assignment.definition import Predicate
from ..suites.assignment.rules import broken_rule
from ..workspace.project import open_project
from ..workspace.sandbox import contained
from ..workspace.submission import Submission
from .mutants import Mutant, mutants

MOST_MUTANTS = 200


@dataclasses.dataclass
class Audit:
    counts: dict[Predicate, tuple[int, int]]  # its cases, and how many of those the model succeeds on
    problems: list[str]  # these make the audit fail
    remarks: list[str]
    clauses: int = 0
    unused: list[Clause] = dataclasses.field(default_factory=list)
    mutants: int = 0
    survivors: list[Mutant] = dataclasses.field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.problems and not self.unused


def audit(runner: Runner, jobs: int, advance: Callable[[int, float], None]) -> Audit:
    """`advance` is told how many mutants have been tried, and what share of them that is."""
    cases, model = runner.cases, runner.cases.reference.goals.project
    found = Audit({}, [], [])
    for predicate in cases.suite.predicates:
        made = [case for test in predicate.tests for case in cases.of(test)]
        found.counts[predicate] = len(made), sum(case.model.answers > 0 for case in made)
        faults = [(test, cases.faults[test]) for test in predicate.tests if test in cases.faults]
        for test, fault in faults:
            verb = "overruns" if fault.status == "timeout" else "raises"
            found.problems.append(f"{test.place}: the model {verb} on {clipped(fault.goal, 300)}: {fault.message}")
        if not faults and not found.counts[predicate][1]:
            found.problems.append(f"{predicate.place}: the model fails on every case of {predicate.label}")
        found.remarks += cases.rejections(predicate)
        if not faults and (broken := broken_rule(predicate, CaseRunner(model, cases), cases)):
            found.remarks.append(f"{predicate.place}: the model would fail {predicate.label}: {broken.message}")
    if cases.faults:  # the cases are incomplete, so the other figures would mislead
        return found

    found.clauses, unused = _unused_lines(cases)
    found.unused = list(model.source.clauses_at(unused))
    tried = _spread([mutant for mutant in mutants(model.source.text) if mutant.clause_line not in unused])
    found.mutants = len(tried)
    verdicts = in_order(functools.partial(_survives, runner), tried, jobs)
    for count, (mutant, survives) in enumerate(zip(tried, verdicts), 1):
        if survives:
            found.survivors.append(mutant)
        advance(count, count / len(tried))
    return found


def _unused_lines(cases: Cases) -> tuple[int, list[int]]:
    """How many clauses the model has, and the lines of those that no case runs to their end."""
    used: set[int] = set()
    model = cases.reference.goals
    model.sandbox.need("coverage")
    lines = model.prolog.call("pysolve_coverage:clause_lines")
    for test in (test for predicate in cases.suite.predicates for test in predicate.tests):
        goals = [String(case.text) for case in cases.of(test)]
        # A model that keeps state must start afresh for each case, as it did when its answers were taken.
        for batch in [[goal] for goal in goals] if model.keeps_state else [goals]:
            with contained(), model.sandbox.fresh(), model.sandbox.capture():
                arguments = batch, test.judging.answers
                used.update(model.prolog.call("pysolve_coverage:clauses_used", *arguments, timeout=100 * test.timeout))
    return len(lines), [line for number, line in enumerate(lines) if number not in used]


def _spread(every: list[Mutant]) -> list[Mutant]:
    if len(every) <= MOST_MUTANTS:
        return every
    return [every[number * len(every) // MOST_MUTANTS] for number in range(MOST_MUTANTS)]


def _survives(runner: Runner, mutant: Mutant) -> bool:
    """Whether a mutant would get full marks."""
    cases = runner.cases
    # The predicate that was last defined above the change is the likeliest to notice it.
    above = "\n".join(["", *mutant.text.split("\n")[: mutant.clause_line]])
    predicates = sorted(cases.suite.predicates, key=lambda predicate: -above.rfind(f"\n{predicate.name}"))
    tests = [test for predicate in predicates for test in predicate.marked_tests]
    submission = Submission.of(cases.assignment.model_file)._replace(text=mutant.text)
    with contained(), open_project(submission, runner.plan.setting) as project:
        if project.is_loaded and not project.errors:
            tried = CaseRunner(project, cases)
            return not any(tried.first_failure(test.predicate, cases.of(test), budgeted=True) for test in tests)
    return False
