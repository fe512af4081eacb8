"""Running an assignment's cases on one project, within limits."""

from __future__ import annotations

import collections
import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ....engine.errors import PrologError, PrologResourceError, PrologTimeout
from ....engine.terms import String
from ....source.outline import Indicator
from ...failures import Failure
from ...workspace.project import Project
from ...workspace.sandbox import contained, failure_of, fault, unknown_procedure
from .cases import Cases
from .definition import Note, Predicate
from .goals import UNLIMITED, GoalRunner, Run, Stopped, Summary, endless
from .reference import Case
from .verdicts import readable, shown_answers, verdict

_MOST_FURTHER_ANSWERS = 5
_LAST_ANSWER = 1 + _MOST_FURTHER_ANSWERS
_INFERENCES_PER_SECOND = 2_000_000  # about a tenth of what Prolog manages


class Finding(NamedTuple):
    """A case that fails."""

    case: Case
    failure: Failure
    lacks: Indicator | None = None  # the undefined predicate that it called
    overran: bool = False  # it ran out of time or of stack
    answer: int = 1  # which of its answers is wrong, or is being looked for when it goes wrong
    compared: tuple[Any, Any] | None = None  # that answer's arguments, from the model and from the project
    is_further: bool = False  # the model has no such answer


@dataclasses.dataclass
class Observations:
    """What is noticed on the way about one predicate."""

    printed: str = ""
    open_cases: set[Case] = dataclasses.field(default_factory=set)  # those that left a choice point
    notes: dict[Note, None] = dataclasses.field(default_factory=dict)
    remembers: bool = False  # it is right alone, but wrong after other cases
    most_inferences: int = 0
    largest_share: float = 0.0  # of its time limit, that a passing case of the latest test used
    loops: int = 0  # the tests in which it overran on a case that is trivial for the model


class CaseRunner:
    """Nothing that is learnt about one predicate bears on the limits of another."""

    def __init__(self, project: Project, cases: Cases) -> None:
        self.goals = GoalRunner(project)
        self.seen: dict[Predicate, Observations] = collections.defaultdict(Observations)
        self._reference, self._notes = cases.reference, cases.assignment.tolerance_notes

    def first_failure(self, predicate: Predicate, cases: Sequence[Case], *, budgeted: bool = False) -> Finding | None:
        """Run all cases in one request, for speed. A case that does not pass there is run alone before it counts.

        With `budgeted`, a case also has a budget of inferences, which is for tests that carry no marks.
        """
        seen, start = self.seen[predicate], 0
        seen.largest_share = 0.0
        together = bool(cases) and not cases[0].judging.output
        while start < len(cases):
            rest = cases[start:]
            results: Sequence[Summary | str] = ["stopped"]
            if together:
                results = self.summaries(rest, self.budget(rest[0], seen), rest[0].timeout / 2)
                seen.printed = seen.printed or self.goals.printed
                together = results != ["stopped"]
            for case, result in zip(rest, results):
                if isinstance(result, Summary) and result.fingerprint in case.accepted:
                    self._note_pass(
                        case, result.left_choice_point, result.inferences, case.accepted[result.fingerprint], seen
                    )
                elif finding := self.attempt(case, self._limit(case, seen, budgeted), seen, result):
                    seen.loops += finding.overran and case.model.inferences < 20_000
                    return finding
            start += len(results)
        return None

    def summaries(self, cases: Sequence[Case], budget: int, timeout: float) -> list[Summary | str]:
        return self.goals.summaries([case.text for case in cases], cases[0].judging.answers, budget, timeout)

    def budget(self, case: Case, seen: Observations | None = None) -> int:
        """Inferences enough for all but very slow code."""
        return max(
            2_000_000 + 10 * len(case.text) ** 2, 100 * case.model.inferences, 20 * seen.most_inferences if seen else 0
        )

    def _limit(self, case: Case, seen: Observations, budgeted: bool) -> int:
        """Only the clock limits a predicate until it has overrun in two tests, on cases that are trivial for the model.

        From then on such cases have a budget of inferences too, which ends a loop in a fraction of the time.
        """
        budget = max(self.budget(case, seen), int(case.timeout * _INFERENCES_PER_SECOND))
        return budget if budgeted or (seen.loops >= 2 and case.model.inferences * 100 < budget) else UNLIMITED

    def attempt(
        self, case: Case, budget: int, seen: Observations | None = None, earlier: Summary | str | None = None
    ) -> Finding | None:
        """Run one case alone, and judge it. `earlier` is what it did when it was run after other cases."""
        goal, judging = self._reference.goal(case.text), case.judging
        self.goals.prolog.largest_share()
        try:
            actual = self.goals.run(
                goal.name, goal.arguments, judging.answers, budget, case.time_limit, copy=judging.output
            )
        except Stopped as stopped:
            return self._finding(case, stopped)
        failure, notes = verdict(case.text, goal, judging, self._reference.expected(case), actual, self._notes)
        if seen and not judging.output:
            seen.printed = seen.printed or actual.printed
        if failure:
            return _wrong_answer(case, failure, self._reference.expected(case).answers, actual.answers)
        # The model's process works out the fingerprint, so that no project can vouch for a classmate's answer.
        fingerprint = self._reference.fingerprint(actual.answers, judging.answers)
        if not judging.output:
            case.accepted[fingerprint] = notes
        if seen:
            self._note_pass(case, actual.left_choice_point, actual.inferences, notes, seen)
            seen.largest_share = max(seen.largest_share, self.goals.prolog.largest_share())
            has_changed = earlier == "raised" or (isinstance(earlier, Summary) and earlier.fingerprint != fingerprint)
            seen.remembers |= has_changed and self.goals.keeps_state
        return None

    def _note_pass(self, case: Case, is_open: bool, inferences: int, notes: Sequence[Note], seen: Observations) -> None:
        seen.most_inferences = max(seen.most_inferences, inferences)
        seen.notes.update(dict.fromkeys(notes))
        if is_open:
            seen.open_cases.add(case)

    def _finding(self, case: Case, stopped: Stopped) -> Finding:
        goal, error = self._reference.goal(case.text), stopped.error
        expected = self._reference.expected(case)
        failure = dataclasses.replace(
            stopped.failure, goal=case.text + ".", expected=shown_answers(goal, case.judging, expected)
        )
        if error is None or isinstance(error, PrologTimeout | PrologResourceError):
            return Finding(case, failure, overran=failure.status == "timeout" or error is not None)
        if type(error) is PrologError and (
            exact := self.goals.locate(goal.name, goal.arguments, case.judging.answers, case.time_limit)
        ):
            error = exact
            failure = dataclasses.replace(failure, message=fault(exact)[1])
        lacks = unknown_procedure(error.term)
        return Finding(case, self.goals.sandbox.advised(failure, lacks), lacks)

    def first_backtracking_failure(self, predicate: Predicate, cases: Sequence[Case]) -> Finding | None:
        """The first case that misbehaves when asked for more; but a wrong answer outranks a repeated one."""
        repeated = None
        # The first case that uses up its budget is the last, so cases that leave nothing behind can share a copy.
        with self.goals.sandbox.fresh(copy=bool(cases) and not self.goals.keeps_state):
            for case, result in self._skimmed(predicate, cases):
                if result == "single" or (result == "repeats" and repeated):
                    continue
                budget = self.budget(case, self.seen[predicate])
                failure, answer = _endless(case, budget) if result == "exhausted" else self._backtrack(case, budget)
                if failure and answer:
                    return Finding(case, failure, answer=answer, is_further=True)
                if failure and repeated is None:
                    repeated = Finding(case, failure, answer=2, is_further=True)
        return repeated

    def _skimmed(self, predicate: Predicate, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
        """Each case, and what it does on backtracking as far as one request for all can tell."""
        results: list[str] = []
        if cases and not self.goals.keeps_state:
            texts, budget = [String(case.text) for case in cases], self.budget(cases[-1], self.seen[predicate])
            with contained(), self.goals.sandbox.capture():
                results = self.goals.prolog.call(
                    "pysolve_cases:on_backtracking", texts, budget, timeout=cases[0].timeout
                )
        return zip(cases, itertools.chain(results or [], itertools.repeat("unknown")))

    def _backtrack(self, case: Case, budget: int) -> tuple[Failure | None, int]:
        """How a case fails on backtracking, and at which answer. That is 0 if it only gives its answer again."""
        goal, sandbox = self._reference.goal(case.text), self.goals.sandbox
        asked = f"{case.text}, fail."
        with sandbox.fresh(copy=self.goals.keeps_state), sandbox.capture() as output:
            try:
                answers = sandbox.prolog.call(
                    "pysolve_cases:further_answers",
                    goal.name,
                    goal.arguments,
                    budget,
                    _MOST_FURTHER_ANSWERS,
                    timeout=case.time_limit,
                )
            except PrologError as error:
                failure = failure_of(error, asked, output)
                return dataclasses.replace(failure, message=f"on backtracking: {failure.message}"), _LAST_ANSWER
        if answers == "exhausted":
            return _endless(case, budget)
        if not answers:
            return None, 0
        expected, judging = self._reference.expected(case), dataclasses.replace(case.judging, output=False)
        for number, answer in enumerate(answers, 2):
            if wrong := verdict(case.text, goal, judging, expected, Run([answer], False, 0, "", ""), {}).failure:
                message = "on backtracking it gives another answer, which is wrong"
                return dataclasses.replace(wrong, message=message, difference=""), number
        if judging.judge:  # there may be several right answers
            return None, 0
        shown = shown_answers(goal, judging, expected)
        return Failure("failed", "on backtracking it gives the same answer again", case.text + ".", shown, shown), 0


def _endless(case: Case, budget: int) -> tuple[Failure, int]:
    return Failure("timeout", f"on backtracking: {endless(budget)}", f"{case.text}, fail."), _LAST_ANSWER


def _wrong_answer(case: Case, failure: Failure, expected: list[list[Any]], actual: list[list[Any]]) -> Finding:
    """The finding, with the first answer that is not the model's. Where one is missing, that is the last."""
    wanted, given = ([readable(answer) for answer in answers[:100]] for answers in (expected, actual))
    for index, answer in enumerate(given):
        if answer not in (wanted if case.judging.answers == "set" else wanted[index : index + 1]):
            compared = (expected[index], actual[index]) if index < len(expected) and not case.judging.judge else None
            return Finding(case, failure, answer=index + 1, compared=compared, is_further=len(given) > len(wanted))
    return Finding(case, failure, answer=max(len(given), 1))
