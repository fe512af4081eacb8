"""An assignment as a suite: its marks and notes."""

from __future__ import annotations

import contextlib
import dataclasses
import difflib
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...records import CheckError, Failure, Remark, Report, Result, Source, clipped
from ...reports.wording import remark_line
from ...workspace.project import Project, loading_notes, printing_note
from ..suite import Openers, Outcome, Suite, slow_note
from .cases import Cases
from .definition import Assignment, Predicate, Test
from .examiner import Examiner, advisory_tests
from .reference import Reference


class AssignmentSuite(Suite):
    """`timeout` replaces the assignment's own limits. `close` ends the model's process."""

    modules = ("cases", "uses", "coverage")
    cases: Cases

    def __init__(self, assignment: Assignment, seed: int | None, timeout: float | None) -> None:
        super().__init__(None)
        if not assignment.predicates:
            raise CheckError(f"{assignment.place}: the assignment has no predicate; use @assignment.predicate(...)")
        for predicate in assignment.predicates.values():
            if not predicate.tests:
                raise CheckError(f"{predicate.place}: {predicate.label} has no example and no generator")
        self.assignment = assignment
        self.predicates = list(assignment.predicates.values())
        self.timeout = assignment.timeout
        self.files = [assignment.file]
        self.folders = [assignment.file.parent]
        self.first = {helper.name: helper for helper in assignment.helpers}
        self.solutions = [assignment.model_file]
        self.called = frozenset(assignment.predicates)
        self._seed, self._timeout = seed, timeout
        self._model = contextlib.ExitStack()

    def close(self) -> None:
        self._model.close()

    def trial(self, project: Project) -> Iterator[tuple[str, Outcome]]:
        """A file that defines a tested predicate is taken to earn its marks, so no case needs to be run."""
        for predicate in self.assignment.predicates.values():
            is_defined = project.sandbox.prolog.holds("pysolve_program:visible", predicate.name, predicate.arity)
            yield predicate.label, Outcome(None if is_defined else Failure("missing", ""))

    def settle(self, openers: Openers, only: Sequence[str]) -> None:
        assignment = self.assignment
        chosen = [self._named(name) for name in only]
        self.predicates = [predicate for predicate in self.predicates if predicate in chosen or not chosen]
        self.max_score = sum((predicate.marks for predicate in self.predicates), Fraction(0))
        report = Report(str(assignment.model_file), Fraction(0))
        model = self._model.enter_context(openers.file(assignment.model_file, report))
        if faults := report.errors + [note for note in report.notes if note.kind == "suite"]:
            place = f"{assignment.model_file}:{faults[0].lines[0]}" if faults[0].lines else assignment.model_file
            words = remark_line(dataclasses.replace(faults[0], lines=()))
            raise CheckError(f"{place}: the model does not load: {words} (named at {assignment.place})")
        assert model
        for helper in assignment.helpers:
            if helper not in model.layout.helpers.values():
                raise CheckError(f"{assignment.place}: the helper {helper.name} defines a predicate that is tested")
        self.cases = Cases(assignment, Reference(model), self._seed, self._timeout)
        for indicator, predicate in assignment.predicates.items():
            if not self.cases.reference.defines(indicator):
                absence = model.sandbox.absence(*indicator)
                raise CheckError(f"{predicate.place}: in the model {assignment.model_file.name}, {absence}")

    def validate(self) -> None:
        """Make every case now, so that a fault of the teacher's comes before any project is marked."""
        for predicate in self.predicates:
            self.make_cases(predicate)

    def make_cases(self, predicate: Predicate) -> None:
        for test in predicate.tests:
            self.cases.of(test)
            if fault := self.cases.faults.get(test):
                goal = clipped(fault.goal, 300)
                raise CheckError(f"{test.place}: the model has no answer to {goal}: {fault.message}")
            if complaint := self.cases.rejected.get(test):
                self.warnings.append(f"{test.place}: the judge rejects the model's answer to {complaint}")

    def _named(self, name: str) -> Predicate:
        """A bare name will do where only one predicate has it."""
        known = self.assignment.predicates.values()
        found = [one for one in known if name in (one.name, f"{one.name}/{one.arity}")]
        if len(found) == 1:
            return found[0]
        labels = [one.label for one in known]
        nearest = [one.label for one in found] or difflib.get_close_matches(name, labels, n=1)
        hint = f"did you mean {' or '.join(nearest)}?" if nearest else f"they are {', '.join(labels)}"
        raise CheckError(f"{name} is not one of the assignment's predicates; {hint}")

    def run(self, project: Project, report: Report) -> None:
        examiner = Examiner(project, self.cases, report.strict, self.predicates)
        for predicate in self.predicates:
            self._mark(predicate, examiner, report)
        seen = {predicate: examiner.trials.seen[predicate] for predicate in self.predicates}
        for predicate, observations in seen.items():
            report.notes += [Remark(*note, predicate=predicate.label) for note in observations.notes]
        if forgetful := next((predicate for predicate in seen if seen[predicate].remembers), None):
            message = f"{forgetful.label} is right on a freshly loaded file, but not always after earlier calls"
            report.notes.append(
                Remark("state", f"{message}; look for assert without retract", predicate=forgetful.label)
            )
        report.notes += loading_notes(project)
        if printing := {predicate.label: one.printed for predicate, one in seen.items() if one.printed}:
            report.notes.append(printing_note(project, f"in {', '.join(printing)}", next(iter(printing.values()))))
        if self.assignment.first_line and not project.source.starts_with_comment():
            message = f"the first line is not a comment; the course asks for {self.assignment.first_line} there"
            report.notes.append(Remark("first_line", message, (1,)))

    def _mark(self, predicate: Predicate, examiner: Examiner, report: Report) -> None:
        tests = predicate.marked_tests
        if examiner.is_sound(predicate):
            tests = tests + advisory_tests(predicate, self.assignment.backtracking)
        results: dict[Test, Failure | None] = {}
        for test in tests:
            failure = examiner.failure(test)
            is_note = test.advisory and not report.strict and not (failure and failure.status == "missing")
            if is_note and failure:
                report.notes.append(advisory_note(test, failure))
            if not is_note or test in predicate.marked_tests:
                results[test] = None if is_note else failure
        for test, failure in results.items():
            name, marks = f"{predicate.label}: {test.name}", predicate.marks / len(results)
            source: Source = "generated" if test.example is None else "example"
            report.tests.append(Result(name, predicate.label, source, marks, failure, examiner.seconds.get(test, 0.0)))
            if failure is None and (note := slow_note(name, examiner.slowest.get(test, 0.0))):
                report.notes.append(note)


def advisory_note(test: Test, failure: Failure) -> Remark:
    assert test.advisory
    label = test.predicate.label
    return Remark(test.advisory.kind, f"{label} {test.advisory.message}", predicate=label, case=failure)
