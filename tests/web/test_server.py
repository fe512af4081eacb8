"""The command, and what its server accepts and refuses."""

import base64
import contextlib
import json
import os
import random
import re
import signal
import sys

import psutil
import pytest

from oracles import hashi
from support import ROOT, pysolve, python, wait_until
from support.serving import EMPTY, Server

SUDOKU = {"kind": "sudoku", "rows": [[0, 0, 3, 0], [4, 0, 0, 0], [0, 0, 0, 1], [0, 2, 0, 0]]}
MOVE = {"where": [[1, 1]], "value": 2}
SLOW = json.dumps({"kind": "sudoku", "size": "25", "level": "hard"})


def test_it_listens_on_loopback_only(server):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", server.address)
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", server.port)]


def test_it_answers_only_its_own_name_and_origin(server):
    own, named = f"127.0.0.1:{server.port}", f"localhost:{server.port}"
    for path, body in (("/", None), ("/api/start", "{}")):
        for host in (own, named):
            assert server.fetch(path, body, {"Host": host, "Origin": f"http://{host}"})[0] == 200
        for host in (f"other.test:{server.port}", "127.0.0.1:1", f"127.0.0.1.other.test:{server.port}"):
            assert server.fetch(path, body, {"Host": host})[0] == 403
        for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"https://{own}"):
            assert server.fetch(path, body, {"Origin": origin})[0] == 403
    assert server.fetch("/api/start", "{}", {"Content-Type": "text/plain"})[0] == 415
    assert server.fetch("/../app.py")[0] == 404
    with contextlib.closing(server.send("/")) as connection:
        assert "default-src 'self'" in connection.getresponse().headers["Content-Security-Policy"]


def test_a_path_is_not_opened_and_a_goal_is_not_run(server, tmp_path):
    there, missing = ROOT / "puzzles_publicos/sudoku.txt", ROOT / "puzzles_publicos/sudoki.txt"
    for text in (there, missing):
        status, reply = server.ask("read", kind="sudoku", text=str(text))
        assert status == 400 and "file" not in reply["error"]
    assert server.ask("resume", puzzle={"kind": "sudoku", "rows": str(there)}, position=EMPTY)[0] == 400
    goal = f":- open('{tmp_path / 'made'}', write, _)."
    assert server.ask("read", kind="sudoku", text=goal)[0] == 400
    assert server.ask("read", kind="sudoku", text="1" + "." * 15, options={"constraints": goal})[0] == 400
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("action", "request_", "message"),
    [
        ("read", {"kind": "chess", "text": "1"}, "not a kind of puzzle"),
        ("read", {"kind": "hashi", "text": ""}, "the input is empty"),
        ("read", {"kind": "hashi", "text": "2 0 2\n0 0 0\n1 \ud800 1"}, "line 3, column 3"),
        ("read", {"kind": "hashi", "text": "[[1,0,1]]", "number": 3}, "the last one is number 1"),
        ("read", {"kind": "hashi", "file": base64.b64encode(b"%PDF-1.4").decode()}, "this is a document"),
        ("read", {"kind": "hashi", "file": "é"}, "base 64"),
        ("read", {"kind": "towers", "text": "T" + "." * 100}, "the page's limit is 100 x 100"),
        ("generate", {"kind": "sudoku", "size": "7"}, "the sizes are"),
        ("play", {"position": EMPTY}, '"puzzle"'),
        ("play", {"puzzle": SUDOKU | {"box": [3, 2]}, "position": EMPTY}, "boxes"),
        ("play", {"puzzle": SUDOKU | {"rows": []}, "position": EMPTY}, "empty"),
        ("play", {"puzzle": SUDOKU, "position": EMPTY, "move": MOVE | {"value": "halt"}}, "not a whole number"),
        ("play", {"puzzle": SUDOKU, "position": EMPTY, "move": MOVE | {"where": [[9, 9]]}}, "(9,9)"),
        ("play", {"puzzle": SUDOKU, "position": EMPTY, "pencil": {"cell": [1, 1], "values": [5]}}, "pencil marks"),
        ("finish", {"puzzle": {"kind": "hashi", "rows": [[3, 0, 3]]}, "position": EMPTY}, "no solution"),
    ],
)
def test_a_bad_request_gets_a_message(server, action, request_, message):
    status, reply = server.ask(action, **request_)
    assert status == 400 and message in reply["error"]


def test_a_request_must_be_a_small_json_object(server):
    assert [server.fetch("/api/start", body)[0] for body in ("[]", "{", "[" * 100_000)] == [400] * 3
    status, reply = server.ask("read", kind="hashi", text=" " * 2_000_000)
    assert status == 413 and "2 MB" in reply["error"]


def test_a_sudoku_keeps_its_own_boxes(server):
    rows = ["1 . | . . | . .", *[". . | . . | . ."] * 2, "----+-----+----", *[". . | . . | . ."] * 3]
    puzzle = server.ask("read", kind="sudoku", text="\n".join(rows))[1]["puzzle"]
    for cell, is_in_the_box in (([3, 2], True), ([2, 3], False)):
        view = server.ask("play", puzzle=puzzle, position=EMPTY, move={"where": [cell], "value": 1})[1]
        assert bool(view["faults"]) == is_in_the_box


def test_every_pair_of_neighbours_can_be_bridged_even_wrongly(server):
    rng = random.Random(1)
    for grid in (hashi.random_puzzle(rng) for _ in range(20)):
        board = server.ask("read", kind="hashi", text=json.dumps(grid))[1]["board"]
        assert sorted(tuple(map(tuple, place["where"])) for place in board["places"]) == sorted(hashi.pairs(grid))


def busy_worker(server):
    """The Prolog process that is working on a slow request."""

    def find():
        return next((worker for worker in server.workers() if worker.cpu_percent(0.1) > 0), None)

    return wait_until(find)


@pytest.mark.slow
def test_slow_work_holds_up_nothing_and_ends_when_it_is_not_wanted():
    with Server() as server:
        assert server.ask("play", puzzle=SUDOKU, position=EMPTY)[0] == 200
        with contextlib.closing(server.send("/api/generate", SLOW)):
            worker = busy_worker(server)
            assert server.ask("play", puzzle=SUDOKU, position=EMPTY, move=MOVE)[1]["position"]["values"] == [MOVE]
            assert worker.is_running()
        wait_until(lambda: not worker.is_running())
        with contextlib.closing(server.send("/api/generate", SLOW)):
            worker = busy_worker(server)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 130
        assert not worker.is_running()


@pytest.mark.slow
def test_the_time_limits():
    with Server(limits={"GENERATE_SECONDS": 0.3, "UPLOAD_SECONDS": 1}) as server:
        status, text = server.fetch("/api/generate", SLOW)
        assert status == 503 and "limit of 0.3 seconds" in text
        assert server.fetch("/api/start", "{", {"Content-Length": "2"})[0] == 408
        assert server.ask("play", puzzle=SUDOKU, position=EMPTY)[0] == 200


def test_it_opens_a_browser(tmp_path):
    program = tmp_path / "browser"
    program.write_text(f'#!{sys.executable}\nimport sys\nopen("{tmp_path}/opened", "w").write(sys.argv[1])\n')
    program.chmod(0o755)
    with Server(browser=True, env={**os.environ, "BROWSER": str(program)}) as server:
        wait_until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text() == server.address)


def test_the_command_refuses_with_one_message(server):
    for arguments, message in (
        (["--port", server.port], f"cannot listen on port {server.port}"),
        (["hashi", "[[9,0,1]]", "--port", 0], "an island takes 1 to 8 bridges"),
        (["hashi", "--port", 0], "KIND needs a PUZZLE"),
    ):
        result = pysolve("web", *arguments, "--no-browser")
        assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_without_the_extra():
    program = "import sys; sys.modules['starlette'] = None; from pybridge.__main__ import main; main()"
    result = python(program, "web", "--port", 0, "--no-browser")
    assert result.returncode == 3
    assert result.stderr == 'pysolve: the page needs the "web" extra: pip install "pysolve-prolog[web]"\n'
