"""Hints from a player's position, judged by the Python oracles."""

import itertools
import json
import pickle
import random

import pytest

from pybridge import PuzzleError, explain, generate, hint, solve
from pybridge.engine import pool
from pybridge.game.state import Game, Move, Refused

from oracles import ORACLES
from support import ROOT, json_lines, pysolve

each_kind = pytest.mark.parametrize("kind", ORACLES)
SMALL = "..3.4......1.2.."
WRONG_VALUES = {"hashi": (1, 2), "towers": (1, 2, 3, 4)}


def solvable_puzzles(kind, count):
    """Small random puzzles, each with all its solutions as values by place, and a source of chance."""
    for seed in itertools.count():
        rng = random.Random(seed)
        puzzle = ORACLES[kind].random_puzzle(rng)
        answers = list(itertools.islice(ORACLES[kind].all_solutions(puzzle), 200))
        if 0 < len(answers) < 200:
            yield puzzle, [ORACLES[kind].values(puzzle, answer) for answer in answers], rng
            count -= 1
        if not count:
            return


def agrees(kind, solution, where, value):
    """One bridge in a position means at least one."""
    return solution[where] >= value if kind == "hashi" else solution[where] == value


def right_position(kind, puzzle, solution, rng):
    game, share = Game.open(kind, puzzle), rng.random()
    for where, _ in game.places():
        if solution[where] and rng.random() < share:
            game = game.play(Move(where, rng.randint(1, solution[where]) if kind == "hashi" else solution[where]))
    return game


@each_kind
def test_hints_alone_finish_any_puzzle_from_any_right_position(kind):
    guesses = 0
    for puzzle, solutions, rng in solvable_puzzles(kind, 20):
        game = right_position(kind, puzzle, rng.choice(solutions), rng)
        while (found := hint(kind, puzzle, game.position)).status == "hint":
            entries = game.entries.values
            alive = [one for one in solutions if all(agrees(kind, one, *entry) for entry in entries.items())]
            *earlier, last = found.steps
            for step in found.steps:
                kept = [one for one in alive if all(one[where] in values for where, values in step.changes)]
                assert kept == alive or (step.rule == "guess" and kept), (puzzle, game.position, step)
            assert last.places and not any(step.places for step in earlier)
            assert any(min(values) > entries.get(where, 0) for where, values in last.changes)
            guesses += last.rule == "guess"
            game = game.follow(last)
        assert found.status == "solved" and ORACLES[kind].is_solution(puzzle, game.position) and game.is_solved()
    assert guesses


@each_kind
def test_the_mistakes_are_the_entries_in_no_solution_or_else_a_minimal_set(kind):
    def possible(entries):
        return any(all(agrees(kind, one, *entry) for entry in entries) for one in solutions)

    lone = joint = 0
    for puzzle, solutions, rng in solvable_puzzles(kind, 40):
        game = right_position(kind, puzzle, rng.choice(solutions), rng)
        places = [where for where, _ in game.places()]
        for where in rng.sample(places, min(2, len(places))):
            values = WRONG_VALUES.get(kind) or range(1, max(solutions[0].values()) + 1)
            game = game.play(Move(where, rng.choice([rng.choice(values), rng.choice(solutions)[where]])))
        entries, found = game.entries.values, hint(kind, puzzle, game.position)
        assert (found.status == "mistake") == (not possible(entries.items())), (puzzle, game.position)
        named = {(where, entries[where]) for where, _ in found.mistakes}
        if wrong := {entry for entry in entries.items() if not possible([entry])}:
            assert named == wrong
            lone += 1
        elif named:
            assert not possible(named) and all(possible(named - {entry}) for entry in named)
            joint += 1
    assert lone and joint


def test_a_hint_has_only_the_steps_that_it_needs():
    puzzle = (ROOT / "puzzles_publicos/skyscrapers.txt").read_text()
    steps = hint("skyscrapers", puzzle).steps
    # 5 is ruled out of four cells of row 5, one clue each. The explanation also uses the clues that do not matter.
    assert [step.rule for step in steps] == ["edge_clue"] * 4 + ["hidden_single"]
    assert steps[-1].changes == ((((5, 5),), (5,)),)
    assert [step.places for step in explain("skyscrapers", puzzle).steps].index(True) > 4


def test_a_hint_does_not_explain_the_rest_first():
    def inferences(function):
        with pool.borrow() as prolog:
            before = prolog.call("statistics", "inferences")
        function("sudoku", puzzle)
        with pool.borrow() as prolog:
            return prolog.call("statistics", "inferences") - before

    puzzle = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"
    hint("sudoku", puzzle)
    assert 0 < 3 * inferences(hint) < inferences(explain)


@pytest.mark.parametrize(
    "kind, puzzle, position, where, words",
    [
        ("sudoku", SMALL, "..4.............", [(1, 3)], "(1,3) holds 4, but the puzzle gives 3"),
        ("sudoku", SMALL, "23..............", [(1, 2)], "row 1 repeats 3"),
        ("skyscrapers", "2 1 0 0 2 0 0 0", [[7, 0], [0, 0]], [(1, 1)], "not from 1 to 2"),
        ("hashi", "203\n000\n001", [[[3, 3], [1, 1], 1]], [(1, 1), (3, 3)], "not neighbouring islands"),
        ("hashi", "203\n000\n001", [[[1, 1], [1, 3], 3]], [(1, 1), (1, 3)], "two is the most"),
        ("hashi", "203\n000\n001", [[[1, 3], [3, 3], 1]] * 2, [(1, 3), (3, 3)], "a double bridge"),
        ("towers", ["nT.", ".n."], ["nT1", ".n."], [(1, 3)], "there is no tower"),
        ("towers", ["nT.", ".n."], [".9.", "..."], [(1, 2)], "not a digit from 1 to 4"),
    ],
)
def test_an_entry_that_cannot_be_is_a_mistake(kind, puzzle, position, where, words):
    (mistake,) = hint(kind, puzzle, position).mistakes
    assert list(mistake.where) == where and words in mistake.reason


@pytest.mark.parametrize(
    "kind, puzzle, position",
    [("sudoku", SMALL, "." * 81), ("towers", ["nT."], ["nT"]), ("towers", ["nT."], ["#T."]), ("hashi", "11", "2-2")],
)
def test_a_position_of_another_puzzle_is_refused(kind, puzzle, position):
    with pytest.raises(PuzzleError):
        hint(kind, puzzle, position)


def test_a_drawing_with_bridges_is_a_puzzle_and_a_position():
    drawing = "2===3\n\n. . .\n\n. . 1"
    assert hint("hashi", "2═══3\n· · ·\n· · 1").steps[-1].changes == ((((1, 3), (3, 3)), (1,)),)
    assert hint("hashi", "203\n000\n001", drawing).steps[-1].changes == ((((1, 3), (3, 3)), (1,)),)


def test_pencil_marks_are_a_position():
    puzzle = generate("sudoku", 9, difficulty="easy", seed=1)
    answer = solve("sudoku", puzzle)
    row, column = next((r, c) for r in range(9) for c in range(9) if not puzzle[r][c])
    marks = [[str(given or 123456789) for given in cells] for cells in puzzle]
    marks[row][column] = "123456789".replace(str(answer[row][column]), "")
    text = "\n".join(" ".join(cells) for cells in marks)
    for found in (hint("sudoku", puzzle, text), hint("sudoku", text)):
        assert [mistake.where for mistake in found.mistakes] == [((row + 1, column + 1),)]


def test_the_command_gives_each_status():
    def run(*arguments):
        result = pysolve("hint", *arguments, "--json")
        return result.returncode, json_lines(result)[0]

    status, found = run("sudoku", SMALL, "21..............")
    assert (status, list(found)) == (0, ["status", "steps"])
    assert found["steps"][-1]["changes"] == [{"where": [[2, 2]], "values": [3]}]
    status, found = run("sudoku", SMALL, "23..............")
    assert (status, found["status"], found["mistakes"][0]["where"]) == (1, "mistake", [[1, 2]])
    assert run("sudoku", SMALL, json.dumps(solve("sudoku", SMALL))) == (0, {"status": "solved"})
    assert run("hashi", "[[3,0,3]]") == (1, json.loads(json.dumps(explain("hashi", [[3, 0, 3]]).as_json())))
    status, found = run("sudoku", SMALL, "." * 81)
    assert (status, found["status"]) == (2, "invalid") and "the position" in found["error"]


def test_a_step_is_still_a_tuple_of_four_and_pickles_whole():
    step = hint("sudoku", SMALL).steps[-1]
    assert tuple(step) == (step.rule, step.reason, step.cells, step.changes)
    assert pickle.loads(pickle.dumps(step)).removed == step.removed != ()


def test_a_game_shows_broken_rules_and_takes_moves_back():
    start = Game.open("hashi", "203\n000\n001")
    game = start.play(Move(((3, 3), (1, 3)), 1))
    assert game.finished == [(3, 3)] and not game.faults and not game.is_solved()
    overfull = game.play(Move(((1, 3), (3, 3)), 2))
    assert [fault.cells for fault in overfull.faults] == [((3, 3),)]
    assert overfull.undo() is game and overfull.play(Move(((1, 3), (3, 3)), 0)).position == []
    with pytest.raises(Refused, match="not neighbouring"):
        game.play(Move(((1, 1), (3, 3)), 1))


def test_a_game_uses_pencil_marks_only_when_asked():
    game = Game.open("sudoku", SMALL).pencil((1, 1), [1])
    assert (game.hint().status, game.hint(use_marks=True).status, game.faults) == ("hint", "mistake", [])


def test_entries_that_cannot_stand_together_say_which_rule_they_break():
    first, second = hint("sudoku", "." * 16, "1.1....2........").mistakes
    assert (first.where, second.where) == (((1, 1),), ((1, 3),)) and "row 1 repeats 1" in first.reason
