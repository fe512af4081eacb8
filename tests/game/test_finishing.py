"""Finishing a position keeps the player's entries. The oracles list the solutions that it could have chosen."""

import itertools
import random

import pytest

from pybridge.game.state import Game, Move

from oracles import ORACLES

MOST_SOLUTIONS = 300


def is_kept(kind, where, value, values):
    """A single bridge is kept in a double one."""
    return values.get(where, 0) >= value if kind == "hashi" else values.get(where) == value


@pytest.mark.parametrize("kind", ORACLES)
def test_an_entry_goes_only_if_no_solution_has_it_with_those_that_stay(kind):
    oracle, rng = ORACLES[kind], random.Random(1)
    games = 0
    while games < 15:
        puzzle = oracle.random_puzzle(rng)
        answers = list(itertools.islice(oracle.all_solutions(puzzle), MOST_SOLUTIONS))
        if not 1 < len(answers) < MOST_SOLUTIONS:
            continue
        games += 1
        solutions = [Game.open(kind, puzzle, answer).entries.values for answer in answers]
        start = Game.open(kind, puzzle)

        game = start
        for where, value in rng.choice(solutions).items():
            game = game.play(Move(where, value)) if rng.random() < 0.5 else game
        assert game.entries.values.items() <= game.finish().entries.values.items()

        for place in rng.choices(start.places(), k=2):
            game = game.play(Move(place.where, rng.randint(1, 2)))
        finished = game.finish()
        assert oracle.is_solution(puzzle, finished.position) and finished.undo() is game
        for where, value in game.entries.values.items():
            if fitting := [solution for solution in solutions if is_kept(kind, where, value, solution)]:
                solutions = fitting
        assert finished.entries.values in solutions
