"""Tower defence."""

from itertools import product

LEFT, RIGHT, UP, DOWN = (0, -1), (0, 1), (-1, 0), (1, 0)
CANNONS = {"1": (LEFT, DOWN), "2": (RIGHT, DOWN), "3": (RIGHT, UP), "4": (LEFT, UP)}


def places(rows, symbols):
    return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell in symbols]


def under_fire(rows, tower, digit):
    """The cells that a tower's shots reach, with any tower that stops one."""
    cells = set()
    for down, across in CANNONS[digit]:
        r, c = tower[0] + down, tower[1] + across
        while 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#":
            cells.add((r, c))
            if rows[r][c] not in ".n":
                break
            r, c = r + down, c + across
    return cells


def is_solution(rows, answer):
    if any("T" in row for row in answer) or [r.translate(str.maketrans("1234", "TTTT")) for r in answer] != rows:
        return False
    towers = places(rows, "T")
    hit = set().union(*(under_fire(rows, (r, c), answer[r][c]) for r, c in towers))
    return hit.isdisjoint(towers) and hit.issuperset(places(rows, "n"))


def aimed(rows, digits):
    digits = iter(digits)
    return ["".join(next(digits) if cell == "T" else cell for cell in row) for row in rows]


def safe_aims(rows):
    towers = set(places(rows, "T"))
    aims = ({digit: under_fire(rows, tower, digit) for digit in CANNONS} for tower in sorted(towers))
    return [{digit: cells for digit, cells in aim.items() if cells.isdisjoint(towers)} for aim in aims]


def all_solutions(rows):
    aims, attackers = safe_aims(rows), set(places(rows, "n"))
    for digits in product(*aims):
        if attackers <= set().union(*(aim[digit] for aim, digit in zip(aims, digits))):
            yield aimed(rows, digits)


def values(rows, answer):
    return {((r + 1, c + 1),): int(answer[r][c]) for r, c in places(rows, "T")}


def with_only(rows, clues):
    kept = {tuple(clue["position"]) for clue in clues}
    return [
        "".join("." if cell == "n" and (r, c) not in kept else cell for c, cell in enumerate(row, 1))
        for r, row in enumerate(rows, 1)
    ]


def solvable_map(height, width, rng, towers=0.08, walls=0.12):
    """Attackers stand on cells that some safe aiming hits, most of them where two towers can reach."""
    cells = [rng.choices("T#.", (towers, walls, 1 - towers - walls), k=width) for _ in range(height)]
    for (r, c), aim in zip(places(cells, "T"), safe_aims(cells)):
        cells[r][c] = "T" if aim else "#"
    reach, hit = {}, set()
    for aim in safe_aims(cells):
        hit |= aim[rng.choice(sorted(aim))]
        for cell in set().union(*aim.values()):
            reach[cell] = reach.get(cell, 0) + 1
    for r, c in sorted(hit):
        if rng.random() < (0.9 if reach[r, c] > 1 else 0.08):
            cells[r][c] = "n"
    return ["".join(row) for row in cells]


def random_puzzle(rng):
    while len(places(rows := solvable_map(rng.randint(1, 6), rng.randint(1, 6), rng, 0.16, 0.08), "T")) > 5:
        pass
    cells = [list(row) for row in rows]
    in_reach = sorted({cell for aim in safe_aims(rows) for shots in aim.values() for cell in shots})
    for r, c in rng.sample(in_reach, min(len(in_reach), rng.choice([0, 0, 3]))):
        cells[r][c] = "n"
    if rng.random() < 0.2:
        cells[rng.randrange(len(cells))][rng.randrange(len(cells[0]))] = rng.choice("nT")
    return ["".join(row) for row in cells]
