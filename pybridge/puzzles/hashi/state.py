"""Hashi in the course's terms: the final state, and a solution driven by a student's own predicates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...engine import pool
from ...engine.errors import PrologError
from ...engine.printing import as_prolog
from ...engine.session import Prolog
from ...engine.terms import Term
from ..kind import Data

_CALL_SECONDS = 10.0


def state_after(grid: Data, solution: Data) -> Data:
    with pool.borrow("hashi/hashi") as prolog:
        state: Data = prolog.call("hashi:state_after", list(grid), list(solution))
        return state


def final_state(grid: Data, solution: Data) -> str:
    return "[" + ",\n ".join(map(as_prolog, state_after(grid, solution))) + "]"


def replay(grid: Data, steps: Sequence[Any], file: str, timeout: float | None) -> Iterator[tuple[int, str]]:
    """Build the steps' bridges with the file's predicates, beside ours. Step 0 is the first state."""
    terms = [[Term("fact", list(fact.where), list(fact.values)) for fact in step.changes] for step in steps]
    with pool.borrow("hashi/steps") as prolog:
        moves = [move.args for move in prolog.call("hashi_steps:steps_moves", terms)]
    with Prolog(timeout or _CALL_SECONDS) as project, project.capture():
        project.consult(file)
        ilhas = _model("ilhas", grid)
        state = _model("estado", ilhas)
        yield from _differences(project, 0, "ilhas(Puz, Ilhas)", ilhas, grid)
        yield from _differences(project, 0, "estado(Ilhas, Estado)", state, ilhas)
        at = {island.args[1]: island for island in ilhas}
        for number, (first, second, count) in moves:
            inputs = (state, count, at[tuple(first)], at[tuple(second)])
            state = _model("junta_pontes", *inputs)
            goal = f"junta_pontes(Estado, {count}, {inputs[2]}, {inputs[3]}, Novo)"
            yield from _differences(project, number, goal, state, *inputs)


def _model(predicate: str, *inputs: Any) -> Any:
    with pool.borrow("course/projeto") as prolog:
        return prolog.call(f"projeto:{predicate}", *inputs)


def _differences(project: Prolog, step: int, goal: str, expected: Any, *inputs: Any) -> Iterator[tuple[int, str]]:
    try:
        actual = project.call(goal.partition("(")[0], *inputs)
    except PrologError as error:
        yield step, f"{goal} raises an error: {error}"
        return
    if actual is None:
        yield step, f"{goal} fails"
    elif not isinstance(actual, list) or len(actual) != len(expected):
        yield step, f"{goal} differs:\n  expected {as_prolog(expected)}\n  actual   {as_prolog(actual)}"
    elif wrong := [pair for pair in zip(expected, actual) if _canonical(pair[0]) != _canonical(pair[1])]:
        lines = (f"  expected {as_prolog(ours)}\n  actual   {as_prolog(theirs)}" for ours, theirs in wrong)
        yield step, "\n".join([f"{goal} differs:", *lines])


def _canonical(entry: Any) -> str:
    """An entry's bridges may be in any order."""
    match entry:
        case list([island, neighbours, list(bridges)]):
            return as_prolog([island, neighbours, sorted(bridges, key=as_prolog)])
    return as_prolog(entry)
