"""The verdict on each test of one project, with each fault traced to its root."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable, Collection, Iterator, Sequence

from ....engine.terms import String
from ...diagnosis.shrinking import Shrinker
from ...diagnosis.suspects import as_clauses, suspects
from ...records import CheckError, Failure
from ...workspace.outline import Indicator
from ...workspace.project import Project
from ...workspace.sandbox import contained
from .cases import Cases
from .definition import Judging, Note, Predicate, Test
from .reference import Case
from .rules import broken_rule
from .runner import Stopped, Summary
from .trials import Finding, Trials

BACKTRACKING = Note("backtracking", "misbehaves on backtracking; only its first answer is marked")
_MOST_BACKTRACKED = 24
_MOST_REPLAYED = 300
_MOST_COMPARED = 60  # cases of each predicate, when looking for its suspect clauses
_MOST_JUDGED = 8
_EXACTLY = Judging()


@functools.lru_cache(1024)
def _backtracking_test(predicate: Predicate) -> Test:
    first = predicate.tests[0]
    return Test(predicate, BACKTRACKING.kind, first.place, first.judging, first.timeout, BACKTRACKING)


def advisory_tests(predicate: Predicate, backtracking: bool) -> list[Test]:
    """The tests that are run once a predicate has passed those that carry its marks."""
    tests = [test for test in predicate.tests if test not in predicate.marked_tests]
    if backtracking and all(test.judging.answers == "first" for test in predicate.tests):
        tests.append(_backtracking_test(predicate))
    return tests


class Examiner:
    """Runs each test when it is first asked about. With `strict`, advisory tests carry marks too.

    `wanted` are the predicates whose tests will all be asked about. Others are tested only if blame needs it.
    """

    def __init__(self, project: Project, cases: Cases, strict: bool, wanted: Collection[Predicate] = ()) -> None:
        self._wanted = wanted
        self.trials = Trials(project, cases)
        self.seconds: dict[Test, float] = {}
        self.slowest: dict[Test, float] = {}  # the largest share of its time limit that a case used
        self._project, self._cases, self._strict = project, cases, strict
        self._predicates = cases.assignment.predicates
        self._shrinker = Shrinker(self.trials, cases)
        self._unfit = functools.cache(self._why_unfit)
        self._finding = functools.cache(self._run)
        self._smallest = functools.cache(self._shrunk)
        self._calls = functools.cache(self._calls_made)
        self._lines = functools.cache(self._suspect_lines)

    def outcome(self, test: Test) -> Failure | None:
        """How a test fails, with no search for the cause; None if it passes."""
        if failure := self._unfit(test.predicate):
            return failure
        finding = self._finding(test)
        return finding.failure if finding else None

    def is_sound(self, predicate: Predicate) -> bool:
        """Whether it passes all the tests that carry marks."""
        return not any(map(self.outcome, predicate.marked_tests))

    def failure(self, test: Test) -> Failure | None:
        """How a test fails, on the smallest case found, with the predicate and the clauses to blame."""
        if failure := self._unfit(test.predicate):
            return failure
        if (finding := self._finding(test)) is None:
            return None
        culprit = self._culprit(test, finding, ())
        if culprit is None and self._is_first_with_its_generator(test):
            finding = self._smallest(test)
        lines = [finding.raised_at] if finding.raised_at else []
        if not test.advisory or self._strict:
            lines += self._lines(culprit or test.predicate, test if test.advisory else None)
        caused_by = culprit.label if culprit else ""
        return dataclasses.replace(finding.failure, caused_by=caused_by, suspects=as_clauses(self.trials.runner, lines))

    def _why_unfit(self, predicate: Predicate) -> Failure | None:
        """What fails all of a predicate's tests: that it is missing, or breaks a rule on what to use."""
        if self.trials.runner.defines((predicate.name, predicate.arity)):
            return broken_rule(predicate, self._project, self._predicates)
        taken = [name for name, _ in self._predicates]
        return Failure("missing", self._project.sandbox.absence(predicate.name, predicate.arity, taken), suspects=())

    def _run(self, test: Test) -> Finding | None:
        started = time.perf_counter()
        if test.advisory is BACKTRACKING:
            finding = self.trials.first_backtracking_failure(test.predicate, self._open_cases(test.predicate))
        else:
            thrifty = test not in test.predicate.marked_tests and not self._strict
            finding = self.trials.first_failure(test.predicate, self._cases.of(test), thrifty=thrifty)
            self.slowest[test] = self.trials.seen[test.predicate].largest_share
        self.seconds[test] = time.perf_counter() - started
        return finding

    def _open_cases(self, predicate: Predicate) -> list[Case]:
        """The examples that left a choice point, and a spread of the first generator's cases that did."""
        self.is_sound(predicate)
        left_open = self.trials.seen[predicate].open_cases
        tests = predicate.marked_tests
        examples = [case for test in tests if not test.generator for case in self._cases.of(test) if case in left_open]
        generated = [test for test in tests if test.generator][:1]
        drawn = [case for test in generated for case in self._cases.of(test) if case in left_open]
        return sorted(examples + drawn[:: len(drawn) // _MOST_BACKTRACKED + 1], key=lambda case: len(case.text))

    def _is_first_with_its_generator(self, test: Test) -> bool:
        """Tests that share a generator would shrink to the same case, so only the first that fails is shrunk."""
        earlier = test.predicate.tests[: test.predicate.tests.index(test)] if test in test.predicate.tests else []
        return not any(other.generator is test.generator and self._finding(other) for other in earlier)

    def _shrunk(self, test: Test) -> Finding:
        finding = self._finding(test)
        assert finding
        with contained():
            return self._shrinker.smallest(test, finding)
        return finding

    def _culprit(self, test: Test, finding: Finding, callers: tuple[Predicate, ...]) -> Predicate | None:
        """Another predicate that fails its own tests, and also fails on what this very goal passed to it."""
        if finding.lacks in self._predicates:
            return self._predicates[finding.lacks]
        callers = (*callers, test.predicate)
        others = {
            indicator: other
            for indicator, other in self._predicates.items()
            if other not in callers and (other not in self._wanted or self._failed_test(other, test))
        }
        calls = self._calls(finding.case, tuple(others), test.advisory is BACKTRACKING)
        for indicator, other in others.items():
            if indicator not in calls or (own := self._failed_test(other, test)) is None:
                continue
            if deeper := next(self._failing_calls(own, calls[indicator]), None):
                return self._culprit(own, deeper, callers) or other
        return None

    def _failed_test(self, predicate: Predicate, like: Test) -> Test | None:
        """A test of its own that a predicate fails. An advisory one counts only where `like` is of its kind."""
        advisory = advisory_tests(predicate, self._cases.assignment.backtracking)
        same_kind = [test for test in advisory if like.advisory and test.name == like.name]
        if not self.trials.runner.defines((predicate.name, predicate.arity)):
            return None
        try:
            failed = next((test for test in predicate.marked_tests + same_kind if self._finding(test)), None)
        except CheckError:  # that predicate was not asked for, and its cases cannot be made
            return None
        return same_kind[0] if failed and like.advisory is BACKTRACKING and same_kind else failed

    def _calls_made(
        self, case: Case, watched: tuple[Indicator, ...], on_backtracking: bool
    ) -> dict[Indicator, list[str]]:
        """The calls that a case makes to some predicates."""
        runner = self.trials.runner
        calls: dict[Indicator, list[str]] = {}
        if not watched:
            return calls
        with contained(), runner.sandbox.fresh(), runner.sandbox.capture():
            mode, budget = "all" if on_backtracking else case.judging.answers, self.trials.budget(case)
            made = runner.prolog.call(
                "pysolve_coverage:calls_made",
                String(case.text),
                mode,
                budget,
                list(map(list, watched)),
                timeout=case.time_limit,
            )
            for name, arity, text in made:
                calls.setdefault((name, arity), []).append(str(text))
        return calls

    def _replayed(self, texts: Sequence[str], judging: Judging, timeout: float) -> list[Case]:
        """Cases for calls that the project made, smallest first. Those that mean nothing to the model are left out."""
        texts = sorted(texts, key=len)[:_MOST_REPLAYED]
        cases = self._cases.reference.cases(texts, judging, timeout, budget=1_000_000, trusted=False)
        return [case for _, case in zip(texts, cases) if case]

    def _failing_calls(self, test: Test, texts: Sequence[str]) -> Iterator[Finding]:
        cases = self._replayed(texts, test.judging, test.timeout)
        if test.advisory is BACKTRACKING:
            finding = self.trials.first_backtracking_failure(test.predicate, cases[:_MOST_BACKTRACKED])
            yield from [finding] if finding else []
            return
        for case, fails in self._verdicts(cases):
            if fails and (finding := self._attempt(case)):
                yield finding

    def _attempt(self, case: Case) -> Finding | None:
        try:
            return self.trials.attempt(case, self.trials.budget(case))
        except Stopped:  # the model's answer is one that cannot be fetched
            return None

    def _verdicts(self, cases: Sequence[Case]) -> Iterator[tuple[Case, bool]]:
        """Cases, and whether each fails, as far as that can be found quickly.

        It gives up after a few that overrun, and once a few have failed under a judge or a tolerance, it skips
        the others that would need one.
        """
        start = overruns = judged = 0
        while start < len(cases) and overruns < 3:
            rest = cases[start:]
            results = self.trials.summaries(rest, self.trials.budget(rest[0]), rest[0].timeout / 5)
            for case, result in zip(rest, results):
                if not isinstance(result, Summary):
                    overruns += result != "raised"
                    yield case, True
                elif result.fingerprint in case.accepted:
                    yield case, False
                elif not case.judging.is_lenient:
                    yield case, True
                elif judged < _MOST_JUDGED:
                    fails = self._attempt(case) is not None
                    judged += fails  # an answer that passes is known from then on
                    yield case, fails
            start += len(results)

    def _suspect_lines(self, predicate: Predicate, advisory: Test | None) -> list[int]:
        """The clauses that a predicate's own failures point to."""
        if self._unfit(predicate):
            return []
        tests = [test for test in predicate.tests if advisory is None or test.name == advisory.name]
        tests = [test for test in tests if advisory or test in predicate.marked_tests]
        failed = [test for test in tests if self._finding(test)]
        if not failed:
            return []
        findings = [
            self._smallest(test) if self._is_first_with_its_generator(test) else self._finding(test) for test in failed
        ]
        test, shown = min(zip(failed, filter(None, findings)), key=lambda pair: len(pair[1].case.text))
        alike = [one for one in tests if one.judging.answers == test.judging.answers]
        cases = sorted((case for one in alike for case in self._cases.of(one)), key=lambda case: len(case.text))
        verdicts = list(self._verdicts(cases[:_MOST_COMPARED]))
        failing = [shown.case, *(case for case, fails in verdicts if fails)]
        passing = [case for case, fails in verdicts if not fails]

        def cleared(indicator: Indicator) -> bool:
            return indicator in self._predicates and self._failed_test(self._predicates[indicator], test) is None

        own = (predicate.name, predicate.arity)
        lines = suspects(
            self.trials.runner, failing, passing, self._smallest_differing(test, shown, cleared), cleared, own
        )
        return [shown.raised_at, *lines] if shown.raised_at else lines

    def _smallest_differing(
        self, test: Test, finding: Finding, cleared: Callable[[Indicator], bool]
    ) -> tuple[Indicator, Case] | None:
        """Of the calls on the way to a failure that go wrong, the one that takes the model the least work."""
        wrong = []
        written = ((name, arity) for _, name, arity in self._project.sandbox.written())
        shared = tuple(filter(self._cases.reference.defines, written))
        for indicator, texts in self._calls(finding.case, shared, False).items():
            is_own = indicator == (test.predicate.name, test.predicate.arity)
            if is_own or not cleared(indicator):
                cases = self._replayed(texts, test.judging if is_own else _EXACTLY, test.timeout)[:_MOST_COMPARED]
                first = next((case for case, fails in self._verdicts(cases) if fails), None)
                wrong += [(indicator, first)] if first else []
        return min(wrong, key=lambda pair: pair[1].model.inferences, default=None)
