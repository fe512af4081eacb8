"""The sixteen predicates as methods, on the model answer or on a file of the user's."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any, Generic, NoReturn, TypeVar

from ..engine import pool
from ..engine.session import Prolog
from ..engine.terms import Term
from .arguments import checked
from .terms import AnyEntry, AnyPosition, AnyRow, AnyState, Bridge, Entry, Island, Position, State, with_names

# What a predicate that ought to succeed gives if it fails: None for a user's file, and nothing for the model answer.
_Failed = TypeVar("_Failed")


class _Predicates(Generic[_Failed]):
    def extrai_ilhas_linha(self, n_l: int, linha: AnyRow) -> list[Island] | _Failed:
        """The islands of `linha`, which is row `n_l`, from left to right."""
        return self._list("extrai_ilhas_linha", n_l=n_l, linha=linha)

    def ilhas(self, puz: Iterable[AnyRow]) -> list[Island] | _Failed:
        """All the islands of a grid, in reading order."""
        return self._list("ilhas", puz=puz)

    def vizinhas(self, ilhas: Sequence[Term], ilha: Term) -> list[Island] | _Failed:
        """The nearest islands above, left of, right of and below `ilha`."""
        return self._list("vizinhas", ilhas=ilhas, ilha=ilha)

    def estado(self, ilhas: Sequence[Term]) -> State | _Failed:
        """The first state: each island with its neighbours and no bridges."""
        return self._list("estado", ilhas=ilhas)

    def posicoes_entre(self, pos1: AnyPosition, pos2: AnyPosition) -> list[Position] | _Failed | None:
        """The cells strictly between two positions, ascending; None unless they share a row or column."""
        return self._list("posicoes_entre", pos1=pos1, pos2=pos2)

    def cria_ponte(self, pos1: AnyPosition, pos2: AnyPosition) -> Bridge | _Failed:
        """The bridge between two positions, with its ends in order."""
        bridge: Bridge | _Failed = with_names(self._run("cria_ponte", checked(pos1=pos1, pos2=pos2)))
        return bridge

    def caminho_livre(
        self, pos1: AnyPosition, pos2: AnyPosition, posicoes: Sequence[AnyPosition], i: Term, vz: Term
    ) -> bool:
        """Whether `i` and `vz` stay neighbours after a bridge from `pos1` to `pos2` over `posicoes`."""
        inputs = checked(pos1=pos1, pos2=pos2, posicoes=posicoes, i=i, vz=vz)
        return bool(self._run("caminho_livre", inputs, has_output=False))

    def actualiza_vizinhas_entrada(
        self, pos1: AnyPosition, pos2: AnyPosition, posicoes: Sequence[AnyPosition], entrada: AnyEntry
    ) -> Entry | _Failed:
        """The entry without the neighbours that a bridge from `pos1` to `pos2` over `posicoes` cuts off."""
        return self._list("actualiza_vizinhas_entrada", pos1=pos1, pos2=pos2, posicoes=posicoes, entrada=entrada)

    def actualiza_vizinhas_apos_pontes(
        self, estado: AnyState, pos1: AnyPosition, pos2: AnyPosition
    ) -> State | _Failed | None:
        """The state without the neighbours that a bridge from `pos1` to `pos2` cuts off; None unless it is straight."""
        return self._list("actualiza_vizinhas_apos_pontes", estado=estado, pos1=pos1, pos2=pos2)

    def ilhas_terminadas(self, estado: AnyState) -> list[Island] | _Failed:
        """The islands that have all their bridges and are not yet marked "X"."""
        return self._list("ilhas_terminadas", estado=estado)

    def tira_ilhas_terminadas_entrada(self, ilhas_term: Sequence[Term], entrada: AnyEntry) -> Entry | _Failed:
        """The entry without these islands among its neighbours."""
        return self._list("tira_ilhas_terminadas_entrada", ilhas_term=ilhas_term, entrada=entrada)

    def tira_ilhas_terminadas(self, estado: AnyState, ilhas_term: Sequence[Term]) -> State | _Failed:
        """The state without these islands among any island's neighbours."""
        return self._list("tira_ilhas_terminadas", estado=estado, ilhas_term=ilhas_term)

    def marca_ilhas_terminadas_entrada(self, ilhas_term: Sequence[Term], entrada: AnyEntry) -> Entry | _Failed:
        """The entry, with its island marked "X" if that is one of these."""
        return self._list("marca_ilhas_terminadas_entrada", ilhas_term=ilhas_term, entrada=entrada)

    def marca_ilhas_terminadas(self, estado: AnyState, ilhas_term: Sequence[Term]) -> State | _Failed:
        """The state, with each of these islands marked "X" in its own entry."""
        return self._list("marca_ilhas_terminadas", estado=estado, ilhas_term=ilhas_term)

    def trata_ilhas_terminadas(self, estado: AnyState) -> State | _Failed:
        """The state with the finished islands marked, and no longer anyone's neighbours."""
        return self._list("trata_ilhas_terminadas", estado=estado)

    def junta_pontes(self, estado: AnyState, num_pontes: int, ilha1: Term, ilha2: Term) -> State | _Failed | None:
        """The state after `num_pontes` more bridges join two islands; None unless they share a row or column."""
        return self._list("junta_pontes", estado=estado, num_pontes=num_pontes, ilha1=ilha1, ilha2=ilha2)

    def _list(self, name: str, **inputs: Any) -> list[Any] | _Failed:
        output: list[Any] | _Failed = with_names(self._run(name, checked(**inputs)))
        return output

    def _run(self, name: str, inputs: list[Any], *, has_output: bool = True) -> Any:
        raise NotImplementedError


class ModelAnswer(_Predicates[NoReturn]):
    """The sixteen predicates of `prolog/course/projeto.pl`."""

    def _run(self, name: str, inputs: list[Any], *, has_output: bool = True) -> Any:
        with pool.borrow("course/projeto") as prolog:
            return (prolog.call if has_output else prolog.holds)(f"projeto:{name}", *inputs)


class Project(_Predicates[None]):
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

    def _run(self, name: str, inputs: list[Any], *, has_output: bool = True) -> Any:
        return (self.prolog.call if has_output else self.prolog.holds)(name, *inputs)
