"""The course's data in Python: its shapes, its named fields, and its states as pictures and positions."""

import pickle
import re

import numpy
import pytest

from pybridge import ConversionError, PuzzleError, Term, Var, course, hint, solve, verify
from pybridge.course import Bridge, Island

from oracles import hashi

GRID = [[2, 0, 3], [0, 0, 0], [0, 0, 1]]
A, B, C = ISLANDS = [Term("ilha", 2, (1, 1)), Term("ilha", 3, (1, 3)), Term("ilha", 1, (3, 3))]
TOP = Term("ponte", (1, 1), (1, 3))
START = [[A, [B], []], [B, [A, C], []], [C, [B], []]]


def test_a_row_or_a_position_is_a_tuple_or_a_list():
    assert course.ilhas([(2, 0, 3), (0, None, 0), (0, 0, 1)]) == course.ilhas(numpy.array(GRID)) == ISLANDS
    assert course.posicoes_entre([1, 1], [1, 3]) == [(1, 2)]
    assert course.vizinhas(ISLANDS, Term("ilha", 2, [1, 1])) == [B]
    assert course.caminho_livre([2, 1], [2, 4], ([2, 2], [2, 3]), B, C) is False
    entry = (A, (B,), (Term("ponte", [1, 1], [1, 3]),) * 2)
    assert course.trata_ilhas_terminadas((entry,)) == [[Term("ilha", "X", (1, 1)), [B], [TOP, TOP]]]


@pytest.mark.parametrize(
    ("function", "arguments", "place"),
    [
        (course.ilhas, ["203"], "puz"),
        (course.ilhas, [[2, 0, 3]], "puz[0]"),
        (course.ilhas, [[[2, 0], [1]]], "puz[1]"),
        (course.ilhas, [[[2, -1]]], "puz[0][1]"),
        (course.extrai_ilhas_linha, [[1], 1], "n_l"),
        (course.posicoes_entre, [(1, 1), (1, 2, 3)], "pos2"),
        (course.cria_ponte, [A, B], "pos1"),
        (course.vizinhas, [ISLANDS, (1, 1)], "ilha"),
        (course.estado, [GRID], "ilhas[0]"),
        (course.estado, [[Term("ilha", 2, 1)]], "ilhas[0].pos"),
        (course.junta_pontes, [None, 1, A, B], "estado"),
        (course.junta_pontes, [START, -1, A, B], "num_pontes"),
        (course.ilhas_terminadas, [[[A, [B], [B]]]], "estado[0][2][0]"),
        (course.tira_ilhas_terminadas, [ISLANDS, START], "estado[0]"),
        (course.pontes, [START[0]], "estado[0]"),
        (course.draw, [GRID], "estado[0][0]"),
        (course.hashi_estado, [START], "puz[0][0]"),
    ],
)
def test_a_wrong_shape_is_an_error_that_names_the_argument(function, arguments, place):
    with pytest.raises(ConversionError, match=rf"^{re.escape(place)} is "):
        function(*arguments)


def test_islands_and_bridges_have_named_fields():
    island, [neighbour], [bridge] = course.junta_pontes(START, 1, A, B)[0]
    assert (island.n, neighbour.pos, bridge.pos1, bridge.pos2) == (2, (1, 3), (1, 1), (1, 3))
    assert {island, course.cria_ponte((1, 3), (1, 1))} == {A, TOP} == {Island(2, [1, 1]), Bridge([1, 1], (1, 3))}
    assert pickle.loads(pickle.dumps(island)).pos == (1, 1)
    match island, bridge:
        case Term("ilha", (2, (1, 1))), Bridge(_, end):
            assert end == (1, 3)
        case _:
            pytest.fail("neither pattern may stop matching")


def test_a_projects_wrong_term_stays_wrong(tmp_path):
    (tmp_path / "mine.pl").write_text("cria_ponte((A,B), P, ponte([A,B], P)).\nilhas(_, [ilha(1,(1,1))]).\n")
    with course.Project(tmp_path / "mine.pl") as mine:
        assert mine.cria_ponte([1, 1], [1, 3]) == Term("ponte", [1, 1], (1, 3)) and mine.ilhas(GRID)[0].n == 1


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_solved_state_of_a_public_puzzle(number):
    puzzle = course.puzzle_publico(number)
    state = course.hashi_estado(puzzle)
    bridges = course.pontes(state)
    assert hashi.is_solution(puzzle, [[list(b.pos1), list(b.pos2), bridges.count(b)] for b in sorted(set(bridges))])
    assert bridges == sorted(bridges) and {entry[0].n for entry in state} == {"X"}
    assert verify("hashi", puzzle, state) == verify("hashi", puzzle, bridges) == []
    assert course.draw(state).text() == solve("hashi", puzzle).text()


def test_no_solution_and_no_such_puzzle():
    assert course.hashi_estado([[3, 0, 3]]) is None
    with pytest.raises(PuzzleError, match="1 to 4"):
        course.puzzle_publico(0)


def test_a_state_is_a_position():
    half = course.junta_pontes(START, 2, A, B)
    assert hint("hashi", GRID, half).steps[-1].changes[-1].where == ((1, 3), (3, 3))
    assert hint("hashi", GRID, START).status == "hint" and len(verify("hashi", GRID, half)) >= 2
    assert hint("hashi", GRID, course.junta_pontes(START, 2, B, C)).status == "mistake"
    with pytest.raises(PuzzleError, match=r"ponte\(\(1,1\),\(1,3\)\) equally often"):
        verify("hashi", GRID, [half[0], *START[1:]])


def test_a_half_built_state_is_drawn():
    picture = course.draw(course.junta_pontes(START, 2, A, B))
    assert str(picture) == "2═══3\n· · ·\n· · 1"
    svg = picture._repr_svg_()
    assert [svg.count(part) for part in ("<circle", 'fill="#d5d5d5"', 'stroke-width="2.5"', "dasharray")] == [
        3,
        1,
        2,
        2,
    ]


def test_a_wrong_state_is_drawn_as_it_is():
    state = [[A, Var(), [TOP] * 3], [Term("ilha", Var(), (1, 3)), [Var()], [Var()]], [C, [], [Bridge((1, 1), (3, 3))]]]
    assert course.draw(state).text().splitlines() == [
        *("2 · ?", "· · ·", "· · 1"),
        "impossible: 3 x ponte((1,1),(1,3))",
        "impossible: 1 x ponte((1,1),(3,3))",
    ]
    assert course.draw(state).svg().count("#c01c28") == 2 and course.draw([]).svg().startswith("<svg")
