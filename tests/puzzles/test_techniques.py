"""Each named technique, tried wherever it applies, against solutions that are known in Python."""

import itertools
import random
from collections import Counter

import pytest

from pybridge import Prolog, Term, explain
from pybridge.puzzles.steps import step_from_term

from oracles import hashi, sudoku
from support import ROOT

# Every use of every technique on a board: its name, what it keeps, its sentence and its figure.
EVERY_DEDUCTION = """
every_deduction(Kind, Puzzle, Levels, Found) :-
    core_parts:puzzle_part(Kind, steps, Module),
    Module:first_board(Puzzle, Board),
    exhaust(Board, Levels),
    findall(Step,
            ( member(Level, [medium, tricky]),
              tutor_moves:technique_move(Board, Level, Move),
              tutor_tell:move_step(Board, Move, Step)
            ),
            Found).

exhaust(Board, Levels) :-
    (   tutor_moves:easiest_moves(Board, Levels, Moves)
    ->  tutor_moves:make_moves(Board, Moves, _),
        exhaust(Board, Levels)
    ;   true
    ).
"""
SUDOKU_TECHNIQUES = {
    *("locked_candidates", "naked_pair", "hidden_pair", "naked_triple", "hidden_triple", "naked_quad", "hidden_quad"),
    *("x_wing", "swordfish", "jellyfish", "xy_wing", "xyz_wing", "w_wing", "colouring"),
    *("x_chain", "xy_chain", "alternating_chain"),
}
HASHI_TECHNIQUES = {
    *("isolation", "only_way_out", "closed_segment", "bottleneck", "blocked_exit"),
    *("shared_neighbours", "parity", "chessboard"),
}
# Arto Inkala's puzzle of 2012, which is beyond every pattern.
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


@pytest.fixture(scope="module")
def every_deduction():
    with Prolog(timeout=120) as prolog:
        prolog.consult(ROOT / "prolog/core/explain.pl")
        prolog.consult(text=EVERY_DEDUCTION)
        yield lambda *arguments: [step_from_term(term) for term in prolog.call("every_deduction", *arguments)]


def assert_sound(steps, solutions):
    for step in steps:
        assert all(one[where] in values for one in solutions for where, values in step.changes), step
        assert step.removed and len(step.reason.split()) <= 70, step


def planted_marks(rng):
    """Two solutions that differ in every cell, and pencil marks that allow both and a little more."""
    first = sudoku.full_grid(9, rng)
    second = first
    while any(a == b for rows in zip(first, second) for a, b in zip(*rows)):
        rows = [band * 3 + row for band in rng.sample(range(3), 3) for row in rng.sample(range(3), 3)]
        digits = rng.sample(range(1, 10), 9)
        second = [[digits[value - 1] for value in first[row]] for row in rows]
    noise = rng.choice([0.03, 0.08, 0.15])
    marks = [
        [sorted({a, b} | {value for value in range(1, 10) if rng.random() < noise}) for a, b in zip(*rows)]
        for rows in zip(first, second)
    ]
    return marks, [sudoku.values(marks, answer) for answer in (first, second)]


def sees(a, b):
    same_box = [(part - 1) // 3 for part in a] == [(part - 1) // 3 for part in b]
    return a != b and (a[0] == b[0] or a[1] == b[1] or same_box)


def assert_true_figure(step, marks):
    """Each candidate and link that is drawn is there on the board."""
    held = {((r, c), value) for r, row in enumerate(marks, 1) for c, cell in enumerate(row, 1) for value in cell}
    assert step.candidates and {(at, value) for at, value, _ in step.candidates} <= held, step
    units = [[(r + 1, c + 1) for r, c in unit] for unit in sudoku.units(9)]
    for kind, (a, v), (b, w) in step.links:
        if kind == "weak":
            assert (a == b and v != w) or (v == w and sees(a, b)), step
        elif a == b:
            assert marks[a[0] - 1][a[1] - 1] == sorted([v, w]), step
        else:
            assert v == w and any({at for at in unit if (at, v) in held} == {a, b} for unit in units), step


def test_no_sudoku_technique_loses_either_of_two_solutions(every_deduction):
    used = Counter()
    for seed in range(30):
        marks, solutions = planted_marks(random.Random(seed))
        steps = every_deduction("sudoku", marks, [])
        assert_sound(steps, solutions)
        for step in steps:
            assert_true_figure(step, marks)
        used.update(step.rule for step in steps)
    assert set(used) == SUDOKU_TECHNIQUES


def random_sea(rng):
    """Islands on a 5 x 5 grid, numbered from random bridges that do not cross."""
    grid = [[int(rng.random() < 0.55) for _ in range(5)] for _ in range(5)]
    ends, covered = Counter(), set()
    for pair in rng.sample(hashi.pairs(grid), len(hashi.pairs(grid))):
        if rng.random() < 0.8 and not hashi.between(*pair) & covered:
            covered |= hashi.between(*pair)
            ends.update(pair * rng.choice((1, 1, 1, 2)))
    return [[ends[row, column] for column in range(1, 6)] for row in range(1, 6)]


def test_no_hashi_technique_loses_any_solution(every_deduction):
    used, with_several = Counter(), 0
    for seed in range(150):
        grid = random_sea(random.Random(seed))
        solutions = [hashi.values(grid, answer) for answer in hashi.all_solutions(grid)]
        for levels in ([], ["easy"]) if solutions else ():
            steps = every_deduction("hashi", grid, levels)
            assert_sound(steps, solutions)
            used.update(step.rule for step in steps)
        with_several += len(solutions) > 1
    assert set(used) == HASHI_TECHNIQUES and with_several > 20


def follow_singles(marks, step):
    """Check a single against the pencil marks, and then make any step's changes on them."""
    units = [[(r + 1, c + 1) for r, c in unit] for unit in sudoku.units(9)]
    for (at,), values in step.changes:
        if step.rule == "naked_single":
            assert marks[at] == set(values), step
        if step.rule == "hidden_single":
            assert any([cell for cell in unit if values[0] in marks[cell]] == [at] for unit in units), step
        marks[at] &= set(values)
        for cell in marks if step.places else ():
            if sees(at, cell):
                marks[cell] -= set(values)
    lacks_a_value = any(len(set().union(*(marks[cell] for cell in unit))) < 9 for unit in units)
    return lacks_a_value or not all(marks.values())


def test_each_link_of_a_chain_follows_and_the_last_is_a_contradiction():
    marks = {at: set(range(1, 10)) for at in itertools.product(range(1, 10), repeat=2)}
    for at, given in zip(list(marks), INKALA):
        if given != ".":
            for cell in marks:
                marks[cell] = (
                    {int(given)} if cell == at else marks[cell] - {int(given)} if sees(at, cell) else marks[cell]
                )
    steps = explain("sudoku", INKALA, limit=8).steps
    for step in steps:
        assert len(step.reason.split()) <= 70 and bool(step.chain) == (step.rule == "contradiction")
        if step.chain:
            first, *_, last = step.chain
            assert (first.rule, last.rule) == ("supposition", "impossible")
            assert first.changes[0].values[0] not in dict(step.changes)[first.changes[0].where]
            assert not any(link.chain for link in step.chain)
            supposed = {at: set(values) for at, values in marks.items()}
            assert [follow_singles(supposed, link) for link in step.chain][-1]
        assert not follow_singles(marks, step)
    assert sum(bool(step.chain) for step in steps) > 2


def test_the_prolog_explanation_keeps_its_four_fields(session):
    session.consult(ROOT / "prolog/core/explain.pl")
    step = session.call("puzzle_explanation", "hashi", [[1, 0, 1]], "inf").args[0][0]
    assert step == Term("step", "capacity", step.args[1], [(1, 1), (1, 3)], [Term("fact", [(1, 1), (1, 3)], [1])])
