"""In each suite format, a test gets the result that plain swipl gives it when it is run alone."""

import re
import shutil
import subprocess

import pytest

from pybridge import check

from support.projects import write

HELPER = "edge(a, b).\nedge(b, c).\nedge(c, d).\n"
PROJECTS = {
    "sound": """:- ensure_loaded(graph).
        :- dynamic seen/1.
        path(X, Y) :- edge(X, Y).
        path(X, Y) :- edge(X, Z), path(Z, Y).
        total(Xs, N) :- foldl([X,A,B]>>(B is A + X), Xs, 0, N).
        visit(X) :- \\+ seen(X), assertz(seen(X)).
        show(Xs) :- forall(member(X, Xs), format("~w~n", [X])).
        name_of(Codes) :- Codes = "ab".""",
    "faulty": """:- set_prolog_flag(double_quotes, codes).
        :- include(graph).
        path(X, Y) :- edge(X, Y), !.
        total([], 0).
        total([X|Xs], N) :- N is X + M, total(Xs, M).
        visit(_).
        show(Xs) :- print(Xs), nl.
        broken(a :- b.
        name_of("ab").""",
    "module": """:- module(mine, [path/2, total/2, show/1]).
        :- use_module(library(clpfd)).
        path(_, _) :- throw(unwritten).
        total(Xs, N) :- sum(Xs, #=, N).
        show(Xs) :- maplist(writeln, Xs), halt.
        visit(_).""",
}
UNIT_TESTS = [
    "test(t0, [nondet]) :- path(a, d).",
    "test(t1, all(Y == [b,c,d])) :- path(a, Y).",
    "test(t2, set(X == [a,b])) :- path(X, c).",
    "test(t3, [fail]) :- path(d, _).",
    "test(t4, N =:= 6) :- total([1,2,3], N).",
    "test(t5, throws(error(type_error(_, _), _))) :- total([a], _).",
    "test(t6, [forall(member(Xs-N, [[]-0, [4]-4]))]) :- total(Xs, N).",
    "test(t7, [setup(visit(a)), fail]) :- visit(a).",
    "test(t8) :- visit(a), name_of(X), assertion(string(X)).",
]
SCRIPTS = [
    ("findall(Y, path(a, Y), Ys), writeln(Ys).", "[b,c,d]"),
    ("path(d, _), writeln(true) ; writeln(false).", "false"),
    ("total([1,2,3], N), writeln(N).", "6"),
    ("show([1,2]).", "1\n2"),
    ("visit(a), ( visit(a) -> writeln(again) ; writeln(once) ).", "once"),
    ("name_of(X), writeln(X).", "ab"),
]


def swipl(folder, goal):
    command = [shutil.which("swipl"), "-f", "none", "-q", "--on-error=print", "-g", goal, "-g", "halt(0)"]
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


@pytest.fixture(params=PROJECTS)
def folders(request, tmp_path):
    """The course's own folder, where everything lies together; and the teacher's and the student's apart."""
    for folder in ("together", "teacher"):
        write(tmp_path / folder, HELPER, "graph.pl")
    for folder in ("together", "student"):
        write(tmp_path / folder, PROJECTS[request.param])
    return tmp_path / "together", tmp_path / "teacher", tmp_path / "student/projeto.pl"


def passes(project, suite):
    return [test.status == "passed" for test in check(project, suite=suite).tests]


@pytest.mark.sweep(every=3)
def test_plunit(folders):
    together, teacher, project = folders
    suite = "\n".join([":- begin_tests(u).", *UNIT_TESTS, ":- end_tests(u).\n"])
    write(together, suite, "t.plt")
    runs = [swipl(together, f"consult(projeto), consult('t.plt'), run_tests(u:t{n})") for n in range(len(UNIT_TESTS))]
    # When a set-up raises, some versions of plunit print that and still succeed.
    plain = [run.returncode == 0 and "error in setup" not in run.stderr for run in runs]
    assert passes(project, write(teacher, suite, "t.plt")) == plain


@pytest.mark.slow
def test_annotated_and_mooshak(folders):
    together, teacher, project = folders
    plain, annotated = [], ""
    for number, (goal, output) in enumerate(SCRIPTS, 1):
        write(together, f":- {goal}\n", "goal.pl")
        plain.append(swipl(together, "consult(projeto), consult(goal)").stdout.strip() == output)
        annotated += f"% Teste {number}\n:- {goal}\n% output: {re.sub(chr(10), chr(10) + '% ', output)}\n\n"
        write(teacher, goal, f"tests/T{number}/input"), write(teacher, output, f"tests/T{number}/output")
    assert passes(project, write(teacher, annotated, "t.pl")) == plain
    assert passes(project, teacher / "tests") == plain


@pytest.mark.slow
@pytest.mark.parametrize("folders", ["faulty"], indirect=True)
def test_pytest(folders):
    together, teacher, project = folders
    goals = ["path(a, d)", "\\+ path(d, _)", "total([1,2,3], 6)", "visit(a), \\+ visit(a)", "visit(a)"]
    plain = [swipl(together, f"consult(projeto), {goal}").returncode == 0 for goal in goals]
    suite = f"import pytest\n@pytest.mark.parametrize('goal', {goals})\n"
    suite += "def test_it(prolog, goal):\n    assert prolog.once(goal)\n"
    assert passes(project, write(teacher, suite, "test_goals.py")) == plain
