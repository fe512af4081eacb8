"""`--prolog-cov`. In the programs, a line whose clause no test enters ends with a comment that says so."""

import pytest

from support.projects import source, write

FILES = {
    "main.pl": """:- use_module(sub/shapes).
:- include(part).
:- use_module(library(apply_macros)).
:- dynamic seen/1.
seen(0).
count(0) :- !.
count(N) :- M is N - 1, count(M).
sign(X, S), X > 0 => S = plus.
sign(0, S) => S = zero.  % missed
sign(_, S) => S = minus.
:- table path/2.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
edge(a, b). edge(b, a). edge(c, d).  % missed
as --> [].
as --> [a], as.
as --> [b].  % missed
first(1) :- !.
first(2).  % missed
fails :- fail.
inner(1).
in_thread.
unused(L) :- maplist(succ(1), L).  % missed
""",
    "part.pl": "included(1).\nincluded(2).  % missed\n",
    "sub/shapes.pl": ":- module(shapes, [sides/2]).\nsides(square, 4).\nsides(circle, 0).  % missed\n",
    "late.pl": "late(1).\n",
    "data.pl": ":- dynamic datum/1.\ndatum(1).\n",
}
TESTS = """
import pytest
from hypothesis import given, strategies as st
from pybridge import PrologError
pytestmark = pytest.mark.prolog("main.pl", "data.pl")

@pytest.mark.parametrize("goal", [
    "set_prolog_flag(stack_limit, 20 000 000), count(1 000 000)",
    "sign(1, plus), sign(-1, minus), findall(Y, path(a, Y), [_, _]), phrase(as, [a, a])",
    "findall(X, first(X), [1]), \\\\+ fails, retract(seen(0)), included(1), clause(first(1), !)",
    "thread_create(in_thread, T), thread_join(T)",
])
def test_goal(prolog, goal):
    assert prolog.once(goal)

def test_lost(prolog):
    prolog.end_worker()

def test_nested_queries(prolog):
    outer = prolog.query("repeat")
    next(outer)
    assert list(prolog.query("set_prolog_flag(stack_limit, 20 000 000), count(1 000 000), inner(X)")) == [{"X": 1}]

def test_consult(prolog):
    prolog.consult("late.pl")
    prolog.consult(text="typed(1).")
    assert prolog.once("late(1)")

@given(st.just("square"))
def test_example(prolog, shape):
    assert prolog.call("sides", shape) == 4
"""


def coverage(result):
    [start] = [at for at, line in enumerate(result.outlines) if "= Prolog coverage =" in line]
    rows = [line.split(maxsplit=2) for line in result.outlines[start + 1 :] if "% " in f"{line} "]
    return {name: " ".join(rest) for name, *rest in rows}


def missed(name):
    return ", ".join(str(at) for at, line in enumerate(FILES[name].splitlines(), 1) if line.endswith("% missed"))


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_file_has_its_share_and_its_missed_lines(pytester, run, workers):
    for name, text in FILES.items():
        write(pytester.path, text, name)
    pytester.makepyfile(TESTS)
    result = run("--prolog-cov", "-n", workers)
    result.assert_outcomes(passed=8)
    assert coverage(result) == {
        "data.pl": "100%",
        "late.pl": "100%",
        "main.pl": f"73% {missed('main.pl')}",  # 14 of 19
        "part.pl": f"50% {missed('part.pl')}",
        "sub/shapes.pl": f"50% {missed('sub/shapes.pl')}",
    }


@pytest.mark.slow
def test_time_limits_make_room_for_the_counting(pytester, run):
    pytester.makepyfile("""
        def test_busy(prolog):
            goal = "statistics(cputime, Start), repeat, statistics(cputime, Now), Now > Start + 0.8"
            assert prolog.once(goal, timeout=0.3)
    """)
    run("--prolog-cov").assert_outcomes(passed=1)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--prolog-file=p.pl"]])
def test_a_plunit_file(pytester, run, options):
    write(pytester.path, "p(1).\np(2).\np(3).\n", "p.pl")
    write(pytester.path, ":- begin_tests(p).\ntest(a) :- p(1).\ntest(b) :- p(3).\n:- end_tests(p).\n", "p.plt")
    result = run("--prolog-cov", "p.plt", *options)
    result.assert_outcomes(passed=2)
    assert coverage(result) == {"p.pl": "66% 2"}


@pytest.mark.slow
def test_an_assignment(pytester, run):
    write(pytester.path, source(":- [codigo_comum].\nunused.\n"))
    result = run("--prolog-cov", "--prolog-assignment=hashi", "--prolog-file=projeto.pl", "-k", "junta_pontes")
    assert result.ret == 0
    [(name, row)] = coverage(result).items()
    assert name == "projeto.pl" and row.partition(" ")[2].split(", ")[0] == "3"
    last_line = source("\n\n").count("\n") - 1
    assert str(last_line) not in row.split(", ")
