"""Any Prolog file is a puzzle: goals, solutions, faults and loading, from Python."""

import csv
import json
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy
import pandas
import psutil
import pytest

from pybridge import LoadError, PrologTimeout, PuzzleError, String, Term, count, solutions, solve, solve_many, verify

from oracles import kakuro
from support.own_programs import KAKURO, LATIN

_ = None
SOLVED = [[1, 2], [2, 1]]


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def test_the_example():
    board = KAKURO.with_name("board.csv")
    with board.open() as file:
        rows = [[json.loads(cell) if "[" in cell else cell or None for cell in row] for row in csv.reader(file)]
    solution = solve(KAKURO, board)
    assert kakuro.is_solution(rows, solution) and list(solutions(str(KAKURO), rows)) == [solution]
    assert verify(KAKURO, rows, solution.text()) == [] and count(KAKURO, KAKURO.with_name("small.txt")) == 1
    assert pickle.loads(pickle.dumps(solution)).svg().count("<text") == 81


@pytest.mark.parametrize(
    ("board", "blank"),
    [
        ([[1, _], [_, _]], None),
        (((1, "_"), (".", "")), None),
        ([[1, 0], [0, _]], 0),
        (numpy.array([[1, -1], [-1, -1]]), -1),
        (numpy.array([[1, numpy.nan], [numpy.nan, numpy.nan]]), None),
        (pandas.DataFrame([[1, _], [_, _]]), None),
        ({"puzzle": [[1, 0], [0, 0]]}, 0),
    ],
)
def test_boards_as_data(latin, board, blank):
    assert repr(solve(latin, board, blank=blank)) == repr(SOLVED)


def test_a_zero_inside_a_clue_is_not_a_blank():
    rows = [["x", [4, 0], [7, 0]], [[0, 3], 0, 0], [[0, 8], 0, 0]]
    assert solve(KAKURO, rows, blank=0) == [rows[0], [[0, 3], 1, 2], [[0, 8], 3, 5]]


def test_a_board_of_three_dimensions(latin):
    assert solve(latin, [[[1, 0], [0, 0]]] * 2, goal="maplist(latin, Puzzle)", blank=0) == [SOLVED] * 2


def test_none_count_and_every(latin):
    empty = [[_] * 3] * 3
    assert solve(latin, [[1, 1], [_, _]]) is None
    assert [count(latin, empty, limit) for limit in (None, 5, 0)] == [12, 5, 0]
    assert len({str(solution) for solution in solutions(latin, empty)}) == 12


def test_a_solution_counts_once(latin):
    goal = "member(_, [a, b]), latin(Puzzle)"
    assert count(latin, [[_, _], [_, _]], goal=goal) == len(list(solutions(latin, [[_, _], [_, _]], goal=goal))) == 2


def test_the_programs_other_variables_must_have_values_too(latin):
    assert list(solutions(latin, [[_]], goal="hidden(Puzzle)")) == [[[3]]]
    assert verify(latin, [[_]], [[2]], goal="hidden(Puzzle)") != []


def test_a_dict_binds_variables_by_name(latin):
    assert solve(latin, {"Low": 3, "walls": [(1, 2)]}, goal="Solution = f(Low, Walls)") == Term("f", 3, [(1, 2)])
    assert solve(latin, {"A": [_], "B": 2}, goal="A = [B]") == {"A": [2], "B": 2}
    assert solve(latin, {"N": 1}, goal="Puzzle = [[N, _], [_, _]], latin(Puzzle)") == SOLVED
    with pytest.raises(PuzzleError, match="a value for Rows, but the goal latin"):
        solve(latin, {"Rows": SOLVED})


def test_rows_of_different_lengths(latin):
    with pytest.raises(PuzzleError, match=r"row 2 has 1 cells, but the grid is 2 wide.*by name"):
        solve(latin, [[1, _], [_]])
    assert solve(latin, {"Puzzle": [[1, _], [_]]}, goal="ones(Puzzle)") == [[1, 1], [1]]
    assert solve(latin, [[1, 2], [3]], goal="append(Puzzle, Solution)") == [1, 2, 3]


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("Puzzle = [[1, 1], [_, 1]]", r"cell \(2,1\) of Puzzle free"),
        ("Puzzle = [[X, Y], [1, 1]], X in 1..2, Y #> X", r"cell \(1,2\) of Puzzle unbounded"),
        ("Puzzle = _, Solution = [1, f(_)]", "item 2 of Solution free"),
        ("broken(Puzzle)", r"latin.pl:13: .*one/0"),
        ("absent(Puzzle)", r"latin.pl: Unknown procedure: absent/1"),
    ],
)
def test_a_fault_of_the_program_is_placed(latin, goal, words):
    with pytest.raises(LoadError, match=words):
        solve(latin, [[_, _], [_, _]], goal=goal)


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        (None, {"goal": "latin(Puzzle"}, "cannot be read: Syntax error"),
        (None, {"goal": "latin(Puzzle). halt"}, "cannot be read"),
        (None, {"goal": "latin(Rows)"}, "has no such variable"),
        (None, {"model": "plain"}, "has no option model"),
        ("sudoku", {"goal": "true"}, "has no option goal"),
    ],
)
def test_a_bad_request(latin, kind, options, words):
    with pytest.raises(PuzzleError, match=words):
        solve(kind or latin, SOLVED, **options)


def test_a_time_limit_names_the_file_and_the_goal(latin):
    with pytest.raises(PrologTimeout, match=r"latin.pl: repeat, Puzzle = a: the time limit of 0.2 s"):
        solve(latin, SOLVED, goal="repeat, Puzzle = a", timeout=0.2)
    assert solve(latin, SOLVED) == SOLVED


def test_verify(latin):
    board = [[1, _], [_, _]]
    assert verify(latin, board, SOLVED) == verify(latin, [[1, 0], [0, 0]], "1 2\n2 1", blank=0) == []
    assert verify(latin, board, [[1, 2], [2, 2]]) == ["the answer is not a solution of latin(Puzzle)"]
    assert verify(latin, board, [[1, "a"], [2, 1]]) != []
    assert verify(latin, board, [[2, 1], [1, 2]]) == ["cell (1,1) of Puzzle is 2, but the puzzle gives 1"]
    assert verify(latin, board, [[1, 2], [2, _]]) == ["cell (2,2) of Puzzle is blank"]
    assert verify(latin, board, [[1, 2]]) == ["Puzzle has 1 items in the answer, but 2 in the puzzle"]


def test_verify_does_not_hide_the_blanks_from_the_program(latin):
    assert verify(latin, [[5, _]], [[5, 1]], goal="ones(Puzzle)") == []
    assert verify(latin, [[5, _]], [[5, 2]], goal="ones(Puzzle)") != []


def test_verify_accepts_any_solution_without_listing_them(latin):
    square = [[(row - column) % 7 + 1 for column in range(7)] for row in range(7)]
    goal = "Solution = Puzzle, first_latin(Solution)"
    assert verify(latin, [[_] * 7] * 7, square, goal=goal, timeout=60) == []


def test_verify_with_a_tabled_predicate(latin):
    assert [verify(latin, [[_]], [[cell]], goal="tabled(Puzzle)") == [] for cell in (1, 2)] == [True, False]


def test_verify_takes_strings_and_tuples(latin):
    assert verify(latin, 1, [(1, 2, 3)], goal="Solution = [(Puzzle, 2, 3)]") == []
    assert verify(latin, 1, '["a"]', goal='Puzzle = 1, Solution = ["a"]') == []
    assert solve(latin, 1, goal='Puzzle = 1, Solution = "a"') == String("a")


def test_many_boards_in_threads_and_in_processes(latin):
    boards = [[[1, _], [_, _]], [[1, 1], [_, _]], [[1, _], [_]]]
    found = list(solve_many(latin, boards, jobs=2, return_errors=True))
    assert found[:2] == [SOLVED, None] and isinstance(found[2], PuzzleError)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork" if os.name == "posix" else "spawn")) as executor:
        assert list(solve_many(latin, "1 _\n_ _\n\n1 1\n_ _", executor=executor)) == [SOLVED, None]
    assert solve(latin, boards[0]) == SOLVED


def test_one_board_leaves_no_facts_for_the_next(latin):
    assert [solve(latin, number, goal="remember(Puzzle, Solution)") for number in (1, 2)] == [[1], [2]]


def test_an_unchanged_program_is_not_loaded_again(latin):
    goal = "Puzzle = 0, use_module(library(persistency)), current_prolog_flag(pid, Solution)"
    assert len({solve(latin, 0, goal=goal) for _ in range(3)}) == 1


@pytest.mark.parametrize("load", ["[helper]", "include(helper)"])
def test_a_changed_file_is_loaded_again(tmp_path, load):
    program = write(tmp_path, "Pick.pl", f":- module(mine, []).\n:- {load}.\npick(_, Solution) :- value(Solution).\n")
    helper = write(tmp_path, "helper.pl", "value(1).\n")
    assert solve(program, 0) == 1
    times = os.stat(helper)
    helper.write_text("value(2).\n")
    os.utime(helper, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert solve(program, 0) == 2
    program.write_text("pick(_, Solution) :- value(Solution).\n")
    with pytest.raises(LoadError, match=r"Pick.pl:1: Unknown procedure: value/1"):
        solve(program, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LATIN + "oops(.\n", "mine.pl:5: Syntax error"),
        (LATIN, "mine.pl: neither mine/1 nor mine/2 is defined; name the goal with --goal"),
        (None, "mine.pl: No such file"),
    ],
)
def test_a_file_that_cannot_be_used(tmp_path, text, words):
    with pytest.raises(LoadError, match=words):
        solve(write(tmp_path, "mine.pl", text) if text else tmp_path / "mine.pl", SOLVED)


def test_old_programs_do_not_keep_their_processes(tmp_path):
    sizes = []
    for number in range(6):
        assert solve(write(tmp_path, f"p{number}.pl", f"p{number}({number})."), [_], goal=f"Puzzle = [X], p{number}(X)")
        sizes.append(len(psutil.Process().children()))
    assert sizes[5] <= sizes[3]
