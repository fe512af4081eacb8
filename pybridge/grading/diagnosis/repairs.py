"""Which clauses could be changed, in one small way, so that a predicate's failing cases pass.

This is mutation-based fault localisation. Each mutant of the clauses that ran is tried on one failing case, and
those that mend it on some more, failing and passing. The change itself is not shown: most are not the right one.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...engine.terms import String
from ...source.outline import Indicator
from ..suites.assignment.examiner import Examiner
from ..suites.assignment.goals import Run
from ..suites.assignment.reference import Case
from ..suites.assignment.verdicts import verdict
from ..workspace.sandbox import contained

# Every limit but the last is a count, so that two runs name the same clauses.
_MOST_MUTANTS, _MOST_MENDERS, _MOST_JUDGED = 6000, 80, 120
_INFERENCES_PER_ROUND = 6_000_000
_MOST_SECONDS = 10.0


class Repairs:
    """One search, for the failures of one predicate."""

    def __init__(self, examiner: Examiner, failing: Sequence[Case], passing: Sequence[Case]) -> None:
        self._sandbox, self._cases = examiner.project.sandbox, examiner.cases
        self._failing, self._passing = failing, passing
        self._verdicts: dict[tuple[Case, str], bool] = {}

    def scores(self, called: Collection[Indicator], first: Sequence[int]) -> dict[int, float]:
        """For each clause's line, the share of the failing cases that its best mutant mends, less those it breaks."""
        scores: dict[int, float] = {}
        with contained():
            self._sandbox.need("repairs")
            with self._sandbox.fresh(), self._sandbox.capture():
                arguments = list(map(list, called)), list(first), _MOST_MUTANTS
                lines = self._sandbox.prolog.call("pysolve_repairs:prepare_mutants", *arguments, timeout=_MOST_SECONDS)
                tried = self._run(range(len(lines)), self._failing[:1])
                menders = _spread_over_clauses([number for number, [passes] in tried.items() if passes], lines)
                for number, passes in self._run(menders, [*self._failing, *self._passing]).items():
                    mended, kept = sum(passes[: len(self._failing)]), passes[len(self._failing) :]
                    score = mended / len(self._failing) - (2 * kept.count(False) / len(kept) if kept else 0)
                    scores[int(lines[number])] = max(score, scores.get(lines[number], score))
        return scores

    def _run(self, mutants: Sequence[int], cases: Sequence[Case]) -> dict[int, list[bool]]:
        """Whether each mutant passes each case."""
        texts, mode = [String(case.text) for case in cases], cases[0].judging.answers
        arguments = list(mutants), texts, mode, _budget(cases), _INFERENCES_PER_ROUND
        results = self._sandbox.prolog.call("pysolve_repairs:run_mutants", *arguments, timeout=_MOST_SECONDS)
        return {
            number: [self._passes(number, case, fingerprint) for case, fingerprint in zip(cases, fingerprints)]
            for number, fingerprints in zip(mutants, results)
        }

    def _passes(self, mutant: int, case: Case, fingerprint: str) -> bool:
        """Under a judge or a tolerance, an answer that is not the model's may be right, so it is fetched."""
        if fingerprint in case.accepted or fingerprint == case.model.fingerprint:
            return True
        is_new = (case, fingerprint) not in self._verdicts
        if is_new and fingerprint != "stopped" and case.judging.is_lenient and len(self._verdicts) < _MOST_JUDGED:
            arguments = mutant, String(case.text), case.judging.answers, _budget([case])
            answers = self._sandbox.prolog.call("pysolve_repairs:mutant_answers", *arguments, timeout=_MOST_SECONDS)
            self._verdicts[case, fingerprint] = answers is not None and self._is_right(
                case, Run(answers, False, 0, "", "")
            )
        return self._verdicts.get((case, fingerprint), False)

    def _is_right(self, case: Case, actual: Run) -> bool:
        reference = self._cases.reference
        return not verdict(case.text, reference.goal(case.text), case.judging, reference.expected(case), actual, {})[0]


def _budget(cases: Sequence[Case]) -> int:
    return 3000 + 30 * max(case.model.inferences for case in cases)


def _spread_over_clauses(menders: Sequence[int], lines: Sequence[int]) -> list[int]:
    """The first few, taken from each clause in turn, so that one clause cannot crowd out the others."""
    places: dict[int, list[int]] = {}
    for number in menders:
        places.setdefault(lines[number], []).append(number)
    return sorted(menders, key=lambda number: places[lines[number]].index(number))[:_MOST_MENDERS]
