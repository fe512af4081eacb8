"""A session beside a Python model of it, through random calls, iterators, callbacks, timeouts, kills and forks.

EXAMPLES=100 makes this the long form.
"""

import os
import signal

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pybridge import Prolog, PrologError, PrologExit, PrologTimeout

PROGRAM = """
:- dynamic fact/1 as incremental.
:- table known/1 as incremental, absent/1.
known(X) :- fact(X).
absent(X) :- between(0, 5, X), \\+ fact(X).
fact(0).
:- nb_setval(steps, 0).
step :- nb_getval(steps, N), M is N + 1, nb_setval(steps, M).
"""
numbers = st.integers(0, 5)
alive = precondition(lambda self: not self.lost)


class Session(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.prolog = Prolog(timeout=60)
        self.prolog.consult(text=PROGRAM)
        self.prolog.register("store/1", lambda n: self.prolog.assertz("fact(N)", N=n), output=False)
        self.prolog.register("stored/1", lambda: (answer["X"] for answer in self.prolog.query("fact(X)")))
        self.open = []  # each iterator, with the answers that it has left, or None if its worker is gone
        self.start_again()

    def start_again(self):
        self.facts, self.steps, self.changed, self.lost = [0], 0, False, False
        for entry in self.open:
            entry[1] = None

    def lose_the_worker(self):
        changed = self.changed
        self.start_again()
        self.lost = changed

    def teardown(self):
        self.prolog.close()

    @alive
    @rule(
        n=numbers, goal=st.sampled_from(["assertz(fact(N))", "store(N)"]), way=st.sampled_from(["once", "all", "query"])
    )
    def add(self, n, goal, way):
        list(getattr(self.prolog, way)(goal, N=n))
        self.facts.append(n)
        self.changed = True

    @alive
    @rule(rows=st.lists(numbers | st.none(), max_size=3))
    def add_rows(self, rows):
        if None in rows:
            with pytest.raises(PrologError):
                self.prolog.add_facts("fact", rows)
        else:
            self.prolog.add_facts("fact", rows)
            self.facts += rows
            self.changed |= bool(rows)

    @alive
    @rule(n=numbers, by_goal=st.booleans())
    def remove(self, n, by_goal):
        removed = self.prolog.once("retract(fact(N))", N=n) if by_goal else self.prolog.retract("fact(N)", N=n)
        assert bool(removed) == (n in self.facts)
        if removed:
            self.facts.remove(n)
            self.changed = True

    @alive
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
            self.changed = True

    @precondition(lambda self: self.open)
    @rule(index=st.integers(0, 9), close=st.booleans())
    def leave(self, index, close):
        answers, _ = self.open.pop(index % len(self.open))
        if close:
            answers.close()

    @alive
    @rule(
        loop=st.sampled_from(["repeat, fail", "repeat, stored(_), fail", "repeat, known(_), fail"]), lazy=st.booleans()
    )
    def run_out_of_time(self, loop, lazy):
        with pytest.raises(PrologTimeout) as caught:
            next(self.prolog.query(loop, timeout=0.005)) if lazy else self.prolog.once(loop, timeout=0.005)
        assert caught.value.loss is None

    @alive
    @rule(first=st.sampled_from(["true", "assertz(fact(1))"]), stubborn=st.sampled_from([False] * 5 + [True]))
    def kill(self, first, stubborn):
        pid = self.prolog.call("current_prolog_flag", "pid")
        self.prolog.register("kill/0", lambda: os.kill(pid, signal.SIGKILL), output=False)
        with pytest.raises(PrologTimeout if stubborn else PrologExit):
            if stubborn:
                self.prolog.once(f"sig_atomic(({first}, repeat, fail))", timeout=0.05)
            else:
                self.prolog.once(f"{first}, kill")
        self.changed |= first != "true"
        self.lose_the_worker()

    @precondition(lambda self: hasattr(os, "fork"))
    @rule()
    def fork(self):
        if (child := os.fork()) == 0:
            status = 1
            try:
                self.changed |= self.lost
                self.lose_the_worker()
                self.agrees()
                status = 0
            finally:
                os._exit(status)
        assert os.waitpid(child, 0)[1] == 0

    @precondition(lambda self: self.lost or self.steps > 2)
    @rule()
    def reset(self):
        self.prolog.reset()
        self.start_again()

    @invariant()
    def agrees(self):
        if self.lost:
            with pytest.raises(PrologError, match="reset"):
                self.prolog.all("absent(X)")
            return
        assert [answer["X"] for answer in self.prolog.all("fact(X)")] == self.facts
        assert {answer["X"] for answer in self.prolog.query("known(X)")} == set(self.facts)
        assert {answer["X"] for answer in self.prolog.query("absent(X)")} == set(range(6)) - set(self.facts)
        assert self.prolog.call("nb_getval", "steps") == self.steps


TestSession = pytest.mark.slow(Session.TestCase)
TestSession.settings = settings(max_examples=int(os.environ.get("EXAMPLES", "4")), stateful_step_count=40)
