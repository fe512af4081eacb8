"""Prolog calling Python."""

import functools
import itertools
import os
import re
import time

import numpy
import pytest

from pybridge import ConversionError, LoadError, PrologError, PrologExit, PrologTimeout, Term

from support import how_many

CRASH = "catch(halt, _, halt)"


def counter(log):
    def count(start):
        try:
            for number in itertools.count(start):
                log.append(number)
                yield number
        finally:
            log.append("closed")

    kept = []  # or Python would close a generator by itself, as soon as it was dropped

    def start_counting(start):
        kept.append(count(start))
        return kept[-1]

    return start_counting


def test_results(session):
    session.register("echo/2", lambda value: value)
    session.register("nothing/1", lambda: None)
    session.register("each/2", iter)
    session.register("some/1", lambda: iter([1, None, 2]))
    assert session.all("echo([1, 2], X)") == [{"X": [1, 2]}] and session.once("echo(1, 2)") is None
    assert session.all("nothing(_)") == [] == session.all("each([], _)")
    assert session.all("each([a, b], X), some(Y)") == [{"X": x, "Y": y} for x in "ab" for y in (1, 2)]
    assert session.once("freeze(X, flag(woken, _N, _N + 1)), echo(f(X, _), f(Y, _)), Y = 1")["X"] == 1
    assert session.call("get_flag", "woken") == 1
    assert session.once("_X = f(_X), echo(_X, _Y), _X == _Y")
    session.register("echo/2", lambda value: [value])
    assert session.all("echo(1, X)") == [{"X": [1]}]


def test_without_output(session):
    session.register("test/1", lambda n: [None, True, False, numpy.False_, numpy.True_][n], output=False)
    assert session.all("between(0, 4, N), test(N)") == [{"N": 0}, {"N": 1}, {"N": 4}]


def test_a_result_that_is_no_truth_value_is_an_error(session):
    session.register("odd/1", lambda n: n % 2, output=False)
    session.register("word/1", re.compile("[a-z]+").fullmatch, output=False)
    session.register("lazy/0", lambda: (n for n in [1]), output=False)
    for goal in ("odd(1)", "odd(2)", "word(abc)", "word('123')", "lazy"):
        with pytest.raises(PrologError, match=r"use bool\(\.\.\.\)"):
            session.once(goal)


def test_a_function_whose_body_would_not_run_is_refused(session):
    async def awaited(_):
        return False

    def generated(_):
        yield False

    for function, words in ((awaited, "AsyncProlog"), (functools.partial(awaited), "async"), (generated, "generator")):
        with pytest.raises(ConversionError, match=words):
            session.register("check/1", function, output=False)


LIMITED = [
    ("catch(call_with_time_limit({seconds}, ({loop})), R, true)", "time_limit_exceeded"),
    ("call_with_inference_limit(({loop}), {number}, R)", "inference_limit_exceeded"),
]


@pytest.mark.parametrize("loop", ["repeat, echo(1, _), fail", "count(1, _), fail", "repeat, nested(_), fail"])
@pytest.mark.parametrize("goal, outcome", LIMITED, ids=["time", "inferences"])
def test_prologs_own_limits_round_a_callback(session, goal, outcome, loop):
    """LIMITS=2000 makes this the long form."""
    log = []
    session.register("echo/2", lambda n: n)
    session.register("count/2", counter(log))
    session.register("nested/1", lambda: session.call("echo", 1))
    session.assertz("kept")
    for number in range(1, int(os.environ.get("LIMITS", how_many(50, 150)))):
        limited = goal.format(seconds=0.0001 * (number % 30 + 1), number=number % 300 + 1, loop=loop)
        assert session.once(limited) == {"R": outcome}
    assert session.holds("kept") and log.count(1) == log.count("closed")


def test_prologs_time_limit_stops_what_a_callback_calls(session):
    session.register("loop/0", lambda: bool(session.once("repeat, fail")), output=False)
    session.register("nap/0", lambda: time.sleep(0.05), output=False)
    for goal in ("loop", "nap"):
        assert session.once(f"catch(call_with_time_limit(0.02, {goal}), R, true)") == {"R": "time_limit_exceeded"}
    assert session.once("call_with_time_limit(30, nap)")


def test_what_a_callback_calls_costs_its_goal_no_inferences(session):
    session.register("total/1", lambda: session.once("aggregate_all(count, between(1, 9999, _), N)")["N"])
    assert session.once("call_with_inference_limit((total(N), true), 100, R)") == {"N": 9999, "R": "!"}


def test_prologs_depth_limit_round_a_callback(session):
    session.consult(text="down(0, X) :- !, each([1, 2], X).\ndown(N, X) :- M is N - 1, down(M, X).")
    session.register("each/2", lambda items: iter(session.call("reverse", items)))
    found = [session.all("call_with_depth_limit(down(5, X), Limit, R)", Limit=limit) for limit in range(1, 14)]
    deep_enough = next(index for index, answers in enumerate(found) if len(answers) > 1)
    assert deep_enough < 10 and all(answers[0]["R"] == "depth_limit_exceeded" for answers in found[:deep_enough])
    assert all([answer["X"] for answer in answers] == [2, 1] for answers in found[deep_enough:])


def test_what_cannot_be_registered(session):
    session.consult(text=":- dynamic fact/1.\nfact(1).\nrule(1).")
    for predicate in ("double", "double/x", "none/0"):
        with pytest.raises(ConversionError, match=predicate):
            session.register(predicate, print)
    for predicate in ("fact/1", "rule/1", "atom/1"):
        with pytest.raises(PrologError, match="permission"):
            session.register(predicate, print)
    assert session.once("fact(1), rule(1)")


def test_an_iterator_is_lazy_and_is_closed(session):
    log = []
    session.register("count/2", counter(log))
    assert session.once("count(1, X), X > 1") == {"X": 2}
    with pytest.raises(PrologError, match="oops"):
        session.once("count(5, _), throw(oops)")
    answers = session.query("count(7, X)")
    assert next(answers) == {"X": 7}
    answers.close()
    assert log == [1, 2, "closed", 5, "closed", 7, "closed"]
    for goal, error in (("count(9, _), sleep(9)", PrologTimeout), (f"count(9, _), {CRASH}", PrologExit)):
        log.clear()
        with pytest.raises(error):
            session.once(goal, timeout=0.3)
        assert log == [9, "closed"]


def test_a_python_exception_is_a_prolog_exception(session):
    session.register("inverse/2", lambda n: 1 / n)
    session.register("bad/1", lambda: {1})
    assert session.once("catch(inverse(0, _), error(python_error(T, _), _), true)") == {"T": "ZeroDivisionError"}
    with pytest.raises(PrologError, match="inverse/2 raised ZeroDivisionError") as caught:
        session.once("inverse(0, _)")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(LoadError) as caught:
        session.consult(text=":- inverse(0, _).")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(PrologError, match="bad/1 raised ConversionError"):
        session.once("bad(_)")
    with pytest.raises(PrologError) as caught:
        session.once("catch(inverse(0, _), _, throw(other))")
    assert caught.value.__cause__ is None


def test_a_callback_may_call_its_session(session):
    session.consult(text="factorial(0, 1) :- !.\nfactorial(N, F) :- M is N - 1, in_python(M, G), F is N * G.")
    session.register("in_python/2", lambda n: session.call("factorial", n))
    assert session.call("factorial", 10) == 3_628_800
    session.register("upto/2", lambda n: (answer["X"] for answer in session.query("between(1, N, X)", N=n)))
    assert [tuple(answer.values()) for answer in session.query("upto(2, A), upto(A, B)")] == [(1, 1), (2, 1), (2, 2)]
    session.register("load/0", lambda: bool(session.consult(text="inner(X).")), output=False)
    assert [warning.line for warning in session.consult(text="a(X).\n:- load.\nb(X).")] == [1, 3]


def test_an_iterator_under_the_calling_goal(session):
    under = session.query("between(1, inf, X)")
    next(under)
    session.register("peek/1", lambda: next(under)["X"])
    with pytest.raises(PrologError, match="cannot advance"):
        session.once("peek(_)")
    assert session.all("member(X, [1])") == [{"X": 1}]


def test_a_callbacks_time_counts(session):
    cleaned = []
    session.register("nap/0", lambda: time.sleep(0.05), output=False)
    session.register("loop/0", lambda: bool(session.once("repeat, fail", timeout=600)), output=False)
    session.register("clean/0", lambda: cleaned.append(session.once("kept")), output=False)
    session.assertz("kept")
    for goal in ("nap, nap, nap", "repeat, catch(loop, error(_, _), true), fail", "sleep(9)"):
        with pytest.raises(PrologTimeout, match="time limit"):
            session.once(f"call_cleanup(({goal}), clean)", timeout=0.12)
    assert cleaned == [{}] * 3


def test_ctrl_c_in_a_callback_stops_the_goal(session):
    def press():
        raise KeyboardInterrupt

    session.register("press/0", press, output=False)
    session.register("outer/0", lambda: session.once("press"), output=False)
    with pytest.raises(KeyboardInterrupt):
        session.once("assertz(kept), catch(outer, error(_, _), true), assertz(late)")
    assert session.once("kept, \\+ current_predicate(late/0)")


def test_a_callback_outlives_a_crash(session):
    session.register("double/2", lambda n: 2 * n)
    session.consult(text=":- double(2, X), assertz(four(X)).")
    session.register("crash/0", lambda: session.once(CRASH), output=False)
    with pytest.raises(PrologExit):
        session.once("crash")
    assert session.once("four(X), double(X, Y)") == {"X": 4, "Y": 8}


def test_a_callback_may_close_its_session(session):
    session.register("leave/0", session.close, output=False)
    with pytest.raises(PrologError, match="closed"):
        session.once("leave")


def test_other_threads_and_unknown_names_are_refused(session):
    session.register("double/2", lambda n: 2 * n)
    status = session.once("thread_create(double(1, _), _T), thread_join(_T, S)")["S"]
    assert status.args[0].args[0] == Term("permission_error", "call", "python", "thread")
    assert session.once("pybridge_callbacks:call_python(print, [1], _)") is None
