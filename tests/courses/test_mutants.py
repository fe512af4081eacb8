"""Faults are caught and put down to the right predicate; sound projects in any style get 16."""

import collections

import pytest

from pybridge import Term
from pybridge.courses.hashi.fairness import any_bridge_order
from pybridge.paths import PROLOG

from support.faults import PLAUSIBLE, SEEN, UNMARKED
from support.projects import SOUND, STYLES, blamed, changed, check, hashi, kinds, source, with_callers


def test_each_predicate_has_two_further_faults():
    counts = collections.Counter(predicate for _, predicate, _, _ in PLAUSIBLE)
    assert all(counts[name] >= 2 for name in SOUND)


@pytest.mark.sweep(every=15)
@pytest.mark.parametrize(
    ("predicate", "old", "new"),
    [pytest.param(*rest, id=f"{rest[0]}: {name}") for name, *rest in SEEN + PLAUSIBLE],
)
def test_a_fault_is_blamed_on_its_predicate(tmp_path, predicate, old, new):
    report = check(tmp_path, source(**changed(predicate, old, new)), hashi(*with_callers(predicate)))
    assert not report.errors
    assert blamed(report) == {predicate}
    assert report.score < report.max_score
    assert not report.passed


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(("kind", "predicate", "old", "new"), UNMARKED)
def test_an_unmarked_fault_is_a_note_unless_strict(tmp_path, kind, predicate, old, new):
    text = source(**changed(predicate, old, new))
    report = check(tmp_path, text, hashi(*with_callers(predicate)))
    assert (report.score, report.passed) == (report.max_score, True)
    assert {(note.kind, note.case.caused_by or note.predicate) for note in report.notes} == {(kind, predicate)}
    strict = check(tmp_path, text, hashi(predicate), strict=True)
    assert blamed(strict) == {predicate}
    assert not strict.notes


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("style", STYLES)
def test_a_sound_project_gets_16_even_when_strict(tmp_path, style):
    report = check(tmp_path, source(**STYLES[style]), strict=True)
    assert (report.score, report.passed) == (16, True)
    assert kinds(report.notes) == (["bridge_order"] if style == "prepending" else [])


def test_a_double_bridge_that_is_listed_once_is_wrong_in_any_order():
    first, second = Term("ponte", (1, 1), (1, 3)), Term("ponte", (1, 1), (3, 1))
    expected = [[["island", [], [first, first, second]]]]
    assert any_bridge_order(expected, [[["island", [], [second, first, first]]]]) == expected
    assert any_bridge_order(expected, [[["island", [], [second, first, second]]]]) != expected


def test_the_reference_gets_16_and_no_remark(tmp_path):
    report = check(tmp_path, (PROLOG / "course" / "projeto.pl").read_text(), hashi(), strict=True)
    assert (report.score, report.max_score, report.passed) == (16, 16, True)
    assert report.notes == report.penalties == []


@pytest.mark.slow
def test_one_fault_fails_five_predicates_and_another_is_kept_apart(tmp_path):
    faults = changed("posicoes_entre", "max(A,B) - 1", "max(A,B) - 2")
    report = check(tmp_path, source(**faults))
    assert len({test.predicate for test in report.tests if test.failure}) == 5
    assert blamed(report) == {"posicoes_entre"}
    # This one is never passed unaligned positions, so it cannot be why junta_pontes fails.
    faults = changed(*SEEN[3][1:]) | changed(*SEEN[0][1:])
    assert blamed(check(tmp_path, source(**faults))) == {"posicoes_entre", "junta_pontes"}


def test_the_root_is_found_among_predicates_that_were_not_asked_for(tmp_path):
    report = check(tmp_path, source(posicoes_entre="\nposicoes_entre(_, _, [])."), hashi("junta_pontes"))
    assert {test.predicate for test in report.tests} == {"junta_pontes"}
    assert blamed(report) == {"posicoes_entre"}


def test_a_failure_shows_a_small_goal_that_reproduces_it(tmp_path, session):
    text = source(**changed(*SEEN[0][1:]))
    [group] = check(tmp_path, text, hashi("junta_pontes")).groups
    failure = group.failure
    assert failure.goal.count("[ilha(") == 4  # two entries, each with a neighbour
    assert failure.difference.startswith("entry 1 (the island at (1,1)), the island, argument 1 of ilha: ")
    session.consult(text=text)
    goal = failure.goal.removesuffix(".")
    assert session.once(f"{goal}, {failure.actual}")
    assert not session.once(f"{goal}, {failure.expected}")


@pytest.mark.slow
def test_facts_left_by_one_case_do_not_cost_another(tmp_path):
    code = "\n:- dynamic visto/0.\nestado(_, _) :- visto, !, fail.\nestado(_, _) :- assertz(visto), fail."
    report = check(tmp_path, source(estado=code + SOUND["estado"]), hashi("estado"))
    assert report.passed
    assert kinds(report.notes) == ["state"]
