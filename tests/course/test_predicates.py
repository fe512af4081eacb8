"""The sixteen predicates, and the course's two helper files."""

import json
import random

from pybridge import Term, Var, course

from oracles import course as oracle
from support import ROOT, how_many, shared

MODEL = ROOT / "prolog/course/projeto.pl"


def calls_along_a_game(rng):
    """Calls of all sixteen, on the states that random legal moves reach."""
    width, share = rng.randint(1, 8), rng.choice([0.25, 0.5, 0.8])
    grid = [[rng.randint(1, 5) * (rng.random() < share) for _ in range(width)] for _ in range(rng.randint(1, 7))]
    islands = oracle.ilhas(grid)
    yield from (("ilhas", grid), ("estado", islands), ("extrai_ilhas_linha", len(grid), grid[-1]))
    yield "posicoes_entre", (1, 1), (rng.randint(1, 3), rng.randint(2, 4))
    state = oracle.estado(islands)
    for _ in range(12):
        moves = [(entry[0], other) for entry in state for other in entry[1] if entry[0].args[0] != "X"]
        if not moves:
            return
        first, second = rng.choice(moves)
        a, b, count = first.args[1], second.args[1], rng.randint(1, 2)
        cells, entry = oracle.posicoes_entre(a, b), rng.choice(state)
        built = oracle.with_bridges(state, count, first, second)
        finished = oracle.ilhas_terminadas(built)
        yield from (("vizinhas", islands, first), ("posicoes_entre", a, b), ("cria_ponte", a, b))
        yield from (("caminho_livre", a, b, cells, *move) for move in rng.sample(moves, min(3, len(moves))))
        yield from (("actualiza_vizinhas_entrada", a, b, cells, entry), ("actualiza_vizinhas_apos_pontes", built, a, b))
        yield from (("ilhas_terminadas", built), ("trata_ilhas_terminadas", built))
        for name in ("tira_ilhas_terminadas", "marca_ilhas_terminadas"):
            yield from ((name, built, finished), (name + "_entrada", finished, entry))
        yield "junta_pontes", state, count, first, second
        state = oracle.junta_pontes(state, count, first, second)


def test_all_sixteen_agree_with_the_oracle_and_leave_no_choice_point(session):
    session.consult(MODEL)
    names = set()
    for seed in range(how_many(6, 25)):
        for name, *inputs in calls_along_a_game(random.Random(seed)):
            expected = getattr(oracle, name)(*inputs)
            assert getattr(course, name)(*inputs) == expected, (seed, name, inputs)
            goal = Term(name, *inputs, *[Var()] * (name != "caminho_livre"))
            answer = session.once("call_cleanup(Goal, Done = yes), ( Done == yes -> Det = yes ; Det = no )", Goal=goal)
            assert answer is None or answer["Det"] == "yes", name
            names.add(name)
    assert len(names) == 16


def test_placeholders_come_back_unbound_and_shared():
    position, neighbours, bridges = Var(), Var(), [Var(), Var(), Var()]
    waiting = [Term("ilha", 2, Var()), [Term("ilha", 3, (9, 9))], [Var()]]
    state = [[Term("ilha", 3, position), neighbours, bridges], waiting]
    assert course.trata_ilhas_terminadas(state) == [[Term("ilha", "X", position), neighbours, bridges], waiting]


def test_the_public_goals(session):
    session.consult(MODEL)
    tests = [json.loads(line) for line in shared("course/public_tests.jsonl").read_text().splitlines()]
    for test in tests:
        with session.capture() as output:
            session.once(test["goal"])
        assert output.stdout.strip() == test["output"].strip().removesuffix("."), test["test"]
    assert len(tests) == 39


def test_a_users_own_file_with_our_helpers(tmp_path):
    (tmp_path / "mine.pl").write_text(
        ":- [codigo_comum, puzzles_publicos].\ncria_ponte(A, B, mine(A, B)).\nposicoes_entre(_, _, [(1,2)]).\n"
    )
    with course.Project(tmp_path / "mine.pl") as project, project.prolog.capture() as output:
        assert project.warnings == [] and project.cria_ponte((1, 1), (1, 3)) == Term("mine", (1, 1), (1, 3))
        assert project.prolog.once("puzzle_publico(2, _P), mat_ref(_P, (6, 5), N)") == {"N": 4}
        project.prolog.once("_B = ponte((1,1),(1,3)), escreve_Puzzle([[2,0,2]], [[_, _, [_B, _B]]])")
    assert output.stdout == " 2  =  2 \n"


def test_the_users_own_helper_wins(session, tmp_path):
    (tmp_path / "puzzles_publicos.pl").write_text("puzzle_publico(1, mine).\n")
    (tmp_path / "p.pl").write_text(":- ['codigo_comum.pl', puzzles_publicos].\n")
    session.consult(tmp_path / "p.pl")
    assert list(session.query("puzzle_publico(_, P)")) == [{"P": "mine"}]


def test_the_model_answer_is_not_on_the_search_path(session):
    assert not session.once("catch(consult(projeto), error(existence_error(_, _), _), fail)")
