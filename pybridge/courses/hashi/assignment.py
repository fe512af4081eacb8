"""The Hashi project of the course, as any teacher could write it: sixteen predicates, for 16 marks."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pybridge import Assignment, Var
from pybridge.courses.hashi.cases import LARGE, SMALL, TOUCHING, sample, small_case
from pybridge.courses.hashi.examples import EXAMPLES
from pybridge.courses.hashi.fairness import any_bridge_order, parts_of_entry, parts_of_state
from pybridge.paths import PROLOG, SAMPLES

assignment = Assignment(
    model=PROLOG / "course" / "projeto.pl",
    spares=[PROLOG / "course" / "codigo_comum.pl", SAMPLES / "puzzles_publicos.pl"],
    size=6,
    penalties={"non_ascii": 3, "warnings": 2},
    backtracking=True,
    first_line="your number and name",
    bare_names=True,
)

assignment.note(
    "bridge_order", "junta_pontes does not put new bridges last; any order passes, but the course's example appends"
)(any_bridge_order)


class _Exercise(NamedTuple):
    name: str
    inputs: int
    output: str  # the course's name for it; empty when there is none
    marks: float = 1
    name_parts: Callable[[Sequence[str], list[Any]], list[str]] | None = None
    placeholders: bool = False  # the course's tests pass it `_` where a value does not matter


_EXERCISES = (
    _Exercise("extrai_ilhas_linha", 2, "Ilhas"),
    _Exercise("ilhas", 1, "Ilhas"),
    _Exercise("vizinhas", 2, "Vizinhas", marks=2),
    _Exercise("estado", 1, "Estado", name_parts=parts_of_state),
    _Exercise("posicoes_entre", 2, "Posicoes"),
    _Exercise("cria_ponte", 2, "Ponte", marks=0.5),
    _Exercise("caminho_livre", 5, "", placeholders=True),
    _Exercise("actualiza_vizinhas_entrada", 4, "Nova", name_parts=parts_of_entry),
    _Exercise("actualiza_vizinhas_apos_pontes", 3, "Novo", marks=0.5, name_parts=parts_of_state),
    _Exercise("ilhas_terminadas", 1, "Ilhas_term", placeholders=True),
    _Exercise("tira_ilhas_terminadas_entrada", 2, "Nova", name_parts=parts_of_entry, placeholders=True),
    _Exercise("tira_ilhas_terminadas", 2, "Novo", name_parts=parts_of_state, placeholders=True),
    _Exercise("marca_ilhas_terminadas_entrada", 2, "Nova", name_parts=parts_of_entry, placeholders=True),
    _Exercise("marca_ilhas_terminadas", 2, "Novo", name_parts=parts_of_state, placeholders=True),
    _Exercise("trata_ilhas_terminadas", 1, "Novo", name_parts=parts_of_state, placeholders=True),
    _Exercise("junta_pontes", 4, "Novo", name_parts=parts_of_state),
)


def _declare(exercise: _Exercise) -> None:
    """Its worked examples, a test on small grids and one on large, and a note on islands that touch."""
    name = exercise.name
    outputs = [exercise.output] if exercise.output else []
    indicator = f"{name}/{exercise.inputs + len(outputs)}"
    judging: dict[str, Any] = {
        "name_parts": exercise.name_parts,
        "placeholders": exercise.placeholders,
        "tolerate": [any_bridge_order] if name == "junta_pontes" else [],
    }

    def arguments(inputs: Sequence[Any]) -> list[Any]:
        return [*inputs, *map(Var, outputs)]

    def sampler(family: str) -> Callable[[int], list[list[Any]]]:
        return lambda seed: [arguments(inputs) for inputs in sample(name, family, seed)]

    def generator(touching: bool) -> Callable[[random.Random, int], list[Any] | None]:
        def generate(chance: random.Random, size: int) -> list[Any] | None:
            inputs = small_case(name, touching, chance, size)
            return None if inputs is None else arguments(inputs)

        return generate

    examples = {title: f"{name}({', '.join([*inputs, *outputs])})" for title, inputs in EXAMPLES[name].items()}
    assignment.predicate(indicator, marks=exercise.marks, examples=examples, **judging)
    apart = generator(touching=False)
    for family in (SMALL, LARGE):
        assignment.predicate(indicator, name=family, sample=sampler(family), **judging)(apart)
    note = ("touching", "goes wrong when islands touch, which the course neither forbids nor tests")
    assignment.predicate(indicator, name=TOUCHING, sample=sampler(TOUCHING), advisory=note, **judging)(generator(True))


for _exercise in _EXERCISES:
    _declare(_exercise)
