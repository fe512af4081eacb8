"""Everyday work on a graph, written once for any bridge.

It imports nothing of pysolve's, so that the Python inside an SWI-Prolog with Janus can run it too.
"""

import json
import time

EDGES = [(node, node + 1) for node in range(50_000)]
PROGRAM = """
:- dynamic edge/2.
:- table reach/2.
reach(X, Y) :- edge(X, Y).
reach(X, Y) :- reach(X, Z), edge(Z, Y).
"""
REPEATS = 5


def measure(add_edges, gather, iterate):
    """One round: the seconds that each kind of work takes. `gather` and `iterate` give a goal's answers."""
    seconds = {}

    def timed(name, work):
        started = time.perf_counter()
        result = work()
        seconds[name] = time.perf_counter() - started
        return result

    gather("retractall(edge(_, _)), abolish_all_tables")
    timed("load 50,000 edges", lambda: add_edges(EDGES))
    gather("once(reach(0, _))")
    for name, run in (("50,000 answers, with all", gather), ("50,000 answers, with query", iterate)):
        answers = timed(name, lambda run=run: list(run("reach(0, X)")))
        assert sorted(answer["X"] for answer in answers) == [end for _, end in EDGES]
    count = "aggregate_all(count, reach(0, _), N)"
    counts = timed("20 queries on the finished table", lambda: [a["N"] for _ in range(20) for a in iterate(count)])
    assert counts == [len(EDGES)] * 20
    three = "between(0, 2, From), edge(From, To)"
    ends = timed("2,000 queries of three answers", lambda: [a["To"] for _ in range(2000) for a in iterate(three)])
    assert ends == [1, 2, 3] * 2000
    return seconds


def with_janus():
    import janus

    def add_edges(edges):
        janus.query_once("forall(member(_A-_B, Edges), assertz(edge(_A, _B)))", {"Edges": edges})

    janus.consult("graph", PROGRAM)
    return json.dumps([measure(add_edges, lambda goal: list(janus.query(goal)), janus.query) for _ in range(REPEATS)])
