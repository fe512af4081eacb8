"""Whatever a worker sends, Python gets a value that it can print, or a PrologError."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import PrologError, PrologResourceError, String, Var
from pybridge.engine.decoder import decode
from pybridge.engine.forking import ForkingProlog
from pybridge.engine.printing import as_prolog, as_python

from support import how_many

TERMS = """
deep(Shape, Term) :- length(Levels, 5000), foldl(wrap(Shape), Levels, a, Term).
wrap(list, _, Inner, [Inner]).
wrap(pair, _, Inner, (Inner, 1)).
odd(Term) :- deep(list, Term) ; deep(pair, Term) ; Term is 7**6000 ; Term is 1 rdiv 7**6000 ; Term = _.
send(Reply, _) :- pybridge_worker:reply(Reply).
forge(Term) :- pybridge_codec:encode(Term, [], Reply), pybridge_worker:reply(Reply).
"""
FORGED = [
    "[true, 0, T, T]",
    "[rows, 0, [T], [[T]]]",
    "[rows, 1, [a], [T]]",
    "[T, 0]",
    "[halt, T, f, 1]",
    "[halt, 1, T, T]",
    "[error, T, T, T]",
    '[error, T, "text", place(p, f, T)]',
    "[true, 0, [message(error, f, T, T, T)]]",
]


@pytest.fixture(scope="module")
def prolog():
    with ForkingProlog(60, memory_limit=2**30) as session:
        session.consult(text=TERMS)
        session.register("echo/2", lambda value: value)
        yield session


def print_all(*values):
    for value in values:
        (as_prolog(value) + as_python(value)).encode()


def test_odd_terms_are_printed(prolog):
    values = [answer["T"] for answer in prolog.all("odd(T)")]
    print_all(*values)
    for number in values[2:4]:
        assert prolog.once("term_string(_Read, Text), _Read =:= Number", Text=String(as_prolog(number)), Number=number)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("reply", FORGED)
def test_a_reply_of_the_wrong_shape(prolog, reply):
    for index in range(5):
        goal = f"findall(_T, odd(_T), _All), nth0({index}, _All, T), forge({reply}), Open = _"
        for ask in (
            lambda goal: prolog.once(goal, Open=Var()),
            lambda goal: prolog.all(goal),
            lambda goal: next(prolog.query(goal), None),
            lambda goal: prolog.consult(text=f":- {goal}.", name="forged"),
        ):
            with prolog.isolated():
                try:
                    ask(goal)
                except PrologError as error:
                    print_all(error.term, f"{error} {error.line}")
    assert prolog.once("X = 1") == {"X": 1}


def test_a_reply_that_is_no_term(prolog):
    replies = ["nonsense", "[2]", "[0, []]", "[[], []]", "[[1], []]", "[65, 19, []]true", "[65, 0, 35, []]true"]
    replies += ["[65, 0, [null], 51, []]true", "[65, 0, -15, 51, []]true", "[65, 0, 0, 20, 51, []]true", "[" * 10**5]
    replies += ["", "=", '=["true",0,null]', '=["true",0,{}]', '=["true",0,"\\"",null,"\\""]', "=" + "[" * 10**5]
    for reply in replies:
        with pytest.raises(PrologError, match="could not be read"):
            prolog.call("send", String(reply))
        assert prolog.once("X = 1") == {"X": 1}


def test_a_callback_of_the_wrong_shape(prolog):
    for message in ("call(1, '<function echo/2>', [1], [[]])", "next(7)", "line"):
        assert prolog.once(f"pybridge_server:ask_python({message}, [], Result)") == {"Result": "fail"}


def test_a_reply_that_would_take_too_much(prolog):
    with pytest.raises(PrologResourceError, match="16 MB"):
        prolog.once("format(atom(X), '~`xt~*|', [17000000])")
    with pytest.raises(PrologResourceError, match="rational"):
        prolog.once("X is 3**700000 rdiv 2**1100000")
    assert prolog.once("X = 1") == {"X": 1}


@settings(max_examples=how_many(300, 1000))
@given(st.lists(st.integers(-20, 70) | st.just([]), max_size=6), st.text("a1 '\ud800", max_size=8))
def test_any_tokens(tokens, text):
    with contextlib.suppress(PrologError):
        print_all(decode(json.dumps([*tokens, len(tokens) * 16 + 3, []]) + text))
