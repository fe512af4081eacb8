"""A session beside a Python model of it, through random calls, iterators, callbacks, timeouts and kills."""

import psutil
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pybridge import Prolog, PrologError, PrologExit, PrologTimeout

PROGRAM = """
:- dynamic fact/1 as incremental.
:- table known/1 as incremental.
known(X) :- fact(X).
:- nb_setval(steps, 0).
step :- nb_getval(steps, N), M is N + 1, nb_setval(steps, M).
"""
numbers = st.integers(0, 5)


class Session(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.prolog = Prolog(timeout=60)
        self.prolog.consult(text=PROGRAM)
        self.prolog.register("store/1", lambda n: self.prolog.assertz("fact(N)", N=n), output=False)
        self.prolog.register("stored/1", lambda: (answer["X"] for answer in self.prolog.query("fact(X)")))
        self.facts, self.steps = [], 0
        self.open = []  # each iterator, with the answers that it has left, or None if its worker is gone

    def teardown(self):
        self.prolog.close()

    @rule(
        n=numbers, goal=st.sampled_from(["assertz(fact(N))", "store(N)"]), way=st.sampled_from(["once", "all", "query"])
    )
    def add(self, n, goal, way):
        list(getattr(self.prolog, way)(goal, N=n))
        self.facts.append(n)

    @rule(rows=st.lists(numbers | st.none(), max_size=3))
    def add_rows(self, rows):
        if None in rows:
            with pytest.raises(PrologError):
                self.prolog.add_facts("fact", rows)
        else:
            self.prolog.add_facts("fact", rows)
            self.facts += rows

    @rule(n=numbers)
    def remove(self, n):
        assert self.prolog.retract("fact(N)", N=n) == (n in self.facts)
        if n in self.facts:
            self.facts.remove(n)

    @rule(source=st.sampled_from(["fact", "stored"]))
    def start(self, source):
        """An iterator sees the facts as they were when it started."""
        self.open.append(
            [self.prolog.query(f"( {source}(X) ; between(6, inf, X) ), step"), [*self.facts, *range(6, 99)]]
        )
        self.advance(-1)

    @precondition(lambda self: self.open)
    @rule(index=st.integers(0, 9))
    def advance(self, index):
        answers, left = entry = self.open[index % len(self.open)]
        if left is None:
            with pytest.raises(PrologError, match="lost"):
                next(answers)
            self.open.remove(entry)
        else:
            assert next(answers) == {"X": left.pop(0)}
            self.steps += 1

    @precondition(lambda self: self.open)
    @rule(index=st.integers(0, 9), close=st.booleans())
    def leave(self, index, close):
        answers, _ = self.open.pop(index % len(self.open))
        if close:
            answers.close()

    @rule(
        loop=st.sampled_from(["repeat, fail", "repeat, stored(_), fail", "repeat, known(_), fail"]), lazy=st.booleans()
    )
    def run_out_of_time(self, loop, lazy):
        with pytest.raises(PrologTimeout) as caught:
            next(self.prolog.query(loop, timeout=0.005)) if lazy else self.prolog.once(loop, timeout=0.005)
        assert caught.value.loss is None

    @precondition(lambda self: self.steps > 3)
    @rule()
    def kill(self):
        psutil.Process(self.prolog.call("current_prolog_flag", "pid")).kill()
        with pytest.raises(PrologExit):
            self.prolog.once("sleep(9)")
        self.facts, self.steps = [], 0
        for entry in self.open:
            entry[1] = None

    @invariant()
    def agrees(self):
        assert [answer["X"] for answer in self.prolog.all("fact(X)")] == self.facts
        assert {answer["X"] for answer in self.prolog.query("known(X)")} == set(self.facts)
        assert self.prolog.call("nb_getval", "steps") == self.steps


TestSession = Session.TestCase
TestSession.settings = settings(max_examples=8, stateful_step_count=50)
