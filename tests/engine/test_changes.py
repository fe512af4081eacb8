"""A session never answers from a database that has lost a change."""

import contextlib
import sys

import psutil
import pytest

from pybridge import LoadError, Prolog, PrologError, PrologExit, PrologTimeout
from pybridge.engine import pool
from pybridge.engine.forking import ForkingProlog

from support import python

RULES = """
:- dynamic banned/1.
:- dynamic trusted/1.
trusted(U) :- allowed(U).
:- thread_local seen/1.
banned(u0).
allowed(U) :- \\+ banned(U).
spin :- catch((repeat, fail), _, spin).
:- assertz(banned(u9)), nb_setval(quota, 1), recordz(key, value).
:- table fib/2.
fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H ).
"""
CRASH = "catch(halt, _, halt)"


@pytest.fixture(scope="module")
def shared():
    with Prolog(timeout=60) as prolog:
        prolog.consult(text=RULES)
        prolog.register("double/2", lambda n: 2 * n)
        yield prolog


@pytest.fixture
def prolog(shared):
    yield shared
    shared.reset()


def crash(prolog, goal="true"):
    with pytest.raises(PrologExit) as caught:
        prolog.once(f"{goal}, {CRASH}")
    return caught.value


def assert_refused(prolog):
    for call in (
        lambda: prolog.holds("allowed", "u1"),
        lambda: next(prolog.query("true")),
        lambda: prolog.assertz("p"),
    ):
        with pytest.raises(PrologError, match=r"lost when .* until reset\(\)"):
            call()


@pytest.mark.slow
def test_a_stubborn_goal_does_not_unban_anyone(prolog):
    prolog.assertz("banned(u1)")
    with pytest.raises(PrologTimeout, match=r"reset\(\)"):
        prolog.once("spin", timeout=0.01)
    assert_refused(prolog)
    prolog.reset()
    assert prolog.all("banned(U), double(2, 4)") == [{"U": "u0"}, {"U": "u9"}]


@pytest.mark.parametrize(
    "goal",
    [
        "asserta(new:fact, _)",
        "retract(banned(u0))",
        "retractall(banned(_))",
        "retractall(trusted(_))",
        "clause(banned(u0), _, _R), erase(_R)",
        "abolish(banned/1)",
        "assert(seen(1))",
        "maplist(assertz, [(p :- true)])",
        "thread_create(assertz(p), _T), thread_join(_T)",
        "recorded(key, _, _R), erase(_R)",
        "nb_setval(quota, 2)",
        "flag(count, _, 1)",
        "set_prolog_flag(occurs_check, true)",
        'open_string("p.", _S), load_files(text, [stream(_S)])',
    ],
)
def test_a_change_in_the_call_that_dies(prolog, goal):
    assert "reset()" in crash(prolog, goal).loss
    assert_refused(prolog)


@pytest.mark.parametrize(
    "change",
    [
        lambda prolog: prolog.add_facts("banned", ["u1"]),
        lambda prolog: prolog.assertz("lists:extra"),
        lambda prolog: [list(prolog.query("assertz(p)")) for _ in prolog.query("member(_, [1, 2])")],
    ],
    ids=["add_facts", "a library's module", "an engine"],
)
def test_a_change_before_a_kill_from_outside(prolog, change):
    change(prolog)
    psutil.Process(prolog.call("current_prolog_flag", "pid")).kill()
    with pytest.raises(PrologExit):
        prolog.once("sleep(9)")
    assert_refused(prolog)


def test_a_session_that_changed_nothing_goes_on(prolog):
    assert not prolog.retract("banned(nobody)")
    prolog.retractall("banned(nobody)")
    prolog.consult(text=":- assertz(banned(u2)).", name="more")
    prolog.consult(text="", name="more")
    assert prolog.once("use_module(library(clpfd)), use_module(library(clpb)), use_module(library(dcg/basics))")
    assert prolog.once("_X in 1..3, label([_X]), gensym(a, _), fib(20, _), double(1, _), debug(topic), random(_)")
    assert prolog.once(
        "call_with_time_limit(9, foldl([_A, _B, _C]>>(_C is _A + _B), [1], 0, _)), nb_setval(scratch, 1)"
    )
    assert (
        len([1 for _ in prolog.query("member(_, [1, 2])") for _ in prolog.query("fib(5, _), nb_getval(quota, _)")]) == 2
    )
    assert "reset()" not in crash(prolog).loss
    assert prolog.holds("allowed", "u1") and not prolog.holds("allowed", "u9")


def test_the_first_change_leaves_the_goal_that_made_it_whole(prolog):
    goal = "retract(banned(U)), garbage_collect_clauses, garbage_collect_atoms"
    assert prolog.all(goal) == [{"U": "u0"}, {"U": "u9"}]


def test_a_first_change_that_is_rolled_back(prolog):
    assert prolog.once("snapshot(assertz(banned(u1)))")
    prolog.add_facts("banned", ["u2"])
    assert prolog.holds("allowed", "u1") and not prolog.holds("allowed", "u2")


def test_a_limit_cannot_strike_between_a_change_and_its_report(prolog):
    assert prolog.once("between(1, 200, _N), call_with_inference_limit(assertz(banned(u1)), _N, _), banned(u1)")
    crash(prolog)
    assert_refused(prolog)


def test_a_load_that_was_cut_short_is_a_change(prolog):
    with pytest.raises(LoadError, match="halt"):
        prolog.consult(text=":- assertz(banned(u1)).\n:- halt.")
    crash(prolog)
    assert_refused(prolog)


def test_a_load_that_goes_wrong_when_it_is_repeated(session, tmp_path):
    (tmp_path / "banned.txt").write_text("u1.")
    session.consult(
        text=f":- read_file_to_terms('{(tmp_path / 'banned.txt').as_posix()}', [U], []), assertz(banned(U))."
    )
    (tmp_path / "banned.txt").unlink()
    crash(session)
    for _ in range(2):
        with pytest.raises(PrologError, match=r"banned\.txt.*reset"):
            session.once("true")
    session.reset()
    assert session.once("true")


def test_an_unloaded_file_stays_unloaded(session, tmp_path):
    (tmp_path / "p.pl").write_text("p(1).\n")
    session.consult(tmp_path / "p.pl")
    session.holds("unload_file", tmp_path / "p.pl")
    crash(session)
    assert not session.once("catch(p(_), _, fail)")
    session.consult(tmp_path / "p.pl")
    crash(session)
    assert session.once("p(1)")


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_forked_child_does_not_unban_anyone():
    code = """
        import os
        from pybridge import Prolog, PrologError
        prolog = Prolog()
        prolog.consult(text=":- dynamic banned/1.\\nallowed(U) :- \\\\+ banned(U).")
        prolog.assertz("banned(u1)")
        for _ in range(2):
            if os.fork() == 0:
                try:
                    print(prolog.holds("allowed", "u1"))
                except PrologError as error:
                    prolog.reset()
                    print("forked" in str(error), prolog.all("banned(_)"))
                raise SystemExit
            os.wait()
        print(prolog.holds("allowed", "u1"))
    """
    result = python(code)
    assert (result.stdout, result.stderr) == ("True []\nTrue []\nFalse\n", "")


@pytest.mark.parametrize("opened", [ForkingProlog, lambda: pool.borrow(idle=[])], ids=["checker", "pool"])
def test_pysolves_own_sessions_recover_by_themselves(opened):
    with opened() as prolog, contextlib.closing(prolog):
        prolog.consult(text=RULES)
        crash(prolog, "assertz(banned(u1))")
        assert prolog.holds("allowed", "u1")


def test_the_variables_of_a_library_are_no_change(session):
    if not session.once("exists_source(library(chr))"):
        pytest.skip("this SWI-Prolog has no CHR")
    session.consult(text=":- use_module(library(chr)).\n:- chr_constraint leq/2.\nleq(X, Y), leq(Y, X) <=> X = Y.")
    assert "reset()" not in crash(session, "leq(_A, _B), leq(_B, _A), _A == _B").loss
