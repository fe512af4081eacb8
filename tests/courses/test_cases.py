"""The generated cases are repeatable, varied, and within what the course defines."""

import re

import pytest

from pybridge import Term, Var
from pybridge.courses import BUILT_IN
from pybridge.courses.hashi.cases import LARGE, SMALL, TOUCHING
from pybridge.grading.suites.assignment.goals import Run
from pybridge.grading.suites.assignment.reference import Goal
from pybridge.grading.suites.assignment.verdicts import verdict

from support.projects import start

PREDICATES = {predicate.name: predicate for predicate in BUILT_IN.assignment.predicates.values()}
ISLAND = re.compile(r"ilha\([^,]+,\((\d+),(\d+)\)\)")


@pytest.fixture(scope="module")
def cases():
    runner = start(seed=2024)
    yield runner.cases
    runner.close()


def named(name, title):
    return next(test for test in PREDICATES[name].tests if test.name == title)


def marked(cases, name):
    return [case for test in PREDICATES[name].marked_tests for case in cases.of(test)]


def has_touching_islands(cases, case):
    text = case.text if "ilha(" in case.text else str(Term("f", cases.reference.expected(case).answers))
    places = {(int(row), int(column)) for row, column in ISLAND.findall(text)}
    return any((row + 1, column) in places or (row, column + 1) in places for row, column in places)


def test_a_seed_fixes_the_cases_whatever_the_order(cases):
    def goals(source):
        return [case.text for case in source.of(named("vizinhas", LARGE))]

    again, other = (start(seed=seed) for seed in (2024, 2025))
    again.cases.of(named("ilhas", LARGE))
    assert goals(again.cases) == goals(cases) != goals(other.cases)
    again.close(), other.close()


@pytest.mark.parametrize("name", PREDICATES)
def test_islands_touch_only_where_no_mark_is_at_stake(cases, name):
    assert not any(has_touching_islands(cases, case) for case in marked(cases, name))
    if name not in ("posicoes_entre", "cria_ponte"):
        assert any(has_touching_islands(cases, case) for case in cases.of(named(name, TOUCHING)))


def test_what_real_projects_disagree_on_is_never_asked(cases):
    def distances(name):
        figures = (list(map(int, re.findall(r"\d+", case.text))) for case in marked(cases, name))
        return {(abs(row1 - row2), abs(column1 - column2)) for row1, column1, row2, column2 in figures}

    assert distances("posicoes_entre").isdisjoint({(0, 0), (0, 1), (1, 0)})
    assert all(min(pair) == 0 and max(pair) > 1 for pair in distances("cria_ponte"))
    assert {case.text.split(", ")[1] for case in marked(cases, "junta_pontes")} == {"1", "2"}
    assert not any(case.text.startswith("estado([],") for case in marked(cases, "estado"))


def test_both_outcomes_are_common(cases):
    for name in ("caminho_livre", "posicoes_entre"):
        answers = [case.model.answers == 0 for case in cases.of(named(name, SMALL))]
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
        ("[]", "[[]]", False),
    ],
)
def test_only_the_open_choices_are_forgiven(session, expected, answer, accepted):
    output = Var()
    right, given = (Run([[session.parse(text)]], False, 0, "", "") for text in (expected, answer))
    judging = PREDICATES["ilhas_terminadas"].tests[0].judging
    found = verdict("goal", Goal("goal", [output], {output: "T"}), judging, right, given, {})
    assert (found.failure is None) == accepted
