"""What time limits, Ctrl-C and lost workers cost."""

import contextlib
import os
import signal
import sys
import threading
from pathlib import Path

import psutil
import pytest

from pybridge import PrologError, PrologExit, PrologTimeout, Term

from support import how_many, python


def kill(session):
    psutil.Process(session.call("current_prolog_flag", "pid")).kill()
    with pytest.raises(PrologExit, match="asserted facts") as caught:
        session.once("sleep(9)")
    assert "asserted facts" not in caught.value.reason and "asserted facts" in caught.value.loss


def test_a_timeout_during_autoloading_loses_nothing(session):
    # Each goal autoloads another library, so each limit strikes at another point of a load.
    goals = [
        "numlist(1, 3, _)",
        "list_to_assoc([a-1], _)",
        "aggregate_all(max(_X), member(_X, [1]), _)",
        "list_to_heap([1-a], _)",
        "list_to_rbtree([a-1], _)",
        "vertices_edges_to_ugraph([a], [], _)",
        "random_between(1, 1, _)",
        "gensym(a, _)",
        "empty_nb_set(_)",
        "pairs_keys([a-1], _)",
        "call([_Y]>>true, 1)",
        "limit(1, true)",
    ]
    for number, goal in enumerate(goals, 1):
        with contextlib.suppress(PrologTimeout):
            session.once(goal, timeout=number * 0.0003)
        assert session.once(goal)


@pytest.mark.slow
def test_a_slow_library_is_waited_for(session, tmp_path):
    (tmp_path / "slow.pl").write_text(
        ":- module(slow, [slow/0]).\n:- get_time(T), repeat, get_time(U), sleep(0.01), U > T + 0.8, !.\nslow.\n"
    )
    session.consult(text=f":- {Term('autoload', (tmp_path / 'slow.pl').as_posix(), [Term('/', 'slow', 0)])}.")
    session.assertz("kept")
    with pytest.raises(PrologTimeout):
        session.once("slow", timeout=0.05)
    assert session.once("slow, kept")


def test_spare_interrupts_do_not_reach_later_calls(session):
    with pytest.raises(PrologTimeout):
        session.once("setup_call_cleanup(true, (repeat, fail), sleep(0.35))", timeout=0.1)
    assert [session.once("X = 1") for _ in range(3)] == [{"X": 1}] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="it needs an interval timer")
def test_ctrl_c_at_random_moments():
    """INTERRUPTS=2000 makes this the long form."""
    program = (Path(__file__).parent / "interrupted.py").read_text()
    result = python(program, os.environ.get("INTERRUPTS", how_many(100, 300)))
    assert (result.stdout, result.stderr) == ("nothing was lost\n", "")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_says_when_it_costs_the_worker(session):
    session.register(
        "press/0", lambda: threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start(), output=False
    )
    with pytest.warns(RuntimeWarning, match="restarted"), pytest.raises(KeyboardInterrupt, match="restarted"):
        session.once("sig_atomic((press, repeat, fail))")
    assert session.once("true")


def test_waiting_for_another_thread_counts_against_the_limit(session):
    started, released = threading.Event(), threading.Event()
    session.register("hold/0", lambda: started.set() or released.wait(20), output=False)
    other = threading.Thread(target=session.once, args=("hold",))
    other.start()
    started.wait()
    with pytest.raises(PrologTimeout, match="another thread"):
        session.once("true", timeout=0.1)
    released.set()
    other.join()
    assert session.once("true")


def test_a_new_worker_loads_files_in_their_last_order(session, tmp_path):
    (tmp_path / "a.pl").write_text(":- op(700, xfx, likes).\nwho(a).\n")
    (tmp_path / "b.pl").write_text("who(b).\nana likes rui.\n")
    for name in "aba":
        session.consult(tmp_path / name)
    kill(session)
    assert session.all("who(W), ana likes rui") == [{"W": "a"}]


@pytest.mark.parametrize("directive", ["include(part)", "ensure_loaded(part)"])
def test_a_new_worker_loads_the_old_text_of_nested_files(session, tmp_path, monkeypatch, directive):
    monkeypatch.chdir(tmp_path)
    Path("part.pl").write_text("part(old).\n")
    for _ in range(2):
        session.consult(text=f":- {directive}.", name="main")
    Path("part.pl").write_text("part(new).\n")
    monkeypatch.chdir(tmp_path.parent)
    kill(session)
    assert session.call("part") == "old"


def test_a_new_worker_names_a_nested_file_that_is_gone(session, tmp_path):
    (tmp_path / "part.pl").write_text("part(old).\n")
    (tmp_path / "main.pl").write_text(":- [part].\n")
    session.consult(tmp_path / "main.pl")
    (tmp_path / "part.pl").unlink()
    kill(session)
    for _ in range(2):
        with pytest.raises(PrologError, match=r"part\.pl could not be loaded"):
            session.once("true")
    session.reset()
    assert session.once("true")


def test_an_open_solutions_iterator_outlives_a_cancelled_batch():
    code = """
        from pybridge import solutions, solve_many
        found = solutions("sudoku", "0" * 16)
        next(found)
        batch = solve_many("sudoku", ["0" * 81] * 10_000, jobs=3)
        next(batch)
        batch.close()
        print(1 + sum(1 for _ in found))
    """
    assert python(code).stdout == "288\n"


def test_a_batch_leaves_few_workers():
    code = """
        import psutil
        from pybridge import solve_many
        list(solve_many("hashi", [[[1, 1]]] * 24, jobs=6))
        print(len(psutil.Process().children()))
    """
    assert python(code).stdout == "2\n"
