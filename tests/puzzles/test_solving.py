"""Solving, counting and verifying, judged by the Python oracles."""

import itertools
import pickle
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy
import pytest

from pybridge import PrologTimeout, PuzzleError, count, read_puzzles, solutions, solve, solve_many, verify
from pybridge.puzzles.kind import kind_named

from oracles import ORACLES, skyscrapers, sudoku, towers
from support import ROOT, how_many, shared

each_kind = pytest.mark.parametrize("kind", ORACLES)


def random_puzzles(kind, number):
    return [ORACLES[kind].random_puzzle(random.Random(seed)) for seed in range(number)]


@each_kind
def test_solutions_are_those_of_brute_force(kind):
    outcomes = set()
    for puzzle in random_puzzles(kind, how_many(80, 250)):
        expected = sorted(ORACLES[kind].all_solutions(puzzle))
        assert sorted(solutions(kind, puzzle)) == expected, puzzle
        assert (count(kind, puzzle), count(kind, puzzle, limit=2)) == (len(expected), min(2, len(expected)))
        assert solve(kind, puzzle) in (expected or [None])
        outcomes.add(min(2, len(expected)))
    assert outcomes == {0, 1, 2}


EXTRAS = ["true", "_A #< _B", "_A #\\= 1", "dif(_A, _B)", "_A = _B", "_A + _B #= 3"]


@each_kind
def test_tuned_and_plain_models_agree_under_extra_constraints(session, kind):
    session.consult(text=":- use_module(library(clpfd)).")
    session.consult(ROOT / "prolog/core/puzzles.pl")
    compared = 0
    for seed, puzzle in enumerate(random_puzzles(kind, 60)):
        if count(kind, puzzle, limit=60) == 60:
            continue
        inputs = {"Kind": kind, "Puzzle": kind_named(kind).to_term(puzzle)}
        size = (session.once("plain_model(Kind, Puzzle, _Cells, _), length(_Cells, N)", **inputs) or {"N": 0})["N"]
        if size < 2:
            continue
        first, second = random.Random(seed).sample(range(size), 2)
        cells = f"length(Cells, {size}), nth0({first}, Cells, _A), nth0({second}, Cells, _B)"
        extra = EXTRAS[seed % len(EXTRAS)]
        plain, before, after = (
            sorted(answer["Cells"] for answer in session.query(f"{cells}, {goal}, call(_Search)", **inputs))
            for goal in (
                f"plain_model(Kind, Puzzle, Cells, _Search), {extra}",
                f"{extra}, puzzle_model(Kind, Puzzle, Cells, _Search)",
                f"puzzle_model(Kind, Puzzle, Cells, _Search), {extra}",
            )
        )
        assert plain == before == after, (puzzle, extra)
        compared += bool(plain)
    assert compared > 5


def damaged(kind, answer, rng):
    if kind == "towers":
        return [row if rng.random() < 0.7 else row.translate(str.maketrans("1234", "2341")) for row in answer]
    rows = pickle.loads(pickle.dumps(list(answer)))
    if kind == "hashi":
        return [[a, b, new] for a, b, n in rows if (new := rng.choice([n] * 8 + [0, 1, 2, 3]))]
    first, second = rng.choices(range(len(rows)), k=2)
    rows[first], rows[second] = rows[second], rows[first]
    return rows


@each_kind
def test_verify_judges_as_the_oracle_does(kind):
    verdicts = set()
    for seed, puzzle in enumerate(random_puzzles(kind, 120)):
        if (answer := solve(kind, puzzle)) is not None:
            assert verify(kind, puzzle, answer) == verify(kind, puzzle, answer.text()) == [], answer.text()
            other = damaged(kind, answer, random.Random(seed))
            verdicts.add(valid := ORACLES[kind].is_solution(puzzle, other))
            assert (verify(kind, puzzle, other) == []) == valid, (puzzle, other)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "kind, puzzle, answer, complaint",
    [
        ("hashi", "3 0 3", [[[1, 1], [1, 3], 3]], "3 bridges join (1,1) and (1,3), and two is the most"),
        ("hashi", "2 0 2", "2-2", "the 2 at (1,3) has 1 bridge"),
        (
            "hashi",
            "10\n01",
            [[[1, 1], [2, 2], 1]],
            "a bridge joins (1,1) and (2,2), which are not neighbouring islands",
        ),
        ("hashi", "101\n101", "1-1\n1-1", "the group of 2 islands at (1,1) is not connected to the rest"),
        (
            "hashi",
            "010\n101\n010",
            "[ponte((1,2),(3,2)), ponte((2,1),(2,3))]",
            "the bridge from (1,2) to (3,2) crosses the one from (2,1) to (2,3)",
        ),
        ("sudoku", "0" * 16, "1234234134124123", "box 1 repeats 2, at (1,2) and (2,1)"),
        ("sudoku", "2" + "0" * 15, "1234341221434321", "(1,1) holds 1, but the puzzle gives 2"),
        ("sudoku", "0" * 16, "1234341221434320", "(4,4) is blank"),
        ("sudoku", "0" * 81, "1234341221434321", "the answer is not a grid of 9 x 9, as the puzzle is"),
        ("skyscrapers", "1 0 0 0 0 0 0 0", "1 2\n2 1", "column 1 shows 2 from the top, but its clue is 1"),
        ("towers", "T.T", "2.2", "the tower at (1,1) hits the tower at (1,3)"),
        ("towers", "nT", "n2", "the attacker at (1,1) is not hit"),
        ("towers", "nT", ".2", '(1,1) is "." in the answer, but "n" on the map'),
        ("towers", "nT", "nT", "the tower at (1,2) has no digit from 1 to 4"),
    ],
)
def test_verify_names_the_rule_and_its_place(kind, puzzle, answer, complaint):
    assert complaint in verify(kind, puzzle, answer)


def test_verify_adds_up_the_bridges_of_a_pair_that_is_listed_twice():
    single, double = [[1, 1], [1, 3], 1], [[1, 3], [1, 1], 2]
    assert verify("hashi", [[2, 0, 2]], [single, single]) == []
    assert verify("hashi", [[2, 0, 2]], [single, double]) != []


@pytest.mark.parametrize("grid", [[[1, 0, 1], [0, 0, 0], [1, 0, 1]], [[0, 1, 0], [1, 0, 1], [0, 1, 0]], [[3, 0, 3]]])
def test_impossible_hashi(grid):
    assert solve("hashi", grid) is None


def test_large_hashi_that_only_a_global_argument_refutes():
    odd = [[3 if (r, c) == (9, 9) else 4 for c in range(20)] for r in range(20)]
    unbalanced = [[5 if (r, c) in ((5, 5), (13, 13)) else 4 for c in range(20)] for r in range(20)]
    apart = [[4 * ((r < 12) == (c < 12)) for c in range(24)] for r in range(24)]
    assert [solve("hashi", grid, timeout=60) for grid in (odd, unbalanced, apart)] == [None] * 3


def twos(size, others):
    return [[others.get((r, c), 2) for c in range(size)] for r in range(size)]


def comb(size):
    """Rows of single bridges, joined down the first column."""
    rows = [[2 if r in (0, size - 2) else 3, *[0, 2] * (size // 2 - 2), 0, 1, 0] for r in range(0, size, 2)]
    return [line for row in rows for line in (row, [0] * size)]


def turns(grid):
    for _ in range(4):
        yield (grid := [list(row) for row in zip(*grid[::-1])])


@pytest.mark.parametrize(
    "grid, number",
    [
        pytest.param(twos(8, dict.fromkeys([(0, 0), (0, 7), (7, 0), (7, 7)], 1)), 0, id="too few bridges"),
        pytest.param(twos(200, {(9, 9): 3}), 0, id="odd sum"),
        # A gap leaves no way to colour the islands like a chessboard, which would settle the two above as well.
        pytest.param(twos(8, {(0, 0): 1, (0, 7): 1, (7, 0): 1, (7, 7): 1, (3, 3): 0}), 0, id="too few, with a gap"),
        pytest.param(twos(30, {(9, 9): 3, (3, 3): 0}), 0, id="odd sum, with a gap"),
        pytest.param(twos(7, {}), 0, id="unequal sides"),
        *(pytest.param(grid, 1, id="comb") for grid in turns(comb(40))),
    ],
)
def test_hashi_that_needs_an_argument_and_not_a_search(session, grid, number):
    session.consult(ROOT / "prolog/core/puzzles.pl")
    session.call("puzzle_count", "hashi", [[1, 1]], 2)  # loads the solver
    limit = 150 * len(grid) ** 2
    answer = session.once(f"call_with_inference_limit(puzzle_count(hashi, Grid, 2, N), {limit}, _)", Grid=grid)
    assert answer["N"] == number


def test_a_conflict_is_found_by_counting_too(session):
    """With one colour's numbers lifted, the other's still allow only 62 bridges."""
    session.consult(ROOT / "prolog/search/conflict.pl")
    goal = "call_with_inference_limit(minimal_conflict(hashi, Grid, Clues, _), 30_000_000, _)"
    clues = session.once(goal, Grid=twos(8, dict.fromkeys([(0, 0), (0, 7), (7, 0), (7, 7)], 1)))["Clues"]
    assert len(clues) == 32 and len({sum(clue.args[0]) % 2 for clue in clues}) == 1


def test_a_conflict_is_minimal_even_where_a_short_search_gives_up(session):
    session.consult(ROOT / "prolog/search/conflict.pl")
    session.consult(ROOT / "prolog/core/puzzles.pl")
    grid = [[2, 2, 2, 1, 1], [2, 2, 3, 2, 3], [2, 3, 1, 2, 3], [1, 3, 1, 3, 2]]
    conflict = session.once("minimal_conflict(hashi, Grid, Clues, _)", Grid=grid)["Clues"]

    def solvable(clues):
        return session.holds("puzzle_count", "hashi", session.call("hashi_clues:with_clues", grid, clues), 1, 1)

    assert not solvable(conflict)
    assert all(solvable([other for other in conflict if other != clue]) for clue in conflict)


def test_all_rush01_clue_lists():
    squares = skyscrapers.all_solutions(skyscrapers.bordered([0] * 16))
    expected = Counter(tuple(skyscrapers.clues_of(square)) for square in squares)
    counts = {clues: count("skyscrapers", clues) for clues in expected}
    assert counts == expected and (len(counts), sum(n > 1 for n in counts.values())) == (438, 66)
    assert count("skyscrapers", "4 2 2 1 1 2 2 4 4 2 2 1 1 2 2 4") == 2


@pytest.mark.parametrize("size", [7, 9, 10, 12, 16])
def test_large_skyscrapers(size):
    rng = random.Random(size)
    puzzle = skyscrapers.from_square(skyscrapers.latin_square(size, rng), rng, 0.9, 0.45)
    assert skyscrapers.is_solution(puzzle, solve("skyscrapers", puzzle, timeout=60))


def test_lines_too_long_for_a_table_lose_no_solution(session):
    session.consult(ROOT / "prolog/skyscrapers/sight.pl")
    rng = random.Random(0)
    for _ in range(300):
        front, back = rng.randint(0, 4), rng.randint(0, 3)
        marks = {(h, p) for h in range(5) for p in range(5) if rng.random() < 0.75}
        orders = [o for o in itertools.permutations(range(1, 6)) if skyscrapers.fits([front, *[0] * 5, back], o)]
        needed = {
            (h - 1, p) for o in orders if all((h - 1, p) in marks for p, h in enumerate(o)) for p, h in enumerate(o)
        }
        kept = session.call("sight_supports", 5, front, back, sum(1 << (6 * h + p) for h, p in marks)) or 0
        assert all(kept >> (6 * h + p) & 1 for h, p in needed)


@pytest.mark.parametrize("size", sudoku.BOXES)
def test_every_size_of_sudoku(size):
    rng = random.Random(size)
    for share in (0, 0.6):
        puzzle = [[value * (rng.random() < share) for value in row] for row in sudoku.full_grid(size, rng)]
        assert sudoku.is_solution(puzzle, solve("sudoku", puzzle, timeout=60))


def test_sparse_sudokus_do_not_stall():
    assert solve("sudoku", "11" + "." * 79) is None
    assert count("sudoku", "." * 81, limit=2) == count("sudoku", "1" + "." * 80, limit=2) == 2
    # Row 1 and column 1 leave 1, 2 and 3 only two places in the first box.
    grid = [[0] * 9 for _ in range(9)]
    grid[0][3:6] = [1, 2, 3]
    grid[3][0], grid[4][0], grid[5][0], grid[1][1], grid[2][2] = 1, 2, 3, 4, 5
    assert solve("sudoku", grid, timeout=20) is None


def test_a_large_tower_map_and_empty_ones():
    rows = towers.solvable_map(200, 200, random.Random(1))
    assert towers.is_solution(rows, solve("towers", rows))
    assert (solve("towers", ["..#"]), count("towers", ["T"]), solve("towers", ["n"])) == (["..#"], 4, None)


CORPORA = [
    *(f"hashi_{n}x{n}.txt" for n in (7, 15, 30, 50)),
    *(f"skyscrapers_{n}x{n}.txt" for n in (6, 7, 9)),
    *(f"sudoku_{name}.txt" for name in ("top95", "hardest", "17_clues", "16x16")),
    "towers_30x40.txt",
    "towers_100x100.txt",
    "hashi_coelho",
]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("name", CORPORA)
def test_corpora(name):
    kind, path = name.split("_")[0], shared(f"corpora/{name}")
    puzzles = [
        puzzle for file in (sorted(path.iterdir()) if path.is_dir() else [path]) for puzzle in read_puzzles(kind, file)
    ]
    for puzzle in puzzles:
        assert ORACLES[kind].is_solution(puzzle, answer := solve(kind, puzzle, timeout=60))
    assert verify(kind, puzzles[-1], answer) == []


def test_known_sudoku_counts():
    lines = [line.split() for line in shared("corpora/sudoku_counts.txt").read_text().splitlines()]
    assert [count("sudoku", puzzle) for puzzle, _ in lines] == [int(number) for _, number in lines]


def test_results_are_plain_lists_that_pickle():
    answer = solve("hashi", numpy.array([[2, 0, 2]]))
    assert pickle.loads(pickle.dumps(answer)) == answer == [[[1, 1], [1, 3], 2]]


def test_a_time_limit_and_bad_requests():
    with pytest.raises(PrologTimeout):
        count("sudoku", "." * 81, timeout=0.2)
    for request in (
        lambda: solve("chess", []),
        lambda: count("hashi", "1 1", -1),
        lambda: solve("hashi", "1 1", clockwise=True),
    ):
        with pytest.raises(PuzzleError):
            request()


def test_solve_many_streams_in_order():
    taken = []
    endless = (taken.append(n) or [[n % 3 + 1] * 2] for n in itertools.count())
    results = list(itertools.islice(solve_many("hashi", endless, jobs=2), 300))
    assert [result and result[0][2] for result in results] == [1, 2, None] * 100 and len(taken) < 400


def test_solve_many_with_a_bad_puzzle():
    good, bad, last = solve_many("hashi", "[[1,1]]\n[[9,1]]\n[[2,2]]", return_errors=True)
    assert (good[0][2], bad.line, last[0][2]) == (1, 2, 2)
    with pytest.raises(PuzzleError, match="9 is out of range"):
        list(solve_many("hashi", [[[1, 1]], [[9, 1]]]))


@pytest.mark.slow
def test_solve_many_on_other_executors():
    puzzles = random_puzzles("sudoku", 20)
    expected = [solve("sudoku", puzzle) for puzzle in puzzles]
    with ProcessPoolExecutor(2) as processes:
        assert list(solve_many("sudoku", puzzles, executor=processes)) == expected
    distributed = pytest.importorskip("distributed")
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        assert list(solve_many("sudoku", puzzles, executor=client.get_executor())) == expected
