"""Steps and conflicts, judged by the Python oracles."""

import itertools
import random

import pytest

from pybridge import explain, generate

from oracles import ORACLES
from support import ROOT, how_many, pysolve

each_kind = pytest.mark.parametrize("kind", ORACLES)


def check_steps(kind, puzzle, answers):
    """Each step holds in every solution that agrees with the guesses so far. Gives the rules used."""
    oracle, found = ORACLES[kind], explain(kind, puzzle)
    alive, known = [oracle.values(puzzle, answer) for answer in answers], {}
    for step in found.steps:
        agreeing = [one for one in alive if all(one[where] in values for where, values in step.changes)]
        assert agreeing and (step.rule == "guess" or agreeing == alive), (puzzle, step)
        assert step.reason and step.cells and step.changes and (step.rule == "guess") == ("guess" in step.reason)
        assert all(len(told.reason.split()) <= 70 for told in (step, *step.chain)), step
        alive = agreeing
        known.update(step.changes)
    assert found.status == "solved" and oracle.is_solution(puzzle, found.solution)
    assert alive == [oracle.values(puzzle, found.solution)] and all(len(values) == 1 for values in known.values())
    assert bool(found.differences) == (len(answers) > 1)
    for where, values in found.differences:
        assert len(set(values)) == 2 and set(values) <= {oracle.values(puzzle, answer)[where] for answer in answers}
    return {step.rule for step in found.steps}


def check_conflict(kind, puzzle):
    def solvable(clues):
        return next(ORACLES[kind].all_solutions(ORACLES[kind].with_only(puzzle, clues)), None) is not None

    found = explain(kind, puzzle)
    clues = [{key: value for key, value in clue._asdict().items() if value} for clue in found.conflict]
    assert found.status == "unsolvable" and found.steps and not solvable(clues), puzzle
    assert all(solvable([other for other in clues if other is not clue]) for clue in clues), puzzle
    return len(clues)


@each_kind
def test_steps_are_sound_and_conflicts_minimal(kind):
    rules, conflicts = set(), []
    for seed in range(how_many(50, 200)):
        puzzle = ORACLES[kind].random_puzzle(random.Random(seed))
        if answers := list(ORACLES[kind].all_solutions(puzzle)):
            rules |= check_steps(kind, puzzle, answers)
        elif kind != "hashi" or len(ORACLES[kind].islands(puzzle)) < 12:  # the oracle is slow with lifted numbers
            conflicts.append(check_conflict(kind, puzzle))
    assert "guess" in rules and len(rules) > 3 and max(conflicts) > 1


@pytest.mark.parametrize(
    "kind, puzzle, words",
    [("hashi", "2 2 0\n0 0 1", "nothing can reach the island at (2,3)"), ("towers", "TTTn", "(1,2) has no safe aim")],
)
def test_the_layout_is_blamed(kind, puzzle, words):
    found = explain(kind, puzzle)
    assert found.conflict == [] and words in found.steps[-1].reason and "layout" in found.headline()


def test_one_step_is_the_first_of_all():
    puzzle = generate("sudoku", 9, seed=0)
    assert explain("sudoku", puzzle, limit=1).steps == explain("sudoku", puzzle).steps[:1]


def test_a_line_of_skyscrapers_says_that_it_rests_on_the_remaining_candidates():
    steps = explain("skyscrapers", ROOT / "puzzles_publicos/skyscrapers.txt").steps
    reasons = [step.reason for step in steps if step.rule == "line_clues"]
    assert reasons and all(reason.startswith("with the candidates that remain") for reason in reasons)


def test_unequal_colours_are_a_proof_and_a_long_conflict_has_a_short_reason():
    twos = "\n".join(["2222222"] * 7)
    found = explain("hashi", twos, timeout=20)
    assert [step.rule for step in found.steps] == ["impossible"] and "chessboard" in found.steps[0].reason
    assert len(found.headline().split()) <= 70 < len(" ".join(clue.text for clue in found.conflict).split())
    printed = " ".join(pysolve("explain", "hashi", twos).stdout.split())
    assert all(clue.text in printed for clue in found.conflict)


def test_the_next_step_of_a_large_comb_needs_no_long_search():
    """Each row is a chain of single bridges, and the first column joins the rows."""
    comb = [[0] * 40 for _ in range(40)]
    for row, column in itertools.product(range(0, 40, 2), repeat=2):
        comb[row][column] = (column > 0) + (column < 38) + (column == 0) * ((row > 0) + (row < 38))
    found = explain("hashi", comb, limit=1, timeout=10)
    assert len(found.steps) == 1 and found.differences == []
