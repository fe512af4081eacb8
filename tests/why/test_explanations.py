"""What an explanation says, and where it ends."""

import json
import re
import sys

import pytest

from pybridge import Prolog, Term

from support import pysolve

BRIDGE = """cria_ponte(P1, P2, ponte(A,B)) :- pair(P1, P2, L), ordered(L, S), ends(S, A, B).
pair(A, B, [A,B]).
ordered(L, S) :- msort(L, S).
ends([A,B,_], A, B).
"""
COUNTING = """count(0) :- !.
count(N) :- M is N - 1, count(M).
len([], 0).
len([_|T], N) :- len(T, M), N is M + 1.
grow(L, N) :- grow([a|L], M), N is M + 1.
upto(L, _, L).
upto(L, H, X) :- L < H, M is L + 1, upto(M, H, X).
"""
DEEP = "deep(0, S) :- !, tag(S).\ndeep(N, S) :- M is N - 1, deep(M, S).\n"
SORTING = """sort_slowly(L, S) :-
    perm(L, S),
    sorted(S).
perm([], []).
perm(L, [H|T]) :- select(H, L, R), perm(R, T).
sorted([_]).
sorted([A,B|T]) :- A =< B, sorted([B|T]).
"""


def size(node):
    return 1 + sum(map(size, node.children))


@pytest.mark.parametrize(
    ("text", "goal", "lines", "words"),
    [
        (BRIDGE, "cria_ponte((1,1), (1,3), P)", [4, 1], "needs a list of 3 items as argument 1, and gets a list of 2"),
        ("p(X) :- q(X, []).\nq(_, [_|_]).", "p(1)", [2, 1], "at least 1 item as argument 2, and gets the empty list"),
        ("p(a, f(1)).\np(b, f(2)).", "p(b, f(3))", [2, 1], "needs 2 as argument 1 of argument 2, and gets 3"),
        ("same(X, X).", "same(1, 2)", [1], "has X again as argument 2, so it needs 1 there, and gets 2"),
        (":- dynamic q/1.\np :- q(_).", "p", [2], "q/1 has no clauses"),
        ("p(X) :- X < 0.\np(X) :-\n  X > 0,\n  X mod 2 =:= 0.", "p(3)", [4, 1], "3 mod 2 =:= 0: that is 1 =:= 0"),
        (
            "p :- member(X, [1,2,3]),\n  X > 1,\n  X > 5.",
            "p",
            [3],
            "all the values that it tries, and gets furthest at 2 > 5",
        ),
        ("p(N) :- N is N + 1.", "p(3)", [1], "the right side comes to 4, but the left is already 3"),
        ("p(X) :- X = 1 + 2, true.\nq :- Y = 3,\n  Y = 1 + 2.", "q", [3], "= compares terms, and does no arithmetic"),
        ("ok(X) :-\n  \\+ bad(X).\nbad(7).", "ok(7)", [2], "at \\+ bad(7): bad(7) is true"),
        ("p(X) :- ( X > 0\n  -> X > 9\n  ; true ).", "p(3)", [2], "at 3 > 9"),
        ("p(L) :- forall(member(X, L),\n  X > 1).", "p([2,1,3])", [2], "at 1 > 1"),
        ("p(L) :- maplist([X]>>(X > 0,\n  X < 9), L).", "p([1,20])", [2], "at 20 < 9"),
        (":- use_module(library(yall)).\np(L) :- maplist([X]>>(X > 0,\n  X < 9), L).", "p([1,20])", [3], "at 20 < 9"),
        ("p(L) :- include([X]>>(X > 1), [1,2], L).", "p([])", [1], "at include("),
        (
            "p(L) :- bagof(X, q(X), L).\nq(X) :- X = 1, X > 1.",
            "p(L)",
            [2],
            "it finds nothing, and its goal fails at 1 > 1",
        ),
        ("s --> [the],\n  noun.\nnoun --> [cat].", "phrase(s, [the,cow])", [3, 2], "needs cat as item 1 of argument 1"),
        (":- module(m, [p/1]).\np(X) :- q(X).\nq(X) :- X > 1.", "p(1)", [3], "at 1 > 1"),
        ("p(X) :- dif(X, a),\n  q(X).\nq(a).", "p(X)", [2], "agrees with the constraints so far (dif on X)"),
        (
            ":- use_module(library(clpfd)).\np(X, Y) :- [X,Y] ins 1..3, X #> 0,\n  X #< Y,\n  X + Y #= 9.",
            "p(X, Y)",
            [4],
            "at X+Y #= 9: it does not agree with the constraints so far (X in 1..2, Y in 2..3)",
        ),
        (
            ":- table r/2.\nr(X, Y) :- r(X, Z), e(Z, Y).\nr(X, Y) :- e(X, Y).\ne(a, b).",
            "r(a, c)",
            [4, 2, 3],
            "at e(b, c)",
        ),
        (COUNTING + "p :- count(1000),\n  len([a], 2).", "p", [4, 3], "the right side comes to 1"),
        ("down(0, done).\ndown(N, R) :- N > 0, M is N - 1, down(M, R).", "down(1000, x)", [2, 1], "at 0 > 0"),
    ],
)
def test_a_failure(session, text, goal, lines, words):
    session.consult(text=text)
    why = session.why(goal)
    assert (why.outcome, bool(why), why.lines) == ("false", False, lines)
    assert words in why.summary


def test_a_cut_that_keeps_a_clause_from_being_tried(session):
    session.consult(text="p(X) :- X > 0, !,\n  X > 9.\np(_).", name="cut.pl")
    assert "cut.pl:3: p(_).\n    is not tried, because of the cut on line 1" in session.why("p(3)").text()


@pytest.mark.parametrize(
    ("text", "goal", "lines", "words"),
    [
        ("len([], 0).\nlen([_|T], N) :-\n  N is M + 1,\n  len(T, M).", "len([a], N)", [3], "M is not sufficiently"),
        ("p :- q(1).\nq(_, _).", "p", [1], "the procedure q/1 is unknown, but there is a q/2"),
        ("p :- catch(q, other, true).\nq :-\n  throw(mine).", "p", [3], "at throw(mine)"),
        ("p :- catch(throw(a), a, true),\n  atom_length(_, _).", "p", [2], "at atom_length(_, _)"),
        (":- table p/1.\np(X) :-\n  X > 1.", "p(a)", [3], "at a > 1"),
    ],
)
def test_an_error(session, text, goal, lines, words):
    session.consult(text=text)
    why = session.why(goal)
    assert (why.outcome, why.lines) == ("error", lines)
    assert words in why.summary


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("text", "goal", "line", "words"),
    [
        (
            "entre(A, B, [A1|R]) :- A1 is A + 1,\n  entre(A, B, R).",
            "entre(1, 5, L)",
            2,
            "entre(1, 5, R) repeats itself",
        ),
        (COUNTING, "count(-1)", 2, "count/1 keeps calling itself, ever deeper: count(-1), then count(-2)"),
        (COUNTING + "p(L) :- len(L, _),\n  p([a|L]).", "p([])", 9, "p/1 keeps calling itself"),
        (COUNTING, "forall(between(1, 50, _), count(300)), count(-1)", 2, "count/1 keeps calling itself"),
        ("a :- b.\nb :- a.", "a", 2, "a repeats itself"),
        ("p :- catch(q, _, fail).\nq :- q.", "p", 2, "q repeats itself"),
        ("p :- catch((repeat, fail), _, p).", "p", 1, "repeat/0 keeps giving further answers"),
        ("nat(0).\nnat(s(N)) :- nat(N).\np :- nat(N),\n  N == a.", "p", 3, "nat/1 keeps giving further answers"),
    ],
)
def test_a_loop(session, text, goal, line, words):
    session.consult(text=text)
    session.assertz("kept(1)")
    why = session.why(goal, timeout=2)
    assert (why.outcome, why.tree.outcome, why.lines[0]) == ("loop", "loop", line)
    assert words in why.summary
    assert session.once("kept(1)")


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("text", "goal", "line", "words"),
    [
        (SORTING, "numlist(1, 14, Up), reverse(Up, L), sort_slowly(L, S)", 2, "retried most is perm/2"),
        ("t(0) :- !.\nt(N) :- M is N - 1, t(M), t(M).", "t(300)", 2, "called most is t/1"),
        ("p :- true,\n  sleep(60).", "p", 2, "sleep/1 was still running"),
    ],
)
def test_a_goal_that_is_only_slow(session, text, goal, line, words):
    session.consult(text=text)
    why = session.why(goal, timeout=2)
    assert (why.outcome, why.lines[0]) == ("slow", line)
    assert words in why.summary


def test_a_proof_keeps_what_findall_negation_and_conditions_did(session):
    session.consult(text="p(L) :- findall(X, q(X), L), \\+ q(3), ( q(4) -> fail ; true ).\nq(1).\nq(2).", name="p.pl")
    why = session.why("p(L)")
    collected, negated, condition, _ = why.tree.children
    assert (why.summary, why.lines) == ("The goal is true, with L = [1,2].", [])
    assert [(node.goal, node.file, node.line) for node in collected.children] == [
        ("q(1)", "p.pl", 2),
        ("q(2)", "p.pl", 3),
    ]
    assert [(node.goal, node.outcome) for node in (*negated.children, condition)] == [
        ("q(3)", "false"),
        ("q(4)", "false"),
    ]


def test_the_proof_of_a_tabled_goal_does_not_rest_on_itself(session):
    session.consult(text=":- table r/2.\nr(X, Y) :- r(X, Z), e(Z, Y).\nr(X, Y) :- e(X, Y).\ne(a, b). e(b, a). e(b, c).")
    rows = [row[6:].partition("  %")[0] for row in session.why("r(a, c)").text(depth=9).splitlines()[2:]]
    assert rows == ["r(a, c)", "  r(a, b)", "    e(a, b)", "  e(b, c)"]


def test_a_big_term_is_cut_round_the_part_that_matters(session):
    why = session.why("A == B", A=[*range(5000), "x", 1], B=[*range(5000), "y", 1])
    assert "4999,x,1] == " in why.tree.goal
    assert "item 5,001 is x on the left, and y on the right" in why.summary
    assert len(why.text()) < 500


def test_a_list_of_lists_keeps_whole_items_and_not_the_shells_of_all(session):
    state = [[Term("ilha", 2, (1, n)), [Term("ilha", 2, (3, n))], []] for n in range(1, 30)]
    why = session.why("reverse(State, Reversed)", State=state)
    assert why.summary.startswith("The goal is true, with Reversed = [[ilha(2,(1,29)),[ilha(2,(3,29))],[]],[ilha(2,(1,")
    assert why.tree.goal.startswith("reverse([[ilha(2,(1,1)),[ilha(2,(3,1))],[]],...], [[ilha(2,(1,29)),")


def test_the_text_is_that_which_was_loaded(session, tmp_path):
    file = tmp_path / "p.pl"
    file.write_text("p :- 1 > 2.")
    session.consult(file)
    file.write_text("% changed")
    assert session.why("p").ends[0].source == "p :- 1 > 2."


@pytest.mark.sweep(every=4)
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("goal", "outcome", "most_inferences"),
    [
        ("count(5000000), 1 > 2", "false", 15_000_000),
        ("between(1, 3000000, X), X < 0", "false", 25_000_000),
        ("upto(1, 500000, X), X < 0", "false", 20_000_000),
        ("grow([], N)", "loop", 10_000_000),
    ],
)
def test_a_long_run_is_explained_in_bounded_memory(session, goal, outcome, most_inferences):
    session.consult(text=COUNTING)
    why = session.why(goal)
    assert (why.outcome, size(why.tree) < 2000, len(why.text().splitlines()) <= 24) == (outcome, True, True)
    assert session.call("statistics", "inferences") < most_inferences
    with open(f"/proc/{session.call('current_prolog_flag', 'pid')}/status") as status:
        assert int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) < 150_000


@pytest.mark.slow
def test_a_full_stack_leaves_room_to_record_it():
    """Whether the handlers fit depends on how full the stack was at the start."""
    with Prolog(stack_limit=8 * 2**20) as prolog:
        prolog.consult(text="copies(X, 1, [X]) :- !.\ncopies(X, N, [X|R]) :- N > 1, _ is N - 1, copies(X, N, R).")
        for filler in range(0, 20_000, 1000):
            prolog.once("numlist(0, N, _L), nb_setval(filler, _L)", N=filler)
            assert prolog.why("member(X, [f(1), f(2)]), copies(X, 2, L)").outcome == "loop"
        assert prolog.call("current_prolog_flag", "stack_limit") == 8 * 2**20


@pytest.mark.slow
def test_a_deep_recursion_that_ends_is_no_loop(session):
    session.consult(text=COUNTING)
    assert session.why("numlist(1, 1000000, _L), len(_L, N)").summary == "The goal is true, with N = 1000000."


@pytest.mark.slow
def test_the_command(tmp_path):
    (tmp_path / "p.pl").write_text(BRIDGE + "broken( :- .\nhello :- write(hi).\n")

    def why(*arguments):
        return pysolve("why", "-f", "p.pl", *arguments, cwd=tmp_path)

    failed = why("?- cria_ponte((1,1), (1,3), P).", "--json")
    found = json.loads(failed.stdout)
    assert (failed.returncode, found["outcome"], found["lines"]) == (1, "false", [4, 1])
    assert found["tree"].keys() >= {"goal", "outcome", "file", "line", "reason", "children"}
    assert "p.pl:5: Syntax error" in failed.stderr
    printing = why("hello", "--depth", "0")
    assert (printing.returncode, printing.stdout) == (
        0,
        "hi\nThe goal is true.\n\ntrue  hello  % p.pl:6, has more steps\n",
    )
    assert why("repeat, fail", "--timeout", "0.5").returncode == 1
    assert [why(*bad).returncode for bad in (["p("], ["true", "-o", "p.pl"], ["true", "-f", "none.pl"])] == [2, 2, 2]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("width", [390, 1200])
def test_the_page_folds_by_keyboard_and_fits(tmp_path, page, width):
    marked_up = "tag(X) :- X == '<img src=x onerror=alert(1)>'.\n"
    (tmp_path / "p.pl").write_text(BRIDGE.replace("ends(S, A, B).", "deep(9, S), ends(S, A, B).", 1) + marked_up + DEEP)
    pysolve("why", "-f", "p.pl", "cria_ponte((1,1), (1,3), P)", "-o", "why.html", cwd=tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "why.html").as_uri())
    assert page.get_by_text("X == '<img src=x onerror=alert(1)>'").first.is_visible()
    inner = page.get_by_text("msort([(1,1),(1,3)]")
    assert not inner.is_visible()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert inner.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (len(requests), page.locator("img, script").count()) == (1, 0)
