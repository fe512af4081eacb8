"""Exercises on lists, with rules on what to use and with goals that have several answers."""

from pybridge import Assignment, Var

assignment = Assignment(model="model.pl", size=7, cases=60, penalties={"warnings": 1})


@assignment.predicate("runs/2", marks=2, examples=[[["a", "a", "b"], Var("Runs")]], require=["recursion"])
@assignment.predicate("backwards/2", forbid=["reverse/2", "append/3"])
@assignment.predicate("longest_run/2", require=["runs/2"])
def letters(random, size):
    return [[random.choice("abc") for _ in range(size - 1)], Var()]


@assignment.predicate("insert_sorted/3", answers="all", forbid=["sort/2", "sort/4", "msort/2"])
def sorted_numbers(random, size):
    return [random.randint(-5, 9), sorted(random.randint(-5, 9) for _ in range(size - 1)), Var("Longer")]


@assignment.predicate("split/3", answers="all", forbid=["append/3"])
def cuts(random, size):
    return [[random.choice("abc") for _ in range(size - 1)], Var("Front"), Var("Back")]


@assignment.predicate("subset_sum/3", marks=2, answers="set")
def sums(random, size):
    return [[random.randint(1, 6) for _ in range(size - 1)], random.randint(0, 2 * size), Var("Chosen")]
