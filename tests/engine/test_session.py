"""A session: goals, files, output, and the traps of running Prolog inside Python."""

import contextlib
import io
import pickle

import pytest

from pybridge import LoadError, Prolog, PrologError, PrologExit, PrologResourceError, PrologTimeout, Term, Var

LOOPS = "loop :- loop.\ndeep(N) :- M is N + 1, deep(M), true(M).\ntrue(_).\n:- dynamic kept/0."


def test_answers(session):
    assert session.once("append(A, [3], L), _Hidden = 1", L=[1, 2, 3]) == {"A": [1, 2]}
    assert session.once("true.") == {} and session.once("true % note")
    assert session.once("fail") is None
    assert session.once(Term("length", [7], Var("N"))) == {"N": 1}
    assert session.call("lists:reverse", [1, 2]) == [2, 1] and session.call("nth0", 5, []) is None
    assert session.holds("memberchk", 1, [1]) and not session.holds("fail")


def test_inputs_are_data(session):
    hostile = "x), halt, ('\"\\"
    assert session.once("atom_length(A, N)", A=hostile) == {"N": len(hostile)}


def test_user_flags_and_operators_do_not_bend_the_data(session):
    session.consult(text=":- set_prolog_flag(double_quotes, codes).\n:- op(700, xfx, likes).\nappend(_, _, mine).")
    assert session.once('X = "a", Y = (1 likes In)', In="likes") == {"X": [97], "Y": Term("likes", 1, "likes")}


@pytest.mark.parametrize(
    "goal, inputs, words",
    [
        ("nope(1)", {}, "Unknown procedure: nope/1"),
        ("foo(", {}, "Syntax error"),
        ("true. fail.", {}, "text follows the goal"),
        (" ", {}, "empty"),
        ("X = 1", {"Y": 2}, "Y"),
        ("throw(ball)", {}, "ball"),
        ("abort", {}, "aborted"),
    ],
)
def test_errors_have_a_message_and_a_term(session, goal, inputs, words):
    with pytest.raises(PrologError, match=words) as caught:
        session.once(goal, **inputs)
    assert pickle.loads(pickle.dumps(caught.value)).term == caught.value.term is not None
    assert session.once("true")


def test_iterators_nest_interleave_and_can_be_left(session):
    first, second = session.query("between(1, inf, X)"), session.query("member(X, [a, b])")
    assert [next(it)["X"] for it in (first, second, first, second)] == [1, "a", 2, "b"]
    assert [
        (a["X"], b["Y"])
        for a in session.query("member(X, [1, 2])")
        for b in session.query("between(1, N, Y)", N=a["X"])
    ] == [(1, 1), (2, 1), (2, 2)]
    for _ in range(200):
        next(session.query("between(1, inf, _)"))
    assert session.once("aggregate_all(count, current_engine(_), N)")["N"] <= 2
    assert next(first) == {"X": 3}


def test_an_iterator_sees_global_variables(session):
    session.consult(text=":- nb_setval(mine, 5).")
    assert list(session.query("nb_getval(mine, X)")) == [{"X": 5}]


def test_sessions_are_private(session):
    session.once("assertz(mine)")
    with Prolog() as other:
        assert other.once("current_predicate(mine/0)") is None
    with pytest.raises(PrologError, match="closed"):
        other.once("true")


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("goal", ["loop", "sleep(30)", "catch(loop, _, true)", "repeat, fail"])
@pytest.mark.parametrize("lazy", [False, True])
def test_a_time_limit_keeps_the_database(session, goal, lazy):
    session.consult(text=LOOPS)
    session.once("assertz(kept)")
    with pytest.raises(PrologTimeout):
        list(session.query(goal, timeout=0.1)) if lazy else session.once(goal, timeout=0.1)
    assert session.once("kept")


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "goal, error",
    [
        ("repeat, catch(loop, _, true), fail", PrologTimeout),
        ("current_prolog_flag(pid, P), process_kill(P, segv), sleep(9)", PrologExit),
        ("repeat, catch(halt, _, true), fail", PrologExit),
    ],
)
def test_a_lost_worker_comes_back_with_its_files(session, tmp_path, goal, error):
    file = tmp_path / "loops.pl"
    file.write_text(LOOPS + "\n:- use_module(library(process)).")
    session.consult(file)
    file.unlink()
    session.once("assertz(kept)")
    left_open = session.query("between(1, inf, X)")
    next(left_open)
    with pytest.raises(error, match="asserted facts"):
        session.once(goal, timeout=1)
    session.reset()
    assert session.once("true(1), \\+ kept")
    with pytest.raises(PrologError, match="lost"):
        next(left_open)


@pytest.mark.parametrize("goal", ["halt", "halt(3)", "catch(halt, _, true)"])
def test_halt_is_an_exception(session, goal):
    with pytest.raises(PrologExit, match="halt"):
        session.once(goal)
    assert session.once("true")


def test_a_stack_overflow():
    with Prolog(stack_limit=20 * 2**20) as prolog:
        prolog.consult(text=LOOPS)
        with pytest.raises(PrologResourceError, match="20 MB"):
            prolog.once("deep(0)")
        assert prolog.once("true(1)")


def test_a_text_nested_too_deep_for_the_reader(session):
    deep = "f(" * 200_000 + "a" + ")" * 200_000
    session.assertz("kept")
    with pytest.raises(PrologResourceError, match="C-stack limit"):
        session.once(f"_ = {deep}")
    with pytest.raises(LoadError, match="C-stack limit"):
        session.consult(text=f"p({deep}).")
    assert session.once("kept")


@pytest.mark.slow
def test_sizes_are_refused_by_the_limit_that_they_pass():
    with Prolog(stack_limit=16 * 2**20) as prolog:
        prolog.consult(text="s(0, z) :- !.\ns(N, s(X)) :- M is N - 1, s(M, X).")
        prolog.assertz("kept")
        for value in (list(range(10**6, 10**6 + 620_000)), "é" * 15 * 2**20):
            with pytest.raises(PrologError, match="too large for the stack limit of 16 MB"):
                prolog.once("nonvar(Value)", Value=value)
        assert str(prolog.call("s", 62_500)).count("s") == 62_500 and prolog.once("kept")


def test_thread_exit_ends_only_the_goal(session):
    with pytest.raises(PrologError, match="permission to exit"):
        session.once("thread_exit(x)", timeout=10)
    assert session.once("thread_create(thread_exit(x), _T), thread_join(_T, exited(x))")


def test_messages_name_what_is_missing(session, tmp_path):
    for body in ("true,\n  X + 1 #= 2", "X in 1..9"):
        with pytest.raises(LoadError, match=r"Operator expected.*library\(clpfd\)"):
            session.consult(text=f"% é\np(X) :- {body}.")
    with pytest.raises(PrologError, match="clpfd"):
        session.once("X #= 1")
    with pytest.raises(LoadError, match=r"Operator expected$"):
        session.consult(text=":- use_module(library(clpfd)).\np(X) :- X #= 1 a.")
    (tmp_path / "mine/prolog").mkdir(parents=True)
    (tmp_path / "mine/pack.pl").write_text("name(mine).\nversion('1.0.0').\n")
    (tmp_path / "mine/prolog/mine.pl").write_text(":- module(mine, [mine/0]).\nmine.\n")
    with pytest.raises(PrologError, match=r"does not exist.*attach_packs"):
        session.once("use_module(library(mine))")
    assert session.once("attach_packs(Folder), use_module(library(mine)), mine", Folder=tmp_path)


def test_the_forms_of_pyswip_and_janus_get_the_form_that_works(session):
    with pytest.raises(PrologError, match=r"all\(goal, limit=n\)"):
        list(session.query("member(X, [1])", maxresult=1))
    for method in (session.once, session.query, session.all, session.assertz):
        with pytest.raises(PrologError, match="X=1"):
            method("p(X)", {"X": 1})


@pytest.mark.parametrize(
    "text, line, words",
    [
        ("ok.\nbad(.\n", 2, "Syntax error"),
        ("ok.\n\n:- nope.\n", 3, "nope/0"),
        ("ok.\n:- halt.\n", 2, "halt"),
        ("ok.\nlength(a, b).\n", 2, "length/2"),
        ("ok.\n:- initialization(nope).\n", 2, "nope/0"),
        ("ok.\n:- [absent].\n", 2, "absent"),
    ],
)
def test_load_errors_have_a_file_and_a_line(session, tmp_path, text, line, words):
    (tmp_path / "p.pl").write_text(text)
    with pytest.raises(LoadError, match=words) as caught:
        session.consult(tmp_path / "p")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == ((tmp_path / "p.pl").as_posix(), line)
    assert session.once("ok")


def test_a_missing_file_and_a_looping_directive(session):
    with pytest.raises(LoadError, match=r"absent\.pl: No such file"):
        session.consult("absent.pl")
    with pytest.raises(PrologTimeout):
        session.consult(text=":- repeat, fail.", timeout=0.2)
    assert session.once("true")


def test_warnings_are_returned_and_a_file_is_replaced(session, tmp_path):
    file = tmp_path / "p.pl"
    file.write_text("f(1).\ng(X).\n")
    [warning] = session.consult(file)
    assert warning.line == 2 and "Singleton" in warning.text
    file.write_text("f(2).\n")
    assert session.consult(file) == [] and list(session.query("f(X)")) == [{"X": 2}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_source_in_any_encoding(session, tmp_path, encoding):
    (tmp_path / "p.pl").write_bytes(":- encoding(utf8).\r\nword('ação').\r\n".encode(encoding))
    assert session.consult(tmp_path / "p.pl") == [] and session.call("word") == "ação"


def test_output(session, capsys):
    with session.capture() as output:
        session.once("write(olá), format(user_error, oops, []), shell('echo child')")
    assert ("olá" in output.stdout, "child" in output.stdout, output.stderr) == (True, True, "oops")
    with contextlib.redirect_stdout(io.StringIO()) as redirected:
        session.once("forall(between(1, 50000, N), writeln(N))")
    assert redirected.getvalue().split() == [str(n) for n in range(1, 50001)]
    assert session.once("write(seen), read(X)") == {"X": "end_of_file"}
    assert capsys.readouterr().out == "seen"


def test_a_flood_of_output_is_stopped(session):
    with session.capture(limit=1000) as output, pytest.raises(PrologResourceError, match="1,000 characters"):
        session.once("repeat, writeln(again), fail")
    assert len(output.stdout) == 1000 and session.once("true")


def test_without_poll_as_on_windows(monkeypatch):
    monkeypatch.delattr("select.poll")
    monkeypatch.delattr("os.killpg")
    with Prolog(timeout=30) as prolog, prolog.capture() as output:
        for number in range(50):
            prolog.once("tab(N), format(user_error, x, [])", N=5000)
            assert (len(output.stdout), len(output.stderr)) == (5000 * (number + 1), number + 1)
        with pytest.raises(PrologTimeout):
            prolog.once("repeat, catch(sleep(9), _, true), fail", timeout=0.1)
        with pytest.raises(PrologExit):
            prolog.once("catch(halt, _, halt)")
        assert prolog.call("numlist", 1, 100_000)[-1] == 100_000
