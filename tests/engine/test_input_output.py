"""Standard input, answers as JSON, and `pysolve query`."""

import io
import json
import time

import pytest

from pybridge import ConversionError, Prolog, PrologError, PrologExit, PrologTimeout, String, Term

from support import Terminal, json_lines, pysolve


def test_feed(session):
    session.feed("ação(1). b")
    assert session.call("read") == Term("ação", 1)
    session.feed("c.\nline\n")
    outer = session.query("repeat")
    next(outer)
    assert next(session.query("read(X), get_char(_) ; true")) == {"X": "bc"}
    assert session.call("read_line_to_string", "user_input") == "line"
    assert [session.call("read") for _ in range(3)] == ["end_of_file"] * 3
    session.feed("again.")
    assert session.call("read") == "again"


def test_lines_are_taken_from_stdin_when_they_are_needed():
    lengths = (499, 1023, 1024, 4095, 4096)
    stdin = io.StringIO("yes.\nf(ação,\n'😀').\n" + "".join("x" * length + "\n" for length in lengths))
    with Prolog(stdin=stdin) as prolog:
        prolog.consult(text="wet :- read(A), A == yes.")
        assert stdin.tell() == 0 and prolog.holds("wet") and stdin.tell() == 5
        prolog.feed("fed. ")
        outer = prolog.query("repeat, read(X)")
        assert next(outer) == {"X": "fed"}
        assert next(prolog.query("read(X), skip(10) ; true")) == {"X": Term("f", "ação", "😀")}
        assert tuple(len(prolog.call("read_line_to_string", "user_input")) for _ in lengths) == lengths
        assert [prolog.call("read") for _ in range(2)] == ["end_of_file"] * 2
    with pytest.raises(ConversionError, match="text stream"):
        Prolog(stdin=io.BytesIO())


def test_a_line_that_comes_late_is_kept():
    class Slow(io.StringIO):
        def readline(self):
            time.sleep(0.1)
            return super().readline()

    with Prolog(stdin=(stdin := Slow("a.\nb.\n"))) as prolog:
        with pytest.raises(PrologTimeout):
            prolog.once("read(_)", timeout=0.02)
        assert prolog.call("read") == "a"
        assert prolog.once("catch(call_with_time_limit(0.02, read(_)), time_limit_exceeded, true), read(X)") == {
            "X": "b"
        }
        stdin.close()
        with pytest.raises(PrologError, match="stdin raised ValueError"):
            prolog.call("read")


def test_a_load_that_is_repeated_reads_the_same_lines():
    with Prolog(stdin=io.StringIO("first.\nsecond.\n")) as prolog:
        prolog.consult(text=":- read(user_input, X), assertz(told(X)).")
        with pytest.raises(PrologExit):
            prolog.once("catch(halt, _, halt)")
        assert prolog.once("told(X), read(Y)") == {"X": "first", "Y": "second"}
        prolog.reset()
        assert prolog.call("told") == "first"


def test_the_command_shows_a_question_before_it_reads():
    assert pysolve("query", "read(X)", input="yes.\n").stdout == "X = yes.\n"
    with Terminal("query", "write('Wet? '), read(X)") as terminal:
        terminal.expect("Wet? ")
        terminal.type("yes.\n")
        terminal.expect("X = yes.")


def compound(functor, *args):
    return {"functor": functor, "args": list(args)}


def test_the_json_forms(session):
    forms = {
        '[a, "b", true, -1, 0.5, []]': ["a", "b", "true", -1, 0.5, []],
        "f(g(), (1, 2, 3))": compound("f", compound("g"), compound(",", 1, compound(",", 2, 3))),
        "p{a: [_{}], 1: x}": {"a": [{}], "1": "x"},
        "dict(a, [])": compound("dict", "a", []),
        "[1r3, -1.0Inf, 1.5NaN]": [{"numerator": 1, "denominator": 3}, {"float": "-inf"}, {"float": "nan"}],
        hex(2**20_000): {"integer": hex(2**20_000)},
    }
    for text, form in forms.items():
        assert json.loads(json.dumps(session.once(f"X = {text}").as_json(), allow_nan=False)) == {"X": form}
    answer = session.once("dif(X, 1), Y = [X], S = In", In=String("s"))
    variable = {"var": answer["X"].name}
    constrained = {**variable, "goals": [compound("dif", variable, 1)]}
    assert answer.as_json() == {"X": constrained, "Y": [constrained], "S": "s"}
    assert session.once("undefined").as_json() == {"undefined": True}
    nest = "length(_L, N), foldl([_, _A, f(_A)]>>true, _L, a, X)"
    assert json.dumps(session.once(nest, N=200).as_json()).count("functor") == 200
    with pytest.raises(ConversionError, match="200 deep"):
        session.once(nest, N=201).as_json()


def test_the_command_prints_json():
    result = pysolve("query", "--json", "?- member(X, [a, f(1)]), write(noise)")
    assert (json_lines(result), result.stderr) == ([{"X": "a"}, {"X": compound("f", 1)}], "noisenoise")
    results = [pysolve("query", "--json", goal) for goal in ("repeat", "fail")]
    assert [(result.stdout, result.returncode) for result in results] == [("{}\n", 0), ("", 1)]


def test_the_query_command(tmp_path):
    assert pysolve("query", "--limit", "9" * 20, "X = 1").stdout == "X = 1.\n"
    (tmp_path / "p.pl").write_text(":- table liar/0.\nliar :- tnot(liar).\n")
    result = pysolve("query", "-f", tmp_path / "p.pl", "liar")
    assert (result.stdout, result.returncode) == ("undefined.\n", 1)


def test_the_command_says_when_a_helper_of_hashis_stands_in(tmp_path):
    (tmp_path / "kakuro.pl").write_text(":- [codigo_comum].\n")
    result = pysolve("query", "-f", tmp_path / "kakuro.pl", "true")
    assert result.stdout == "true.\n"
    assert result.stderr == "pysolve: not found, so taken from the Hashi course: codigo_comum.pl\n"
    (tmp_path / "codigo_comum.pl").write_text("own.\n")
    assert pysolve("query", "-f", tmp_path / "kakuro.pl", "own").stderr == ""
