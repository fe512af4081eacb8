"""Hashi and tower defence in CaDiCaL, through python-sat. Encoding in Python is part of the time."""

import functools
import itertools
import re

from pysat.solvers import Cadical195

from oracles import hashi, towers

CONFLICT_BUDGET = 200_000


class GaveUp(Exception):
    """CaDiCaL cannot be interrupted by a clock, so it has a budget of conflicts."""


@functools.cache
def _exactly(links, number):
    """Clauses for `links` counts in order encoding that add up to `number`: (link, bit, sign) triples."""
    clauses = []
    for counts in itertools.product(range(3), repeat=links):
        if sum(counts) == number + 1:
            clauses.append([(link, count - 1, -1) for link, count in enumerate(counts) if count])
        if sum(counts) == min(number - 1, 2 * links):
            clauses.append([(link, count, 1) for link, count in enumerate(counts) if count < 2])
    return clauses


def _hashi(grid):
    """Each solution in turn. Variable 2k + 1 is a bridge on link k, and 2k + 2 a second one."""
    numbers, links = hashi.islands(grid), hashi.pairs(grid)
    at, passing, clauses = {place: [] for place in numbers}, {}, []
    for index, (a, b) in enumerate(links):
        one = 2 * index + 1
        at[a].append(one)
        at[b].append(one)
        clauses.append([-one - 1, one])
        if numbers[a] == numbers[b] <= 2 < len(numbers):
            clauses.append([-(one + numbers[a] - 1)])
        across = a[0] == b[0]
        for step in range(a[across] + 1, b[across]):
            other = passing.setdefault((a[0], step) if across else (step, a[1]), one)
            if other != one:
                clauses.append([-one, -other])
    for place, ones in at.items():
        for clause in _exactly(len(ones), numbers[place]):
            clauses.append([sign * (ones[link] + bit) for link, bit, sign in clause])
    if not all(clauses):
        return
    with Cadical195(bootstrap_with=clauses) as solver:
        while _satisfiable(solver):
            model = solver.get_model()
            built = {link: 1 + (model[2 * k + 1] > 0) for k, link in enumerate(links) if model[2 * k] > 0}
            groups = hashi.groups(numbers, built)
            if len(groups) == 1:
                yield [[list(a), list(b), count] for (a, b), count in built.items()]
                solver.add_clause([-literal for literal in model if literal > 0])
                continue
            for group in groups:
                ways_out = set()
                for place in group:
                    ways_out.symmetric_difference_update(at[place])
                solver.add_clause(list(ways_out))


def _satisfiable(solver):
    solver.conf_budget(CONFLICT_BUDGET)
    if (found := solver.solve_limited()) is None:
        raise GaveUp
    return found


def _towers(rows):
    """Variable 2k + 1 says that tower k fires right, and 2k + 2 that it fires down."""
    number, clauses, shooters = {}, [], {}
    for r, row in enumerate(rows):
        for found in re.finditer("T", row):
            number[r, found.start()] = 2 * len(number) + 1
    for axis, lines in enumerate((rows, ["".join(column) for column in zip(*rows)])):
        for index, line in enumerate(lines):
            before, attackers = None, []
            for found in re.finditer("[Tn#]", line + "#"):
                cell = (found.start(), index) if axis else (index, found.start())
                if found[0] == "n":
                    attackers.append(cell)
                    continue
                after = number[cell] + axis if found[0] == "T" else None
                if before and after:
                    clauses += [[-before], [after]]
                shots = [before] if before else [-after] if after else []
                for attacker in attackers:
                    shooters[attacker] = shooters.get(attacker, []) + shots
                before, attackers = after, []
    if not all(shooters.values()):
        return
    with Cadical195(bootstrap_with=clauses + list(shooters.values())) as solver:
        if solver.solve():
            true = {literal for literal in solver.get_model() if literal > 0}
            yield towers.aimed(rows, ("4132"[2 * (v in true) + (v + 1 in true)] for v in number.values()))


MODELS = {"hashi": _hashi, "towers": _towers}


def solve(kind, puzzle):
    return next(MODELS[kind](puzzle), None)


def count_to_two(kind, puzzle):
    return len(list(itertools.islice(MODELS[kind](puzzle), 2)))
