"""Running cases on one project, within limits."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from ...engine.errors import PrologError, PrologResourceError, PrologTimeout
from ...engine.output import Output
from ...engine.terms import String, Term
from ..results import Failure, clipped
from ..sandbox import Sandbox, contained, failure_of, printed, unknown_procedure
from .fairness import judge
from .predicates import PREDICATES
from .reference import UNLIMITED, Case

_MOST_FURTHER_ANSWERS = 5


class Trials:
    """Besides judging, it keeps what it notices on the way.

    Only the clock limits a project until it first overruns. From then on a goal also has a budget of
    inferences, which ends a loop in a fraction of the time and does not depend on the machine's load.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        with contained(), sandbox.capture():
            sandbox.prolog.holds("pysolve_harness:preload_libraries")
        self.sandbox = sandbox
        self.printing: dict[str, str] = {}  # a sample, by predicate
        self.open_cases: set[Case] = set()  # those that left a choice point
        self.bridges_reordered = False
        self.remembers: Case | None = None  # right alone, but wrong after other cases
        self._overran = False
        self._is_quick = True
        self._stalled: set[str] = set()  # predicates that only the clock has stopped
        self._most_inferences = 0

    def first_failure(self, cases: Sequence[Case], *, frugal: bool = False) -> Failure | None:
        """Cases share a copy of the project, for speed, but one that fails is tried again in its own."""
        start = self._passed_at_once(cases) if len(cases) > 1 and self._is_quick else 0
        suspect = None
        while start < len(cases):
            with self.sandbox.fresh():
                for index in range(start, len(cases)):
                    if failure := self._attempt(cases[index], frugal):
                        break
                    if index == suspect:
                        self.remembers = self.remembers or cases[index]
                else:
                    return None
            if index == start:
                return failure
            start = suspect = index
        return None

    def first_backtracking_failure(self, cases: Sequence[Case]) -> Failure | None:
        """The first case that misbehaves when asked for more; but a wrong answer outranks a repeated one."""
        repeated = None
        for case in cases:
            with self.sandbox.fresh():
                failure = self._backtrack(case)
            if failure and failure.actual != case.expected:
                return failure
            repeated = repeated or failure
        return repeated

    def calls_made(self, goal: str, caller: str) -> dict[str, list[list[str]]]:
        """The inputs that a goal passes to the other fifteen predicates, by predicate."""
        others = [[one.name, one.arity, one.inputs] for one in PREDICATES.values() if one.name != caller]
        calls: dict[str, list[list[str]]] = {}
        with contained(), self.sandbox.fresh():
            self.sandbox.prolog.holds("pysolve_harness:watch_calls", others)
            with contained(), self.sandbox.capture():
                self._answers([goal], self._budget(goal), self._time_limit(caller, goal))
            for name, inputs in self.sandbox.prolog.call("pysolve_harness:watched_calls"):
                calls.setdefault(name, []).append(inputs)
        return calls

    def _passed_at_once(self, cases: Sequence[Case]) -> int:
        """A short cut that can acquit but not convict: how many of the first cases pass in one request."""
        name, goals = cases[0].predicate.name, [case.goal for case in cases]
        results = []
        with contained(), self.sandbox.fresh(), self.sandbox.capture() as output:
            try:
                results = self._answers(goals, self._budget(goals[0]), self.sandbox.timeout / 5)
            except PrologTimeout:
                self._is_quick = False
            self._note_printing(name, output)
        for index, (case, result) in enumerate(zip(cases, results)):
            if result == "exhausted" or self._judged(case, result):
                return index
        return len(results)

    def _attempt(self, case: Case, frugal: bool) -> Failure | None:
        name, goal = case.predicate.name, case.goal
        budget = self._budget(goal) if frugal or self._overran else UNLIMITED
        with self.sandbox.capture() as output:
            try:
                [result] = self._answers([goal], budget, self._time_limit(name, goal))
            except PrologError as error:
                return self._failure(case, error, failure_of(error, goal + ".", output))
        if result == "exhausted":
            return Failure("timeout", _endless(budget), goal + ".", case.expected, output=printed(output))
        self._note_printing(name, output)
        failure = self._judged(case, result)
        return failure and dataclasses.replace(failure, output=printed(output))

    def _judged(self, case: Case, result: Term) -> Failure | None:
        answer, is_open, inferences = result.args
        verdict = judge(case, str(answer))
        if verdict.failure is None:
            self._most_inferences = max(self._most_inferences, inferences)
            self.bridges_reordered |= verdict.bridges_reordered
            if is_open == "true":
                self.open_cases.add(case)
        return verdict.failure

    def _note_printing(self, name: str, output: Output) -> None:
        if sample := printed(output):
            self.printing.setdefault(name, sample)

    def _backtrack(self, case: Case) -> Failure | None:
        goal, budget = case.goal, self._budget(case.goal)
        limit = self._time_limit(case.predicate.name, goal)
        with self.sandbox.capture() as output:
            try:
                answers = self.sandbox.prolog.call(
                    "pysolve_harness:further_answers",
                    String(goal),
                    budget,
                    _MOST_FURTHER_ANSWERS,
                    timeout=limit,
                )
            except PrologError as error:
                failure = failure_of(error, f"{goal}, fail.", output)
                return dataclasses.replace(failure, message=f"on backtracking: {failure.message}")
        if answers == "exhausted":
            return Failure("timeout", f"on backtracking: {_endless(budget)}", f"{goal}, fail.")
        for answer in map(str, answers):
            if judge(case, answer).failure:
                message = "on backtracking it gives another answer, which is wrong"
                return Failure("failed", message, goal + ".", case.expected, clipped(answer))
        if answers:
            message = "on backtracking it gives the same answer again"
            return Failure("failed", message, goal + ".", case.expected, case.expected)
        return None

    def _failure(self, case: Case, error: PrologError, failure: Failure) -> Failure:
        self._overran |= isinstance(error, PrologTimeout | PrologResourceError)
        if isinstance(error, PrologTimeout):
            self._stalled.add(case.predicate.name)
        unknown = unknown_procedure(error.term)
        absent = unknown and unknown[0] in PREDICATES and PREDICATES[unknown[0]].arity == unknown[1]
        caused_by = unknown[0] if unknown and absent else ""
        return dataclasses.replace(failure, expected=case.expected, caused_by=caused_by)

    def _answers(self, goals: Sequence[str], budget: int, limit: float) -> Any:
        lines = String("\n".join(goals))
        return self.sandbox.prolog.call("pysolve_harness:answers", "user", lines, budget, timeout=limit)

    def _budget(self, goal: str) -> int:
        return max(2_000_000 + 10 * len(goal) ** 2, 20 * self._most_inferences)

    def _time_limit(self, name: str, goal: str) -> float:
        limit = self.sandbox.timeout * (1 + len(goal) // 500)
        return limit / 10 if name in self._stalled else limit


def _endless(budget: int) -> str:
    return f"no end after {budget // 1_000_000} million inferences, so it probably loops"
