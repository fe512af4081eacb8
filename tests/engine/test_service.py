"""The example of a service, under real servers."""

import asyncio
import contextlib
import json
import math
import socket
import subprocess
import sys

import psutil
import pytest

from support import ROOT, python, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the servers are handed a socket, and one forks")
SERVERS = {
    "uvicorn": "--fd {fd} --log-level warning service:app",
    "gunicorn": "--bind fd://{fd} --log-level warning --preload -w 2 -k uvicorn_worker.UvicornWorker service:app",
}
LARGE_PRIME = 2**89 - 1


@contextlib.contextmanager
def serving(server, folder, limit):
    for name in ("service.py", "factors.pl"):
        text = (ROOT / "examples/service" / name).read_text()
        (folder / name).write_text(text.replace("timeout=5", f"timeout={limit}"))
    with socket.create_server(("127.0.0.1", 0), backlog=2048) as listener:
        command = [sys.executable, "-m", server, *SERVERS[server].format(fd=listener.fileno()).split()]
        process = subprocess.Popen(command, cwd=folder, pass_fds=[listener.fileno()], stderr=subprocess.PIPE, text=True)
        try:
            yield listener.getsockname()[1]
        finally:
            started = psutil.Process(process.pid).children(recursive=True)
            process.terminate()
            complaints = process.communicate(timeout=60)[1]
    assert "Traceback" not in complaints
    wait_until(lambda: not any(each.is_running() for each in started))


async def get(port, number):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer):
        writer.write(f"GET /factors/{number} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


@pytest.mark.slow
@pytest.mark.parametrize("server", SERVERS)
def test_a_thousand_requests_at_once_after_some_that_are_cancelled(server, tmp_path):
    pytest.importorskip("uvicorn_worker" if server == "gunicorn" else "uvicorn")
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    numbers = range(10_000, 11_000)

    async def ask(port):
        assert await get(port, 84) == (200, {"Factors": [2, 2, 3, 7]})
        for _ in range(3):
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(get(port, LARGE_PRIME), 0.2)
        return await asyncio.gather(*(get(port, number) for number in numbers))

    # A goal that ran on after its client left would hold up the others for the whole of this limit.
    with serving(server, tmp_path, limit=600) as port:
        replies = asyncio.run(asyncio.wait_for(ask(port), 90))
    for number, (status, answer) in zip(numbers, replies):
        assert status == 200 and math.prod(answer["Factors"]) == number and all(map(is_prime, answer["Factors"]))


@pytest.mark.slow
def test_a_request_that_runs_out_of_time(tmp_path):
    with serving("uvicorn", tmp_path, limit=1) as port:
        assert asyncio.run(get(port, LARGE_PRIME)) == (504, {"error": "the time limit of 1 s ran out"})
        assert asyncio.run(get(port, 6)) == (200, {"Factors": [2, 3]})


def test_a_session_from_before_the_fork():
    code = """
        import asyncio, os
        from pybridge import AsyncProlog
        prolog = AsyncProlog()
        asyncio.run(prolog.consult(text="p(1)."))
        if child := os.fork():
            os.waitpid(child, 0)
        print(asyncio.run(asyncio.wait_for(prolog.call("p"), 30)))
    """
    assert python(code).stdout == "1\n1\n"
