"""The bridge beside pyswip's own `Prolog.query`, and a whole command beside importing CP-SAT."""

import subprocess
import sys
from pathlib import Path

from table import Row, timed

from pybridge import Prolog, Term

from oracles import ORACLES

SMALL_CALLS = 2000


def conversions():
    import pyswip

    def direct(goal):
        return list(pyswip.Prolog.query(goal))

    grid = [[(row + column) % 10 for column in range(1000)] for row in range(1000)]
    islands = [Term("ilha", n % 8 + 1, (n, n + 1)) for n in range(100_000)]
    island_text = "[" + ",".join(f"ilha({n % 8 + 1},({n},{n + 1}))" for n in range(100_000)) + "]"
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
