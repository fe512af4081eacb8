"""One state, whichever way a goal is run."""

import itertools
import os

import pytest

from pybridge import PrologError, PrologTimeout, Var

COUNTED_TABLE = """
:- table t/1, best(_, max).
t(X) :- flag(runs, N, N + 1), member(X, [1, 2, 3]).
best(a, X) :- flag(runs, N, N + 1), member(X, [1, 3, 2]).
"""


@pytest.fixture(params=["once", "all", "query", "nested query", "query in a callback"])
def first(request, session):
    """Gives the first answer to a goal, in each of the ways to run one."""

    def by_query(goal):
        answers = session.query(f"({goal}) ; true")  # the choice point keeps it open
        answer = next(answers)
        assert session.once("true")
        answers.close()
        return answer

    def in_callback(goal):
        found = []
        session.register("inside/0", lambda: found.append(by_query(goal)), output=False)
        assert session.once("inside")
        return found[0]

    if request.param == "nested query":
        outer = session.query("between(1, inf, X)")
        next(outer)
        yield by_query
        assert next(outer) == {"X": 2}
    else:
        ways = {"once": session.once, "all": lambda goal: session.all(goal)[0], "query": by_query}
        yield ways.get(request.param, in_callback)


def test_variables_flags_local_facts_and_chance_are_shared(session, first):
    session.consult(text=":- thread_local k/1.\nk(a).")
    draw = "X is random(10**12)"
    expected = [session.once(f"set_random(seed(1)), {draw}"), session.once(draw)]
    session.once("nb_setval(v, 1), nb_setval(gone, 1), set_prolog_flag(prefer_rationals, true), set_random(seed(1))")
    assert first("k(K), nb_getval(v, V), current_prolog_flag(prefer_rationals, F)") == {"K": "a", "V": 1, "F": "true"}
    assert [first(draw), session.once(draw)] == expected

    first("retract(k(a)), assertz(k(b)), nb_setval(v, 2), nb_delete(gone), set_prolog_flag(occurs_check, true)")
    assert session.once("findall(_K, k(_K), Ks), nb_getval(v, V), \\+ nb_current(gone, _)") == {"Ks": ["b"], "V": 2}
    assert session.once("X = f(X)") is None


def test_a_table_is_computed_once(session, first):
    session.consult(text=COUNTED_TABLE)
    for run in (first, session.once, first):
        assert run("aggregate_all(sum(_X), t(_X), S), best(a, B)") == {"S": 6, "B": 3}
    assert session.call("get_flag", "runs") == 2
    assert first("once(t(_)), abolish_all_tables, t(_), get_flag(runs, N)") == {"N": 3}
    assert session.once("t(_), get_flag(runs, 3)")


def test_an_incremental_table_follows_its_facts(session, first):
    session.consult(text=":- dynamic e/1 as incremental.\n:- table r/1 as incremental.\nr(X) :- e(X).\ne(1).")
    count = "aggregate_all(count, r(_), N)"
    assert session.once(count) == {"N": 1}
    first("assertz(e(2))")
    assert session.once(count) == {"N": 2}
    session.add_facts("e", [[3]])
    assert first(f"r(_), assertz(e(4)), {count}") == {"N": 4}
    for number in (5, 6):
        assert first(f"assertz(e({number})), with_output_to(string(_), {count})") == {"N": number}


def test_an_undefined_answer_is_not_true(session, first):
    session.consult(text=":- table liar/0, p/1.\nliar :- tnot(liar).\np(u) :- liar.\np(t).")
    for goal in ("liar", "tnot(liar)", "p(u)"):
        answer = first(goal)
        assert answer == {} and answer.undefined and not answer
    assert first("p(t)") and not first("p(t)").undefined
    assert {answer["X"]: answer.undefined for answer in session.all("p(X)")} == {"u": True, "t": False}
    assert session.once("tnot(liar)").undefined and session.once("current_table(liar, _)")
    assert not session.holds("liar") and session.call("p") == "t"


def test_a_loop_in_a_table_is_stopped_in_a_nested_query(session):
    session.consult(text=":- table slow/1.\nslow(_) :- repeat, fail.")
    outer = session.query("member(X, [1, 2]), assertz(kept)")
    next(outer)
    for goal in ("slow(_)", "repeat, fail"):
        with pytest.raises(PrologTimeout) as caught:
            next(session.query(goal, timeout=0.05))
        assert caught.value.loss is None
    assert next(outer) == {"X": 2}


def test_the_bridge_is_not_bent_by_the_users_program(session):
    session.consult(text=":- op(0, xfx, =..), set_prolog_flag(double_quotes, codes).\nterm_expansion(_, broken).")
    session.add_facts("n", [1, 2])
    session.register("double/2", lambda n: 2 * n)
    assert [b["Y"] for a in session.query("n(X)") for b in session.query("double(X, Y)", **a)] == [2, 4]


def test_iterators_compute_only_what_is_asked_for(session):
    iterators = [session.query(f"between(1, inf, X), flag({name}, _, X)") for name in "abc"]
    taken = dict.fromkeys("abc", 0)
    for name in "abacbbca":
        taken[name] += 1
        assert next(iterators["abc".index(name)]) == {"X": taken[name]}
        assert {key: session.call("get_flag", key) for key in "abc"} == taken


def test_a_fault_on_top_of_an_iterator_leaves_it_open(session):
    outer = session.query("between(1, inf, X)")
    for number, goal in enumerate(["halt", "abort", "throw(x)", "foo("], 1):
        assert next(outer) == {"X": number}
        for run in (session.once, lambda goal: list(session.query(goal))):
            with pytest.raises(PrologError):
                run(goal)
    assert next(outer) == {"X": 5}


@pytest.mark.parametrize("nested", [False, True])
def test_closing_or_dropping_an_iterator_runs_its_clean_up(session, nested):
    outer = session.query("repeat")
    if nested:
        next(outer)
    goal = "setup_call_cleanup(true, between(1, inf, _), write(cleaned))"
    with session.capture() as output:
        answers = session.query(goal)
        next(answers)
        answers.close()
        assert output.stdout == "cleaned" and list(answers) == []
        next(session.query(goal))
        next(session.query("setup_call_cleanup(true, repeat, throw(oops))"))
        assert session.once("true") and output.stdout == "cleaned" * 2


def test_the_working_directory_follows_python(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/d.txt").touch()
    assert not session.holds("exists_file", "d.txt")
    os.chdir("sub")
    assert session.holds("exists_file", "d.txt")
    session.once("working_directory(_, '..')")
    assert session.holds("exists_directory", "sub")


REACH = """
:- dynamic edge/2, log/1.
:- table reach/2.
reach(X, Y) :- flag(runs, N, N + 1), assertz(log(X)), STEP.
reach(X, Y) :- reach(X, Z), edge(Z, Y).
link(X, Y) :- edge(X, Y).
connect(X, Y) :- assertz(edge(X, Y)).
edge(a, b).
"""


def reached(first):
    return "".join(first("findall(_Y, reach(a, _Y), _Ys), msort(_Ys, Ys)")["Ys"])


def test_a_table_follows_every_change(session, first):
    session.consult(text=":- multifile edge/2.\n" + REACH.replace("STEP", "edge(X, Y)"))
    assert reached(first) == "b"
    for change, expected in [
        (lambda: session.add_facts("edge", [("b", "c")]), "bc"),
        (lambda: session.assertz("edge(c, d)"), "bcd"),
        (lambda: first("connect(d, e)"), "bcde"),
        (lambda: session.consult(text=":- multifile edge/2.\nedge(e, f)."), "bcdef"),
        (lambda: session.retract("edge(b, c)"), "b"),
        (lambda: session.retractall("edge(_, _)"), ""),
    ]:
        change()
        assert reached(first) == expected


@pytest.mark.parametrize(
    "step",
    [
        "findall(Z, link(X, Z), Zs), member(Y, Zs)",
        "maplist([A, B]>>link(A, B), [X], [Y])",
        "atom_concat(li, nk, Name), call(Name, X, Y)",
        "atom_concat(li, nk, Name), Goal =.. [Name, X, Y], maplist(once, [Goal])",
        "in_python(X, Y)",
    ],
)
def test_a_table_follows_what_it_calls_indirectly(session, step):
    session.register("in_python/2", lambda start: session.call("link", start))
    session.consult(text=REACH.replace("STEP", step).replace("reach(X, Z), edge(Z, Y)", "X = Y, fail"))
    assert reached(session.once) == "b"
    session.once("retract(edge(a, b)), assertz(edge(a, c))")
    assert reached(session.once) == "c"


def test_an_ordinary_table_follows_incremental_facts(session):
    session.consult(text=":- dynamic item/1 as incremental.\n:- table known/1.\nknown(X) :- item(X).")
    assert not session.holds("known", 1)
    session.assertz("item(1)")
    assert session.holds("known", 1)


def test_a_table_outlives_changes_that_it_cannot_see(session):
    session.consult(text=REACH.replace("STEP", "link(X, Y)"))
    for number in range(3):
        assert reached(session.once) == "b"
        session.add_facts("other", [number])
    assert session.call("get_flag", "runs") == 1


def test_an_open_iterator_outlives_its_table(session):
    session.consult(text=REACH.replace("STEP", "edge(X, Y)") + "edge(b, c).")
    answers = session.query("reach(a, Y), aggregate_all(count, reach(a, _), N)")
    before = next(answers)
    session.assertz("edge(c, d)")
    [after] = answers
    assert (before["N"], after["N"], {before["Y"], after["Y"]}) == (2, 3, {"b", "c"})


@pytest.mark.parametrize("count", [0, 3, 4, 5, 12, 700])
def test_answers_from_facts_are_those_of_the_moment_of_the_call(session, count):
    session.consult(text=":- dynamic n/2.\n:- table t/2.\nt(X, Y) :- n(X, Y).")
    rows = [(number, Var() if number == 10 else f'a"{number}' if number == 3 else "b") for number in range(count)]
    session.add_facts("n", rows)
    iterators = [session.query(goal) for goal in ("n(X, _Y)", "t(X, Y)", "n(X, Y)")]
    found = [list(itertools.islice(answers, 1)) for answers in iterators]
    session.retractall("n(_, _)")
    session.assertz("n(late, late)")
    for first, answers in zip(found, iterators):
        assert sorted(answer["X"] for answer in [*first, *answers]) == list(range(count))


def test_nothing_is_fetched_ahead_that_could_be_noticed(session):
    session.consult(text="n(1). n(2). n(3).\nloud(X) :- n(X), write(X).")
    watched = session.once("freeze(X, write(X))")["X"]
    for answers in (session.query("loud(_)"), session.query("n(X)", X=watched)):
        with session.capture() as output:
            next(answers)
        assert output.stdout == "1"
    answers = session.query("n(_)")
    next(answers)
    session.reset()
    with pytest.raises(PrologError, match="lost"):
        next(answers)
