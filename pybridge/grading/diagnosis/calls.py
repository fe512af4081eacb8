"""The calls that a failing goal makes, and which of them go wrong when they are run alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ...engine.terms import String
from ...source.outline import Indicator
from ..suites.assignment.case_runner import Finding
from ..suites.assignment.definition import Judging
from ..suites.assignment.examiner import Examiner
from ..suites.assignment.goals import Stopped, Summary
from ..suites.assignment.reference import Case
from ..workspace.sandbox import contained

_MOST_REPLAYED = 300
_MOST_JUDGED = 8


class Calls:
    def __init__(self, examiner: Examiner) -> None:
        self._runner, self._reference = examiner.runner, examiner.cases.reference

    def made(
        self, cases: Sequence[Case], watched: Collection[Indicator], on_backtracking: bool
    ) -> list[dict[Indicator, list[str]]]:
        """The calls that each case makes to some predicates."""
        sandbox = self._runner.goals.sandbox
        calls: list[dict[Indicator, list[str]]] = [{} for _ in cases]
        if not watched or not cases:
            return calls
        mode, budget = "all" if on_backtracking else cases[0].judging.answers, self._runner.budget(cases[-1])
        with contained():
            sandbox.need("calls")
            with sandbox.fresh(), sandbox.capture():
                arguments = [String(case.text) for case in cases], mode, budget, list(map(list, watched))
                found = sandbox.prolog.call("pysolve_calls:calls_made", *arguments, timeout=cases[-1].time_limit)
            for of_case, rows in zip(calls, found):
                for name, arity, text in rows:
                    of_case.setdefault((name, arity), []).append(str(text))
        return calls

    def as_cases(self, texts: Sequence[str], judging: Judging, timeout: float) -> list[Case]:
        """Cases for calls that the project made, smallest first. Those that mean nothing to the model are left out."""
        texts = sorted(texts, key=len)[:_MOST_REPLAYED]
        return list(filter(None, self._reference.cases(texts, judging, timeout, budget=1_000_000, trusted=False)))

    def attempt(self, case: Case) -> Finding | None:
        try:
            return self._runner.attempt(case, self._runner.budget(case))
        except Stopped:  # the model's answer is one that cannot be fetched
            return None

    def verdicts(self, cases: Sequence[Case]) -> Iterator[tuple[Case, bool]]:
        """Cases, and whether each fails, as far as that can be found quickly.

        It gives up after a few that overrun, and once a few have failed under a judge or a tolerance, it skips
        the others that would need one.
        """
        start = overruns = judged = 0
        while start < len(cases) and overruns < 3:
            rest = cases[start:]
            results = self._runner.summaries(rest, self._runner.budget(rest[0]), rest[0].timeout / 5)
            for case, result in zip(rest, results):
                if not isinstance(result, Summary):
                    overruns += result != "raised"
                    yield case, True
                elif result.fingerprint in case.accepted or not case.judging.is_lenient:
                    yield case, result.fingerprint not in case.accepted
                elif judged < _MOST_JUDGED:
                    fails = self.attempt(case) is not None
                    judged += fails  # an answer that passes is known from then on
                    yield case, fails
            start += len(results)
