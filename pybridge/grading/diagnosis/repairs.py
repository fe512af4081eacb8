"""Which clauses could be changed, in one small way, so that a predicate's failing cases pass.

This is mutation-based fault localisation. Each mutant of the clauses that ran is tried on one failing case, and
those that mend it on some more, failing and passing. The change itself is not shown: most are not the right one.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ...engine.terms import String
from ...source.outline import Indicator
from ..suites.assignment.examiner import Examiner
from ..suites.assignment.reference import Case
from ..suites.assignment.verdicts import is_right
from ..workspace.sandbox import contained

# The limits are counts, so that two runs name the same clauses. Clocks stop only what the counts miss.
_MOST_MUTANTS, _MOST_MENDERS, _MOST_JUDGED = 8000, 80, 200
_INFERENCES_PER_ROUND = 10_000_000
_MOST_SECONDS = 10.0
_LEAST_SCORE = 0.3  # a mutant that scores less has mended the first case by luck


class _Mutant(NamedTuple):
    number: int
    line: int  # of its clause
    oddness: int  # see prolog/checker/edits.pl
    depth: int  # how many of the predicates that ran can lead to its own


class Repairs:
    """One search, for the failures of one predicate."""

    def __init__(self, examiner: Examiner, failing: Sequence[Case], passing: Sequence[Case]) -> None:
        self._sandbox, self._cases = examiner.project.sandbox, examiner.cases
        self._failing, self._passing = failing, passing
        self._verdicts: dict[tuple[Case, str], bool] = {}

    def ranking(self, called: Collection[Indicator], first: Sequence[int]) -> list[int]:
        """The lines of the clauses that have a good mutant, the best first. Those in `first` are tried first.

        A mutant's score is the share of the failing cases that it mends, less twice the share of the others that
        it breaks. Among equals, a plain change goes before an odd one, and a helper before its callers, since a
        caller can often make up for its helper's fault.
        """
        best: dict[int, tuple[float, int, int]] = {}
        with contained():
            self._sandbox.need("repairs")
            with self._sandbox.fresh(), self._sandbox.capture():
                arguments = list(map(list, called)), list(first), _MOST_MUTANTS
                made = self._sandbox.prolog.call("pysolve_repairs:prepare_mutants", *arguments, timeout=_MOST_SECONDS)
                mutants = [_Mutant(number, *map(int, row)) for number, row in enumerate(made)]
                menders = [mutant for mutant, [passes] in self._run(mutants, self._failing[:1]).items() if passes]
                for mutant, passes in self._run(_from_each_clause(menders), [*self._failing, *self._passing]).items():
                    mended, kept = sum(passes[: len(self._failing)]), passes[len(self._failing) :]
                    score = mended / len(self._failing) - (2 * kept.count(False) / len(kept) if kept else 0)
                    merit = score, -mutant.oddness, mutant.depth
                    best[mutant.line] = max(merit, best.get(mutant.line, merit))
        return sorted((line for line in best if best[line][0] >= _LEAST_SCORE), key=best.__getitem__, reverse=True)

    def _run(self, mutants: Sequence[_Mutant], cases: Sequence[Case]) -> dict[_Mutant, list[bool]]:
        """Whether each mutant passes each case."""
        texts, mode = [String(case.text) for case in cases], cases[0].judging.answers
        arguments = [mutant.number for mutant in mutants], texts, mode, _budget(cases), _INFERENCES_PER_ROUND
        results = self._sandbox.prolog.call("pysolve_repairs:run_mutants", *arguments, timeout=_MOST_SECONDS)
        return {
            mutant: [self._passes(mutant.number, case, fingerprint) for case, fingerprint in zip(cases, fingerprints)]
            for mutant, fingerprints in zip(mutants, results)
        }

    def _passes(self, mutant: int, case: Case, fingerprint: str) -> bool:
        """Under a judge or a tolerance, an answer that is not the model's may be right, so it is fetched."""
        if fingerprint in case.accepted or fingerprint == case.model.fingerprint:
            return True
        is_new = (case, fingerprint) not in self._verdicts
        if is_new and fingerprint != "stopped" and case.judging.is_lenient and len(self._verdicts) < _MOST_JUDGED:
            arguments = mutant, String(case.text), case.judging.answers
            answers = self._sandbox.prolog.call("pysolve_repairs:mutant_answers", *arguments, timeout=_MOST_SECONDS)
            self._verdicts[case, fingerprint] = answers is not None and self._is_right(case, answers)
        return self._verdicts.get((case, fingerprint), False)

    def _is_right(self, case: Case, answers: list[list[Any]]) -> bool:
        reference = self._cases.reference
        return is_right(reference.goal(case.text), case.judging, reference.expected(case), answers)


def _budget(cases: Sequence[Case]) -> int:
    return 1000 + 10 * max(case.model.inferences for case in cases)


def _from_each_clause(menders: Sequence[_Mutant]) -> list[_Mutant]:
    """The first few, taken from each clause in turn, so that one clause cannot crowd out the others."""
    by_line: dict[int, list[_Mutant]] = {}
    for mutant in sorted(menders, key=lambda mutant: mutant.oddness):
        by_line.setdefault(mutant.line, []).append(mutant)
    return sorted(menders, key=lambda mutant: by_line[mutant.line].index(mutant))[:_MOST_MENDERS]
