"""Skyscrapers, as a bordered grid."""

from itertools import accumulate, permutations


def seen(line):
    return len(set(accumulate(line, max)))


def clues_of(square):
    columns = list(zip(*square))
    return [seen(line[::way]) for lines in (columns, square) for way in (1, -1) for line in lines]


def bordered(clues, givens=None):
    n = len(clues) // 4
    rows = [[clues[2 * n + r], *(givens[r] if givens else [0] * n), clues[3 * n + r]] for r in range(n)]
    return [[0, *clues[:n], 0], *rows, [0, *clues[n : 2 * n], 0]]


def clue_list(grid):
    return grid[0][1:-1] + grid[-1][1:-1] + [row[side] for side in (0, -1) for row in grid[1:-1]]


def fits(bordered_line, line):
    front, *givens, back = bordered_line
    return (
        sorted(line) == list(range(1, len(givens) + 1))
        and all(given in (0, value) for given, value in zip(givens, line))
        and front in (0, seen(line))
        and back in (0, seen(line[::-1]))
    )


def is_solution(grid, answer):
    return (
        len(answer) == len(grid) - 2
        and all(map(fits, grid[1:-1], answer))
        and all(map(fits, list(zip(*grid))[1:-1], zip(*answer)))
    )


def all_solutions(grid):
    size = len(grid) - 2
    orders = list(permutations(range(1, size + 1)))
    rows = [[order for order in orders if fits(line, order)] for line in grid[1:-1]]
    columns = [[order for order in orders if fits(line, order)] for line in list(zip(*grid))[1:-1]]
    starts = [{order[:length] for order in column for length in range(size + 1)} for column in columns]

    def extend(square):
        if len(square) == size:
            yield [list(row) for row in square]
            return
        for row in rows[len(square)]:
            if all(start in allowed for start, allowed in zip(zip(*square, row), starts)):
                yield from extend([*square, row])

    return extend([]) if all(rows) else iter(())


def values(grid, answer):
    return {((r, c),): value for r, row in enumerate(answer, 1) for c, value in enumerate(row, 1)}


def with_only(grid, clues):
    indices = {clue.get("clue") for clue in clues}
    cells = {tuple(clue["position"]) for clue in clues if "position" in clue}
    givens = [[n * ((r, c) in cells) for c, n in enumerate(row[1:-1], 1)] for r, row in enumerate(grid[1:-1], 1)]
    return bordered([n * (index in indices) for index, n in enumerate(clue_list(grid), 1)], givens)


def from_square(square, rng, clue_share, given_share):
    clues = [clue * (rng.random() < clue_share) for clue in clues_of(square)]
    return bordered(clues, [[value * (rng.random() < given_share) for value in row] for row in square])


def latin_square(size, rng):
    rows, columns, digits = (rng.sample(range(size), size) for _ in range(3))
    return [[digits[(r + c) % size] + 1 for c in columns] for r in rows]


def random_puzzle(rng):
    size = rng.choice([1, 2, 3, 4, 4, 4, 5])
    grid = from_square(latin_square(size, rng), rng, 0.55 if size == 5 else 0.4, 0.08)
    if rng.random() < 0.4:
        grid[rng.randint(1, size)][rng.choice([0, -1])] = rng.randint(1, size)
    return grid
