"""How good an assignment's tests are: what they make the model do, and which faults in it they miss."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

from ...batch import in_order
from ..diagnosis.suspects import coverage
from ..records import Clause, Report, clipped
from ..runner import Checker
from ..suites.assignment.definition import Predicate
from ..suites.assignment.rules import broken_rule
from ..suites.assignment.runner import UNLIMITED
from ..suites.assignment.suite import AssignmentSuite
from ..suites.assignment.trials import Trials
from ..workspace.project import open_project
from ..workspace.sandbox import contained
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


def audit(checker: Checker, jobs: int, advance: Callable[[int, float], None]) -> Audit:
    """`advance` is told how many mutants have been tried, and what share of them that is."""
    suite = checker.suite
    assert isinstance(suite, AssignmentSuite)
    cases, model = suite.cases, suite.cases.reference.runner.project
    found = Audit({}, [], [])
    for predicate in suite.predicates:
        made = [case for test in predicate.tests for case in cases.of(test)]
        found.counts[predicate] = len(made), sum(case.model.answers > 0 for case in made)
        faults = [(test, cases.faults[test]) for test in predicate.tests if test in cases.faults]
        for test, fault in faults:
            verb = "overruns" if fault.status == "timeout" else "raises"
            found.problems.append(f"{test.place}: the model {verb} on {clipped(fault.goal, 300)}: {fault.message}")
        if not faults and not found.counts[predicate][1]:
            found.problems.append(f"{predicate.place}: the model fails on every case of {predicate.label}")
        found.remarks += [
            f"{test.place}: the judge rejects the model's answer to {cases.rejected[test]}"
            for test in predicate.tests
            if test in cases.rejected
        ]
        if broken := broken_rule(predicate, model, suite.assignment.predicates):
            found.remarks.append(f"{predicate.place}: the model would fail {predicate.label}: {broken.message}")
    if cases.faults:  # the cases are incomplete, so the other figures would mislead
        return found

    found.clauses, unused = _unused_lines(suite)
    found.unused = [model.source.clause_at(line) for line in unused]
    tried = _spread([mutant for mutant in mutants(model.source.text) if mutant.clause_line not in unused])
    found.mutants = len(tried)
    for count, (mutant, survives) in enumerate(
        zip(tried, in_order(functools.partial(_survives, checker), tried, jobs)), 1
    ):
        if survives:
            found.survivors.append(mutant)
        advance(count, count / len(tried))
    return found


def _unused_lines(suite: AssignmentSuite) -> tuple[int, list[int]]:
    """How many clauses the model has, and the lines of those that no case runs to their end."""
    lines: list[int] = []
    used: set[int] = set()
    for test in (test for predicate in suite.predicates for test in predicate.tests):
        goals = [case.text for case in suite.cases.of(test)]
        # A model that keeps state must start afresh for each case, as it did when its answers were taken.
        batches = [[goal] for goal in goals] if suite.cases.reference.runner.keeps_state else [goals]
        for batch in batches:
            if seen := coverage(
                suite.cases.reference.runner, batch, test.judging.answers, UNLIMITED, 100 * test.timeout
            ):
                lines = [line for line, _ in seen.clauses]
                used.update(*(use.finished for use in seen.uses))
    return len(lines), [line for number, line in enumerate(lines) if number not in used]


def _spread(every: list[Mutant]) -> list[Mutant]:
    if len(every) <= MOST_MUTANTS:
        return every
    return [every[number * len(every) // MOST_MUTANTS] for number in range(MOST_MUTANTS)]


def _survives(checker: Checker, mutant: Mutant) -> bool:
    """Whether a mutant would get full marks."""
    suite = checker.suite
    assert isinstance(suite, AssignmentSuite)
    layout = dataclasses.replace(checker.layout(suite.assignment.model_file), text=mutant.text)
    report = Report("", Fraction(0))
    with contained(), open_project(layout, checker.rules, report) as project:
        if project and not report.errors:
            trials = Trials(project, suite.cases)
            tests = itertools.chain.from_iterable(one.marked_tests for one in _nearest_first(suite, mutant))
            return not any(trials.first_failure(test.predicate, suite.cases.of(test), thrifty=True) for test in tests)
    return False


def _nearest_first(suite: AssignmentSuite, mutant: Mutant) -> Iterator[Predicate]:
    """The predicate that was last defined above the change is the likeliest to notice it."""
    above = "\n".join(mutant.text.split("\n")[: mutant.clause_line])
    return iter(sorted(suite.predicates, key=lambda predicate: -f"\n{above}".rfind(f"\n{predicate.name}")))
