"""The inputs that a game offers each predicate.

Each comes with a kind, a rough description of the situation. Drawing from every kind in turn makes rare
situations as likely to be tested as common ones.
"""

from __future__ import annotations

import functools
import itertools
import random
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from pybridge import Term, Var, course
from pybridge.course import Entry, Island, Position, State

from .games import Game, Move

Situations = Iterator[tuple[Hashable, tuple[Any, ...]]]
_between = functools.cache(course.posicoes_entre)


def _direction(start: Position, end: Position) -> tuple[int, int]:
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])


def _distances(start: Position, end: Position) -> tuple[int, int]:
    return (end[0] - start[0]).bit_length(), (end[1] - start[1]).bit_length()


def _ends(move: Move) -> tuple[Position, Position]:
    return move.first.pos, move.second.pos


def _cut_off(move: Move, old: Entry, new: Entry) -> list[Island]:
    """The neighbours that the model answer took from an entry, other than the move's own islands."""
    if len(old[1]) == len(new[1]):
        return []
    return [other for other in old[1] if other not in new[1] and other not in (move.first, move.second)]


def _marked(entry: Entry) -> bool:
    return bool(entry[0].n == "X")


def _rows(game: Game, _: random.Random) -> Situations:
    for number, row in enumerate(game.grid, 1):
        yield (len(row) - row.count(0), max(row), bool(row[0]), bool(row[-1])), (number, row)


def _grids(game: Game, _: random.Random) -> Situations:
    yield None, (game.grid,)


def _island_lists(game: Game, _: random.Random) -> Situations:
    yield None, (game.islands,)


def _surroundings(game: Game, _: random.Random) -> Situations:
    places = [island.pos for island in game.islands]
    for island, place in zip(game.islands, places):
        seen = [_direction(place, other) for other in places]
        in_line = tuple(min(seen.count(side), 2) for side in ((-1, 0), (0, -1), (0, 1), (1, 0)))
        yield (in_line, max(place) // 20), (game.islands, island)


def _pairs(game: Game, _: random.Random, *, in_line: bool) -> Situations:
    for start, end in itertools.permutations((island.pos for island in game.islands), 2):
        direction = _direction(start, end)
        down, across = abs(start[0] - end[0]), abs(start[1] - end[1])
        if 0 in direction:
            yield (
                (direction, (down + across - 1).bit_length(), min(start + end) == 1, max(start + end) > 9),
                (start, end),
            )
        elif not in_line:
            yield (direction, down == across, start[0] == end[1], start[1] == end[0]), (start, end)


def _paths(game: Game, chance: random.Random, *, crossing: bool) -> Situations:
    for move in game.moves:
        start, end = _ends(move)
        heading, cells = _direction(start, end), _between(start, end)
        for old, new in zip(move.before, move.after):
            cut_off = _cut_off(move, old, new)
            if not (cut_off or old[0].pos in (start, end) or chance.random() < 3 / len(move.before)):
                continue
            for neighbour in old[1]:
                if (neighbour in cut_off) == crossing:
                    here, there = old[0].pos, neighbour.pos
                    sides = _direction(start, here), _direction(end, there)
                    if crossing:  # how far along the bridge, and how far from the island
                        sides = _distances(start, here), _distances(end, there)
                    pair = [Term("ilha", Var(), here), Term("ilha", Var(), there)]
                    yield (heading, sides), (start, end, cells, *chance.choice([pair, [old[0], neighbour]]))


def _crossings(game: Game, chance: random.Random) -> Situations:
    yield from _paths(game, chance, crossing=False)
    yield from _paths(game, chance, crossing=True)


def _entries_and_bridges(game: Game, _: random.Random) -> Situations:
    for move in game.moves:
        start, end = _ends(move)
        heading, cells = _direction(start, end), _between(start, end)
        for old, new in zip(move.before, move.after):
            role = (
                [old[1].index(other) for other in _cut_off(move, old, new)],
                old[0].pos in (start, end),
            )
            kind = (str(role), heading if role[0] else None, len(old[1]), min(len(old[2]), 2), _marked(old))
            yield kind, (start, end, cells, old)


def _move_kind(move: Move) -> Hashable:
    cut = sum(len(_cut_off(move, old, new)) for old, new in zip(move.before, move.after))
    ends = [pair for pair in zip(move.before, move.after) if pair[0][0].pos in _ends(move)]
    return (
        _direction(*_ends(move)),
        min(cut, 4),
        move.bridges,
        *(((len(a[2]) + 2) // 3, _marked(b)) for a, b in ends),
    )


def _states_and_bridges(game: Game, _: random.Random) -> Situations:
    for move in game.moves:
        yield _move_kind(move), (move.before, *_ends(move))


def _moves(game: Game, _: random.Random) -> Situations:
    for move in game.moves:
        yield _move_kind(move), (move.before, move.bridges, move.first, move.second)


def _untreated(game: Game, chance: random.Random) -> Iterator[tuple[Hashable, State, list[Island]]]:
    """States that have the bridges of a move or several, but whose finished islands are not yet marked."""
    for index, move in enumerate(game.moves):
        earlier = game.moves[chance.choice([index, chance.randint(0, index)])].before
        placeholders = chance.random() < 0.3
        pairs = list(zip(earlier, move.after))
        state = [[old[0], old[1], [Var() for _ in new[2]] if placeholders else new[2]] for old, new in pairs]
        finished = [old[0] for old, new in pairs if _marked(new) and not _marked(old)]
        largest = max([4, *(island.n for island in finished)])
        at_the_edges = state[0][0] in finished, state[-1][0] in finished
        yield (
            (min(len(finished), 4), largest, at_the_edges, any(map(_marked, state)), placeholders),
            state,
            finished,
        )


def _states(game: Game, chance: random.Random) -> Situations:
    for kind, state, _ in _untreated(game, chance):
        yield kind, (state,)


def _states_and_islands(game: Game, chance: random.Random) -> Situations:
    for kind, state, finished in _untreated(game, chance):
        if chance.random() < 0.25:  # the course's tests also pass lists of their own choosing
            unmarked = [entry[0] for entry in state if not _marked(entry)]
            finished = chance.sample(unmarked, chance.randint(1, min(len(unmarked), 6)))
            kind = len(finished)
        yield kind, (state, finished)


def _islands_and_entries(game: Game, chance: random.Random) -> Situations:
    for _, state, finished in _untreated(game, chance):
        for entry in chance.sample(state, min(len(state), 6)):
            island, neighbours, bridges = entry
            listed = finished
            if len(neighbours) > 2 or chance.random() < 0.2:  # any choice of them, as in the course's tests
                listed = [one for one in neighbours + [island] * (not _marked(entry)) if chance.random() < 0.6]
            places = {one.pos for one in listed}
            hits = tuple(neighbour.pos in places for neighbour in neighbours)
            yield (hits, island.pos in places, _marked(entry), bool(bridges)), (listed, entry)


SITUATIONS: dict[str, Callable[[Game, random.Random], Situations]] = {
    "extrai_ilhas_linha": _rows,
    "ilhas": _grids,
    "vizinhas": _surroundings,
    "estado": _island_lists,
    "posicoes_entre": functools.partial(_pairs, in_line=False),
    "cria_ponte": functools.partial(_pairs, in_line=True),
    "caminho_livre": _crossings,
    "actualiza_vizinhas_entrada": _entries_and_bridges,
    "actualiza_vizinhas_apos_pontes": _states_and_bridges,
    "ilhas_terminadas": _states,
    "tira_ilhas_terminadas_entrada": _islands_and_entries,
    "tira_ilhas_terminadas": _states_and_islands,
    "marca_ilhas_terminadas_entrada": _islands_and_entries,
    "marca_ilhas_terminadas": _states_and_islands,
    "trata_ilhas_terminadas": _states,
    "junta_pontes": _moves,
}
