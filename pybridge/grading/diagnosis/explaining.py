"""Running a failed test again in a clean copy of the project, to explain it."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...engine import explaining
from ...engine.sources import prolog_path
from ...engine.terms import Term, Var
from ...why.explanation import Explanation
from ..failures import Failure
from ..workspace.project import Project
from ..workspace.sandbox import Sandbox, contained

MOST_SUSPECTS = 3
# The files of prolog/checker/ that are loaded only once something has failed.
MODULES = ("calls", "explaining", "explaining_units", "repairs")
SHOWN = (Term("nodes", 24), Term("shown", Term(":", "pysolve_files", "may_be_quoted")))
# A test that has overrun once is stopped by a count of inferences, which is quick and the same in every run.
_SHORT_RUN = (Term("steps", 4000), Term("inferences", 2_000_000))
_SECONDS_FOR_A_SHORT_RUN = 2.0


class Explained(NamedTuple):
    why: Explanation
    clauses: list[tuple[str, int]]  # the file and the line of those on the way, the nearest to the end first

    def lines_in(self, project: Project) -> list[int]:
        return [line for file, line in self.clauses if file == prolog_path(project.submission.project)]


class Rerun:
    """One more run of a failed test. Call `watch`, and then `explain`."""

    def __init__(self, sandbox: Sandbox, has_overrun: bool, timeout: float) -> None:
        self.prolog = sandbox.prolog
        self._options = list(_SHORT_RUN) if has_overrun else [Term("steps", 10_000)]
        self._timeout = min(timeout, _SECONDS_FOR_A_SHORT_RUN) if has_overrun else 2 * timeout
        self._is_late = False

    def watch(self, predicate: str, *arguments: Any, answer: int = 1) -> None:
        """Call one of the checker's predicates that watch a goal. Its last argument is the options."""
        options = [*self._options, Term("answer", answer)]
        self._is_late = explaining.watch(
            lambda: self.prolog.holds(predicate, *arguments, options, timeout=self._timeout)
        )

    def explain(self, *options: Any) -> Explained:
        return Explained(*explaining.fetch(self.prolog, [*SHOWN, *options, *["late"] * self._is_late]))


@contextlib.contextmanager
def rerun(sandbox: Sandbox, module: str, failure: Failure, timeout: float | None = None) -> Iterator[Rerun]:
    """Whatever the project makes go wrong in the block ends it, and costs only the explanation."""
    again = Rerun(sandbox, failure.status == "timeout", timeout or sandbox.timeout)
    with contained():
        with contained():
            sandbox.need(module)
        with sandbox.fresh(), sandbox.capture():
            yield again


def with_explanation(failure: Failure, found: Explained, project: Project | None) -> Failure:
    """The failure with its explanation. For a wrong answer, that also gives the suspects."""
    is_placed = project and found.why and found.why.ends
    suspects = project.source.clauses_at(found.lines_in(project))[:MOST_SUSPECTS] if project and is_placed else None
    return dataclasses.replace(failure, why=found.why, suspects=suspects)


def wrong_part_options(expected: Any, actual: Any) -> list[Any]:
    """What to follow in a wrong answer. These are parts of the project's own answer, so they tell it nothing."""
    parts, is_surplus = _wrong_parts(expected, actual)
    return [Term("wrong", parts[:20]), *["surplus"] * is_surplus]


def _wrong_parts(expected: Any, actual: Any) -> tuple[list[Any], bool]:
    """The parts of `actual` round its first difference, the smallest first, and whether a list is too long there."""
    if isinstance(expected, Var) or (type(expected) is type(actual) and expected == actual):
        return [], False
    if isinstance(expected, list) and isinstance(actual, list):
        for index, (right, given) in enumerate(zip(expected, actual)):
            parts, is_surplus = _wrong_parts(right, given)
            if parts and len(actual) == len(expected):
                return [*parts, actual[index:], actual], is_surplus
            if parts:
                return [*[given] * (len(actual) > len(expected)), actual[index:], actual], len(actual) > len(expected)
        if len(actual) > len(expected):
            return [actual[len(expected)], actual[len(expected) :], actual], True
        return ([actual] if len(actual) < len(expected) else []), False
    if (rights := _arguments(expected)) and (givens := _arguments(actual)) and rights[0] == givens[0]:
        found = (_wrong_parts(right, given) for right, given in zip(rights[1], givens[1]))
        return next((([*parts, actual], is_surplus) for parts, is_surplus in found if parts), ([], False))
    return [actual], False


def _arguments(term: Any) -> tuple[tuple[str, int], tuple[Any, ...]] | None:
    if isinstance(term, Term):
        return (term.name, len(term.args)), term.args
    return ((",", len(term)), term) if isinstance(term, tuple) else None
