"""A warm `solve` with a user's Prolog file, beside the time of the goal alone, on boards of 9 x 9."""

import statistics
import tempfile
from pathlib import Path

from table import Row, timed

from pybridge import Prolog, blanks, read_puzzles, solve
from pybridge.paths import SAMPLES

from oracles import kakuro, sudoku

REPEATS = 100
KAKURO = Path(__file__).resolve().parent.parent / "examples/kakuro"
SUDOKU = """
:- use_module(library(clpfd)).

sudoku(Rows) :-
    append(Rows, Cells),
    Cells ins 1..9,
    transpose(Rows, Columns),
    findall(Top-Left, ( member(Top, [0, 3, 6]), member(Left, [0, 3, 6]) ), Corners),
    maplist(box(Rows), Corners, Boxes),
    maplist(maplist(all_distinct), [Rows, Columns, Boxes]).

box(Rows, Top-Left, Box) :-
    three(Top, Rows, Band),
    maplist(three(Left), Band, Parts),
    append(Parts, Box).

three(Skip, List, [A, B, C]) :-
    length(Before, Skip),
    append(Before, [A, B, C|_], List).
"""
# Prolog times the goal and its labelling, so that none of the bridge's work counts as the goal's own.
OWN_TIME = """
get_time(_Start), {}(Rows), term_variables(Rows, _Cells), labeling([ff], _Cells), get_time(_End),
Seconds is _End - _Start
"""


def warm_solves():
    solved = solve(KAKURO / "kakuro.pl", KAKURO / "board.csv")
    rows = [[None if isinstance(cell, int) else cell for cell in row] for row in solved]
    yield race(KAKURO / "kakuro.pl", rows, None, kakuro)
    with tempfile.TemporaryDirectory() as folder:
        (program := Path(folder, "sudoku.pl")).write_text(SUDOKU)
        yield race(program, list(next(read_puzzles("sudoku", SAMPLES / "sudoku.txt"))), 0, sudoku)


def race(program, rows, blank, oracle):
    ours, theirs = [], []
    with Prolog() as prolog:
        prolog.consult(program)
        for _ in range(REPEATS + 1):
            answer, seconds = timed(lambda: solve(program, rows, blank=blank))
            alone = prolog.once(OWN_TIME.format(program.stem), Rows=blanks(rows, blank))
            assert oracle.is_solution(rows, answer) and alone["Rows"] == answer
            ours.append(seconds)
            theirs.append(alone["Seconds"])
    del ours[0], theirs[0]  # the first round loads the program
    added = statistics.median(whole - own for whole, own in zip(ours, theirs))
    return Row(
        f"solve({program.name}), 9 x 9, warm", ours, "the goal alone", theirs, f"adds {1000 * added:.1f} (median)"
    )
