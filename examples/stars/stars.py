"""A board of unbound cells that is filled in place, and a solver that is judged by a function."""

from itertools import pairwise

from pybridge import Assignment, Var

assignment = Assignment(model="model.pl", helpers=["boards.pl"], size=6, cases=60)


def board(random, side):
    """Mostly undecided cells. It may have no solution, and then the predicates must fail as the model does."""
    return [[random.choice([Var()] * 12 + ["dot", "dot", "star"]) for _ in range(side)] for _ in range(side)]


@assignment.predicate("around/3")
def position(random, size):
    return [board(random, size), (random.randint(1, size), random.randint(1, size)), Var("Positions")]


@assignment.predicate("place_star/2", marks=2)
def placement(random, size):
    return position(random, size)[:2]


@assignment.predicate("close_line/1", marks=2)
def line(random, size):
    return [[random.choice([Var(), "dot", Var(), "dot", "star"]) for _ in range(size)]]


@assignment.predicate("count_stars/2")
def counted_line(random, size):
    return [*line(random, size), Var("Count")]


def is_solved(before, after):
    if after is None:
        return not assignment.model.holds("solve", *before) or "it fails, but this board has a solution"
    [rows] = after
    if any(sorted(map(str, row)) != ["dot"] * (len(rows) - 1) + ["star"] for row in rows):
        return "each row must have one star, and dots in its other cells"
    columns = [row.index("star") for row in rows]
    if len(set(columns)) < len(rows):
        return "a column has two stars"
    return all(abs(above - below) > 1 for above, below in pairwise(columns)) or "two stars touch"


@assignment.predicate("solve/1", marks=4, judge=is_solved)
def puzzle(random, size):
    """Half of the puzzles are a solved board with cells hidden, so that solvable ones are common."""
    rows = board(random, size)
    solved = assignment.model.once("solve(Board)", Board=[[Var() for _ in row] for row in rows])
    if solved and random.choice([False, True]):
        rows = [[random.choice([Var(), Var(), Var(), cell]) for cell in row] for row in solved.inputs["Board"]]
    return [rows]
