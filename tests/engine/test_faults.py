"""Processes, signals, caches and disks that go wrong for real."""

import asyncio
import os
import shlex
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pybridge import PrologExit, solve

from support import PYSOLVE, Terminal, pysolve_process, python, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these look at /proc")
EMPTY_SUDOKU = "0" * 81


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children(pid):
    return [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def start(*command):
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_importing_starts_nothing():
    code = """
        import os, sys
        from pybridge import *
        print("pyswip" in sys.modules, repr(open(f"/proc/self/task/{os.getpid()}/children").read()))
    """
    assert python(code).stdout == "False ''\n"


def test_the_worker_is_killed_in_mid_query(session):
    session.consult(text="fact(1).")
    threading.Timer(0.2, os.kill, (session.call("current_prolog_flag", "pid"), signal.SIGKILL)).start()
    with pytest.raises(PrologExit, match="SIGKILL"):
        session.once("repeat, fail")
    assert session.call("fact") == 1


@pytest.mark.parametrize("goal", ["repeat, fail", "sig_atomic((repeat, fail))"])
def test_the_worker_dies_with_its_parent(goal):
    code = f"from pybridge import Prolog; Prolog().once('current_prolog_flag(pid, P), writeln(P), {goal}')"
    with start(sys.executable, "-c", code) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        parent.kill()
    wait_until(lambda: not is_running(worker))


def test_ctrl_c_costs_one_exception():
    code = """from pybridge import Prolog
prolog = Prolog()
try: prolog.once("assertz(kept), writeln(started), repeat, fail")
except KeyboardInterrupt: print(prolog.holds("kept"))"""
    with start(sys.executable, "-c", code) as program:
        assert program.stdout.readline() == "started\n"
        program.send_signal(signal.SIGINT)
        assert program.communicate(timeout=30) == ("True\n", "")


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_in_a_batch(tmp_path, jobs):
    (tmp_path / "many.txt").write_text((EMPTY_SUDOKU + "\n") * 100_000)
    with start(PYSOLVE, "sudoku", "--json", "-j", jobs, tmp_path / "many.txt") as command:
        assert '"solved"' in command.stdout.readline()
        workers = children(command.pid)
        command.send_signal(signal.SIGINT)
        assert command.communicate(timeout=30)[1] == "pysolve: interrupted\n"
    assert command.returncode == 130 and workers
    wait_until(lambda: not any(map(is_running, workers)))


@pytest.mark.slow
def test_a_long_search_shows_that_it_works_and_stops():
    with Terminal("count", "sudoku", EMPTY_SUDOKU) as terminal:
        terminal.expect("counting: ")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("interrupted")
        assert terminal.process.wait(30) == 130


@pytest.mark.parametrize("arguments", [f"sudoku --all {EMPTY_SUDOKU}", "query 'repeat, writeln(y), fail'"])
def test_head(arguments):
    result = subprocess.run(
        f"{shlex.quote(PYSOLVE)} {arguments} | head -1", shell=True, capture_output=True, timeout=60
    )
    assert (result.stdout.count(b"\n"), result.stderr) == (1, b"")


def test_a_full_disk_for_output():
    with open("/dev/full", "w") as full:
        result = subprocess.run([PYSOLVE, "hashi", "2 0 2"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "pysolve: No space left on device\n")


def solves_with_cache(folder, **options):
    result = pysolve_process("sudoku", "--json", "..3.4......1.2..", env={"PYSOLVE_CACHE_DIR": str(folder)}, **options)
    return (result.returncode, result.stderr, '"solved"' in result.stdout) == (0, "", True)


@pytest.mark.slow
def test_two_first_runs_at_once_and_a_damaged_cache(tmp_path):
    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(solves_with_cache, [tmp_path] * 2))
    assert solves_with_cache(tmp_path)
    files = sorted(tmp_path.glob("*.qlf"))
    stamps = [file.stat().st_mtime_ns for file in files]
    assert any("clpfd" in file.name for file in files)
    assert solves_with_cache(tmp_path) and stamps == [file.stat().st_mtime_ns for file in files]
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:200] + data[:199:-1], lambda data: b""):
        for file in files:
            file.write_bytes(damage(file.read_bytes()))
        assert solves_with_cache(tmp_path)


def test_a_stale_cache(installed_copy):
    def answer():
        code = "from pybridge import course; print(course.cria_ponte((1, 1), (1, 3)))"
        return python(code, cwd=installed_copy).stdout

    assert answer() == "ponte((1,1),(1,3))\n"
    source = installed_copy / "prolog/course/projeto.pl"
    times = source.stat()
    source.write_text(source.read_text().replace("ponte(First, Second)", "ponte(Second, First)"))
    os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert answer() == "ponte((1,3),(1,1))\n"


def test_autoloading_in_a_transaction_does_not_spoil_the_cache(tmp_path):
    code = "from pybridge import Prolog; print(Prolog().once('transaction(empty_heap(_))'))"
    for _ in range(2):
        result = python(code, env={"PYSOLVE_CACHE_DIR": str(tmp_path)})
        assert (result.stdout, result.stderr) == ("{}\n", "")
    assert not list(tmp_path.glob("heaps*"))


@pytest.mark.slow
def test_a_cache_that_cannot_be_written(tmp_path, read_only, full_disk):
    assert solves_with_cache("/dev/null/cache")
    assert solves_with_cache(tmp_path, preexec_fn=full_disk)
    assert solves_with_cache(tmp_path, preexec_fn=read_only(tmp_path))


@pytest.mark.slow
def test_odd_paths_in_the_c_locale(tmp_path):
    folder = tmp_path / 'João\'s "folder" $HOME [1]'
    folder.mkdir()
    (folder / "ação.pl").write_text(":- [outro].\n", encoding="utf-8")
    (folder / "outro.pl").write_text("size(N) :- atom_length('ação', N).\n", encoding="utf-8")
    (folder / "pão.txt").write_text("2 0 2\n")
    env = {"LC_ALL": "C", "PYSOLVE_CACHE_DIR": str(folder / "cache")}
    assert pysolve_process("query", "-f", folder / "ação.pl", "size(N), X = 'é'", env=env).stdout == "N = 4, X = é.\n"
    assert pysolve_process("hashi", folder / "pão.txt", env=env).stdout == "2═══2\n"
    assert pysolve_process("hashi", folder / "pão.txt", env={"PYTHONIOENCODING": "ascii"}).stdout == "2===2\n"


def test_the_users_init_file_is_skipped(tmp_path):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog/init.pl").write_text(":- writeln(hello), halt.\n")
    assert pysolve_process("query", "true", env={"XDG_CONFIG_HOME": str(tmp_path)}).stdout == "true.\n"


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "env, words", [({"SWI_HOME_DIR": "/"}, "SWI_HOME_DIR"), ({"PATH": ""}, "Install it with: ")], ids=["home", "absent"]
)
@pytest.mark.parametrize("arguments", [["doctor"], ["hashi", "2 0 2"], ["count", "hashi", "2 0 2"]])
def test_no_usable_prolog(env, words, arguments):
    if "PATH" in env and Path(PYSOLVE).with_name("swipl").exists():
        pytest.skip("a swipl beside Python is found whatever PATH is")
    result = pysolve_process(*arguments, env=env)
    assert result.returncode == 3 and words in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.slow
def test_after_fork():
    code = """
        import os
        from pybridge import Prolog, solve
        prolog = Prolog()
        prolog.consult(text="fact(1).")
        solve("hashi", [[1, 1]])
        if os.fork() == 0:
            print(prolog.call("fact"), solve("hashi", [[2, 2]]))
            raise SystemExit
        os.wait()
        print(prolog.call("fact"), solve("hashi", [[1, 1]]))
    """
    result = python(code)
    assert (result.stdout, result.stderr) == ("1 [[[1, 1], [1, 2], 2]]\n1 [[[1, 1], [1, 2], 1]]\n", "")


def test_from_threads_and_asyncio(session):
    def work(n):
        total = sum(answer["X"] for answer in session.query("between(1, N, X)", N=n))
        return total, solve("hashi", [[n % 2 + 1] * 2])[0][2]

    async def gather():
        return await asyncio.gather(*(asyncio.to_thread(work, n) for n in range(40)))

    assert asyncio.run(gather()) == [(n * (n + 1) // 2, n % 2 + 1) for n in range(40)]


@pytest.mark.slow
def test_hundreds_of_sessions_leave_nothing_behind():
    code = """
        import os
        from pybridge import Prolog
        before = os.listdir("/proc/self/fd")
        for number in range(300):
            prolog = Prolog()
            if number % 10 == 0:
                assert prolog.once("true")
            if number % 3:  # the others are left to the garbage collector
                prolog.close()
        del prolog
        print(os.listdir("/proc/self/fd") == before, repr(open(f"/proc/self/task/{os.getpid()}/children").read()))
    """
    assert python(code).stdout == "True ''\n"


@pytest.mark.slow
def test_memory_stays_flat(session):
    def resident_pages():
        for _ in range(1500):
            session.once("Out = In", In=[[1, 2, 3] * 100] * 10)
            next(session.query("between(1, inf, _)"))
        return int(Path(f"/proc/{session.call('current_prolog_flag', 'pid')}/statm").read_text().split()[1])

    first = resident_pages()
    assert resident_pages() - first < 500
