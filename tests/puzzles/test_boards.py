"""The four kinds take boards as Python programmers have them."""

import numpy
import pandas
import pytest

from pybridge import PuzzleError, blanks, count, hint, solve, solve_many, verify

ROWS = [[None, None, 3, None], [4, None, None, None], [None, None, None, 1], [None, 2, None, None]]
SOLVED = [[2, 1, 3, 4], [4, 3, 1, 2], [3, 4, 2, 1], [1, 2, 4, 3]]
FORMS = {
    "None": lambda rows: rows,
    "tuples": lambda rows: tuple(map(tuple, rows)),
    "array": lambda rows: numpy.array(rows, dtype=float),
    "DataFrame": pandas.DataFrame,
    "nullable": lambda rows: pandas.DataFrame(rows, dtype="Int64"),
    "blanks": blanks,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_none_and_nan_are_blanks(form):
    assert solve("sudoku", form(ROWS)) == SOLVED and verify("sudoku", form(ROWS), form(SOLVED)) == []
    assert hint("sudoku", form(ROWS), form([[2, 3, 3, None], *ROWS[1:]])).status == "mistake"
    assert solve("hashi", form([[2, None, 2]])) == [[[1, 1], [1, 3], 2]]
    assert solve("skyscrapers", form([[2, 1], [None, None], [2, None], [None, None]])) == [[1, 2], [2, 1]]


def test_none_is_an_empty_cell_of_a_tower_map():
    rows = [["n", "T", None], [None, "n", None]]
    assert solve("towers", rows) == solve("towers", pandas.DataFrame(rows)) == ["n1.", ".n."]


def test_null_in_a_json_object():
    assert solve("hashi", '{"puzzle": [[1, null, 1]]}') == [[[1, 1], [1, 3], 1]]


def test_slashes_part_the_rows_of_a_text_as_in_the_command():
    bridges = [[[1, 1], [1, 3], 2], [[1, 3], [3, 3], 1]]
    assert solve("hashi", "203/000/001") == bridges and list(solve_many("hashi", ["203/000/001"])) == [bridges]
    assert count("sudoku", "..3./4.../...1/.2..") == 1
    assert verify("towers", "nT./.n.", "n2./.n.") == ["the attacker at (1,1) is not hit"]


def test_a_board_that_contains_itself():
    rows = [[1]]
    rows.append(rows)
    with pytest.raises(PuzzleError):
        solve("hashi", rows)
