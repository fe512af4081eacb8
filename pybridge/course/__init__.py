"""The sixteen Hashi predicates of *Lógica para Programação*, as functions.

Each takes the predicate's inputs and returns its output, or None when it fails. The functions of this
module run pysolve's model answer; `Project("projeto.pl")` has the same sixteen, run on that file.
"""

from .predicates import ModelAnswer, Project
from .states import draw, hashi_estado, pontes, puzzle_publico
from .terms import Bridge, Entry, Island, Position, State

__all__ = [
    "Bridge",
    "Entry",
    "Island",
    "Position",
    "Project",
    "State",
    "actualiza_vizinhas_apos_pontes",
    "actualiza_vizinhas_entrada",
    "caminho_livre",
    "cria_ponte",
    "draw",
    "estado",
    "extrai_ilhas_linha",
    "hashi_estado",
    "ilhas",
    "ilhas_terminadas",
    "junta_pontes",
    "marca_ilhas_terminadas",
    "marca_ilhas_terminadas_entrada",
    "pontes",
    "posicoes_entre",
    "puzzle_publico",
    "tira_ilhas_terminadas",
    "tira_ilhas_terminadas_entrada",
    "trata_ilhas_terminadas",
    "vizinhas",
]

_model = ModelAnswer()
extrai_ilhas_linha = _model.extrai_ilhas_linha
ilhas = _model.ilhas
vizinhas = _model.vizinhas
estado = _model.estado
posicoes_entre = _model.posicoes_entre
cria_ponte = _model.cria_ponte
caminho_livre = _model.caminho_livre
actualiza_vizinhas_entrada = _model.actualiza_vizinhas_entrada
actualiza_vizinhas_apos_pontes = _model.actualiza_vizinhas_apos_pontes
ilhas_terminadas = _model.ilhas_terminadas
tira_ilhas_terminadas_entrada = _model.tira_ilhas_terminadas_entrada
tira_ilhas_terminadas = _model.tira_ilhas_terminadas
marca_ilhas_terminadas_entrada = _model.marca_ilhas_terminadas_entrada
marca_ilhas_terminadas = _model.marca_ilhas_terminadas
trata_ilhas_terminadas = _model.trata_ilhas_terminadas
junta_pontes = _model.junta_pontes
