"""The sixteen predicates as methods, on the model answer or on a file of the user's."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from ..engine import pool
from ..engine.session import Prolog
from ..engine.terms import Term

Position = tuple[int, int]  # (row, column), from 1
Island = Term  # Term("ilha", n, position); n is "X" once the island is finished
Bridge = Term  # Term("ponte", position, position)
Entry = list[Any]  # [island, neighbours, bridges]
State = list[Entry]


class Predicates:
    def _run(self, name: str, *inputs: Any, has_output: bool = True) -> Any:
        with pool.borrow("course/projeto") as prolog:
            return (prolog.call if has_output else prolog.holds)(f"projeto:{name}", *inputs)

    def extrai_ilhas_linha(self, n_l: int, linha: Sequence[int]) -> list[Island] | None:
        """The islands of `linha`, which is row `n_l`, from left to right."""
        return self._list("extrai_ilhas_linha", n_l, linha)

    def ilhas(self, puz: Sequence[Sequence[int]]) -> list[Island] | None:
        """All the islands of a grid, in reading order."""
        return self._list("ilhas", puz)

    def vizinhas(self, ilhas: list[Island], ilha: Island) -> list[Island] | None:
        """The nearest islands above, left of, right of and below `ilha`."""
        return self._list("vizinhas", ilhas, ilha)

    def estado(self, ilhas: list[Island]) -> State | None:
        """The first state: each island with its neighbours and no bridges."""
        return self._list("estado", ilhas)

    def posicoes_entre(self, pos1: Position, pos2: Position) -> list[Position] | None:
        """The cells strictly between two positions, ascending; None unless they share a row or column."""
        return self._list("posicoes_entre", pos1, pos2)

    def cria_ponte(self, pos1: Position, pos2: Position) -> Bridge | None:
        """The bridge between two positions, with its ends in order."""
        bridge: Bridge | None = self._run("cria_ponte", pos1, pos2)
        return bridge

    def caminho_livre(self, pos1: Position, pos2: Position, posicoes: list[Position], i: Island, vz: Island) -> bool:
        """Whether `i` and `vz` stay neighbours after a bridge from `pos1` to `pos2` over `posicoes`."""
        return bool(self._run("caminho_livre", pos1, pos2, posicoes, i, vz, has_output=False))

    def actualiza_vizinhas_entrada(
        self, pos1: Position, pos2: Position, posicoes: list[Position], entrada: Entry
    ) -> Entry | None:
        """The entry without the neighbours that a bridge from `pos1` to `pos2` over `posicoes` cuts off."""
        return self._list("actualiza_vizinhas_entrada", pos1, pos2, posicoes, entrada)

    def actualiza_vizinhas_apos_pontes(self, estado: State, pos1: Position, pos2: Position) -> State | None:
        """The state without the neighbours that a bridge from `pos1` to `pos2` cuts off."""
        return self._list("actualiza_vizinhas_apos_pontes", estado, pos1, pos2)

    def ilhas_terminadas(self, estado: State) -> list[Island] | None:
        """The islands that have all their bridges and are not yet marked "X"."""
        return self._list("ilhas_terminadas", estado)

    def tira_ilhas_terminadas_entrada(self, ilhas_term: list[Island], entrada: Entry) -> Entry | None:
        """The entry without these islands among its neighbours."""
        return self._list("tira_ilhas_terminadas_entrada", ilhas_term, entrada)

    def tira_ilhas_terminadas(self, estado: State, ilhas_term: list[Island]) -> State | None:
        """The state without these islands among any island's neighbours."""
        return self._list("tira_ilhas_terminadas", estado, ilhas_term)

    def marca_ilhas_terminadas_entrada(self, ilhas_term: list[Island], entrada: Entry) -> Entry | None:
        """The entry, with its island marked "X" if that is one of these."""
        return self._list("marca_ilhas_terminadas_entrada", ilhas_term, entrada)

    def marca_ilhas_terminadas(self, estado: State, ilhas_term: list[Island]) -> State | None:
        """The state, with each of these islands marked "X" in its own entry."""
        return self._list("marca_ilhas_terminadas", estado, ilhas_term)

    def trata_ilhas_terminadas(self, estado: State) -> State | None:
        """The state with the finished islands marked, and no longer anyone's neighbours."""
        return self._list("trata_ilhas_terminadas", estado)

    def junta_pontes(self, estado: State, num_pontes: int, ilha1: Island, ilha2: Island) -> State | None:
        """The state after `num_pontes` more bridges join two islands."""
        return self._list("junta_pontes", estado, num_pontes, ilha1, ilha2)

    def _list(self, name: str, *inputs: Any) -> list[Any] | None:
        output: list[Any] | None = self._run(name, *inputs)
        return output


class Project(Predicates):
    """The sixteen predicates of your own file, in a session of its own. Use it in a `with` block."""

    def __init__(self, path: str | os.PathLike[str], timeout: float | None = None) -> None:
        self.prolog = Prolog(timeout)
        try:
            self.warnings = self.prolog.consult(path)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.prolog.close()

    def _run(self, name: str, *inputs: Any, has_output: bool = True) -> Any:
        return (self.prolog.call if has_output else self.prolog.holds)(name, *inputs)
