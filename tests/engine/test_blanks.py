"""Boards with blanks, to Prolog and back."""

import math

import numpy
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import ConversionError, Prolog, Term, Var, blanks

FILL = "term_variables(Board, _Blanks), length(_Blanks, Count), maplist(=(blank), _Blanks)"
numbers = st.none() | st.integers(-(10**9), 10**9)
grids = st.integers(1, 4).flatmap(lambda width: st.lists(st.lists(numbers, min_size=width, max_size=width), min_size=1))
nested = st.lists(st.recursive(numbers | st.sampled_from(["x", 2.0, 0.5, Term("sum", 0, 3)]), st.lists, max_leaves=12))


@pytest.fixture(scope="module")
def prolog():
    with Prolog(timeout=60) as session:
        yield session


def marked(value):
    return [marked(item) for item in value] if isinstance(value, list) else "blank" if value is None else value


def assert_comes_back(prolog, data, board):
    answer = prolog.once(FILL, Board=blanks(data))
    assert repr(answer["Board"]) == repr(marked(board))
    assert answer == {"Count": repr(board).count("None")}


@given(nested)
def test_nested_lists_come_back_unchanged(prolog, board):
    assert_comes_back(prolog, board, board)


@settings(max_examples=50)
@given(grids)
def test_arrays_and_frames_come_back_as_their_lists(prolog, board):
    floats = numpy.array(board, dtype=float)
    for data in (
        tuple(map(tuple, board)),
        floats,
        list(floats),
        numpy.ma.masked_invalid(floats),
        numpy.array(board, dtype=object),
        pandas.DataFrame(board),
        pandas.DataFrame(board, dtype="Int64"),
    ):
        assert_comes_back(prolog, data, board)
    assert_comes_back(prolog, numpy.array([board, board], dtype=float), [board, board])


def test_what_is_blank(prolog):
    board = [[0, 0.0, False, "0"], [Term("sum", 0, None), (0, math.nan), [0, 1.0]]]
    filled = [["blank", "blank", "false", "0"], [Term("sum", 0, "blank"), (0, "blank"), ["blank", 1]]]
    assert repr(prolog.once(FILL, Board=blanks(board, 0))["Board"]) == repr(filled)
    assert board[0][0] == 0


def test_what_is_no_board():
    loop = []
    loop.append(loop)
    for data, words in (("1 2", "not str"), (None, "not NoneType"), (loop, "contains itself")):
        with pytest.raises(ConversionError, match=words):
            blanks(data)


def test_an_underscore_is_anonymous_and_a_repeated_var_is_not(prolog):
    _ = Var("_")
    assert prolog.once(FILL, Board=[[_, 1], [_, _]])["Count"] == 3
    assert prolog.once(FILL, Board=[[(_, _, _)] * 200] * 5)["Count"] == 3000
    assert prolog.once(FILL, Board=[Var()] * 4)["Count"] == 1


def test_a_filled_input_by_its_name(prolog):
    answer = prolog.once("Row = [_, X], X = 2", Row=[1, Var()])
    assert (answer["Row"], answer.get("Row"), answer.get("Other"), list(answer)) == ([1, 2], [1, 2], None, ["X"])
    with pytest.raises(KeyError, match="Other"):
        answer["Other"]


def test_the_filled_arguments_of_a_term(prolog):
    assert prolog.once(Term("=", [Var()], [1])).inputs == {0: [1]}
    goal = Term("append", Var("Front"), [Var("_")], [1, 2])
    for answer in (prolog.once(goal), *prolog.all(goal), *prolog.query(goal)):
        assert answer == {"Front": [1]} and answer.inputs == {1: [2]}
