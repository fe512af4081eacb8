"""How far the named techniques get without a supposition, and how long hints and hard puzzles take.

It needs qqwing, and Simon Tatham's puzzles (Debian's sgt-puzzles).
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from table import milliseconds, timed

from pybridge import explain, generate, hint, read_puzzles
from pybridge.game.state import Game

PUZZLES_PLAYED = 12  # of each set: the first of those that need most suppositions


def made_by(kind, program, *arguments):
    path = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if path is None:
        sys.exit(f"{program} is not installed")
    printed = subprocess.run([path, *arguments], check=True, capture_output=True, text=True).stdout
    return kind, list(read_puzzles(kind, printed))


def puzzle_sets(files):
    yield "qqwing, expert", made_by("sudoku", "qqwing", "--generate", "40", "--difficulty", "expert", "--one-line")
    yield "Solo, Extreme", made_by("sudoku", "sgt-solo", "--generate", "40", "3x3de#1")
    yield "Bridges 25 x 25, Hard", made_by("hashi", "sgt-bridges", "--generate", "4", "25x25i30e10m2d2#1")
    yield "generate hashi 25, hard", ("hashi", [generate("hashi", 25, difficulty="hard", seed=s) for s in range(3)])
    for file in files:
        kind = file.name.split("_")[0]
        yield file.stem, (kind, list(read_puzzles(kind, file)))


def suppositions(steps):
    return sum(step.rule in ("contradiction", "guess") for step in steps)


def hint_times(kind, puzzle):
    """The seconds that each hint takes, when a player follows hints from the start to the end."""
    game = Game.open(kind, puzzle)
    while True:
        found, seconds = timed(hint, kind, puzzle, game.position)
        if found.status == "solved":
            return
        yield seconds
        game = game.follow(found.steps[-1])


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more sets, in files named KIND_NAME.txt")
    files = parser.parse_args().files
    row("Puzzles", "n", "No supposition or guess", "Longest reason, words", "Hints", "median ms", "99%", "worst")
    row("---", *["--:"] * 7)
    for name, (kind, puzzles) in puzzle_sets(files):
        explained = [explain(kind, puzzle) for puzzle in puzzles]
        share = statistics.mean(not suppositions(found.steps) for found in explained)
        reasons = [told.reason for found in explained for step in found.steps for told in (step, *step.chain)]
        hardest = sorted(explained, key=lambda found: -suppositions(found.steps))[:PUZZLES_PLAYED]
        hint(kind, puzzles[0])
        times = sorted(seconds for found in hardest for seconds in hint_times(kind, found.puzzle))
        summary = (statistics.median(times), times[len(times) * 99 // 100], times[-1])
        words = max(len(reason.split()) for reason in reasons)
        row(name, len(puzzles), f"{share:.0%}", words, len(times), *map(milliseconds, summary))
    times = [timed(lambda seed=seed: generate("sudoku", 9, difficulty="hard", seed=seed))[1] for seed in range(10)]
    print(f"\nA hard 9 x 9 Sudoku, 10 seeds: mean {statistics.mean(times):.1f} s, worst {max(times):.1f} s")


if __name__ == "__main__":
    main()
