"""The model answer's side of each case, from a process that no project ever enters."""

from __future__ import annotations

import dataclasses
import functools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....engine.terms import String, Var
from ....source.outline import Indicator
from ...diagnosis.choices import Choices
from ...failures import Failure
from ...workspace.project import Project
from .definition import Arguments, Judging, Note
from .goals import MOST_ANSWERS, UNLIMITED, GoalRunner, Run, Stopped, Summary


class Goal(NamedTuple):
    name: str
    arguments: list[Any]
    names: dict[Var, str]  # of the variables that its text names


@dataclass(eq=False)
class Case:
    """A goal, and what the model does on it. The answers themselves are fetched only when they are needed."""

    text: str
    judging: Judging
    timeout: float
    model: Summary
    choices: Choices | None = None  # those from which a generator made it
    # The fingerprints of the answers that are known to pass, and the notes that each one earns.
    accepted: dict[str, tuple[Note, ...]] = field(default_factory=dict)

    @property
    def time_limit(self) -> float:
        """A case with a very long goal gets a multiple of the usual time."""
        return self.timeout * (1 + len(self.text) // 500)


class Reference:
    """Threads may share one."""

    def __init__(self, model: Project) -> None:
        self.goals = GoalRunner(model)
        self.lock = threading.RLock()
        self.goal = functools.lru_cache(4096)(self._goal)
        self.expected = functools.lru_cache(4096)(self._expected)
        self.defines = functools.cache(self._defines)

    def texts(self, name: str, argument_lists: Sequence[Arguments]) -> list[str]:
        """Each goal as a student would type it."""
        goals = [[name, list(arguments), _output_names(arguments)] for arguments in argument_lists]
        return list(map(str, self._call("pysolve_cases:goal_texts", goals)))

    def cases(
        self, texts: Sequence[str], judging: Judging, timeout: float, *, budget: int = UNLIMITED, trusted: bool = True
    ) -> Iterator[Case | None]:
        """A case for each goal, or None where the model raises or overruns.

        Goals that are not `trusted` come from a project, and are kept from changing the model.
        """
        done, together = 0, not self.goals.keeps_state
        while done < len(texts):
            rest = texts[done:] if together else texts[done : done + 1]
            limit = timeout * (1 + len(rest[0]) // 500)
            with self.lock:
                results = self.goals.summaries(rest, judging.answers, budget, limit, copy=not trusted)
            if results == ["stopped"] and len(rest) > 1:  # it is not known which goal stopped the request
                together = False
                continue
            for text, result in zip(rest, results):
                yield self._case(text, judging, timeout, result)
            done += len(results)

    def why_stopped(self, text: str, judging: Judging, timeout: float) -> Failure:
        """The details of what the model does on a goal for which it made no case."""
        goal = self.goal(text)
        try:
            with self.lock:
                self.goals.run(goal.name, goal.arguments, judging.answers, UNLIMITED, timeout, copy=True)
        except Stopped as stopped:
            return dataclasses.replace(stopped.failure, goal=text)
        return Failure("error", f"it has over {MOST_ANSWERS:,} answers", text)

    def fingerprint(self, answers: list[list[Any]], mode: str) -> str:
        return str(self._call("pysolve_cases:fingerprint", answers, mode))

    def _case(self, text: str, judging: Judging, timeout: float, result: Summary | str) -> Case | None:
        if isinstance(result, str) or result.answers > MOST_ANSWERS or result.fingerprint == "cyclic":
            return None
        # A judge need not accept the model's own answer, and a fingerprint says nothing about what is printed.
        is_enough = judging.judge is None and not judging.output
        return Case(text, judging, timeout, result, accepted={result.fingerprint: ()} if is_enough else {})

    def _goal(self, text: str) -> Goal:
        name, arguments, names = self._call("pysolve_cases:goal_parts", String(text))
        return Goal(name, arguments, {variable: name for name, variable in names})

    def _expected(self, case: Case) -> Run:
        goal = self.goal(case.text)
        with self.lock:
            mode, copy = case.judging.answers, case.judging.output
            return self.goals.run(goal.name, goal.arguments, mode, UNLIMITED, 10 * case.time_limit, copy=copy)

    def _defines(self, predicate: Indicator) -> bool:
        with self.lock:
            return self.goals.defines(predicate)

    def _call(self, predicate: str, *arguments: Any) -> Any:
        with self.lock:
            return self.goals.prolog.call(predicate, *arguments, timeout=60)


def _output_names(arguments: Arguments) -> list[list[Any]]:
    """A name for each argument that is a variable: its own, or else Out, Out2 and so on."""
    names: dict[Var, str] = {}
    for argument in arguments:
        if isinstance(argument, Var) and argument not in names:
            name = argument.name
            if not (name.isidentifier() and name[0].isupper()):
                name = f"Out{len(names) + 1}" if names else "Out"
            names[argument] = name
    return [[name, variable] for variable, name in names.items()]
