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
