"""The solvers on swipl-wasm, which is SWI-Prolog 10 built without GMP."""

import json
import os
import random
import shutil
import subprocess

import pytest

from pybridge import read_puzzles

from oracles import ORACLES, skyscrapers, sudoku
from support import ROOT

PACKAGE = "swipl-wasm@8.0.5"


@pytest.fixture(scope="module")
def wasm(tmp_path_factory):
    """Runs goals, and returns the value of `Out` in each."""
    node, npm = shutil.which("node"), shutil.which("npm")
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (node and npm):
        give_up("no Node.js and npm on PATH")
    folder = tmp_path_factory.mktemp("wasm")
    flags = ["--prefix", folder, "--no-package-lock", "--no-audit", "--ignore-scripts", "--prefer-offline"]
    installed = subprocess.run([npm, "install", *flags, PACKAGE], capture_output=True, text=True, timeout=300)
    if installed.returncode:
        give_up(f"npm could not install {PACKAGE}: {installed.stderr}")

    def run(goals):
        result = subprocess.run(
            [node, ROOT / "tests/prolog/wasm.js", ROOT / "prolog"],
            input=json.dumps(goals),
            env={**os.environ, "NODE_PATH": str(folder / "node_modules")},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def term(kind, puzzle):
    if kind == "skyscrapers":
        return f"skyscrapers({skyscrapers.clue_list(puzzle)}, {[row[1:-1] for row in puzzle[1:-1]]})"
    return json.dumps(puzzle)


@pytest.mark.slow
def test_the_solvers_agree_with_the_oracles(wasm):
    rng = random.Random(0)
    small = [(kind, oracle.random_puzzle(rng)) for kind, oracle in ORACLES.items() for _ in range(15)]
    large = [(kind, next(read_puzzles(kind, ROOT / f"puzzles_publicos/{kind}.txt"))) for kind in ORACLES]
    large += [
        ("skyscrapers", next(read_puzzles("skyscrapers", "6:3/3/1////////3/3/3//3//4/1////5//3,zg1b"))),
        *(("skyscrapers", skyscrapers.from_square(skyscrapers.latin_square(n, rng), rng, 0.9, 0.4)) for n in (7, 10)),
        ("sudoku", [[value * (rng.random() < 0.2) for value in row] for row in sudoku.full_grid(9, rng)]),
        ("hashi", [[4] * 8] * 8),
    ]
    every = "findall(S, puzzle_solution({}, {}, S), Out)"
    first = "puzzle_solution({}, {}, Out)"
    goals = [every.format(kind, term(kind, puzzle)) for kind, puzzle in small]
    goals += [first.format(kind, term(kind, puzzle)) for kind, puzzle in large]
    has_gmp, *found = wasm(["( current_prolog_flag(gmp_version, _) -> Out = true ; Out = false )", *goals])
    assert has_gmp is False and len(found) == len(goals)
    for (kind, puzzle), answers in zip(small, found):
        assert sorted(answers) == sorted(ORACLES[kind].all_solutions(puzzle)), puzzle
    for (kind, puzzle), answer in zip(large, found[len(small) :]):
        assert ORACLES[kind].is_solution(puzzle, answer), (puzzle, answer)
