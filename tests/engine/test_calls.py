"""A session's methods for answers, clauses, facts and text."""

import asyncio
import csv
import datetime
import io
import itertools
import math
import pickle
import sqlite3
import time
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest

from pybridge import ConversionError, LoadError, Prolog, PrologError, PrologTimeout, String, Term, Var

from support import python


@pytest.fixture(scope="module")
def prolog():
    with Prolog(timeout=60) as session:
        yield session


def rows_of(prolog, name, arity):
    return [list(answer.values()) for answer in prolog.all(Term(name, *(Var(f"C{n}") for n in range(arity))))]


def test_all(prolog):
    goal = 'member(X-Y, [1-a, 2-f(Z), [3]-"s"]), dif(Z, 1)'
    assert str(prolog.all(goal)[1]["Y"].args[0].goals[0]).startswith("dif(")
    assert prolog.all("member(X, L)", L=[1, "a", (2, 3), []]) == [{"X": 1}, {"X": "a"}, {"X": (2, 3)}, {"X": []}]
    assert (prolog.all("fail"), prolog.all("true ; true"), prolog.all("true", limit=0)) == ([], [{}, {}], [])
    assert prolog.all("between(1, inf, X), flag(seen, _, X)", limit=2) == [{"X": 1}, {"X": 2}]
    assert prolog.call("get_flag", "seen") == 2
    with pytest.raises(PrologTimeout):
        prolog.all("between(1, 100, _), sleep(0.01)", timeout=0.1)
    with pytest.raises(ConversionError, match="limit"):
        prolog.all("true", limit=-1)


def test_inputs_that_were_filled_in_place(prolog):
    board = [[1, Var()], [Var("Open"), 2]]
    goal = "Board = [[_, N], _], member(X, [a, b])"
    for answer in (
        prolog.once(goal, Board=board, N=7),
        prolog.all(goal, Board=board, N=7)[0],
        next(prolog.query(goal, Board=board, N=7)),
    ):
        assert answer == {"X": "a"} and answer.inputs == {"Board": [[1, 7], [Var("Open"), 2]]}
        assert pickle.loads(pickle.dumps(answer)).inputs == answer.inputs
    assert [answer.inputs for answer in prolog.all("member(_V, [1, 2])", _V=Var())] == [{"_V": 1}, {"_V": 2}]
    assert prolog.once("X = 1").inputs == {}


def test_assert_and_retract(prolog):
    hostile = "x), halt, ('"
    prolog.assertz("likes(ana, What).", What=hostile)
    prolog.assertz(Term("likes", "rui", 1))
    prolog.assertz(Term("likes", "rui", 2))
    prolog.assertz("happy(X) :- likes(X, _)")
    assert prolog.call("happy") == "ana" and prolog.retract("likes(Who, _)", Who="rui") is True
    assert rows_of(prolog, "likes", 2) == [["ana", hostile], ["rui", 2]]
    prolog.retractall(Term("likes", Var(), Var()))
    assert prolog.retract("likes(_, _)") is False and prolog.retract("happy(_) :- _")
    with pytest.raises(PrologError, match="permission"):
        prolog.assertz("atom(x)")


def cursor():
    return sqlite3.connect(":memory:").execute("select 1 as n, 'a' as name union all select 2, null")


@pytest.mark.parametrize(
    "rows",
    [
        lambda: [(1, "a"), [2, None]],
        lambda: ((n, name) for n, name in [(1, "a"), (2, math.nan)]),
        lambda: [{"n": 1, "name": "a"}, {"name": Decimal("NaN"), "n": 2}],
        cursor,
        lambda: numpy.array([[1, "a"], [2, numpy.float32("nan")]], dtype=object),
        lambda: pandas.DataFrame({"n": [1, 2], "name": ["a", None]}, index=["x", "y"]),
        lambda: pandas.DataFrame({"n": [1, 2], "name": ["a", None]}).convert_dtypes(),
    ],
    ids=["list", "generator", "dicts", "cursor", "array", "frame", "nullable frame"],
)
def test_facts_from_rows(prolog, rows):
    prolog.retractall("row(_, _)")
    with pytest.raises(ConversionError, match=r"row 2, column 2.*missing="):
        prolog.add_facts("row", rows())
    assert rows_of(prolog, "row", 2) == []
    assert prolog.add_facts("row", rows(), missing="none") == 2
    assert rows_of(prolog, "row", 2) == [[1, "a"], [2, "none"]]


def test_facts_of_other_shapes(prolog):
    prolog.add_facts("word", ["ab", "cd"])
    prolog.add_facts("word", csv.DictReader(io.StringIO("w\nef\n")))
    prolog.add_facts("word", numpy.array([1.5]))
    assert rows_of(prolog, "word", 1) == [["ab"], ["cd"], ["ef"], [1.5]]
    prolog.add_facts("when", pandas.DataFrame({"t": pandas.to_datetime(["2024-02-29", None])}), missing="never")
    prolog.add_facts("when", numpy.array(["2024-03-01"], dtype="datetime64[ns]"))
    first, second, third = (row[0] for row in rows_of(prolog, "when", 1))
    assert (first.args[:3], second, third.args[:3]) == ((2024, 2, 29), "never", (2024, 3, 1))
    prolog.add_facts("gap", [(None, None)], missing=Var())
    assert prolog.holds("gap", 1, 2)
    assert prolog.add_facts("empty", pandas.DataFrame({"a": []})) == 0 and prolog.once("empty(_)") is None


@pytest.mark.parametrize("text", ['say "hi"', "it's", "back\\slash", "two\nlines", "nul\0", "\x7f", "é学😀", "[]", ""])
def test_text_in_facts_stays_as_it_is(prolog, text):
    prolog.add_facts("said", [(text, 1), ("plain", 2)])
    assert prolog.all("retract(said(Text, _))") == [{"Text": text}, {"Text": "plain"}]


def test_dict_rows_keep_the_order_of_the_first(prolog):
    with pytest.raises(ConversionError, match="missing="):
        prolog.add_facts("road", [{"to": None, "from": "z"}])
    prolog.add_facts("road", [{"from": "a", "to": "b"}])
    prolog.add_facts("user:road", [{"to": "d", "from": "c"}])
    for other in ({"from": "e", "target": "f"}, {"from": "e"}):
        with pytest.raises(ConversionError, match=r"row 1 has the keys.*\['from', 'to'\]"):
            prolog.add_facts("road", [other])
    assert rows_of(prolog, "road", 2) == [["a", "b"], ["c", "d"]]
    prolog.add_facts("rail", pandas.DataFrame({"from": ["a"], "to": ["b"]}))
    prolog.add_facts("rail", [{"to": "d", "from": "c"}])
    assert rows_of(prolog, "rail", 2) == [["a", "b"], ["c", "d"]]


def test_rows_that_never_end():
    def slowly():
        for number in range(200):
            time.sleep(0.01)
            yield number

    with Prolog(stack_limit=2**20) as prolog:
        for rows in (slowly(), itertools.count()):
            with pytest.raises(PrologTimeout):
                prolog.add_facts("n", rows, timeout=0.01)
        with pytest.raises(ConversionError, match="stack limit of 1 MB"):
            prolog.add_facts("n", itertools.islice(itertools.count(), 10**6))
        assert not prolog.once("current_predicate(n/1)")


def test_a_grammar_rule_is_translated(prolog):
    prolog.assertz("greeting --> [hello], Who", Who=["world"])
    prolog.assertz(Term("-->", "greeting", ["hi"]))
    assert prolog.all("phrase(greeting, L)") == [{"L": ["hello", "world"]}, {"L": ["hi"]}]
    assert prolog.retract("greeting --> [hi]") and len(prolog.all("phrase(greeting, _)")) == 1
    with pytest.raises(PrologError, match="directive"):
        prolog.assertz(":- dynamic p/1")


def test_facts_may_have_the_name_of_a_library_predicate(session):
    session.add_facts("member", [("ana", "choir")])
    assert session.all("member(Who, choir)") == [{"Who": "ana"}]


def test_facts_are_added_whole_or_not_at_all(session):
    many = [(n, n) for n in range(100_000)]
    for bad, words in (((1,), "row 5001 has 1 columns"), ((1, b"x"), "row 5001, column 2: a value of type bytes")):
        with pytest.raises(ConversionError, match=words):
            session.add_facts("pair", [*many[:5000], bad])
    with Prolog() as other:
        foreign = other.call("current_output")  # Prolog finds this out only when it has added the first batches
    session.assertz("pair(old, old)")
    with pytest.raises(PrologError, match="does not exist"):
        session.add_facts("pair", [*many[:5000], (1, foreign)])
    assert session.all("retract(pair(A, _))") == [{"A": "old"}]
    with pytest.raises(PrologError, match="static"):
        session.add_facts("atom", [1])
    with pytest.raises(PrologTimeout):
        session.add_facts("pair", many, timeout=0.02)
    assert session.once("aggregate_all(count, pair(_, _), N)")["N"] in (0, len(many))


def test_named_text_is_replaced(prolog):
    prolog.consult(text="colour(red).\nold.", name="cell")
    prolog.consult(text="shape(round).", name="other")
    assert prolog.consult(text="colour(blue).", name="cell") == []
    assert prolog.all("colour(C), shape(_), \\+ catch(old, _, fail)") == [{"C": "blue"}]
    with pytest.raises(LoadError, match="cell:2: Syntax error"):
        prolog.consult(text="\nbad(.", name="cell")


def test_tables_follow_replaced_text(session):
    for number in (1, 2, 3):
        session.consult(text=f":- table t/1.\nt(X) :- t(X).\nt(X) :- e(X).\nt({number}).", name="rules")
        for letter in "ab":
            session.consult(text=f"e({letter}).", name="facts")
            assert {answer["X"] for answer in session.all("t(X)")} == {number, letter}
            left_open = session.query("t(_)")
            next(left_open)


def test_parse(prolog):
    term = prolog.parse('f(X, [1, "s"], _, X, _Y) :- halt.')
    head = term.args[0]
    assert head.args[:2] == (Var("X"), [1, String("s")]) and head.args[3:] == (Var("X"), Var("_Y"))
    assert prolog.parse("end_of_file") == "end_of_file"
    for text in ("", "f(", "a. b."):
        with pytest.raises(PrologError, match="Syntax error"):
            prolog.parse(text)


def test_dicts(prolog):
    assert prolog.once("_D = p{a:1}, Y = _D.a") == {"Y": 1}
    assert prolog.once("Y = D.a.b, get_dict(7, D, Z)", D={"a": {"b": [1]}, 7: 2}) == {"Y": [1], "Z": 2}
    came_out = prolog.once("D = p{a:1}")["D"]
    assert came_out == Term("dict", "p", [Term("-", "a", 1)])
    for value in (came_out, Term("dict", "p", [Term("-", "a", 1)]), pickle.loads(pickle.dumps(came_out))):
        assert prolog.once("D == p{a:1}", D=value)
    assert prolog.once("D == dict(p, [])", D=prolog.once("D = dict(p, [])")["D"])
    prolog.assertz("field(D, Y) :- Y = D.a")
    assert prolog.call("field", {"a": 5}) == 5
    with pytest.raises(ConversionError, match="key"):
        prolog.call("=", {1.5: 1})


def test_decimals_and_dates(prolog):
    assert prolog.call("=", [Decimal("0.10"), Decimal("2e3")]) == [Fraction(1, 10), 2000]
    assert prolog.call("=", datetime.date(2024, 2, 29)) == Term("date", 2024, 2, 29)
    naive = datetime.datetime(2024, 2, 29, 23, 59, 1, 500_000)
    zones = [None, *(datetime.timezone(datetime.timedelta(hours=hours)) for hours in (2, 0, -3.5))]
    for moment in (naive.replace(tzinfo=zone) for zone in zones):
        assert prolog.call("date_time_stamp", moment) == moment.timestamp()
    for value in (Decimal("Infinity"), Decimal("1e999999999"), pandas.NaT):
        with pytest.raises(ConversionError):
            prolog.call("=", value)


def test_a_term_is_a_goal_for_holds_and_call(prolog):
    assert prolog.holds(Term("integer", 1)) and not prolog.holds(Term("integer", "a"))
    assert prolog.call(Term("plus", 1), 2) == 3


def test_an_error_names_the_users_clause(session, tmp_path):
    (tmp_path / "p.pl").write_text(
        "a(X) :- b(X), true.\nb(X) :- X is _+1, true.\nc :- catch(a(_), E, throw(E)), true.\n"
        "d(X) :- X is _+1.\ne :- must_be(list, a), true.\n"
    )
    session.consult(tmp_path / "p.pl")
    for goal, predicate, line in [("a(_)", "b/1", 2), ("c", "b/1", 2), ("d(_)", "d/1", 4), ("true, e", "e/0", 5)]:
        for run in (session.once, session.all, lambda goal: next(session.query(goal))):
            with pytest.raises(PrologError, match=f"in {predicate} at p.pl:{line}") as caught:
                run(goal)
            error = pickle.loads(pickle.dumps(caught.value))
            assert (error.predicate, error.file, error.line) == (predicate, (tmp_path / "p.pl").as_posix(), line)
    with pytest.raises(PrologError) as caught:
        session.once("catch(a(_), _, true), _ is _+1")
    assert caught.value.predicate is None


def test_a_trace_is_printed_and_ends_with_the_call(session):
    with session.capture() as output:
        assert session.once("trace, member(X, [1]), notrace") == {"X": 1}
        assert len(list(session.query("trace, member(_, [a, b])"))) == 2
    assert "Call: " in output.stderr and "member(1, [1])" in output.stderr and "member(b, [a, b])" in output.stderr
    assert "pybridge" not in output.stderr
    with session.capture() as output:
        assert session.once("member(_, [1]), current_prolog_flag(debug, false)")
    assert output.stderr == ""


def test_each_task_has_its_own_capture(prolog):
    async def work(word):
        with prolog.capture() as output:
            await asyncio.sleep(0)
            prolog.holds("write", word)
            await asyncio.to_thread(prolog.holds, "write", word)
        return output.stdout

    async def both():
        return await asyncio.gather(work("a"), work("b"))

    assert asyncio.run(both()) == ["aa", "bb"]


def test_output_has_plain_line_ends_where_the_default_is_not(session):
    session.once("forall(member(_S, [user_output, user_error]), set_stream(_S, newline(dos))), pybridge_server:start")
    with session.capture() as output:
        session.once("nl, nl(user_error)")
    assert (output.stdout, output.stderr) == ("\n", "\n")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16"])
@pytest.mark.parametrize("directive", ["[helper]", "include(helper)", "ensure_loaded(helper)"])
def test_a_nested_file_in_any_encoding(session, tmp_path, encoding, directive):
    (tmp_path / "helper.pl").write_text("word('ação').\n", encoding=encoding)
    (tmp_path / "main.pl").write_text(f":- {directive}.\n")
    assert session.consult(tmp_path / "main.pl") == [] and session.call("word") == "ação"


def test_a_compiled_file_and_the_home_folder(session, tmp_path, monkeypatch):
    (tmp_path / "x.pl").write_text("x(1).\n")
    with Prolog() as compiler:
        compiler.holds("qcompile", tmp_path / "x.pl")
    (tmp_path / "x.pl").rename(tmp_path / "y.pl")
    assert session.consult(tmp_path / "x.qlf") == [] and session.call("x") == 1
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "y.pl").write_text("y(2).\n")
    assert session.consult("~/y.pl") == [] and session.call("y") == 2


@pytest.mark.parametrize("ending", ["prolog.close()", "del prolog, answers", "pass"])
def test_the_end_of_a_session_is_orderly(tmp_path, ending):
    code = f"""
        from pybridge import Prolog
        prolog = Prolog()
        prolog.once("open(o, write, _S), write(_S, data), at_halt(writeln(halting))")
        answers = [prolog.query("setup_call_cleanup(true, repeat, writeln(cleaned))") for _ in range(2)]
        [next(each) for each in answers]
        {ending}
    """
    result = python(code, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("cleaned\ncleaned\nhalting\n", "")
    assert (tmp_path / "o").read_text() == "data"


def test_janus_is_refused_with_advice(prolog):
    if not prolog.once("exists_source(library(janus))"):
        pytest.skip("this SWI-Prolog has no Janus")
    with pytest.raises(PrologError, match="register") as caught:
        prolog.once("py_call(os:getpid(), X)")
    assert caught.value.loss is None and caught.value.predicate is None


def test_a_value_that_doubles_is_refused_before_it_fills_memory():
    code = """
        import tracemalloc
        from pybridge import ConversionError, Prolog
        d = [1]
        for _ in range(60):
            d = [d, d]
        with Prolog() as prolog:
            tracemalloc.start()
            try:
                prolog.once("nonvar(X)", X=d)
            except ConversionError as error:
                print(tracemalloc.get_traced_memory()[1] < 150e6, error)
    """
    assert python(code).stdout.startswith("True the inputs are too large")


@pytest.mark.slow
def test_sizes_near_the_stack_limit():
    with Prolog(stack_limit=16 * 2**20) as prolog:
        assert len(prolog.once("findall(_N-_N, between(1, 100000, _N), L)")["L"]) == 100_000
        assert prolog.call("current_prolog_flag", "stack_limit") == 16 * 2**20
        assert prolog.call("last", range(0, 600_000, 2)) == 599_998
        for value in (range(30_000_000), range(10**30), numpy.zeros(10**6), [0] * 10**6):
            with pytest.raises(ConversionError, match="16 MB"):
                prolog.holds("nonvar", value)
        with pytest.raises(PrologError, match="too large") as caught:
            prolog.holds("nonvar", [0.5] * 600_000)
        assert caught.value.loss is None
        shared = [list(range(100))] * 3
        assert prolog.call("=", [shared, shared]) == [shared, shared]
