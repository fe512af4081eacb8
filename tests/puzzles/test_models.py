"""How the Prolog models fit together: the protocol, the global constraint, and a fifth puzzle."""

import random
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from pybridge import PrologError, Term, read_puzzles, solutions
from pybridge.puzzles.kind import kind_named

from oracles import skyscrapers, sudoku
from support import ROOT, json_lines, shared

FUTOSHIKI = ROOT / "examples/futoshiki"


def run_in(copy, *arguments):
    command = [sys.executable, "-m", "pybridge", *arguments]
    return subprocess.run(command, cwd=copy, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


@pytest.fixture
def with_futoshiki(installed_copy):
    """The product, and the two files of the example where it says to put them."""
    for name, place in (
        ("rules.pl", "prolog/futoshiki/rules.pl"),
        ("kind.py", "pybridge/puzzles/futoshiki/__init__.py"),
    ):
        (installed_copy / place).parent.mkdir()
        shutil.copy(FUTOSHIKI / name, installed_copy / place)
    return installed_copy


@pytest.mark.slow
def test_a_fifth_puzzle_from_its_rules_alone(with_futoshiki):
    examples = re.findall(
        r"^\$ pysolve (.*futoshiki.*)\n((?:[^$\"].*\n)*)", (FUTOSHIKI / "kind.py").read_text(), re.MULTILINE
    )
    assert len(examples) == 3
    for command, expected in examples:
        result = run_in(with_futoshiki, *shlex.split(command))
        assert (result.stdout, result.stderr) == (expected, "")
    assert run_in(with_futoshiki, "verify", "futoshiki", ".<./.../...", "1 2\n2 1").returncode == 0
    impossible = run_in(with_futoshiki, "futoshiki", ".<./.../.<.")
    assert (impossible.returncode, impossible.stderr) == (1, "pysolve: no solution\n")


def test_a_missing_predicate_is_named(with_futoshiki, session):
    file = with_futoshiki / "prolog/futoshiki/rules.pl"
    file.write_text(file.read_text().replace("unknowns(", "variables("))
    session.consult(with_futoshiki / "prolog/core/puzzles.pl")
    session.consult(text="unknowns(_, _, _).")  # the user's own predicate does not stand in for it
    with pytest.raises(PrologError, match=r"futoshiki_rules:unknowns/3.*protocol\.pl"):
        session.call("puzzle_solution", "futoshiki", [[0]])


@pytest.mark.slow
def test_a_prolog_error_is_not_a_timeout(installed_copy):
    file = installed_copy / "prolog/hashi/solver.pl"
    file.write_text(re.sub(r"^branch\(.*:-", r"\g<0> nosuch(1),", file.read_text(), flags=re.MULTILINE))
    (installed_copy / "none.pl").write_text("constraints(_).")
    for command in (["hashi"], ["count", "hashi", "--with", "none.pl"]):
        result = run_in(installed_copy, *command, "[[3,3],[3,3]]", "--json")
        [record] = json_lines(result)
        assert (record["status"], result.returncode) == ("error", 3) and "nosuch/1" in record["error"]


@pytest.mark.parametrize("kind", ["sudoku", "skyscrapers", "towers"])
def test_the_default_runs_through_clpfd(session, kind):
    session.consult(ROOT / "prolog/core/puzzles.pl")
    counting = "(( _P = search_global:_ -> flag(runs, _N, _N + 1) ; true ), _Run)"
    session.once(f"wrap_predicate(clpfd:run_propagator(_P, _), counted, _Run, {counting})")
    puzzle = next(read_puzzles(kind, ROOT / f"puzzles_publicos/{kind}.txt"))
    runs = []
    for model in ("plain", "default"):
        assert session.call("puzzle_solution", kind, kind_named(kind).to_term(puzzle), [Term("model", model)])
        runs.append(session.once("flag(runs, N, N)")["N"])
    assert runs[0] == 0 < runs[1]


@pytest.mark.slow
def test_plain_skyscrapers_of_7_by_7_take_few_inferences(session):
    """Ten million inferences take about a second."""
    session.consult(ROOT / "prolog/core/puzzles.pl")
    goal = "call_with_inference_limit(once(plain_solution(skyscrapers, Puzzle, Rows)), 10_000_000, _)"
    for puzzle in list(read_puzzles("skyscrapers", shared("corpora/skyscrapers_7x7.txt")))[:8]:
        answer = session.once(goal, Puzzle=kind_named("skyscrapers").to_term(puzzle))
        assert isinstance(answer["Rows"], list) and skyscrapers.is_solution(puzzle, answer["Rows"])


def test_plain_skyscrapers_too_large_for_a_table():
    rng = random.Random(8)
    puzzle = skyscrapers.from_square(skyscrapers.latin_square(9, rng), rng, 0.4, 0.4)
    found = sorted(solutions("skyscrapers", puzzle, model="plain", timeout=60))
    assert found == sorted(solutions("skyscrapers", puzzle)) != []
    assert all(skyscrapers.is_solution(puzzle, answer) for answer in found)


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("model", ["default", "plain"])
def test_candidates_and_tall_boxes(session, model):
    session.consult(ROOT / "prolog/core/puzzles.pl")
    goal = "puzzle_solution(sudoku, Puzzle, [model(Model)], Rows)"

    def found(puzzle):
        return sorted(answer["Rows"] for answer in session.query(goal, Puzzle=puzzle, Model=model))

    marked = [[1, [2, 4], 0, 0], [0, [4], 0, 0], [0] * 4, [0] * 4]
    expected = sudoku.all_solutions([[1, 0, 0, 0], [0, 4, 0, 0], [0] * 4, [0] * 4])
    assert found(marked) == sorted(rows for rows in expected if rows[0][1] in (2, 4)) != []
    complaints = session.call(
        "broken_rules", "sudoku", marked, [[1, 3, 2, 4], [2, 4, 3, 1], [3, 1, 4, 2], [4, 2, 1, 3]]
    )
    assert [str(text) for text in complaints] == ["(1,2) holds 3, which is not among its candidates"]

    def flipped(rows):
        return [list(column) for column in zip(*rows)]

    rng = random.Random(2)
    wide = [[value * (rng.random() < 0.3) for value in row] for row in sudoku.full_grid(6, rng)]
    assert found(Term("boxes", 3, 2, flipped(wide))) == sorted(map(flipped, sudoku.all_solutions(wide))) != []


def test_one_solvers_table_does_not_slow_another_solver(session):
    def inferences(kind, text, options):
        (puzzle,) = read_puzzles(kind, text)
        before = session.call("statistics", "inferences")
        session.call("puzzle_solution", kind, kind_named(kind).to_term(puzzle), options)
        return session.call("statistics", "inferences") - before

    # The search for this one keeps notes in the database, and the plain Skyscrapers model has a table.
    hard = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......"
    session.consult(ROOT / "prolog/core/puzzles.pl")
    alone = min(inferences("sudoku", hard, []) for _ in range(3))
    for _ in range(2):
        inferences("skyscrapers", "4 3 2 1 1 2 2 2 4 3 2 1 1 2 2 2", [Term("model", "plain")])
    assert min(inferences("sudoku", hard, []) for _ in range(3)) < 1.5 * alone
