"""All that an assignment's tests find in one project."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from ...diagnosis.diagnosis import Diagnosis
from ...failures import Failure
from ...records import Evidence, Outcome, Remark
from ...workspace.project import Project, loading_notes, printing_note
from ..suite import slow_note, unloaded_notes
from .cases import Cases
from .definition import Test
from .examiner import Examiner
from .suite import advisory_tests, title


def examine(project: Project, cases: Cases) -> Evidence:
    """Every verdict is in before any failure is diagnosed, so that no diagnosis can change a mark."""
    suite, examiner = cases.suite, Examiner(project, cases)
    tests: list[Test] = []
    for predicate in suite.predicates:
        advisory = advisory_tests(predicate, suite.assignment) if examiner.is_sound(predicate) else []
        tests += dict.fromkeys(suite.counted(predicate) + advisory)
    failing = set(filter(examiner.failure, tests))
    observed = _observations(examiner)

    diagnosis = Diagnosis(examiner, suite.predicates)
    outcomes: dict[str, Outcome] = {}
    notes: list[Remark] = []
    noted = [test for test in tests if test in failing and not suite.binds(test) and not examiner.is_missing(test)]
    for test in (test for test in tests if test in suite.counted(test.predicate)):
        failure = diagnosis.failure(test) if test in failing and test not in noted else None
        outcomes[title(test)] = Outcome(failure, seconds=examiner.seconds.get(test, 0.0))
        notes += () if failure else slow_note(title(test), examiner.slowest.get(test, 0.0))
    advised = _advisory_notes(noted, diagnosis)
    return Evidence("", outcomes=outcomes, notes=(*unloaded_notes(outcomes), *advised, *notes, *observed))


def _advisory_notes(failing: list[Test], diagnosis: Diagnosis) -> Iterator[Remark]:
    """One note for each cause. It shows the predicate that has the least code between it and that cause."""
    groups: dict[Hashable, list[Test]] = {}
    for test in failing:
        groups.setdefault((test.advisory, diagnosis.cause(test)), []).append(test)
    for tests in groups.values():
        shown = min(tests, key=diagnosis.distance)
        if failure := diagnosis.failure(shown):
            others = [test.predicate.label for test in tests if test.predicate is not shown.predicate]
            yield advisory_note(shown, failure, list(dict.fromkeys(others)))


def _observations(examiner: Examiner) -> list[Remark]:
    project, suite = examiner.project, examiner.cases.suite
    seen = {predicate.label: examiner.runner.seen[predicate] for predicate in suite.predicates}
    notes = [Remark(*note, predicate=label) for label in seen for note in seen[label].notes]
    if label := next((label for label in seen if seen[label].remembers), None):
        message = f"{label} is right on a freshly loaded file, but not always after earlier calls"
        notes.append(Remark("state", f"{message}; look for assert without retract", predicate=label))
    notes += loading_notes(project)
    if printing := [label for label in seen if seen[label].printed]:
        notes.append(printing_note(project, f"in {', '.join(printing)}", seen[printing[0]].printed))
    if suite.assignment.first_line and not project.source.text.lstrip(" \t").startswith(("%", "/*")):
        message = f"the first line is not a comment; the course asks for {suite.assignment.first_line} there"
        notes.append(Remark("first_line", message, (1,)))
    return notes


def advisory_note(test: Test, failure: Failure, others: Sequence[str] = ()) -> Remark:
    assert test.advisory
    label = test.predicate.label
    also = f". The same cause affects {', '.join(others)}" if others else ""
    return Remark(test.advisory.kind, f"{label} {test.advisory.message}{also}", predicate=label, case=failure)
