"""What many tests need: the command, and the outside data. The other files here serve tests of several folders."""

import contextlib
import json
import os
import select
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from pybridge import cli

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
PYSOLVE = str(Path(sys.executable).with_name("pysolve"))
is_full_run = False  # conftest.py sets this before any test file is imported


def how_many(quick, full):
    """The number of rounds of a seeded test, which is larger with --full."""
    return full if is_full_run else quick


def default_options():
    """For tests of marks, which confinement does not change. It takes time, so they have it only with --full."""
    return {} if is_full_run else {"confine": False}


def shared(name):
    """A file of the outside data, which lies beside the checkout. Without it the test is skipped."""
    if not (SHARED / name).exists():
        pytest.skip(f"no shared/{name} beside the checkout")
    return SHARED / name


def pysolve(*arguments, input=None, cwd="."):
    """Run the command in this process, which saves starting Python and shares the sessions of the solvers."""
    with pytest.MonkeyPatch.context() as patch, open(os.devnull, "rb") as no_input:
        patch.chdir(cwd)
        stdin = no_input if input is None else input
        result = CliRunner().invoke(cli.pysolve, list(map(str, arguments)), stdin, catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def pysolve_process(*arguments, input=None, env=None, **options):
    """Run the installed command, for a test of what belongs to a process: its environment, limits or start."""
    if input is None:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        [PYSOLVE, *map(str, arguments)],
        input=input,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def elements(svg, name, **attributes):
    found = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}" + name)
    return [one for one in found if all(one.get(key.replace("_", "-")) == value for key, value in attributes.items())]


def python(code, *arguments, env=None, **options):
    """Run a program in a Python of its own."""
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=300, **options)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Terminal:
    """The command on a real pseudo-terminal."""

    def __init__(self, *arguments, env=None):
        self.ours, theirs = os.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
        command = [PYSOLVE, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.ours)

    def type(self, text):
        os.write(self.ours, text.encode())

    def expect(self, text):
        """What is shown up to and including `text`."""
        while text.encode() not in self.unread:
            assert select.select([self.ours], [], [], 30)[0], f"no {text!r} in {self.unread!r}"
            self.unread += os.read(self.ours, 65536)
        before, found, self.unread = self.unread.partition(text.encode())
        return (before + found).decode()

    def everything(self):
        """All that is shown until the command ends."""
        with contextlib.suppress(OSError):  # how Linux says that the other side has closed
            while data := os.read(self.ours, 65536):
                self.unread += data
        return self.unread.decode()
