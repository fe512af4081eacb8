"""The puzzles of the benchmark: made here from fixed seeds, or read from a folder."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

from pybridge import generate, read_puzzles, solve

from oracles import ORACLES, hashi, towers


class Work(NamedTuple):
    name: str
    kind: str
    puzzles: list
    task: str = "solve"  # or "count", which proves a solution unique


def generated(kind, size, number):
    return [list(generate(kind, size, seed=seed, difficulty="hard")) for seed in range(number)]


def dense_hashi(islands, rng):
    """A crowded grid with touching islands and many solutions: a random tree, and a few loops."""
    size = round((2.8 * islands) ** 0.5)
    places, water, ends = [(size // 2, size // 2)], set(), Counter()
    joined = set()
    while len(places) < islands:
        start, (down, right) = rng.choice(places), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        *path, end = [(start[0] + k * down, start[1] + k * right) for k in range(1, rng.randint(2, 4))]
        pair, is_loop = frozenset((start, end)), end in places
        blocked = end in water or pair in joined or any(cell in water or cell in places for cell in path)
        if 0 <= min(end) <= max(end) < size and not blocked and (not is_loop or rng.random() < 0.02):
            places += [] if is_loop else [end]
            water.update(path)
            joined.add(pair)
            ends.update([start, end] * rng.choice((1, 1, 2)))
    return [[ends[row, column] for column in range(size)] for row in range(size)]


def spoiled(kind, puzzles):
    """Each puzzle with one more, wrong, clue. With one solution before, it has none now."""
    rng, found = random.Random(0), []
    for puzzle in puzzles:
        answer, rows, margin = solve(kind, puzzle), [list(row) for row in puzzle], int(kind == "skyscrapers")
        size = len(answer)
        cells = [(r, c) for r in range(size) for c in range(size) if not rows[r + margin][c + margin]]
        while True:
            (r, c), value = rng.choice(cells), rng.randint(1, size)
            near = [row[c + margin] for row in rows[margin : size + margin]] + rows[r + margin][margin : size + margin]
            if value != answer[r][c] and value not in near:
                rows[r + margin][c + margin] = value
                found.append(rows)
                break
    return found


def spoiled_hashi(puzzles):
    """One bridge end is moved to another island, which keeps the total even. Few of these can be solved."""
    rng, found = random.Random(0), []
    for puzzle in puzzles:
        rows = [list(row) for row in puzzle]
        middling = [place for place, number in hashi.islands(rows).items() if 1 < number < 5]
        for (row, column), change in zip(rng.sample(middling, 2), (1, -1)):
            rows[row - 1][column - 1] += change
        found.append(rows)
    return found


def sparse_impossible_sudokus():
    """Three values have two places left in one box, and all the rest is empty."""
    found = []
    for seed in range(10):
        a, b, c, d, e = random.Random(seed).sample(range(1, 10), 5)
        grid = [[0] * 9 for _ in range(9)]
        grid[0][3:6] = a, b, c
        grid[3][0], grid[4][0], grid[5][0], grid[1][1], grid[2][2] = a, b, c, d, e
        for _ in range(seed):
            grid = [list(row) for row in zip(*grid[::-1])]
        found.append(grid)
    return found


def impossible_map(rows):
    """The map, and below it a tower that would have to fire both ways."""
    width = len(rows[0])
    return [*rows, "#" * width, "nTn".rjust(width, "#")]


def own_sets():
    rng = random.Random(1)
    sudokus, cities, seas = generated("sudoku", 9, 30), generated("skyscrapers", 7, 8), generated("hashi", 30, 6)
    yield Work("sudoku 9x9 hard", "sudoku", sudokus)
    yield Work("sudoku 16x16 hard", "sudoku", generated("sudoku", 16, 2))
    yield Work("skyscrapers 6x6 hard", "skyscrapers", generated("skyscrapers", 6, 15))
    yield Work("skyscrapers 7x7 hard", "skyscrapers", cities)
    yield Work("hashi 30x30 hard", "hashi", seas)
    for islands in (100, 200, 400):
        yield Work(f"hashi dense {islands}", "hashi", [dense_hashi(islands, rng) for _ in range(10)])
    yield Work("towers 100x100", "towers", [towers.solvable_map(100, 100, rng) for _ in range(5)])
    large = towers.solvable_map(1000, 1000, rng)
    yield Work("towers 1000x1000", "towers", [large])
    yield Work("impossible: sudoku", "sudoku", spoiled("sudoku", sudokus))
    yield Work("impossible: sparse sudoku", "sudoku", sparse_impossible_sudokus())
    yield Work("impossible: skyscrapers 7x7", "skyscrapers", spoiled("skyscrapers", cities))
    yield Work("impossible: hashi 30x30", "hashi", spoiled_hashi(seas))
    yield Work("impossible: towers 1000x1000", "towers", [impossible_map(large)])
    yield Work("unique: sudoku", "sudoku", sudokus, "count")
    yield Work("unique: skyscrapers 7x7", "skyscrapers", cities, "count")
    yield Work("unique: hashi 30x30", "hashi", seas, "count")


def folder_sets(folder):
    """A set for each file named KIND_NAME.txt, and one for each number of islands among the .has files below."""
    for path in sorted(folder.glob("*_*.txt")):
        kind = path.name.split("_")[0]
        if kind in ORACLES:
            yield Work(path.stem.replace("_", " "), kind, [list(puzzle) for puzzle in read_puzzles(kind, path)])
    by_islands = defaultdict(list)
    for path in sorted(folder.rglob("*.has")):
        for puzzle in read_puzzles("hashi", path):
            by_islands[len(hashi.islands(puzzle))].append(list(puzzle))
    for islands, puzzles in sorted(by_islands.items()):
        yield Work(f"hashi {islands} islands", "hashi", puzzles)
