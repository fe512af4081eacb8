"""Which clues and entries are blamed, and in what words."""

import itertools
import random
import re

import pytest

from pybridge import explain, generate, hint
from pybridge.game.state import Game, Move

from oracles import ORACLES, skyscrapers, sudoku
from support import elements, how_many, json_lines, pysolve

REST = ".7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
TWO_FIVES, FAR_CLASH = "55." + REST, "531" + REST


def test_two_fives_in_a_row_are_the_conflict():
    result = pysolve("explain", "sudoku", TWO_FIVES)
    assert result.stdout.startswith("no solution: the 5 at (1,1) and the 5 at (1,2) cannot both be right\n")
    (proof,) = hint("sudoku", TWO_FIVES).steps
    assert proof.reason == "box 1 repeats 5, at (1,1) and (1,2)"


def test_on_sudoku_with_a_repeated_digit_the_conflict_is_two_clues_that_clash():
    units = [[(row + 1, column + 1) for row, column in unit] for unit in sudoku.units(9)]
    for seed in range(how_many(25, 100)):
        rng = random.Random(seed)
        share = rng.uniform(0.28, 0.6)
        rows = [[value * (rng.random() < share) for value in row] for row in sudoku.full_grid(9, rng)]
        unit = rng.choice([unit for unit in units if any(rows[r - 1][c - 1] for r, c in unit)])
        given = rng.choice([(r, c) for r, c in unit if rows[r - 1][c - 1]])
        row, column = rng.choice([at for at in unit if at != given])
        rows[row - 1][column - 1] = rows[given[0] - 1][given[1] - 1]
        found = explain("sudoku", rows)
        cells = {clue.position for clue in found.conflict}
        assert len(cells) == 2 and len({rows[r - 1][c - 1] for r, c in cells}) == 1, rows
        assert any(cells <= set(unit) for unit in units) and len(found.steps) == 1, rows


def with_cells(puzzle, cells):
    return [[cells.get((r, c), value) for c, value in enumerate(row)] for r, row in enumerate(puzzle)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "slip, most_steps",
    [
        ({(1, 0): 4, (1, 7): 4}, 1),  # opposite clues that are too large together
        ({(1, 1): 2, (1, 4): 2}, 1),  # a height twice in a row
        ({(0, 1): 1, (0, 2): 1}, 3),  # two 1s on one side
    ],
)
def test_a_slip_in_skyscrapers_is_blamed_on_two_clues(seed, slip, most_steps):
    rng = random.Random(seed)
    found = explain(
        "skyscrapers", with_cells(skyscrapers.from_square(skyscrapers.latin_square(6, rng), rng, 1, 0), slip)
    )
    assert len(found.conflict) == 2 and len(found.steps) <= most_steps


def test_an_island_with_too_few_neighbours_is_the_conflict():
    for seed in range(8):
        puzzle = generate("hashi", 9, difficulty="easy", seed=seed)
        column = next(column for column, number in enumerate(puzzle[0]) if number)
        found = explain("hashi", with_cells(puzzle, {(0, column): 5}))
        assert [clue.position for clue in found.conflict] == [(1, column + 1)]
        assert found.steps[0].reason.startswith(f"the 5 at (1,{column + 1}) has room for")


def test_an_attacker_out_of_reach_is_the_conflict():
    assert explain("towers", ["n#...", "#.nTn"]).headline() == "no solution: the attacker at (1,1) cannot be hit safely"
    assert explain("towers", ["nTn"]).headline().endswith("and the attacker at (1,3) cannot both be hit safely")


@pytest.mark.parametrize(
    "kind, puzzle, clues",
    [
        ("sudoku", FAR_CLASH, 31),
        ("skyscrapers", "2 2 1 3 3 2 2 1 2 1 3 2 3 2 1 2", 16),
        ("hashi", "302\n000\n001", 3),
        ("towers", ["nTn", ".n."], 3),
    ],
)
def test_the_clues_outside_a_conflict_are_faded_and_said_to_be_ignored(kind, puzzle, clues):
    found = explain(kind, puzzle)
    faded = elements(found.svg(), "circle" if kind == "towers" else "text", fill="#ccc")
    assert len(faded) == clues - len(found.conflict) == found.html().count('fill="#ccc"') > 0
    assert "other clues are faded, and are ignored" in found.html()
    text = found.puzzle.text()
    assert all("other clues are ignored" in pysolve(command, kind, text).stdout for command in ("explain", "hint"))
    assert "ignored" in found.as_json()["note"]


def test_a_solvable_puzzle_has_nothing_faded():
    assert 'fill="#ccc"' not in explain("sudoku", "..3.4......1.2..").html()


def row_game(left, right, heights):
    size = len(heights)
    game = Game.open(
        "skyscrapers", skyscrapers.bordered([0] * 2 * size + [left, *[0] * (size - 1), right, *[0] * (size - 1)])
    )
    for column, height in enumerate(heights, 1):
        game = game.play(Move(((1, column),), height))
    return game


@pytest.mark.parametrize(
    "left, right, heights, faults",
    [
        (3, 1, [1, 2, 3, 4, 5], {"row 1 shows 5 from the left, but its clue is 3": [(1, 0)]}),
        (2, 2, [0, 0, 0, 0, 5], {"row 1 shows 1 from the right, but its clue is 2": [(1, 6)]}),
        (3, 1, [4, 0, 1, 0, 0], {"row 1 cannot show 3 from the left when (1,1) is 4": [(1, 0), (1, 1)]}),
        (2, 1, [*range(1, 11)], {"row 1 shows 10 from the left, but its clue is 2": [(1, 0)]}),
    ],
)
def test_a_broken_clue_of_skyscrapers_is_named_and_marked_alone(left, right, heights, faults):
    assert {fault.reason: list(fault.cells) for fault in row_game(left, right, heights).faults} == faults


def test_a_repeated_height_is_not_blamed_on_a_clue():
    assert [fault.reason for fault in row_game(3, 0, [1, 1, 0, 0, 0]).faults] == ["row 1 repeats 1, at (1,1) and (1,2)"]


def test_two_cells_that_need_the_same_height_are_not_blamed_on_a_clue():
    givens = [[0] * 5, [1, 2, 0, 0, 0], [2, 3, 0, 0, 0], [3, 4, 0, 0, 0], [4, 1, 0, 0, 0]]
    faults = Game.open("skyscrapers", skyscrapers.bordered([0] * 15 + [2, 0, 0, 0, 0], givens)).faults
    reason = "row 1 cannot hold each height once when (1,1) can only be 5 and (1,2) can only be 5"
    assert [(fault.reason, fault.cells) for fault in faults] == [(reason, ((1, 1), (1, 2)))]


def test_the_clues_that_are_marked_are_just_those_that_a_row_cannot_meet():
    def can_show(left, right):
        return any(skyscrapers.fits([left, *heights, right], order) for order in itertools.permutations(range(1, 6)))

    blamed = set()
    for seed in range(120):
        rng = random.Random(seed)
        left, right = rng.randint(1, 3), rng.randint(1, 3)
        heights = [height * (rng.random() < 0.5) for height in rng.sample(range(1, 6), 5)]
        alone = [[at] for at, clues in (((1, 0), (left, 0)), ((1, 6), (0, right))) if not can_show(*clues)]
        expected = alone or ([] if can_show(left, right) else [[(1, 0), (1, 6)]])
        faults = row_game(left, right, heights).faults
        assert [[at for at in fault.cells if at[1] in (0, 6)] for fault in faults] == expected, (left, right, heights)
        blamed.add(str(expected))
    assert len(blamed) == 5


@pytest.mark.parametrize(
    "kind, puzzle, position, reason",
    [
        ("sudoku", "..3.4......1.2..", "23" + "." * 14, "your 3 at (1,2) cannot be right: row 1 repeats 3, at"),
        ("sudoku", "." * 16, "1.1" + "." * 13, "your 1 at (1,1) could be right, but not together with your 1 at (1,3)"),
        ("towers", ["nT.", ".n."], ["n2.", ".n."], "your aim for the tower at (1,2) (right and down) cannot be right"),
        (
            "hashi",
            "203\n000\n001",
            [[[1, 3], [3, 3], 2]],
            "a double bridge between (1,3) and (3,3) cannot be right: the 1 at (3,3) has 2 bridges",
        ),
    ],
)
def test_a_mistake_is_told_in_a_players_words(kind, puzzle, position, reason):
    assert hint(kind, puzzle, position).mistakes[0].reason.startswith(reason)


def test_a_mistake_counts_all_the_bridges_that_are_drawn():
    position = [[[1, 1], [1, 3], 2], [[1, 1], [3, 1], 2]]
    reasons = [mistake.reason for mistake in hint("hashi", "103\n000\n204", position).mistakes]
    assert len(reasons) == 2 and all(reason.endswith("the 1 at (1,1) has 4 bridges") for reason in reasons)


def test_a_tower_map_with_several_answers_says_so():
    (step,) = json_lines(pysolve("hint", "towers", "T../.../..T", "--json"))[0]["steps"]
    assert step["rule"] == "guess" and "the puzzle has several solutions" in step["reason"]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("kind", ORACLES)
def test_a_guess_among_several_solutions_is_a_free_choice(kind):
    oracle, guesses = ORACLES[kind], 0
    for seed in range(60):
        puzzle = oracle.random_puzzle(random.Random(seed))
        alive = [oracle.values(puzzle, answer) for answer in oracle.all_solutions(puzzle)]
        for step in explain(kind, puzzle).steps if len(alive) > 1 else ():
            agreeing = [one for one in alive if all(one[where] in values for where, values in step.changes)]
            assert ("several solutions" in step.reason) == (len(agreeing) < len(alive)), (puzzle, step)
            guesses += len(agreeing) < len(alive)
            alive = agreeing
    assert guesses


def test_a_guess_in_a_puzzle_with_one_solution_does_not_speak_of_several():
    puzzle = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"
    reasons = [step.reason for step in explain("sudoku", puzzle, limit=1).steps]
    assert re.match("no short argument settles the rest", reasons[0])
