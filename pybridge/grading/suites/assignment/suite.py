"""An assignment as a suite: which of its tests count, and what each is worth."""

from __future__ import annotations

import dataclasses
import difflib
import functools

from ....source.outline import Indicator
from ... import records
from ...options import Options, texts
from ...records import CheckError
from ..suite import Suite, Usage
from .definition import Assignment, Note, Predicate, Test

DEFAULT_SEED = 1
BACKTRACKING = Note("backtracking", "misbehaves on backtracking; only its first answer is marked")


@dataclasses.dataclass(frozen=True, kw_only=True)
class AssignmentSuite(Suite):
    modules = ("cases", "uses", "watching")

    assignment: Assignment
    chosen: tuple[Indicator, ...]
    seed: int
    limit: float | None  # the seconds that replace the assignment's own limits
    is_strict: bool

    @property
    def predicates(self) -> list[Predicate]:
        return [self.assignment.predicates[indicator] for indicator in self.chosen]

    def binds(self, test: Test) -> bool:
        """Whether failing it costs marks. Otherwise that is a note."""
        return self.is_strict or not test.advisory

    def counted(self, predicate: Predicate) -> list[Test]:
        """The tests that share a predicate's marks, equally and for every student."""
        return predicate.marked_tests + list(filter(self.binds, advisory_tests(predicate, self.assignment)))

    def tests(self) -> list[records.Test]:
        return [
            records.Test(title(test), predicate.label, predicate.marks / len(counted), test.source)
            for predicate in self.predicates
            for counted in [self.counted(predicate)]
            for test in counted
        ]


def title(test: Test) -> str:
    return f"{test.predicate.label}: {test.name}"


def read_assignment(assignment: Assignment, options: Options, limit: float | None) -> AssignmentSuite:
    if not assignment.predicates:
        raise CheckError(f"{assignment.place}: the assignment has no predicate; use @assignment.predicate(...)")
    for predicate in assignment.predicates.values():
        if not predicate.tests:
            raise CheckError(f"{predicate.place}: {predicate.label} has no example and no generator")
    only = [_named(name, assignment) for name in texts(options.only)]
    return AssignmentSuite(
        path=assignment.file,
        files=(assignment.file, assignment.model_file),
        folders=(assignment.file.parent,),
        usage=Usage(needs=tuple(frozenset([indicator]) for indicator in assignment.predicates)),
        timeout=assignment.timeout,
        first=tuple(assignment.helpers),
        assignment=assignment,
        chosen=tuple(key for key, predicate in assignment.predicates.items() if predicate in only or not only),
        seed=DEFAULT_SEED if options.seed is None else options.seed,
        limit=limit,
        is_strict=options.strict,
    )


def _named(name: str, assignment: Assignment) -> Predicate:
    """A bare name will do where only one predicate has it."""
    known = assignment.predicates.values()
    found = [one for one in known if name in (one.name, f"{one.name}/{one.arity}")]
    if len(found) == 1:
        return found[0]
    labels = [one.label for one in known]
    nearest = [one.label for one in found] or difflib.get_close_matches(name, labels, n=1)
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else f"they are {', '.join(labels)}"
    raise CheckError(f"{name} is not one of the assignment's predicates; {hint}")


def advisory_tests(predicate: Predicate, assignment: Assignment) -> list[Test]:
    """The tests of a predicate that carry marks only in a strict run."""
    tests = [test for test in predicate.tests if test not in predicate.marked_tests]
    if assignment.backtracking and all(test.judging.answers == "first" for test in predicate.tests):
        tests.append(_backtracking_test(predicate))
    return tests


@functools.lru_cache(1024)
def _backtracking_test(predicate: Predicate) -> Test:
    first = predicate.tests[0]
    return Test(predicate, BACKTRACKING.kind, first.place, first.judging, first.timeout, BACKTRACKING)
