"""The cases of each test, made once for a seed and shared by all the projects of a run."""

from __future__ import annotations

import copy
import functools
import random
from collections.abc import Iterator, Sequence

from ....engine.errors import ConversionError, PrologError
from ...diagnosis.choices import Choices, Recorder, TooManyChoices
from ...failures import Failure
from ...records import CheckError, clipped
from ...workspace.project import Project
from ...workspace.sandbox import fault
from .definition import Arguments, Predicate, Test
from .goals import Stopped
from .loading import teachers_code
from .reference import Case, Reference
from .suite import AssignmentSuite
from .verdicts import judged

_DRAWS_PER_CASE = 10
# The model gets this many inferences for a case that is made only to shrink another.
_SHRINKING_BUDGET = 2_000_000


class Cases:
    """The model's process, and all that it has answered. Threads may share one, in any order of requests.

    Where the model raises or overruns, a test's cases end, and `faults` says why.
    """

    def __init__(self, suite: AssignmentSuite, model: Project) -> None:
        assignment = suite.assignment
        if faults := [*model.errors, *(note for note in model.notes if note.kind == "suite")]:
            place = ":".join(map(str, [assignment.model_file, *faults[0].lines[:1]]))
            raise CheckError(f"{place}: the model does not load: {faults[0].message} (named at {assignment.place})")
        self.suite, self.assignment, self.seed, self.reference = suite, assignment, suite.seed, Reference(model)
        for indicator, predicate in assignment.predicates.items():
            if not self.reference.defines(indicator):
                absence = model.sandbox.absence(*indicator)
                raise CheckError(f"{predicate.place}: in the model {assignment.model_file.name}, {absence}")
        self.faults: dict[Test, Failure] = {}
        self._rejected: dict[Test, str] = {}  # where a judge rejects the model's own answer
        self.replayed = functools.lru_cache(20_000)(self._replayed)
        self.candidate = functools.lru_cache(20_000)(self._candidate)
        self.extra = functools.lru_cache(20_000)(self._extra)
        self._cases: dict[Test, list[Case]] = {}

    def of(self, test: Test) -> list[Case]:
        """The cases of one test, smallest first."""
        with self.reference.lock:
            if test not in self._cases:
                self._cases[test] = sorted(self._make(test), key=lambda case: len(case.text))
            return self._cases[test]

    def make_all(self, predicate: Predicate) -> list[str]:
        """Make a predicate's cases now, so that a fault of the teacher's raises `CheckError`. Gives any warnings."""
        for test in predicate.tests:
            self.of(test)
            if fault := self.faults.get(test):
                raise CheckError(
                    f"{test.place}: the model has no answer to {clipped(fault.goal, 300)}: {fault.message}"
                )
        return self.rejections(predicate)

    def rejections(self, predicate: Predicate) -> list[str]:
        tests = [test for test in predicate.tests if test in self._rejected]
        return [f"{test.place}: the judge rejects the model's answer to {self._rejected[test]}" for test in tests]

    def _make(self, test: Test) -> Iterator[Case]:
        goals = self._goals(test)
        timeout = self.suite.limit or test.timeout
        # A short limit for the students is no reason for the model to fail.
        limit = max(timeout, test.timeout)
        for (text, choices), case in zip(goals.items(), self.reference.cases(list(goals), test.judging, limit)):
            if case is None:
                self.faults[test] = self.reference.why_stopped(text, test.judging, limit)
                return
            case.timeout, case.choices = timeout, choices
            if complaint := self._judge_model(case):
                self._rejected.setdefault(test, f"{clipped(text, 300)}: {complaint}")
            yield case

    def _judge_model(self, case: Case) -> str | None:
        """Ask the judge about the model's answer once, so that it need not be asked about each equal one."""
        judging = case.judging
        if judging.judge is None:
            return None
        complaint = judged(judging.judge, self.reference.goal(case.text), self.reference.expected(case).answers)
        if complaint is None and not judging.output:
            case.accepted[case.model.fingerprint] = ()
        return complaint

    def _goals(self, test: Test) -> dict[str, Choices | None]:
        """The distinct goals of a test, each with the choices that made it."""
        if test.goals:
            return dict.fromkeys(self._spelled_example(test, goal) for goal in test.goals)
        if isinstance(test.example, str):
            return {self._spelled_example(test, test.example): None}
        if test.example is not None:
            return {self._texts(test, [test.example], "this example")[0]: None}
        if test.sample:
            with teachers_code(self.assignment.file, test.place, "the sample raises "):
                sampled = list(test.sample(self.seed))
            goals: dict[str, Choices | None] = dict.fromkeys(self._texts(test, sampled, "the sample"))
        else:
            goals = self._drawn(test)
        if not goals:
            raise CheckError(f"{test.place}: the generator of {test.predicate.label} discards every case")
        return goals

    def _drawn(self, test: Test) -> dict[str, Choices | None]:
        """The size grows from case to case. Discarded and repeated cases are made up for in further rounds."""
        source = random.Random(f"{self.seed} {test.predicate.name}/{test.predicate.arity} {test.name}")
        goals: dict[str, Choices | None] = {}
        for _ in range(_DRAWS_PER_CASE):
            drawn = []
            for number in range(test.cases):
                size = -(-(number + 1) * test.size // test.cases)
                recorder = Recorder(source=source)
                with teachers_code(self.assignment.file, test.place, f"at size {size}, the generator raises "):
                    arguments = self._generate(test, recorder, size)
                if arguments is not None:
                    drawn.append((arguments, (size - 1, *recorder.made)))
            texts = self._texts(test, [arguments for arguments, _ in drawn], "the generator")
            new = {text: choices for text, (_, choices) in zip(texts, drawn) if text not in goals}
            # The last round fills the places that are left, with its cases of all sizes.
            chosen = source.sample(list(new), min(len(new), test.cases - len(goals)))
            goals.update((text, new[text]) for text in new if text in chosen)
            if len(goals) == test.cases or (goals and not new):
                break
        return goals

    def _generate(self, test: Test, recorder: Recorder, size: int) -> Arguments | None:
        assert test.generator
        return copy.deepcopy(test.generator(recorder, size))  # it may go on to change what it returned

    def _texts(self, test: Test, argument_lists: Sequence[Arguments], source: str) -> list[str]:
        predicate = test.predicate
        for arguments in argument_lists:
            if not isinstance(arguments, list | tuple):
                shown = clipped(repr(arguments), 60)
                raise CheckError(f"{test.place}: {source} must give a list of the goal's arguments, not {shown}")
            if len(arguments) != predicate.arity:
                wanted = f"{predicate.name}/{predicate.arity} takes {predicate.arity}"
                raise CheckError(f"{test.place}: {source} gives {len(arguments)} arguments, but {wanted}")
        try:
            return self.reference.texts(predicate.name, argument_lists)
        except ConversionError as error:
            raise CheckError(f"{test.place}: {source} gives a value that Prolog cannot take: {error}") from None

    def _spelled_example(self, test: Test, text: str) -> str:
        text = " ".join(line.strip() for line in text.strip().removesuffix(".").splitlines())
        try:
            goal = self.reference.goal(text)
        except PrologError as error:
            raise CheckError(f"{test.place}: the example {clipped(text, 60)} is no goal: {fault(error)[1]}") from None
        if (goal.name, len(goal.arguments)) != (test.predicate.name, test.predicate.arity):
            raise CheckError(f"{test.place}: the example {clipped(text, 60)} does not call {test.predicate.label}")
        return text

    def _replayed(self, test: Test, choices: Choices) -> tuple[str, Choices] | None:
        """The goal that the generator makes from these choices, if any, and the choices that it used."""
        return self._goal_from(test, Recorder(replayed=choices[1:]), min(choices[0] + 1, test.size))

    def _extra(self, test: Test, size: int, number: int) -> tuple[str, Choices] | None:
        """One more goal of this size, which is the same for the same number."""
        return self._goal_from(test, Recorder(source=random.Random(f"{self.seed} {size} {number}")), size)

    def _goal_from(self, test: Test, recorder: Recorder, size: int) -> tuple[str, Choices] | None:
        try:
            with self.reference.lock, teachers_code(self.assignment.file, test.place):
                arguments = self._generate(test, recorder, size)
                texts = [] if arguments is None else self._texts(test, [arguments], "the generator")
        except (CheckError, TooManyChoices):  # the marks are settled, so a case that cannot be made is only skipped
            return None
        return (texts[0], (size - 1, *recorder.made)) if texts else None

    def _candidate(self, test: Test, text: str) -> Case | None:
        """The case for a goal that was made while shrinking, unless the model has no proper answer to it."""
        [case] = self.reference.cases([text], test.judging, self.suite.limit or test.timeout, budget=_SHRINKING_BUDGET)
        try:
            return None if case is None or self._judge_model(case) else case
        except Stopped:
            return None
