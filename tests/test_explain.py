"""Steps, conflicts and new puzzles, judged by the Python oracles."""

import itertools
import random

import pytest

from pybridge import PuzzleError, explain, generate, solve

from oracles import ORACLES

each_kind = pytest.mark.parametrize("kind", ORACLES)
SIZES = {"hashi": 7, "sudoku": 9, "skyscrapers": 5, "towers": 6}
EASY = {
    "hidden_single",
    "naked_single",
    "edge_clue",
    "capacity",
    "crossing",
    "full_island",
    "blocked_side",
    "only_shooter",
}


def check_steps(kind, puzzle, answers):
    """Each step holds in every solution that agrees with the guesses so far. Gives the rules used."""
    oracle, found = ORACLES[kind], explain(kind, puzzle)
    alive, known = [oracle.values(puzzle, answer) for answer in answers], {}
    for step in found.steps:
        agreeing = [one for one in alive if all(one[where] in values for where, values in step.changes)]
        assert agreeing and (step.rule == "guess" or agreeing == alive), (puzzle, step)
        assert step.reason and step.cells and step.changes and (step.rule == "guess") == ("guess" in step.reason)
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
    for seed in range(200):
        puzzle = ORACLES[kind].random_puzzle(random.Random(seed))
        if answers := list(ORACLES[kind].all_solutions(puzzle)):
            rules |= check_steps(kind, puzzle, answers)
        elif kind != "hashi" or len(ORACLES[kind].islands(puzzle)) < 12:  # the oracle is slow with lifted numbers
            conflicts.append(check_conflict(kind, puzzle))
    assert "guess" in rules and len(rules) > 3 and max(conflicts) > 1


@each_kind
def test_new_puzzles_are_unique_and_as_hard_as_asked(kind):
    for difficulty, seed in itertools.product(["easy", "medium", "hard"], range(4)):
        puzzle = generate(kind, SIZES[kind], difficulty=difficulty, seed=seed)
        answers = list(itertools.islice(ORACLES[kind].all_solutions(list(puzzle)), 2))
        assert len(answers) == 1 and solve(kind, puzzle.text()) == answers[0]
        beyond = check_steps(kind, list(puzzle), answers) - EASY
        assert "guess" not in beyond
        assert difficulty == ("hard" if "contradiction" in beyond else "medium" if beyond else "easy")


@each_kind
def test_the_seed_decides(kind):
    first, other, again = (generate(kind, SIZES[kind], seed=seed) for seed in (1, -1, 1))
    assert first == again != other


@pytest.mark.parametrize(
    "request_", [("sudoku", 7, None), ("hashi", 1, None), ("hashi", 5, "evil"), ("skyscrapers", 2, "hard")]
)
def test_a_request_that_cannot_be_met(request_):
    kind, size, difficulty = request_
    with pytest.raises(PuzzleError):
        generate(kind, size, difficulty=difficulty)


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
