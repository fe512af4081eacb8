"""A real `pysolve web`, on a port of its own. The benchmark uses it too."""

import contextlib
import http.client
import json
import subprocess
import sys
import tempfile
from urllib.parse import urlsplit

import psutil

EMPTY = {"values": [], "marks": []}


class Server:
    """`limits` replaces some constants of `pybridge.web.limits`, so that a test need not wait for a minute."""

    def __init__(self, *arguments, port=0, limits=None, env=None, browser=False):
        program = (
            f"from pybridge.web import limits; vars(limits).update({limits or {}!r});"
            "from pybridge.__main__ import main; main()"
        )
        options = ["--port", str(port), *([] if browser else ["--no-browser"])]
        self._stderr = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "web", *map(str, arguments), *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=env,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.stderr()
        self.port = urlsplit(self.address).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)
        with self._stderr:
            assert "Traceback" not in self.stderr(), self.stderr()

    def stderr(self):
        self._stderr.seek(0)
        return self._stderr.read()

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def send(self, path, body=None, headers=None):
        """A connection on which the request has been sent, and the reply not yet read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def fetch(self, path, body=None, headers=None):
        with contextlib.closing(self.send(path, body, headers)) as connection:
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, action, **request):
        status, text = self.fetch(f"/api/{action}", json.dumps(request))
        return status, json.loads(text)
