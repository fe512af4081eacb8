"""An explained goal has the outcome, the output and the effects of the plain one."""

import asyncio
import os

import pytest

from pybridge import AsyncProlog, Prolog, PrologError, Term, Var

from support import how_many
from support.random_programs import program

PROGRAMS = int(os.environ.get("PROGRAMS", how_many(40, 150)))


def plain_outcome(prolog, goal):
    try:
        return "true" if prolog.once(goal) else "false"
    except PrologError:
        return "error"


def observed_outcome(prolog, goal):
    return prolog.why(goal).outcome


def what_happens(prolog, text, goal, run):
    prolog.once("abolish(seen/1), (current_predicate(p4/2) -> retractall(p4(_, _)) ; true)")
    prolog.consult(text="", name="program")
    prolog.consult(text=text, name="program")
    with prolog.capture() as output:
        outcome = run(prolog, goal)
    return outcome, output.stdout, prolog.once("findall(X, seen(X), Seen), aggregate_all(count, clause(p4(_,_), _), N)")


def test_random_programs():
    outcomes = set()
    # The last goal runs on until the observer's budget is spent.
    goals = ["p0(A, B)", "p0(1, B), p1(B, a)", "p0(_, _), write(;), fail"]
    long = "between(1, 250, _), retractall(seen(_)), catch(p1(_, _), _, write(e)), fail"
    with Prolog(timeout=60) as plain, Prolog(timeout=60) as observed:
        for seed in range(PROGRAMS):
            text = program(seed)
            for goal in goals + [long] * (seed % 10 == 0):
                expected = what_happens(plain, text, goal, plain_outcome)
                actual = what_happens(observed, text, goal, observed_outcome)
                assert (*actual[:2], actual[2]["Seen"], actual[2]["N"]) == (
                    *expected[:2],
                    expected[2]["Seen"],
                    expected[2]["N"],
                ), f"?- {goal}.\n{text}"
                outcomes.add(expected[0])
    assert outcomes == {"true", "false", "error"}


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("text", "goal", "outcome", "printed"),
    [
        # clause/3 loses the link between X and the head in these.
        ("p(X) :- X = 1, Y is X + 1, write(Y).", "p(_)", "true", "2"),
        ("p(X) :- X = a, X = b.", "p(_)", "false", ""),
        ("p(X), X > 0 => write(pos).\np(0) => fail.\np(_) => write(other).", "p(1), p(-1), p(0)", "false", "posother"),
        ("p(a) => true.", "p(_)", "error", ""),
        (":- det(p/1).\np(1).\np(2).", "p(_)", "error", ""),
        ("p :- $, member(_, [1,2]).", "p", "error", ""),
        (":- meta_predicate p(0).\np(G) :- write(G).", "p(a)", "true", "user:a"),
        ("p(1) :- q.\nq.", "clause(p(_), B), write(B)", "true", "q"),
        (":- dynamic p/1.\np(1) :- assertz(p(2)).", "p(X), write(X), fail", "false", "1"),
        ("p :- call((fail, 1)).", "p", "error", ""),
        ("p :- reset(q, B, K), write(B), K.\nq :- shift(s), write(t).", "p", "true", "st"),
        (":- table p/1.\np(1) :- write(once).", "p(_), p(_)", "true", "once"),
        (":- table p/0.\np :- tnot(p).", "p", "false", ""),
        ("p(X) :- X = f(X).", "p(X), X = g", "false", ""),
        ("p :- write(a), halt, write(b).", "p", "error", "a"),
        ("p --> [].\np --> [a], !, p.", "phrase((p, [b]), [a,a,b])", "true", ""),
    ],
)
def test_awkward_programs(session, text, goal, outcome, printed):
    session.consult(text=text)
    with session.capture() as output:
        assert session.why(goal).outcome == outcome
    assert output.stdout == printed


def test_a_callback_runs_once_even_under_a_table(session):
    calls = []
    session.register("price/2", lambda item: calls.append(item) or 3)
    session.consult(text=":- table cost/2.\ncost(I, C) :- price(I, C).\ncheap(I) :- cost(I, C), C < 2.")
    explanation = session.why("cheap(I)", I="tea")
    assert (bool(explanation), explanation.lines, calls) == (False, [3], ["tea"])
    assert explanation.tree.children[0].reason == "from its table"


def test_a_callback_may_ask_why_too(session):
    session.register("inner/1", lambda: session.why("1 > 2").outcome)
    assert session.why("inner(X), X == true").summary == "The goal fails at false == true."


def test_the_program_is_as_it_was_afterwards(session):
    session.consult(text="count(0) :- !.\ncount(N) :- M is N - 1, count(M).\ndeep :- deep, fail.")
    cost = "statistics(inferences, _A), count(1000), statistics(inferences, _B), N is _B - _A"
    state = f"{cost}, current_prolog_flag(stack_limit, Limit)"
    before = session.once(state)
    assert session.why("count(1000)")
    assert session.why("deep").outcome == "loop"
    assert session.once(state) == before


def test_a_term_is_a_goal_and_a_task_may_ask():
    async def ask():
        async with AsyncProlog() as prolog:
            return await prolog.why(Term("member", Var("X"), [1])), await prolog.why("repeat, fail", timeout=0.5)

    member, endless = asyncio.run(ask())
    assert member.summary == "The goal is true, with X = 1."
    assert endless.outcome == "loop"


def test_a_goal_that_cannot_be_read_raises(session):
    with pytest.raises(PrologError, match="Syntax error"):
        session.why("p(")
