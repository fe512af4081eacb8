"""Hashi's propagator and the restarts of its search, judged by the Python oracle."""

import random
from collections import Counter

import pytest

from pybridge import Term, read_puzzles

from oracles import hashi
from support import ROOT, shared

SOLUTIONS = """
    solver_state(hashi_solver, Puzzle, _State), search(hashi_solver, Strategy, _State),
    state_values(hashi_solver, _State, Counts)"""


@pytest.fixture
def solver(session):
    session.consult(ROOT / "prolog/core/puzzles.pl")
    session.consult(ROOT / "prolog/search/search.pl")
    session.once("core_parts:puzzle_part(hashi, solver, _)")
    return session


def crowded(rng, height, width):
    """Numbers from so few bridges that joining all the islands is the hard part."""
    grid = [[int(rng.random() < 0.85) for _ in range(width)] for _ in range(height)]
    places, built = hashi.islands(grid), []
    for pair in rng.sample(pairs := hashi.pairs(grid), len(pairs)):
        if len(hashi.groups(places, [*built, pair])) < len(hashi.groups(places, built)) or rng.random() < 0.1:
            built.append(pair)
    ends = Counter(end for pair in built for end in pair * rng.choice((1, 1, 1, 2)))
    return [[ends[row, column] for column in range(1, width + 1)] for row in range(1, height + 1)]


@pytest.fixture(scope="module")
def solved():
    """Crowded puzzles, each with the counts of its links in every solution."""
    grids = [crowded(random.Random(seed), 4, 5) for seed in range(100)]
    return [(grid, sorted(list(hashi.values(grid, s).values()) for s in hashi.all_solutions(grid))) for grid in grids]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("strategy", [Term("restarts", 1), Term("restarts", 1, 1)], ids=str)
def test_restarts_neither_lose_nor_repeat_a_solution(solver, solved, strategy):
    """With a budget of one failure, the search restarts many times between these solutions."""
    solver.once("wrap_predicate(hashi_solver:restart(_, _), counted, _Run, (flag(restarts, _N, _N + 1), _Run))")
    for grid, expected in solved:
        found = sorted(answer["Counts"] for answer in solver.all(SOLUTIONS, Puzzle=grid, Strategy=strategy))
        assert found == expected, grid
    assert {min(2, len(expected)) for _, expected in solved} == {0, 1, 2}
    assert solver.once("flag(restarts, N, N)")["N"] > 10


STUBBORN = """
:- module(stubborn, []).
% Each of 50 cells may be 0 or 1, but the last one fails until the eighth run.
:- dynamic resumed/1.
branch(state(Done), Cell, 1) :- Done < 50, Cell is Done + 1.
restrict(State, Cell, _) :-
    ( Cell < 50 -> true ; aggregate_all(count, resumed(_), 7) ),
    setarg(1, State, Cell).
restart(state(Done), _) :- assertz(resumed(Done)).
"""


@pytest.mark.parametrize(
    "strategy, first_runs",
    [(Term("restarts", 1), [0, 0, 0]), (Term("restarts", 1, 5), [43, 28, 43])],
    ids=str,
)
def test_a_partial_restart_keeps_the_earlier_decisions(solver, strategy, first_runs):
    """Each run ends at depth 48, and runs 2, 3 and 4 undo 5, 20 and 5 decisions."""
    solver.consult(text=STUBBORN)
    assert solver.once("search(stubborn, Strategy, state(0))", Strategy=strategy) is not None
    assert [answer["Done"] for answer in solver.all("stubborn:resumed(Done)")][:3] == first_runs


def with_any(grid):
    numbers = hashi.islands(grid).items()
    return Term("islands", [Term("ilha", "any" if n == hashi.ANY else n, Term(",", *place)) for place, n in numbers])


@pytest.mark.slow
def test_islands_with_any_number(solver):
    verdicts = Counter()
    for seed in range(300):
        rng = random.Random(seed)
        grid = [[n and rng.choice([n] * 6 + [1, 2, hashi.ANY, hashi.ANY]) for n in row] for row in crowded(rng, 3, 4)]
        answers = solver.all(SOLUTIONS, Puzzle=with_any(grid), Strategy=Term("restarts", 1, 1))[:20]
        found = [[[*pair, n] for pair, n in zip(hashi.pairs(grid), answer["Counts"]) if n] for answer in answers]
        solvable = next(hashi.all_solutions(grid), None) is not None
        assert bool(found) == solvable and all(hashi.is_solution(grid, answer) for answer in found), grid
        verdicts[solvable] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_an_island_with_any_number_makes_no_leaf(solver):
    """With seven bridges the middle island has room for one more, but its group is cut off from the ring."""
    x = hashi.ANY
    grid = [[2, 0, x, x, 2], [0, 0, 2, 0, 0], [x, 2, x, 2, x], [0, 0, 1, 0, 0], [2, 0, x, 0, 2]]
    arms = {((3, 3), (4, 3)): 1, ((2, 3), (3, 3)): 2, ((3, 2), (3, 3)): 2, ((3, 3), (3, 4)): 2}
    entries = [Term("-", hashi.pairs(grid).index(arm) + 1, 1 << bridges) for arm, bridges in arms.items()]
    goal = "solver_state(hashi_solver, Puzzle, _State), agreeing_values(hashi_solver, _State, Entries, _)"
    assert solver.once(goal, Puzzle=with_any(grid), Entries=entries[:3]) is not None
    assert solver.once(goal, Puzzle=with_any(grid), Entries=entries) is None


def test_no_path_leads_through_a_leaf(solver):
    """The 2 between two 1s needs a bridge to the middle, and propagation alone shows that."""
    grid = [[1, 3, 1], [2, 3, 2], [3, 2, 1]]
    masks = solver.once("solver_state(hashi_solver, Grid, _S), hashi_solver:masks(_S, Masks)", Grid=grid)["Masks"]
    assert dict(zip(hashi.pairs(grid), masks))[(2, 2), (2, 3)] == 0b110


@pytest.mark.slow
def test_published_instances_need_little_search(solver):
    grids = [list(next(read_puzzles("hashi", file))) for file in sorted(shared("corpora/hashi_coelho").iterdir())]
    goal = "statistics(inferences, Before), puzzle_count(hashi, Grid, 1, 1), statistics(inferences, After)"
    answers = [solver.once(goal, Grid=turned) for grid in grids for turned in (grid, grid[::-1])]
    assert sum(answer["After"] - answer["Before"] for answer in answers) / len(answers) < 160_000
