"""`--model plain` and `--with`, judged by the Python oracles."""

import itertools
import random
import re
from concurrent.futures import ProcessPoolExecutor

import pytest

from pybridge import LoadError, PrologTimeout, PuzzleError, count, solutions, solve, solve_many, verify

from oracles import ORACLES, hashi, sudoku, towers
from support import ROOT, how_many, json_lines, pysolve

EMPTY = "." * 16

# Each constraint is on the first, middle and last unknowns, in Prolog and in Python.
EXTRAS = {
    "A #< C": lambda a, b, c: a < c,
    "B #\\= 1": lambda a, b, c: b != 1,
    "dif(A, B)": lambda a, b, c: a != b,
    "A = C": lambda a, b, c: a == c,
    "(A + B + C) mod 2 #= 0": lambda a, b, c: (a + b + c) % 2 == 0,
    "when(ground(A-C), A >= C)": lambda a, b, c: a >= c,
    # Only a search of the user's own variables shows that there is no room for them below 3.
    "Own = [_,_,_], Own ins 1..9, maplist(#>=(A), Own), all_different(Own)": lambda a, b, c: a >= 3,
}
ON_THREE_UNKNOWNS = """
constraints(Unknowns) :-
    (   pairs_values(Unknowns, Cells) -> true ; append(Unknowns, Cells) ),
    length(Cells, Count), Middle is Count // 2,
    (   Cells = [A|_] -> nth0(Middle, Cells, B), last(Cells, C), {} ; true ).
"""


def keeps(kind, puzzle, answer, test):
    cells = list(ORACLES[kind].values(puzzle, answer).values())
    return not cells or test(cells[0], cells[len(cells) // 2], cells[-1])


@pytest.mark.parametrize("extra", [None, *EXTRAS])
def test_both_models_find_the_oracles_solutions(extra):
    source = extra and ON_THREE_UNKNOWNS.format(extra)
    kept = dropped = 0
    for kind, oracle in ORACLES.items():
        for seed in range(how_many(6, 12) if extra else how_many(15, 30)):
            puzzle = oracle.random_puzzle(random.Random(f"{extra} {seed}"))
            if count(kind, puzzle, limit=30) == 30:
                continue
            every = sorted(oracle.all_solutions(puzzle))
            expected = [answer for answer in every if not extra or keeps(kind, puzzle, answer, EXTRAS[extra])]
            for model in ("default", "plain"):
                assert sorted(solutions(kind, puzzle, model=model, constraints=source)) == expected, (puzzle, model)
            assert count(kind, puzzle, constraints=source) == len(expected), puzzle
            for answer in every[:2]:
                assert (verify(kind, puzzle, answer, constraints=source) == []) == (answer in expected), answer
            kept, dropped = kept + len(expected), dropped + len(every) - len(expected)
    assert kept > 5 and (dropped > 5 or not extra)


@pytest.mark.parametrize(
    "kind, puzzle, unknowns, number",
    [
        ("sudoku", "1234" + "." * 12, "[[1,2,3,4], [3,4|_], _, _]", 6),
        ("skyscrapers", "0 0 0 0 0 0 0 0", "[[2,_], _]", 1),
        ("towers", ["T#", "#T"], "[(1,1)-3, (2,2)-_]", 4),
        ("hashi", [[3, 3], [3, 3]], "[ponte((1,1),(1,2))-2, ponte((1,1),(2,1))-_, _, _]", 1),
    ],
)
def test_the_argument_of_constraints(kind, puzzle, unknowns, number):
    assert count(kind, puzzle, constraints=f"constraints({unknowns}).") == number


def test_constraints_are_called_once_and_their_variables_do_not_multiply_solutions():
    source = (
        "constraints(_) :- flag(calls, N, N + 1), N =:= 0, _X in 1..5, _Y in 1..sup.\nconstraints(_) :- throw(again)."
    )
    assert count("sudoku", EMPTY, constraints=source) == 288


@pytest.mark.parametrize("model", ["default", "plain"])
def test_a_table_is_checked_even_if_posting_it_fills_the_grid(model):
    """In both, the table fixes one cell, and propagation from that cell fills the rest of the tuple."""
    source = "constraints([[A, B|_]|_]) :- tuples_in([[A, B]], [[1, 1]])."
    assert count("skyscrapers", "0 0 0 0 0 0 0 0", model=model, constraints=source) == 0
    rows = [[3, 0, 0, 0, 0, 1], [2, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 2], [3, 0, 0, 0, 0, 0]]
    assert count("skyscrapers", [[0] * 6, *rows, [0] * 6], model=model) == 0


def test_large_puzzles_with_a_constraint():
    rows = towers.solvable_map(60, 60, random.Random(1))
    last_three = "constraints(Aims) :- append(_, [_-A, _-B, _-C], Aims), (A + B + C) mod 2 #= P, {}."
    assert solve("towers", rows, constraints=last_three.format("(A + B + C + 1) mod 2 #= P"), timeout=60) is None
    assert towers.is_solution(rows, solve("towers", rows, constraints=last_three.format("P in 0..1"), timeout=60))
    grid = [[4] * 8 for _ in range(8)]
    source = "constraints(Bridges) :- pairs_values(Bridges, [A, B|_]), A #= B."
    assert hashi.is_solution(grid, solve("hashi", grid, constraints=source, timeout=60))


def is_diagonal(rows):
    return all(len({row[index] for index, row in enumerate(way)}) == len(rows) for way in (rows, rows[::-1]))


def is_anti_knight(rows):
    cells = [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row)]
    return all(v != w for r, c, v in cells for s, d, w in cells if abs((r - s) * (c - d)) == 2)


@pytest.mark.slow
@pytest.mark.parametrize("name, holds", [("diagonal", is_diagonal), ("anti_knight", is_anti_knight)])
def test_the_examples_of_variants(name, holds):
    file = ROOT / f"examples/{name}.pl"
    expected = sorted(filter(holds, sudoku.all_solutions([[0] * 4] * 4)))
    assert sorted(solutions("sudoku", EMPTY, constraints=file)) == expected != []
    answer = solve("sudoku", "." * 81, constraints=file, timeout=60)
    assert sudoku.is_solution([[0] * 9] * 9, answer) and holds(answer)
    assert len(file.read_text().splitlines()) < 20


def test_the_example_of_killer_sudoku():
    file = ROOT / "examples/killer.pl"
    [answer] = solutions("sudoku", "." * 81, constraints=file, timeout=60)
    text, cages = file.read_text(), {}
    for letter, value in zip("".join(re.findall(r'"(\w{9})"', text)), itertools.chain(*answer), strict=True):
        cages.setdefault(letter, []).append(value)
    sums = [int(number) for number in re.search(r"sums\(\[(.*)\]", text)[1].split(",")]
    assert [sum(set(cage)) for cage in cages.values()] == sums
    assert sudoku.is_solution([[0] * 9] * 9, answer) and len(text.splitlines()) < 20


@pytest.mark.parametrize(
    "source, line, words",
    [
        ("% comment\nconstraints(X :- true.", 2, "Syntax error"),
        ("constraint(_).", None, "constraints/1 is not defined"),
        ("\nconstraints(Rows) :- nosuch(Rows).", 2, "nosuch/1"),
        ("constraints(Rows) :- helper(Rows).\n\nhelper(Rows) :- all_distinct(Rows).", 3, "integer"),
        ("\n\nconstraints(_) :- throw(oops).", 3, "oops"),
        ("constraints([[A|_]|_]) :- freeze(A, later(A)).\nlater(A) :- _ is A / 0.", 2, "zero"),
        ("\nconstraints(_) :- X #> Y, Y #> X.", 2, "finite domain"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, source, line, words):
    (file := tmp_path / "mine.pl").write_text(source)
    with pytest.raises(LoadError, match=words) as caught:
        count("sudoku", EMPTY, constraints=file)
    assert (caught.value.file, caught.value.line) == (str(file), line)


def test_the_commands(tmp_path):
    diagonal = ROOT / "examples/diagonal.pl"
    every = json_lines(pysolve("sudoku", "1234" + "." * 12, "--with", diagonal, "--all", "--json", "--model", "plain"))
    assert len(every) == 2 and all(is_diagonal(record["solution"]) for record in every)
    assert pysolve("count", "sudoku", EMPTY, "--with", diagonal).stdout == "48\n"
    wrong = pysolve("verify", "sudoku", EMPTY, "1234341221434321", "--with", diagonal)
    assert (wrong.returncode, wrong.stdout) == (1, "the answer does not satisfy constraints/1\n")
    none = pysolve("sudoku", "1234341221434321", "11" + "." * 14, "--with", diagonal, "-o", tmp_path / "out.svg")
    first, second = none.stderr.splitlines()
    assert none.returncode == 1 and "keeps the constraints of" in first and "explain" not in first
    assert "row 1 repeats 1" in second


@pytest.mark.parametrize(
    "command, body",
    [(["sudoku", EMPTY], "nosuch"), (["count", "sudoku", EMPTY], ""), (["verify", "sudoku", EMPTY, EMPTY], "nosuch")],
)
def test_a_faulty_file_gets_status_2(tmp_path, command, body):
    (tmp_path / "mine.pl").write_text(f"\nconstraints(_) :- {body}.")
    result = pysolve(*command, "--with", "mine.pl", cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "mine.pl:2: " in result.stderr


def test_constraints_change_no_other_result_and_an_edit_is_seen(tmp_path):
    (tmp_path / "mine.pl").write_text(":- [helper].\nconstraints([[A|_]|_]) :- corner(A).")
    for corner in (3, 4):
        (tmp_path / "helper.pl").write_text(f"corner({corner}).")
        assert solve("sudoku", EMPTY, constraints=tmp_path / "mine.pl")[0][0] == corner
    with pytest.raises(LoadError, match="corner/1"):
        solve("sudoku", EMPTY, constraints="constraints(_) :- corner(_).")
    assert count("sudoku", EMPTY) == 288


def test_bad_requests_and_time_limits():
    for options in ({"model": "fast"}, {"constraints": 5}, {"constraints": str(ROOT / "examples/diagonal.pl")}):
        with pytest.raises(PuzzleError):
            solve("sudoku", EMPTY, **options)
    for source in (":- repeat, fail.", "constraints(_) :- repeat, fail."):
        with pytest.raises(PrologTimeout):
            solve("sudoku", EMPTY, constraints=source, timeout=0.2)


def test_a_batch_with_constraints():
    puzzles = [f"{corner}{'.' * 15}" for corner in "1234"]
    options = {"constraints": "constraints([[A, B|_]|_]) :- B #= A + 1.", "model": "plain"}
    with ProcessPoolExecutor(1) as processes:
        for runner in ({"jobs": 2}, {"executor": processes}):
            found = [rows and rows[0][:2] for rows in solve_many("sudoku", puzzles, **options, **runner)]
            assert found == [[1, 2], [2, 3], [3, 4], None]
