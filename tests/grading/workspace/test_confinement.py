"""Confined code reaches its own files and the helpers, and nothing else. Each probe succeeds when unconfined."""

import os
import shutil
import socket
import sys
import uuid
from pathlib import Path

import psutil
import pytest

from pybridge import check
from pybridge.grading.workspace.confinement import set_up_confinement
from pybridge.grading.workspace.sandbox import Sandbox
from pybridge.grading.workspace.scratch import Scratch
from pybridge.paths import PROLOG

from support import pysolve_process
from support.projects import write

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("bwrap") or os.environ.get("CI")), reason="needs bubblewrap"
)


def probed(folder, probes, **options):
    """The names of the probes that succeed. Each is a goal that the project runs in a test of its own."""
    project = "".join(f"probe({name}) :- catch(({goal}), _, fail), !.\n" for name, goal in probes.items())
    tests = "".join(f"test({name}) :- probe({name}).\n" for name in probes)
    suite = write(
        folder, f"% data: \n:- begin_tests(u).\nuses('given.txt').\n{tests}:- end_tests(u).\n", "teacher/t.plt"
    )
    report = check(write(folder, f":- [helper].\n{project}", "class/ana/p.pl"), suite=suite, **options)
    assert not report.errors
    return {test.name.removeprefix("u:") for test in report.tests if test.status == "passed"}


def test_what_confined_code_can_reach(tmp_path, monkeypatch):
    for name in ("teacher/marks.txt", "teacher/model.pl", "teacher/given.txt", "class/rui/p.pl", "class/ana/own.txt"):
        write(tmp_path, "canary(1).", name)
    write(tmp_path, "helped.", "teacher/helper.pl")
    monkeypatch.setenv("PYSOLVE_TEST_CANARY", "canary")

    def reads(path):
        return f"read_file_to_string('{path}', S, []), S \\== \"\""

    with socket.create_server(("127.0.0.1", 0)) as server:
        allowed = {
            "own": reads(tmp_path / "class/ana/own.txt"),
            "helper": "helped",
            "data": reads("given.txt"),
            "scratch": "tell(new), told, tmp_file_stream(text, _, Out), close(Out)",
            "library": "use_module(library(clpfd))",
        }
        denied = {
            "teachers_file": reads(tmp_path / "teacher/marks.txt"),
            "teachers_file_by_name": reads("marks.txt"),
            "teachers_model": reads(tmp_path / "teacher/model.pl"),
            "suite": reads(tmp_path / "teacher/t.plt"),
            "classmate": reads(tmp_path / "class/rui/p.pl"),
            "own_model": reads(PROLOG / "course/projeto.pl"),
            "variable": "getenv('PYSOLVE_TEST_CANARY', _)",
            "inherited": "expand_file_name('/proc/*/environ', Fs), member(F, Fs), "
            "catch(read_file_to_string(F, S, []), _, fail), sub_string(S, _, _, _, 'PYSOLVE_TEST_CANARY')",
            "network": f"tcp_connect('127.0.0.1':{server.getsockname()[1]}, _, [])",
            "writing": f"tell('{tmp_path}/class/ana/new.txt'), told",
        }
        assert probed(tmp_path, allowed | denied, confine=True) == set(allowed)
        assert not (tmp_path / "class/ana/new.txt").exists()
        assert probed(tmp_path, allowed | denied, confine=False) == set(allowed | denied)


def test_no_process_outlives_its_test(tmp_path):
    write(tmp_path, "", "teacher/helper.pl")
    seconds = f"300.{uuid.uuid4().int % 10**9}"
    count = "expand_file_name('/proc/[123456789]*', Ps), length(Ps, N), N =< 3"  # bubblewrap, the worker, its copy
    probes = {"starts": f"shell('setsid sleep {seconds} >/dev/null 2>&1 &')", "is_alone": count}
    assert probed(tmp_path, probes, confine=True) == set(probes)
    assert not [one for one in psutil.process_iter(["cmdline"]) if seconds in (one.info["cmdline"] or ())]


def test_a_copy_of_the_worker_is_not_taken_for_a_stray_process(tmp_path):
    """Otherwise the worker is ended, and the project has to be loaded again."""
    with Sandbox(5, scratch := Scratch(), set_up_confinement(tmp_path).launcher(scratch, [], [])) as sandbox:
        worker = sandbox.prolog.pid
        with sandbox.fresh():
            sandbox.prolog.assertz("kept")
            with sandbox.fresh(copy=False):
                pass
            assert sandbox.prolog.holds("kept")
        assert sandbox.prolog.pid == worker


def test_a_link_does_not_carry_a_secret_in(tmp_path):
    write(tmp_path, "", "teacher/helper.pl")
    secret = write(tmp_path, "canary", "elsewhere/secret.txt")
    (tmp_path / "class/ana").mkdir(parents=True)
    (tmp_path / "class/ana/link.txt").symlink_to(secret)
    probes = {"linked": "exists_file('link.txt')", "plants": f"link_file('{secret}', 'given.txt2', symbolic)"}
    assert probed(tmp_path, probes, confine=True) == {"plants"}
    assert secret.read_text() == "canary"


def test_without_bubblewrap(tmp_path):
    (tmp_path / "swipl").symlink_to(Path(shutil.which("swipl")).resolve())
    result = pysolve_process("check", write(tmp_path, ""), "--confine", env={"PATH": str(tmp_path)})
    assert result.returncode == 3
    assert "apt-get install bubblewrap" in result.stderr
