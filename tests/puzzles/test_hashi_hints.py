"""Each count and mark of Hashi's hints, read by the oracle. HASHI_HINTS=50 plays 50 puzzles of each source."""

import os
import random
from collections import Counter

import pytest

from pybridge import explain, generate, read_puzzles
from pybridge.game.state import Game, Move
from pybridge.web.hints import hint_view

from oracles import hashi, hashi_hints
from support import how_many, shared

PUZZLES = int(os.environ.get("HASHI_HINTS", how_many(3, 6)))


def play_to_the_end(game):
    """Follow hints, and check each. Gives how often each technique was used."""
    used = Counter()
    while (found := game.hint()).status == "hint":
        hashi_hints.check_hint(game.puzzle, game.entries.values, found, hint_view(game, found))
        used.update(step.rule for step in found.steps)
        game = game.follow(found.steps[-1])
    assert hashi.is_solution(game.puzzle, game.position)
    return used


def test_no_room_is_counted_towards_a_full_island():
    game = Game.open("hashi", "https://puzz.link/p?hashi/5/5/4g2i3h23k3g1g3g4g3")
    assert play_to_the_end(game) == {"capacity": 7}


def test_hints_on_generated_puzzles():
    used = Counter()
    for seed in range(PUZZLES):
        level = ("hard", "tricky", "medium", "hard", "tricky", "easy")[seed % 6]
        used += play_to_the_end(Game.open("hashi", generate("hashi", 9 + seed % 5, difficulty=level, seed=seed)))
    print(used)
    assert {"capacity", "isolation", "contradiction"} <= used.keys()


@pytest.mark.slow
def test_hints_on_published_puzzles():
    puzzles = list(read_puzzles("hashi", shared("corpora/hashi_published.txt")))
    used = sum((play_to_the_end(Game.open("hashi", puzzle)) for puzzle in puzzles[:PUZZLES]), Counter())
    print(used)
    assert {"capacity", "isolation"} <= used.keys()


def test_hints_from_bridges_that_a_player_drew_in_an_order_of_their_own():
    used = Counter()
    for seed in range(150):
        rng = random.Random(seed)
        grid = hashi.random_puzzle(rng)
        if answers := list(hashi.all_solutions(grid)):
            game = Game.open("hashi", grid)
            for first, second, count in rng.choice(answers):
                game = game.play(Move((first, second), rng.randint(0, count) * (rng.random() < 0.5)))
            used += play_to_the_end(game)
    assert used["guess"] and used["capacity"] > 50


def test_an_explanation_tells_what_a_bridge_rules_out_before_it_counts_again():
    puzzle = generate("hashi", 12, difficulty="hard", seed=1)
    sea, steps = hashi_hints.Sea(puzzle, {}), explain("hashi", puzzle).steps
    for step in steps:
        if step.rule not in ("crossing", "full_island"):
            sea = sea.after(hashi_hints.read_sentence(sea, step))
    assert {"crossing", "full_island", "contradiction"} <= {step.rule for step in steps}
    assert not any(sea.missing.values())
