"""Marks and notes for the Hashi project."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..project import Project, Setting, printing_note
from ..results import CheckError, Failure, Remark, Report, Result
from ..run import Suite
from .cases import TOUCHING, Cases, names_of_tests
from .examiner import OPTIONAL_TESTS, Examiner
from .examples import EXAMPLES
from .predicates import PREDICATES, Predicate
from .trials import Trials

TIMEOUT = 5.0


class HashiSuite(Suite):
    """Tests the predicates named in `only`, or all sixteen."""

    def __init__(self, cases: Cases, only: Sequence[str] = ()) -> None:
        chosen = {_predicate(name) for name in only}
        self._predicates = [one for one in PREDICATES.values() if one in chosen or not chosen]
        self._cases = cases
        self.setting = Setting(TIMEOUT)
        self.max_score = sum((predicate.marks for predicate in self._predicates), Fraction(0))

    def preparation(self) -> Iterator[object]:
        for predicate in self._predicates:
            for test in (*names_of_tests(predicate), TOUCHING):
                yield self._cases.of(predicate, test)

    def run(self, project: Project, report: Report) -> None:
        examiner = Examiner(project.sandbox, self._cases)
        for predicate in self._predicates:
            failures = {test: examiner.failure(predicate, test) for test in names_of_tests(predicate)}
            if examiner.is_sound(predicate):
                optional = {test: examiner.failure(predicate, test) for test in OPTIONAL_TESTS}
                if report.strict:
                    failures |= optional
                else:
                    report.notes += [
                        optional_note(predicate, test, failure) for test, failure in optional.items() if failure
                    ]
            for test, failure in failures.items():
                is_example = test in EXAMPLES[predicate.name]
                name, marks = f"{predicate.name}: {test}", predicate.marks / len(failures)
                report.tests.append(
                    Result(name, predicate.name, "example" if is_example else "generated", marks, failure)
                )
        report.notes += _general_notes(project, examiner.trials)


def _predicate(name: str) -> Predicate:
    for predicate in PREDICATES.values():
        if name in (predicate.name, f"{predicate.name}/{predicate.arity}"):
            return predicate
    nearest = difflib.get_close_matches(name, PREDICATES, n=1)
    hint = f"did you mean {nearest[0]}?" if nearest else f"they are {', '.join(PREDICATES)}"
    raise CheckError(f"{name} is not one of the sixteen predicates; {hint}")


def optional_note(predicate: Predicate, test: str, failure: Failure) -> Remark:
    if test == TOUCHING:
        kind, fault = "touching", "goes wrong when islands touch, which the course neither forbids nor tests"
    else:
        kind, fault = "backtracking", "misbehaves on backtracking; the course marks only the first answer"
    return Remark(kind, f"{predicate.name} {fault}", predicate=predicate.name, case=failure)


def _general_notes(project: Project, trials: Trials) -> Iterator[Remark]:
    if trials.bridges_reordered:
        message = "junta_pontes does not put new bridges last; any order passes, but the course's example appends"
        yield Remark("bridge_order", message, predicate="junta_pontes")
    if case := trials.remembers:
        message = f"{case.predicate.name} is right on a freshly loaded file, but not always after earlier calls"
        yield Remark("state", f"{message}; look for assert without retract", predicate=case.predicate.name)
    if project.printed_while_loading:
        yield printing_note(project, "while it loads", project.printed_while_loading)
    if trials.printing:
        yield printing_note(project, f"in {', '.join(trials.printing)}", next(iter(trials.printing.values())))
    if not project.source.starts_with_comment():
        message = "the first line is not a comment; the course asks for your number and name there"
        yield Remark("first_line", message, (1,))
