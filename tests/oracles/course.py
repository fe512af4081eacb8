"""The sixteen predicates, from the course's specification."""

from pybridge import Term


def ilha(n, position):
    return Term("ilha", n, position)


def where(island):
    return island.args[1]


def extrai_ilhas_linha(row, cells):
    return [ilha(n, (row, column)) for column, n in enumerate(cells, 1) if n]


def ilhas(grid):
    return [island for row, cells in enumerate(grid, 1) for island in extrai_ilhas_linha(row, cells)]


def vizinhas(islands, island):
    at = {where(other): other for other in islands}
    row, column = where(island)
    rays = [
        [(row + k * down, column + k * right) for k in range(1, 20)]
        for down, right in [(-1, 0), (0, -1), (0, 1), (1, 0)]
    ]
    return [found[0] for ray in rays if (found := [at[cell] for cell in ray if cell in at])]


def estado(islands):
    return [[island, vizinhas(islands, island), []] for island in islands]


def posicoes_entre(a, b):
    (r1, c1), (r2, c2) = sorted([a, b])
    if r1 == r2:
        return [(r1, c) for c in range(c1 + 1, c2)]
    return [(r, c1) for r in range(r1 + 1, r2)] if c1 == c2 else None


def cria_ponte(a, b):
    return Term("ponte", min(a, b), max(a, b))


def caminho_livre(a, b, cells, island, other):
    return {a, b} == {where(island), where(other)} or not set(cells) & set(posicoes_entre(where(island), where(other)))


def actualiza_vizinhas_entrada(a, b, cells, entry):
    island, neighbours, bridges = entry
    return [island, [other for other in neighbours if caminho_livre(a, b, cells, island, other)], bridges]


def actualiza_vizinhas_apos_pontes(state, a, b):
    return [actualiza_vizinhas_entrada(a, b, posicoes_entre(a, b), entry) for entry in state]


def ilhas_terminadas(state):
    return [island for island, _, bridges in state if island.args[0] == len(bridges)]


def tira_ilhas_terminadas_entrada(finished, entry):
    return [entry[0], [other for other in entry[1] if other not in finished], entry[2]]


def tira_ilhas_terminadas(state, finished):
    return [tira_ilhas_terminadas_entrada(finished, entry) for entry in state]


def marca_ilhas_terminadas_entrada(finished, entry):
    return [ilha("X", where(entry[0])) if entry[0] in finished else entry[0], *entry[1:]]


def marca_ilhas_terminadas(state, finished):
    return [marca_ilhas_terminadas_entrada(finished, entry) for entry in state]


def trata_ilhas_terminadas(state):
    finished = ilhas_terminadas(state)
    return marca_ilhas_terminadas(tira_ilhas_terminadas(state, finished), finished)


def with_bridges(state, count, first, second):
    added = [cria_ponte(where(first), where(second))] * count
    return [[island, near, built + added * (island in (first, second))] for island, near, built in state]


def junta_pontes(state, count, first, second):
    built = with_bridges(state, count, first, second)
    return trata_ilhas_terminadas(actualiza_vizinhas_apos_pontes(built, where(first), where(second)))
