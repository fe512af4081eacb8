"""New puzzles, judged by the Python oracles."""

import itertools

import pytest
from test_explain import check_steps

from pybridge import PuzzleError, generate, solve

from oracles import ORACLES, hashi
from support import ROOT, json_lines, pysolve

SIZES = {"hashi": 7, "sudoku": 9, "skyscrapers": 5, "towers": 6}
LEVELS = {
    "easy": {"hidden_single", "naked_single", "edge_clue", "capacity", "crossing", "full_island"}
    | {"blocked_side", "only_shooter"},
    "medium": {"locked_candidates", "naked_pair", "hidden_pair", "line_clues", "isolation", "only_way_out"}
    | {"last_shooter"},
}


def level_of(rules):
    if "contradiction" in rules:
        return "hard"
    if rules <= LEVELS["easy"]:
        return "easy"
    return "medium" if rules <= LEVELS["easy"] | LEVELS["medium"] else "tricky"


def only_solution(kind, puzzle):
    (answer,) = itertools.islice(ORACLES[kind].all_solutions(list(puzzle)), 2)
    return answer


@pytest.mark.parametrize("kind", ORACLES)
def test_new_puzzles_are_unique_and_as_hard_as_asked(kind):
    levels = ["easy", "medium", "hard"] if kind == "towers" else ["easy", "medium", "tricky", "hard"]
    for seed, difficulty in enumerate([*levels[:2], *levels], 1):
        puzzle = generate(kind, SIZES[kind], difficulty=difficulty, seed=seed)
        answer = only_solution(kind, puzzle)
        rules = check_steps(kind, list(puzzle), [answer])
        assert solve(kind, puzzle.text()) == answer and "guess" not in rules and level_of(rules) == difficulty


@pytest.mark.slow
def test_a_small_sudoku_can_still_be_hard():
    puzzle = list(generate("sudoku", 6, difficulty="hard", seed=3))
    assert level_of(check_steps("sudoku", puzzle, [only_solution("sudoku", puzzle)])) == "hard"


@pytest.mark.slow
def test_a_small_hashi_is_found_even_if_it_takes_thousands_of_drafts(session):
    session.consult(ROOT / "prolog/core/generate.pl")
    puzzle = session.call("new_puzzle", "hashi", 5, "hard", 2, timeout=120)
    assert level_of(check_steps("hashi", puzzle, [only_solution("hashi", puzzle)])) == "hard"


@pytest.mark.parametrize("kind", ORACLES)
def test_the_seed_decides(kind):
    first, other, again = (generate(kind, SIZES[kind], seed=seed) for seed in (1, -1, 1))
    assert first == again != other


def test_0_is_a_seed_too():
    assert generate("sudoku", 9, difficulty="easy", seed=0) == generate("sudoku", 9, difficulty="easy", seed=0)


def test_a_sudoku_is_symmetric_unless_asked_and_an_easy_one_has_36_givens():
    for seed, symmetry in itertools.product(range(3), (None, "none")):
        given = [bool(v) for row in generate("sudoku", 9, difficulty="easy", symmetry=symmetry, seed=seed) for v in row]
        assert (given == given[::-1]) == (symmetry is None) and sum(given) >= 36


@pytest.mark.parametrize("rows, columns", [(3, 3), (6, 6), (3, 20), (11, 4)])
def test_oblong_grids_and_hashi_that_touch_all_four_edges(rows, columns):
    for seed in range(4):
        sea, field = (generate(kind, (rows, columns), seed=seed) for kind in ("hashi", "towers"))
        assert (len(sea), len(sea[0])) == (len(field), len(field[0])) == (rows, columns)
        used_rows, used_columns = zip(*hashi.islands(sea))
        assert {1, rows} <= set(used_rows) and {1, columns} <= set(used_columns)
        assert only_solution("hashi", sea) and only_solution("towers", field)


@pytest.mark.parametrize("kind, size", [("sudoku", 9), ("hashi", 7), ("skyscrapers", 5), ("towers", 8)])
def test_each_kind_has_a_usual_size(kind, size):
    (made,) = json_lines(pysolve("generate", kind, "--seed", 1, "--json"))
    assert made["puzzle"] == generate(kind, size, seed=1) == generate(kind, seed=1)


def test_no_puzzle_comes_twice_where_there_are_few():
    made = json_lines(pysolve("generate", "skyscrapers", "--size", 2, "--number", 50, "--seed", 1, "--json"))
    assert 2 < len(made) == len({str(record["puzzle"]) for record in made}) < 50


def test_json_has_the_solution_the_level_and_a_seed_that_repeats_the_puzzle():
    first, second = json_lines(pysolve("generate", "hashi", "--size", "5x8", "--number", 2, "--json"))
    assert list(first) == ["puzzle", "solution", "difficulty", "seed"]
    for made in (first, second):
        assert made["difficulty"] == level_of(check_steps("hashi", made["puzzle"], [made["solution"]]))
        assert generate("hashi", "5x8", seed=made["seed"]) == made["puzzle"]


@pytest.mark.parametrize(
    "kind, size, options, words",
    [
        ("sudoku", 7, {}, "the sizes are"),
        ("hashi", 1, {}, "the sizes are"),
        ("hashi", "5x51", {}, "the sizes are"),
        ("hashi", "five", {}, "the sizes are"),
        ("sudoku", "4x9", {}, "is square"),
        ("hashi", 5, {"difficulty": "evil"}, "difficulty is one of"),
        ("hashi", 5, {"symmetry": "rotational"}, "symmetric"),
        ("towers", 9, {"difficulty": "tricky"}, "no tricky techniques"),
        ("skyscrapers", 2, {"difficulty": "hard"}, "found no hard"),
    ],
)
def test_a_request_that_cannot_be_met(kind, size, options, words):
    with pytest.raises(PuzzleError, match=words):
        generate(kind, size, **options)
