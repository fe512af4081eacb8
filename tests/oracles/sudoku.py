"""Sudoku."""

BOXES = {4: (2, 2), 6: (2, 3), 8: (2, 4), 9: (3, 3), 10: (2, 5), 12: (3, 4), 16: (4, 4), 20: (4, 5), 25: (5, 5)}


def units(size):
    height, width = BOXES[size]
    found = [[(r, c) for c in range(size)] for r in range(size)] + [[(r, c) for r in range(size)] for c in range(size)]
    for top in range(0, size, height):
        for left in range(0, size, width):
            found.append([(top + r, left + c) for r in range(height) for c in range(width)])
    return found


def is_solution(grid, answer):
    size = len(grid)
    return (
        [len(row) for row in answer] == [size] * size
        and all(given in (0, value) for rows in zip(grid, answer) for given, value in zip(*rows))
        and all(sorted(answer[r][c] for r, c in unit) == list(range(1, size + 1)) for unit in units(size))
    )


def all_solutions(grid):
    size = len(grid)
    groups = units(size)
    peers = {
        (r, c): {p for unit in groups if (r, c) in unit for p in unit} - {(r, c)} for row in groups for r, c in row
    }
    work = [row[:] for row in grid]

    def extend():
        options = {
            (r, c): set(range(1, size + 1)) - {work[i][j] for i, j in peers[r, c]} for r, c in peers if not work[r][c]
        }
        if not options:
            yield [row[:] for row in work]
            return
        choices = [[(cell, value) for value in left] for cell, left in options.items()]
        for unit in groups:
            for value in set(range(1, size + 1)) - {work[r][c] for r, c in unit}:
                choices.append([(cell, value) for cell in unit if value in options.get(cell, ())])
        for (r, c), value in min(choices, key=len):
            work[r][c] = value
            yield from extend()
            work[r][c] = 0

    if not any(work[r][c] and work[r][c] == work[i][j] for r, c in peers for i, j in peers[r, c]):
        yield from extend()


def values(grid, answer):
    return {((r, c),): value for r, row in enumerate(answer, 1) for c, value in enumerate(row, 1)}


def with_only(grid, clues):
    kept = {tuple(clue["position"]) for clue in clues}
    return [[n * ((r, c) in kept) for c, n in enumerate(row, 1)] for r, row in enumerate(grid, 1)]


def full_grid(size, rng):
    height, width = BOXES[size]
    digits = rng.sample(range(1, size + 1), size)
    rows = [band * height + r for band in rng.sample(range(width), width) for r in rng.sample(range(height), height)]
    return [[digits[(r % height * width + r // height + c) % size] for c in range(size)] for r in rows]


def random_puzzle(rng):
    size, share = rng.choice([(4, 0.2), (4, 0.35), (6, 0.35)])
    grid = [[value * (rng.random() < share) for value in row] for row in full_grid(size, rng)]
    if rng.random() < 0.4:
        grid[rng.randrange(size)][rng.randrange(size)] = rng.randint(1, size)
    return grid
