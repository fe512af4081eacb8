"""Hashi. An island whose number is ANY takes any number of bridges."""

from collections import Counter

ANY = 99


def islands(grid):
    return {(r, c): n for r, row in enumerate(grid, 1) for c, n in enumerate(row, 1) if n}


def between(a, b):
    return {(r, c) for r in range(a[0], b[0] + 1) for c in range(a[1], b[1] + 1)} - {a, b}


def pairs(grid):
    found, last_in_row, last_in_column = [], {}, {}
    for row, column in islands(grid):
        found += [(last, (row, column)) for last in (last_in_row.get(row), last_in_column.get(column)) if last]
        last_in_row[row] = last_in_column[column] = (row, column)
    return sorted(found)


def groups(places, joined):
    near = {place: [] for place in places}
    for a, b in joined:
        near[a].append(b)
        near[b].append(a)
    left, found = set(places), []
    while left:
        group = [left.pop()]
        for place in group:
            new = left.intersection(near[place])
            left -= new
            group += new
        found.append(group)
    return found


def is_solution(grid, answer):
    numbers = islands(grid)
    bridges = {(tuple(a), tuple(b)): count for a, b, count in answer}
    if len(bridges) != len(answer) or not set(bridges) <= set(pairs(grid)) or not set(bridges.values()) <= {1, 2}:
        return False
    covered = Counter(cell for pair in bridges for cell in between(*pair))
    ends = Counter(end for pair, count in bridges.items() for end in pair * count)
    return (
        all(times == 1 for times in covered.values())
        and all(ends[place] == n or (n == ANY and ends[place]) for place, n in numbers.items())
        and len(groups(numbers, bridges)) <= 1
    )


def all_solutions(grid):
    links = pairs(grid)
    last_link = {end: index for index, pair in enumerate(links) for end in pair}

    def extend(index, missing, covered, built):
        if index == len(links):
            if is_solution(grid, built):
                yield built
            return
        a, b = links[index]
        cells = between(a, b)
        is_free = min(missing[a], missing[b]) > 8  # a second bridge between two ANY islands changes nothing
        for count in (0,) if cells & covered else (1, 0) if is_free else (1, 0, 2):
            left = {**missing, a: missing[a] - count, b: missing[b] - count}
            if all(left[end] == 0 or left[end] > (8 if last_link[end] == index else 0) for end in (a, b)):
                more = [[list(a), list(b), count]] if count else []
                yield from extend(index + 1, left, covered | cells if count else covered, built + more)

    return extend(0, islands(grid), set(), [])


def values(grid, answer):
    built = {(tuple(a), tuple(b)): count for a, b, count in answer}
    return {pair: built.get(pair, 0) for pair in pairs(grid)}


def with_only(grid, clues):
    kept = {tuple(clue["position"]) for clue in clues}
    return [[n if not n or (r, c) in kept else ANY for c, n in enumerate(row, 1)] for r, row in enumerate(grid, 1)]


def random_puzzle(rng):
    """Numbers from random bridges, which may cross or leave several groups; now and then one is changed."""
    height, width = rng.randint(1, 4), rng.randint(2, 5)
    grid = [[int(rng.random() < 0.55) for _ in range(width)] for _ in range(height)]
    ends = Counter(end for pair in pairs(grid) for end in pair * rng.choice((0, 1, 1, 1, 1, 2)))
    for row, column in islands(grid):
        grid[row - 1][column - 1] = max(1, ends[row, column]) if rng.random() < 0.97 else rng.randint(1, 4)
    return grid
