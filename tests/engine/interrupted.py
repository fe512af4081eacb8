"""Send this program Ctrl-C at random moments while it uses a session, as often as its argument says."""

import itertools
import random
import signal
import sys
import warnings

from pybridge import Prolog

warnings.simplefilter("error")
chance = random.Random(1)
prolog = Prolog()
prolog.consult(text=":- dynamic fact/1.\n:- thread_local local/1.\nlocal(kept).\n:- table t/1.\nt(1).\nt(2).")
prolog.register("double/2", lambda n: prolog.call("plus", n, n))
prolog.register("upto/2", lambda n: iter(range(n)))
pid = prolog.call("current_prolog_flag", "pid")
numbers, asserted = itertools.count(), []
large = list(range(30_000))


def add():
    prolog.assertz("fact(N)", N=(number := next(numbers)))
    asserted.append(number)


def nested():
    assert len([1 for _ in prolog.query("member(_, [a, b])") for _ in prolog.query("t(_), local(kept)")]) == 4


def callbacks():
    assert prolog.all("upto(3, _N), double(_N, D)") == [{"D": 0}, {"D": 2}, {"D": 4}]


def abandon():
    assert next(prolog.query("between(1, inf, X), write('')")) == {"X": 1}


def large_value():
    assert prolog.call("=", large) == large


def loop():
    prolog.once("repeat, fail")


# A timer's signal gets the handler of Ctrl-C, so it strikes between any two steps of Python in the same way.
signal.signal(signal.SIGALRM, signal.default_int_handler)
for round_number in range(int(sys.argv[1])):
    work = chance.choice([add, add, nested, callbacks, abandon, large_value, loop])
    delay = chance.uniform(0.00001, 0.02 if work is large_value else 0.002)
    try:
        signal.setitimer(signal.ITIMER_REAL, delay)
        while True:
            work()
    except KeyboardInterrupt:
        pass
    assert prolog.once("local(kept), X = N", N=round_number) == {"X": round_number}

assert prolog.call("current_prolog_flag", "pid") == pid
assert set(asserted) <= {answer["N"] for answer in prolog.all("fact(N)")}
print("nothing was lost")
