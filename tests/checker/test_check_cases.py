"""The generated cases are repeatable, varied, and within what the course defines."""

import re

import pytest

from pybridge.checker.hashi.cases import LARGE, SMALL, TOUCHING, Cases, names_of_tests
from pybridge.checker.hashi.fairness import judge
from pybridge.checker.hashi.predicates import PREDICATES
from pybridge.checker.hashi.reference import Case

ISLAND = re.compile(r"ilha\([^,]+,\((\d+),(\d+)\)\)")


@pytest.fixture(scope="module")
def cases():
    return Cases(seed=2024)


def marked(cases, name):
    return [case for test in names_of_tests(PREDICATES[name]) for case in cases.of(PREDICATES[name], test)]


def has_touching_islands(case):
    places = {(int(row), int(column)) for row, column in ISLAND.findall(case.goal + case.expected)}
    return any((row + 1, column) in places or (row, column + 1) in places for row, column in places)


def test_a_seed_fixes_the_cases_whatever_the_order(cases):
    junta, ilhas = PREDICATES["junta_pontes"], PREDICATES["ilhas"]
    again = Cases(seed=2024)
    again.of(ilhas, LARGE)
    assert again.of(junta, LARGE) == cases.of(junta, LARGE)
    assert Cases(seed=2025).of(junta, LARGE) != cases.of(junta, LARGE)


@pytest.mark.parametrize("name", PREDICATES)
def test_islands_touch_only_where_no_mark_is_at_stake(cases, name):
    assert not any(map(has_touching_islands, marked(cases, name)))
    if name not in ("posicoes_entre", "cria_ponte"):
        assert any(map(has_touching_islands, cases.of(PREDICATES[name], TOUCHING)))


def test_what_real_projects_disagree_on_is_never_asked(cases):
    def distances(name):
        figures = (list(map(int, re.findall(r"\d+", case.goal))) for case in marked(cases, name))
        return {(abs(row1 - row2), abs(column1 - column2)) for row1, column1, row2, column2 in figures}

    assert distances("posicoes_entre").isdisjoint({(0, 0), (0, 1), (1, 0)})
    assert all(min(pair) == 0 and max(pair) > 1 for pair in distances("cria_ponte"))
    assert {case.goal.split(", ")[1] for case in marked(cases, "junta_pontes")} == {"1", "2"}
    assert not any(case.goal.startswith("estado([],") for case in marked(cases, "estado"))


def test_both_outcomes_are_common(cases):
    for name in ("caminho_livre", "posicoes_entre"):
        answers = [case.expected == "false" for case in cases.of(PREDICATES[name], SMALL)]
        assert 0.15 < sum(answers) / len(answers) < 0.85


@pytest.mark.parametrize(
    ("expected", "answer", "accepted"),
    [
        ("[ilha(3,_)]", "[ilha(3,(_,_))]", True),
        ("[ilha(3,_)]", "[ilha(3,(1,1))]", False),
        ("[ilha('X',(1,1))]", "[ilha(_,(1,1))]", False),
        ("[ilha('X',(1,1))]", '[ilha("X",(1,1))]', False),
        ("[ilha(3,(1,1))]", "[ilha(3,(1.0,1))]", False),
        ("[ilha(3,(1,1))]", "[ilha(3,(1,1))|_]", False),
        ("[]", "[<stream>(0x1)]", False),
    ],
)
def test_only_the_open_choices_are_forgiven(expected, answer, accepted):
    case = Case(PREDICATES["ilhas_terminadas"], "goal", f"T = {expected}")
    assert (judge(case, f"T = {answer}").failure is None) == accepted
