"""Values to Prolog and back."""

import copy
import math
import pickle
from fractions import Fraction

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import ConversionError, Prolog, PrologError, String, Term, Var
from pybridge.engine.printing import as_prolog

from support import how_many

OPERATORS = ["-", "+", "*", "=", ":-", ":", "^", "is", "mod", ";", "\\+", "dynamic", "{}", "|", "[]", ".", "$VAR"]
names = st.text(max_size=6) | st.sampled_from(OPERATORS)
ground = (
    st.integers()
    | st.floats(allow_nan=False)
    | names
    | names.map(String)
    | st.fractions().filter(lambda f: f.denominator > 1)
)


def containers(items):
    compounds = st.builds(
        lambda name, args: Term(name, *args),
        names.filter(lambda name: name not in (",", "[|]")),
        st.lists(items, max_size=3),
    )
    tuples = st.lists(items, min_size=2, max_size=4).filter(lambda parts: not isinstance(parts[-1], tuple)).map(tuple)
    return st.lists(items, max_size=4) | compounds | tuples


@pytest.fixture(scope="module")
def shared_session():
    with Prolog(timeout=60) as prolog:
        yield prolog


@settings(max_examples=how_many(150, 500))
@given(st.recursive(ground | st.sampled_from("XYZ").map(Var), containers, max_leaves=12))
def test_any_term_comes_back_as_it_went(shared_session, value):
    back = shared_session.once("In = Out", In=value)["Out"]
    assert back == value
    assert repr(back) == repr(value)  # so 1 is not 1.0, and an atom is not a string
    assert pickle.loads(pickle.dumps(back)) == value


@settings(max_examples=how_many(100, 500))
@given(st.recursive(ground, containers, max_leaves=12))
def test_prolog_reads_what_a_term_prints(shared_session, value):
    assert shared_session.once("term_string(_Read, Text), _Read == Value", Text=String(as_prolog(value)), Value=value)


@pytest.mark.parametrize(
    "goal, expected",
    [
        ("X is 2**70", 2**70),
        ("X is -(7**9000)", -(7**9000)),
        ("X = [1, Y], Y is 10**5000", [1, 10**5000]),
        ("X is 1 rdiv 3", Fraction(1, 3)),
        ("X is inf", math.inf),
        (r"X = 'a\0\b'", "a\0b"),
        ('X = "olá 😀"', String("olá 😀")),
        ("X = ilha('X', (1, 2))", Term("ilha", "X", (1, 2))),
        ("X = (1, (2, 3))", (1, 2, 3)),
        ("X = ((1, 2), 3)", ((1, 2), 3)),
        ("X = []", []),
        ("X = '[]'", "[]"),
        ("X = f()", Term("f")),
        ("X = [1|a]", Term("[|]", 1, "a")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_edge_values(shared_session, goal, expected):
    value = shared_session.once(goal)["X"]
    assert value == expected and type(value) is type(expected)
    assert shared_session.once(f"{goal}, X == Back", Back=value)


@pytest.mark.parametrize("text", ["[1,2|_]", "f(A,B,A)", "[](a)", "point{x:1,y:[_]}", "_{}", "1.5NaN", "-0.0"])
def test_what_comes_out_goes_back_in(shared_session, text):
    value = shared_session.once(f"X = {text}")["X"]
    assert shared_session.once(f"Back =@= {text}", Back=value)


def test_a_cycle_is_a_variable_with_an_equation(shared_session):
    cycle = shared_session.once("X = f(X, 1)")["X"]
    assert cycle.goals == (Term("=", cycle, Term("f", cycle, 1)),)
    assert shared_session.once("_X = f(_X, 1), _X == Back", Back=pickle.loads(pickle.dumps(cycle)))


def test_a_stream_is_a_handle(session):
    stream = session.call("open_string", String("a. b."))
    assert [session.call("read", stream) for _ in "ab"] == ["a", "b"]
    with Prolog() as other, pytest.raises(PrologError, match="does not exist"):
        other.call("read", stream)


def test_constraints_survive_the_trip(session):
    session.consult(text=":- use_module(library(clpfd)).")
    x, y = session.once("X in 1..3, Y #= X + 10, dif(X, 2)").values()
    assert x.goals and y.goals
    assert [answer["V"] for answer in session.query("label([Y]), V = Y", Y=y)] == [11, 13]


def test_variables_are_shared_and_kept(shared_session):
    mine = Var()
    pair = shared_session.once("Out = f(In, In, _)", In=mine)["Out"]
    assert pair.args[:2] == (mine, mine) and pair.args[2] != mine
    assert shared_session.once("X = f(_)")["X"] != shared_session.once("X = f(_)")["X"]
    assert Var("A") == Var("A") and Var("_") != Var("_")


def test_python_conveniences(shared_session):
    assert shared_session.call("=", [True, False, (1, (2, 3)), range(2)]) == ["true", "false", (1, 2, 3), [0, 1]]
    assert shared_session.call("=", [numpy.arange(4).reshape(2, 2), numpy.float64(0.5)]) == [[[0, 1], [2, 3]], 0.5]


@pytest.mark.parametrize(
    "value", [None, (), (1,), [None], {1}, b"x", object(), "\ud800", 1j], ids=lambda value: type(value).__name__
)
def test_refused_values(shared_session, value):
    with pytest.raises(ConversionError):
        shared_session.once("X = _", X=value)
    assert shared_session.once("true")


def nested(depth):
    term = 0
    for _ in range(depth):
        term = Term("s", term)
    return term


@pytest.mark.slow
def test_deep_terms(shared_session):
    deep = nested(30_000)
    assert shared_session.call("=", deep) == deep == copy.deepcopy(deep)
    assert hash(deep) == hash(nested(30_000)) and str(deep).count("(") == repr(deep).count("(") == 30_000
    assert shared_session.call("=", tuple(range(30_000))) == tuple(range(30_000))


def test_the_depth_limit_and_a_list_that_holds_itself(shared_session):
    loop = []
    loop.append(loop)
    for value in (nested(100_100), loop):
        with pytest.raises(ConversionError, match="100,000 deep"):
            shared_session.call("=", value)


def test_terms_are_values():
    island = Term("ilha", 4, (1, 1))
    assert str(island) == "ilha(4,(1,1))" and repr(island) == "Term('ilha', 4, (1, 1))"
    assert str(Term("*", Term(":", "a", "b"), 2)) == "(a:b)*2"
    assert str(Term("-", 1, Term("-", 2, -3))) == "1-(2- -3)"
    assert len({island, Term("ilha", 4, (1, 1)), Term("f", [1])}) == 2
    with pytest.raises(AttributeError):
        island.name = "other"
    match island:
        case Term("ilha", (number, (row, _))):
            assert (number, row) == (4, 1)
        case _:
            pytest.fail("no match")


@given(st.text())
def test_any_goal_text_gives_an_answer_or_an_error(shared_session, text):
    try:
        shared_session.once("fail, " + text)
    except PrologError as error:
        assert str(error)
    assert shared_session.once("X = 1") == {"X": 1}


@settings(max_examples=how_many(100, 300))
@given(st.lists(st.recursive(ground | st.booleans(), containers, max_leaves=6), max_size=6))
def test_terms_sort_as_in_prolog(shared_session, values):
    terms = [Term("t", value) for value in values]
    assert repr(shared_session.call("=", sorted(terms))) == repr(shared_session.call("msort", terms))


def test_the_standard_order_of_close_terms(shared_session):
    values = [Var(), math.nan, 1.0, 1, String("b"), [], "", "Z", "a", Term("z", 1), (1, 2), (1, 2, 3), [1], [1, 2]]
    terms = [Term("t", value) for value in values]
    backwards = terms[::-1]
    assert repr(sorted(backwards)) == repr(terms) == repr(shared_session.call("msort", backwards))
    assert 7 < Term("f", 1) <= Term("f", 1) < [1] and nested(30_001) >= nested(30_000)


class Point(Term):
    __slots__ = ()

    def __init__(self, x, y):
        super().__init__("point", x, y)

    @property
    def x(self):
        return self.args[0]


def test_a_subclass_with_named_fields(shared_session):
    point, plain = Point(1, [2]), Term("point", 1, [2])
    assert point == plain == shared_session.call("=", point) and hash(point) == hash(plain)
    for copied in (copy.deepcopy(Term("f", [point])), pickle.loads(pickle.dumps(Term("f", [point])))):
        assert copied == Term("f", [plain]) and copied.args[0][0].x == 1
