"""Seeded properties of a grade: it depends on the student's own work alone, and mending a fault never lowers it."""

import itertools
import random

import pytest

from pybridge import mark

from support.classes import write_all

# For each predicate: right code, and then code with ever more faults. Each step mends one.
VERSIONS = {
    "double": [
        "double(X, Y) :- Y is 2 * X.",
        "double(X, Y) :- Y is 2 * X ; Y = more.",
        "double(X, Y) :- X > 0, ( Y is 2 * X ; Y = more ).",
        "double(X, Y) :- X > 1, ( Y is 2 * X ; Y = more ).",
        "double(X, Y) :- X > 1, ( Y is 3 * X ; Y = more ).",
        "",
    ],
    "total": [
        "total([], 0).\ntotal([X|Xs], N) :- total(Xs, M), N is M + X.",
        "total([], 0).\ntotal([X|Xs], N) :- X >= 0, total(Xs, M), N is M + X.",
        "total([], 0).\ntotal([X|Xs], N) :- X >= 0, N is M + X, total(Xs, M).",
        "total([], 1).\ntotal([X|Xs], N) :- X >= 0, N is M + X, total(Xs, M).",
    ],
    "start": ["", "spare(Unused).", "spare(Unused). % é"],
}
FILES = {
    "model.pl": "\n".join(versions[0] for versions in VERSIONS.values()),
    "tools.pl": "tool(1).",
    "a.py": """from pybridge import Assignment, Var
assignment = Assignment(model="model.pl", size=4, cases=8, backtracking=True)
assignment.predicate("double/2", marks=10, examples=[[n, Var()] for n in (1, 2, 3)])
assignment.predicate("double/2", advisory=True, examples=[[n, Var()] for n in (-1, -2)])
is_sum = lambda before, after: after and after[1] == sum(before[0])
@assignment.predicate("total/2", marks=3, examples=[[[], Var()]], require=["recursion"], judge=is_sum)
def numbers(random, size):
    return [[random.randint(-3, 9) for _ in range(size)], Var()]
""",
    "t.plt": """:- begin_tests(u).
test(one, Y == 2) :- double(1, Y).
test(two, Y == 4) :- double(2, Y).
test(all, all(Y == [-2])) :- double(-1, Y).
test(none, N == 0) :- total([], N).
test(some, N == 1) :- total([2,-1], N).
:- end_tests(u).
""",
}
RUNS = [{"assignment": "a.py", "strict": True}, {"assignment": "a.py"}, {"suite": "t.plt"}]
CLASSMATES = {
    "tools.pl": "tool(2).\ntotal(_, 0).",
    "model.pl": ":- halt.",
    "spoiler.pl": ":- tell('tools.pl'), write('tool(3).'), told.\ndouble(X, Y) :- Y is 2.0 * X.\ntotal(_, _).",
}


def project(faults):
    return ":- [tools].\n" + "\n".join(versions[count] for versions, count in zip(VERSIONS.values(), faults)) + "\n"


def drawn(chance, count):
    return chance.sample(list(itertools.product(*(range(len(versions)) for versions in VERSIONS.values()))), count)


def marks(tmp_path, projects, run, **options):
    """Each project's report, by its name. They are marked in the order given."""
    write_all(tmp_path / "course/lab", FILES), write_all(tmp_path / "class", projects)
    run = {key: tmp_path / "course/lab" / value if isinstance(value, str) else value for key, value in run.items()}
    paths = [tmp_path / "class" / name for name in projects]
    return dict(zip(projects, mark(paths, penalties={"warnings": 0.5, "non_ascii": 0.25}, **run, **options)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_report_does_not_depend_on_the_order_the_jobs_or_a_classmate(tmp_path, seed):
    chance = random.Random(seed)
    projects = {f"s{number}.pl": project(faults) for number, faults in enumerate(drawn(chance, 5))}
    first = marks(tmp_path / "first", projects, RUNS[seed], jobs=1)
    mixed = chance.sample([*list(projects.items())[1:], *CLASSMATES.items()], 4 + len(CLASSMATES))
    second = marks(tmp_path / "second", dict(mixed), RUNS[seed], jobs=4)
    assert len({report.grade for report in first.values()}) > 2
    assert all(second[name] == report for name, report in list(first.items())[1:])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_mending_a_fault_never_lowers_a_grade(tmp_path, seed):
    chance, faults = random.Random(seed), [len(versions) - 1 for versions in VERSIONS.values()]
    steps = [project(faults)]
    while any(faults):
        faults[chance.choice([place for place, count in enumerate(faults) if count])] -= 1
        steps.append(project(faults))
    reports = list(marks(tmp_path, {f"s{number}.pl": text for number, text in enumerate(steps)}, RUNS[seed]).values())
    grades = [report.grade for report in reports]
    assert (grades, grades[0], grades[-1]) == (sorted(grades), 0, reports[0].max_score)
    assert len({tuple((test.name, test.max_score) for test in report.tests) for report in reports}) == 1
