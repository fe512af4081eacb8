"""The text of a board for a user's program, and the commands on such a program."""

import json

import pytest

from pybridge import PuzzleError, Term, solve, solve_many, verify

from support import json_lines, pysolve
from support.own_programs import KAKURO, LATIN

# Gives the board as it was read, with 9 in each blank.
ECHO = "term_variables(Puzzle, Blanks), maplist(=(9), Blanks)"


@pytest.mark.parametrize(
    "text",
    [
        "1,\n,20\n",
        '\ufeff"1";""\r\n"";"20,0"\r\n',
        "1\t\n\t20.0\n",
        "% A comment\n  1   _\n% another\n  .  20  % the end\n\n",
        "1, NaN\n\nnull, 20\n",
        ",1,_,\n,_,20,\n,,,\n",
        "1 ./. 20",
        "[[1, null],\n ['_', 20]]",
        '[[1, "."],\n\n [null, 20]]',
        "[[1.0, NaN], [null, 20.0]]",
        "[[1, None], [None, 20]]",
        "/* a term */\n[[1,_], % it's [\n [_,20]].",
        '{"puzzle": [[1, null], [null, 20]]}',
        "Puzzle =\n  [[1,_], [_,20]].",
    ],
)
def test_the_ways_to_write_a_board(latin, text):
    assert repr(solve(latin, text, goal=ECHO)) == "[[1, 9], [9, 20]]"


def test_packed_rows_and_a_lone_number(latin):
    assert solve(latin, "1.#\n0_T\n", goal=ECHO) == [[1, 9, "#"], [0, 9, "T"]]
    assert solve(latin, "10/01", goal=ECHO, blank=0) == [[1, 9], [9, 1]]
    assert solve(latin, "12", goal=ECHO) == 12


def test_empty_lines_in_a_square_and_between_boards(latin):
    text = "1234\n3412\n\n2143\n....\n"
    assert solve(latin, text)[3] == [4, 3, 2, 1]
    assert len(list(solve_many(latin, text, goal=ECHO, jobs=1, empty_lines="split"))) == 2
    assert len(solve(latin, "1 2\n3 4\n\n5 6\n", goal=ECHO, empty_lines="ignore")) == 3


def test_labels_are_left_out_only_on_request(latin):
    text = ",0,1\n0,1.0,\n1,,\n"
    with pytest.raises(PuzzleError, match="--labels"):
        solve(latin, text)
    assert solve(latin, text, labels=True) == [[1, 2], [2, 1]] and len(solve(latin, text, goal=ECHO, labels=False)) == 3


def test_an_empty_column_beside_zeros_is_kept(latin):
    assert solve(latin, ",0\n,1\n", goal=ECHO) == [[9, 0], [9, 1]]


@pytest.mark.parametrize("separator", [" ", ",", ";", "\t"])
def test_cells_may_be_lists_and_terms(latin, separator):
    cells = ["[0, 3]", '"c(1,_)"', "3\\4", "(1,2)", "wall", "Wall", "A-B", "12+", "-2", "1.5", "'a b'"]
    values = [[0, 3], Term("c", 1, 9), Term("\\", 3, 4), (1, 2), "wall", "Wall", "A-B", "12+", -2, 1.5, "a b"]
    text = f"{separator.join(cells)}\n" * 2
    solution = solve(latin, text, goal=ECHO)
    assert solution == [values] * 2 and verify(latin, text, solution.text(), goal=ECHO) == []


def test_a_term_may_share_variables_and_give_names(latin):
    assert solve(latin, "[[A, B], [B, 1]]") == [[1, 2], [2, 1]]
    assert solve(latin, "Xs = [A, 2],\nYs = [1, A].", goal="Xs = [7|_], Ys = _") == {"Xs": [7, 2], "Ys": [1, 7]}


def test_a_bad_board_costs_only_itself(latin):
    found = list(solve_many(latin, "[[1]]\n[[1,,]].\n[[_]].\n\n1 2\n2\n", jobs=1, return_errors=True))
    assert [getattr(item, "line", item) for item in found] == [[[1]], 2, [[1]], 6]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,2\n3,4,5\n6,7\n", "line 2, column 5: row 2 has 3 cells, but the grid is 2 wide"),
        ("Monday\n1 _\n_ _\n", "line 1, column 7: row 1 has 1 cells"),
        ("\n[[1,_],\n [_]]", "line 2: row 2 has 1 cells"),
        ("[[1,_],\n [_ _]]", "line 2, column .: Syntax error"),
        ("[[1,_],\n [_,_]", r"line 1, column 1: this '\[' is never closed"),
        ("1 2\n3 4)", r"line 2, column 4: this '\)' closes no bracket"),
        ("1 _\n_ [1,,2]", "line 2, column 3: .* is not a term"),
        ("1 2,3\n1,2", "line 1, column 1: '1 2' is several cells"),
        ('{"Puzzle":\n [1,]}', "line 2, column .: this is not valid JSON"),
        ("1..2", "not a board"),
        ("% nothing\n", "empty"),
        ("[[1]]\n[[1]]", "several boards"),
        ("[" * 100_000 + "]" * 100_000, "too deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_board_is_placed(latin, text, words):
    with pytest.raises(PuzzleError, match=words):
        solve(latin, text)


def test_the_commands(tmp_path):
    small = KAKURO.with_name("small.txt")
    result = pysolve("solve", KAKURO, small, "x [1,0]\n[0,2] _", "1 2\n3", "--json", "-o", tmp_path / "out.svg")
    assert [line["status"] for line in json_lines(result)] == ["solved", "unsolvable", "invalid"]
    assert result.returncode == 2 and (tmp_path / "out.svg").read_text().count("<text") == 9
    answer = result.stdout.splitlines()[0]
    assert pysolve("verify", KAKURO, small, "-", input=answer).returncode == 0
    assert pysolve("verify", KAKURO, small, answer.replace("5", "6")).returncode == 1
    assert (
        pysolve(
            "count", KAKURO, "x [0,0] [0,0]\n[0,5] 0 0", "--blank", 0, "--goal", "nth1(2, Puzzle, R), line(across, R)"
        ).stdout
        == "4\n"
    )


def test_terms_as_json_are_read_back(latin):
    goal = ["--goal", "Solution = [f(Puzzle), (1,2,3)]"]
    printed = pysolve("solve", latin, 7, *goal, "--json").stdout
    assert json.loads(printed)["solution"][0] == {"functor": "f", "args": [7]}
    assert verify(latin, 7, printed, goal=goal[1]) == []


def test_a_program_that_prints_and_halts_as_it_loads(tmp_path):
    (tmp_path / "latin.pl").write_text(
        ":- initialization(main).\nmain :- writeln(demo), halt.\n:- halt(1).\n"
        + LATIN.replace("length(", "format(user_output, 'working~n', []), length(")
    )
    result = pysolve("solve", "latin.pl", "1./..", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "1 2\n2 1\n")
    assert all(words in result.stderr for words in ("demo", "working", "latin.pl:3: halt is ignored"))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["11/.."], 1, "no solution for this board of 2 x 2 cells"),
        (["absent.csv"], 2, "absent.csv: no such file"),
        (["1./..", "--goal", "broken([Puzzle])"], 2, "latin.pl:13: "),
        (["1./..", "--goal", "repeat, Puzzle = a", "--timeout", 0.5], 3, "the time limit of 0.5 s"),
    ],
)
def test_one_message_and_a_status(latin, arguments, status, words):
    result = pysolve("solve", latin, *arguments)
    assert result.returncode == status and words in result.stderr and result.stderr.count("\n") == 1


def test_the_four_kinds_by_name():
    assert pysolve("solve", "Hashi", "2.2", "--ascii").stdout == "2===2\n"
    assert "or a file that ends in .pl" in pysolve("solve", "kakuro", "2.2").stderr
