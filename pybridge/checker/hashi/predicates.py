"""The sixteen predicates, as the course lists them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Predicate(NamedTuple):
    name: str
    inputs: int
    output: str  # the course's name for it; empty when there is none
    answer_shape: str  # "state", "entry" or "other", for naming the place of a difference
    marks: Fraction = Fraction(1)

    @property
    def arity(self) -> int:
        return self.inputs + bool(self.output)

    def goal(self, inputs: Sequence[str]) -> str:
        return f"{self.name}({', '.join([*inputs, self.output] if self.output else inputs)})"


PREDICATES = {
    predicate.name: predicate
    for predicate in (
        Predicate("extrai_ilhas_linha", 2, "Ilhas", "other"),
        Predicate("ilhas", 1, "Ilhas", "other"),
        Predicate("vizinhas", 2, "Vizinhas", "other", Fraction(2)),
        Predicate("estado", 1, "Estado", "state"),
        Predicate("posicoes_entre", 2, "Posicoes", "other"),
        Predicate("cria_ponte", 2, "Ponte", "other", Fraction(1, 2)),
        Predicate("caminho_livre", 5, "", "other"),
        Predicate("actualiza_vizinhas_entrada", 4, "Nova", "entry"),
        Predicate("actualiza_vizinhas_apos_pontes", 3, "Novo", "state", Fraction(1, 2)),
        Predicate("ilhas_terminadas", 1, "Ilhas_term", "other"),
        Predicate("tira_ilhas_terminadas_entrada", 2, "Nova", "entry"),
        Predicate("tira_ilhas_terminadas", 2, "Novo", "state"),
        Predicate("marca_ilhas_terminadas_entrada", 2, "Nova", "entry"),
        Predicate("marca_ilhas_terminadas", 2, "Novo", "state"),
        Predicate("trata_ilhas_terminadas", 1, "Novo", "state"),
        Predicate("junta_pontes", 4, "Novo", "state"),
    )
}
