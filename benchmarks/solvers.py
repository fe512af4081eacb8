"""pysolve beside its peers, puzzle by puzzle. Every answer is checked."""

import functools
import gc
import shutil
import subprocess
import time

import cadical
import cpsat
from table import Row, timed

from pybridge import PrologResourceError, PrologTimeout, count, solve

from oracles import ORACLES

PLAIN_PUZZLES, PLAIN_SECONDS = 5, 2.0


def check(work, puzzle, ours, theirs):
    if work.task == "count" or ours is None or theirs is None:
        assert ours == theirs, f"{work.name}: the solvers disagree on {puzzle}"
    else:
        assert all(ORACLES[work.kind].is_solution(puzzle, answer) for answer in (ours, theirs)), work.name


def race(work, with_others):
    name, peer = ("CP-SAT", cpsat) if work.kind in cpsat.MODELS else ("CaDiCaL", cadical)
    runners = (solve, peer.solve) if work.task == "solve" else (lambda *p: count(*p, limit=2), peer.count_to_two)
    times = ([], [])
    # A full collection would walk all the puzzles and libraries, on the clock of whichever solver happened to start it.
    gc.collect()
    gc.freeze()
    for index, puzzle in enumerate(work.puzzles):
        answers = []
        for runner, seconds in zip(runners, times):
            if index == 0:
                runner(work.kind, puzzle)  # imports, and a session's first tables
            answer, elapsed = timed(runner, work.kind, puzzle)
            answers.append(answer)
            seconds.append(elapsed)
        check(work, puzzle, *answers)
    others = [plain(work), qqwing(work)] if with_others and work.task == "solve" else []
    return Row(work.name, times[0], name, times[1], "; ".join(filter(None, others)))


def plain(work):
    """Our plain CLP(FD) model, on the first few puzzles."""
    seconds, stopped = [], 0
    solve_plainly = functools.partial(solve, work.kind, model="plain", timeout=PLAIN_SECONDS)
    for puzzle in work.puzzles[:PLAIN_PUZZLES]:
        try:
            answer, elapsed = timed(solve_plainly, puzzle)
            check(work, puzzle, answer, solve(work.kind, puzzle))
        except (PrologTimeout, PrologResourceError):
            stopped, elapsed = stopped + 1, PLAIN_SECONDS
        seconds.append(elapsed)
    return f"plain {'> ' * bool(stopped)}{1000 * sum(seconds) / len(seconds):,.0f}"


def qqwing(work):
    """The native limit: one process solves the whole set."""
    if work.kind != "sudoku" or len(work.puzzles[0]) != 9 or "impossible" in work.name or not shutil.which("qqwing"):
        return ""
    text = "".join("".join(str(value) for row in puzzle for value in row) + "\n" for puzzle in work.puzzles)
    started = time.perf_counter()
    lines = subprocess.run(["qqwing", "--solve", "--one-line"], input=text, capture_output=True, text=True).stdout
    elapsed = time.perf_counter() - started
    for puzzle, line in zip(work.puzzles, lines.splitlines(), strict=True):
        answer = [list(map(int, line[at : at + 9])) for at in range(0, 81, 9)] if line.isdigit() else None
        check(work, puzzle, answer, solve("sudoku", puzzle))
    return f"qqwing {1000 * elapsed / len(work.puzzles):.2f}"
