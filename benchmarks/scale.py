"""Explaining and generating at the usual sizes; growth, memory and parallel speed. Needs Linux, and no peers."""

import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))  # the oracles, which make puzzles

import sets
from table import milliseconds, timed

from pybridge import explain, generate, read_puzzles, solve, solve_many
from pybridge.engine import pool
from pybridge.puzzles.generating import DIFFICULTIES
from pybridge.puzzles.kind import kind_named

from oracles import skyscrapers, sudoku, towers

USUAL_SIZES = {"hashi": 15, "sudoku": 9, "skyscrapers": 6, "towers": 10}
SEEDS = range(10)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] + ["--:"] * (len(cells) - 1))


def explaining_and_generating():
    header("Puzzle", "generate: mean", "worst", "explain: mean", "worst")
    for kind, size in USUAL_SIZES.items():
        explain(kind, generate(kind, size, seed=0))
        for level in ("easy", "medium", "hard") if kind == "towers" else DIFFICULTIES:
            made = [timed(lambda k=kind, n=size, d=level, s=s: generate(k, n, difficulty=d, seed=s)) for s in SEEDS]
            times = [[seconds for _, seconds in made], [timed(explain, kind, puzzle)[1] for puzzle, _ in made]]
            row(f"{kind} {size}, {level}", *(milliseconds(f(t)) for t in times for f in (statistics.mean, max)))


def comb(size):
    """A Hashi puzzle with one easy solution: each row is a chain, and the first column joins the rows."""
    last = (size - 1) // 2 * 2
    grid = [[0] * size for _ in range(size)]
    for r in range(0, size, 2):
        for c in range(0, size, 2):
            grid[r][c] = 2 * ((c > 0) + (c < last)) + (c == 0) * ((r > 0) + (r < last))
    return grid


def growing_puzzles():
    rng = random.Random(0)
    yield from (("hashi", size, comb(size)) for size in (15, 150, 200))
    yield from (("towers", size, towers.solvable_map(size, size, rng)) for size in (10, 100, 1000))
    for size in (9, 25):
        yield "sudoku", size, [[v * (rng.random() < 0.75) for v in line] for line in sudoku.full_grid(size, rng)]
    for size in (6, 16):
        yield "skyscrapers", size, skyscrapers.from_square(skyscrapers.latin_square(size, rng), rng, 1, 0.7)


def growth():
    header("Puzzle: microseconds a cell", "read", "model and solve", "text", "SVG")
    for kind, size, puzzle in growing_puzzles():
        text, answer = kind_named(kind).write(puzzle), solve(kind, puzzle)
        stages = [lambda k=kind, t=text: next(read_puzzles(k, t)), lambda k=kind, p=puzzle: solve(k, p)]
        times = [min(timed(stage)[1] for _ in range(3)) for stage in (*stages, answer.text, answer.svg)]
        row(f"{kind} {size} x {size}", *(f"{1e6 * seconds / size**2:.2g}" for seconds in times))


def megabytes(field, pid="self"):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def worker_megabytes(field):
    with pool.borrow() as prolog:
        return megabytes(field, prolog.call("current_prolog_flag", "pid"))


def solve_and_report(kind, file, repeats):
    """Run in a Python of its own: the peak of both processes after a tenth of the solves, and after all."""
    peaks = []
    for done in range(1, int(repeats) + 1):
        solve(kind, Path(file))
        if done in (int(repeats) // 10, int(repeats)):
            peaks.append(f"{megabytes('VmHWM') + worker_megabytes('VmHWM')}")
    print(" then ".join(peaks))


def memory():
    header("Work", "peak MB, Python and Prolog together")
    samples = Path(__file__).resolve().parent.parent / "puzzles_publicos"
    with tempfile.TemporaryDirectory() as folder:
        work = [
            (f"{kind} sample, 1,000 then 10,000 solves", kind, samples / f"{kind}.txt", 10_000) for kind in USUAL_SIZES
        ]
        tile = towers.solvable_map(499, 499, random.Random(0))
        for times in (2, 4):
            file = Path(folder, f"{times}.txt")
            file.write_text("\n".join([(line + "#") * times for line in [*tile, "#" * 499]] * times))
            work.append((f"towers {500 * times} x {500 * times}", "towers", file, 1))
        for name, *arguments in work:
            command = [sys.executable, __file__, *map(str, arguments)]
            row(name, subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip())


def parallel():
    header("solve_many", "1 job: ms", "2 jobs: ms", "speed-up")
    for kind, size, repeats in (("sudoku", 9, 200), ("skyscrapers", 7, 60)):
        puzzles = sets.generated(kind, size, 10) * repeats
        list(solve_many(kind, puzzles[:100], jobs=2))
        one, two = (
            statistics.median(timed(list, solve_many(kind, puzzles, jobs=jobs))[1] for _ in range(3)) for jobs in (1, 2)
        )
        row(f"{len(puzzles):,} hard {kind} {size} x {size}", milliseconds(one), milliseconds(two), f"{one / two:.2f}")


if __name__ == "__main__":
    if sys.argv[1:]:
        solve_and_report(*sys.argv[1:])
    else:
        for part in (explaining_and_generating, growth, memory, parallel):
            part()
