"""The bridge beside pyswip's own `Prolog.query`, and a whole command beside importing CP-SAT.

Janus is timed too if the `swipl` in JANUS_SWIPL, or else the one on PATH, has it.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import graph
from table import Row, milliseconds, timed

from pybridge import Prolog, Term

from oracles import ORACLES

SMALL_CALLS = 2000


def direct(goal):
    import pyswip

    return list(pyswip.Prolog.query(goal))


def everyday_work():
    yield from facts_of_three_columns()
    yield from on_a_graph()


def on_a_graph():
    def add_directly(edges):
        direct("maplist(assertz, [" + ",".join(f"edge({start},{end})" for start, end in edges) + "])")

    ours, theirs = [], []
    with Prolog() as prolog, tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "graph.pl")
        program.write_text(graph.PROGRAM)
        prolog.consult(program)
        direct(str(Term("consult", program.as_posix())))
        for _ in range(graph.REPEATS):
            ours.append(graph.measure(lambda edges: prolog.add_facts("edge", edges), prolog.all, prolog.query))
            theirs.append(graph.measure(add_directly, direct, direct))
    janus = janus_rounds()
    for name in ours[0]:
        others = f"Janus {milliseconds(statistics.mean(times[name] for times in janus))}" if janus else ""
        yield Row(name, [times[name] for times in ours], "pyswip", [times[name] for times in theirs], others)


def facts_of_three_columns():
    """Each kind of work is timed on both sides in turn, five times. A lazy answer from a rule costs a round trip."""
    rows = [(number, f"name{number % 1000}", number * 7 % 1000) for number in range(50_000)]
    program = """
        :- dynamic row/3.
        :- table tabled/1.
        tabled(A) :- row(A, _, _).
        rule(A, B, C) :- row(A, B, C).
    """
    one_goal = "maplist(assertz, [" + ",".join(f"row({a},{b},{c})" for a, b, c in rows) + "])"
    with Prolog() as prolog, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.pl")
        file.write_text(program)
        prolog.consult(file)
        direct(str(Term("consult", file.as_posix())))

        ours, theirs = [], []
        for _ in range(graph.REPEATS):
            prolog.retractall("row(_, _, _)")
            direct("retractall(row(_, _, _))")
            ours.append(timed(prolog.add_facts, "row", rows)[1])
            theirs.append(timed(direct, one_goal)[1])
        yield Row("50,000 facts of three columns: load", ours, "pyswip", theirs)

        def race(name, run, goal, calls=1):
            expected = list(run(goal))
            direct(f"once(({goal}))")  # both sides have now built their indexes and their table
            ours, theirs = [], []
            for _ in range(graph.REPEATS):
                for ask, times in ((run, ours), (direct, theirs)):
                    answers, seconds = timed(lambda ask=ask: [list(ask(goal)) for _ in range(calls)])
                    assert answers == [expected] * calls
                    times.append(seconds)
            return Row(name, ours, "pyswip", theirs)

        yield race("all their answers", prolog.all, "row(A, B, C)")
        yield race("their answers, lazily", prolog.query, "row(A, B, C)")
        yield race("their answers through a rule, lazily", prolog.query, "rule(A, B, C)")
        yield race("2,000 queries of three answers on them", prolog.query, "between(0, 2, A), row(A, B, _)", 2000)
        yield race("20 queries on their finished table", prolog.query, "aggregate_all(count, tabled(_), N)", 20)


def janus_rounds():
    """Janus cannot share a process with pyswip, so it runs in a `swipl` of its own."""
    goal = "py_add_lib_dir('.'), py_call(graph:with_janus(), Text), writeln(Text)"
    command = [os.environ.get("JANUS_SWIPL", "swipl"), "-q", "-g", goal, "-t", "halt"]
    environment = {name: value for name, value in os.environ.items() if name != "SWI_HOME_DIR"}
    result = subprocess.run(
        command, cwd=Path(__file__).parent, env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    return json.loads(result.stdout) if result.returncode == 0 else []


def conversions():
    grid = [[(row + column) % 10 for column in range(1000)] for row in range(1000)]
    islands = [Term("ilha", n % 8 + 1, (n, n + 1)) for n in range(100_000)]
    island_text = "[" + ",".join(f"ilha({n % 8 + 1},({n},{n + 1}))" for n in range(100_000)) + "]"
    direct("true")
    with Prolog() as prolog:
        for name, value, text in (("a million cells", grid, str(grid)), ("100,000 compounds", islands, island_text)):
            ours = [timed(lambda value=value: prolog.once("Out = In", In=value)) for _ in range(3)]
            [answer], theirs = timed(direct, f"Out = {text}")
            assert all(back == {"Out": value} for back, _ in ours) and len(answer["Out"]) == len(value)
            yield Row(f"{name}, in and back", [seconds for _, seconds in ours], "pyswip", [theirs])
        ours, theirs = [], []
        for _ in range(5):
            for run, times, expected in ((prolog.once, ours, {"X": 3}), (direct, theirs, [{"X": 3}])):
                answers, seconds = timed(lambda run=run: [run("X is 1 + 2") for _ in range(SMALL_CALLS)])
                assert answers == [expected] * SMALL_CALLS
                times.append(seconds / SMALL_CALLS)
        yield Row("a small call", ours, "pyswip", theirs)


def commands():
    def run(*command):
        return timed(lambda: subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL))[1]

    pysolve = Path(sys.executable).with_name("pysolve")
    for kind in ORACLES:
        run(pysolve, kind)
        pairs = [
            (run(pysolve, kind), run(sys.executable, "-c", "import ortools.sat.python.cp_model")) for _ in range(7)
        ]
        ours, theirs = zip(*pairs)
        yield Row(f"pysolve {kind}, whole", ours, "import CP-SAT", theirs)
