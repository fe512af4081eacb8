"""What Windows and macOS do differently, where Linux can show its cause; and the signals that end a command."""

import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from pybridge.engine.installation import find_installation

from support import PYSOLVE, ROOT, pysolve_process, python, wait_until


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_a_prolog_in_an_accented_folder(tmp_path):
    real, home = find_installation(), tmp_path / "João" / "swipl"
    home.parent.mkdir()
    home.symlink_to(real.home)
    report = f'PLBASE="{home}";\r\nPLVERSION="90004";\r\nPLLIBSWIPL="{real.library}";\r\n'
    (tmp_path / "report").write_bytes(report.encode())
    program(tmp_path / "bin/swipl", f"cat {shlex.quote(str(tmp_path / 'report'))}")
    env = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "SWI_HOME_DIR": "", "LIBSWIPL_PATH": ""}
    result = pysolve_process("query", "X = 1, current_prolog_flag(home, Home)", env=env)
    assert (result.returncode, result.stderr) == (0, "") and "X = 1" in result.stdout


def test_click_does_not_expand_a_goal():
    # click asks `os.name` whether to expand, so it is shown Windows' answer.
    code = """
        import os, types, click.core
        click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
        from pybridge.__main__ import main
        main()
    """
    assert python(code, "query", "X = '$PATH'").stdout == "X = '$PATH'.\n"


@pytest.mark.parametrize("file, status", [(None, 0), ("a?b.svg", 2)])
def test_a_closed_pipe_on_windows_is_no_error(file, status):
    code = f"""
        import errno, sys, click
        from pybridge import cli
        from pybridge.cli import doctor

        def write_as_windows_does(**_):
            sys.platform = "win32"
            raise OSError(errno.EINVAL, "Invalid argument", {file!r})

        doctor.doctor.callback = write_as_windows_does
        cli.main()
    """
    result = python(code, "doctor")
    assert (result.returncode, "Invalid argument" in result.stderr) == (status, bool(status))


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("bundle", ["SWI-Prolog.app", "swipl-win.app"])
def test_the_macos_bundle_is_found(bundle, tmp_path):
    swipl = tmp_path / "Applications" / bundle / "Contents/MacOS/swipl"
    program(swipl, f'exec {shlex.quote(shutil.which("swipl"))} "$@"')
    env = {"HOME": str(tmp_path), "PATH": str(tmp_path), "SWI_HOME_DIR": "", "LIBSWIPL_PATH": ""}
    assert pysolve_process("query", "X = 1", env=env).stdout == "X = 1.\n"
    script = (
        f"root=/nowhere; . {shlex.quote(str(ROOT / 'scripts/setup.sh'))}; extend_path; has_prolog && command -v swipl"
    )
    assert subprocess.run(["/bin/sh", "-c", script], env=env, capture_output=True, text=True).stdout == f"{swipl}\n"


def slow_check(tmp_path, **options):
    """A `pysolve check` that is busy in a scratch folder, and the folder that holds it."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "project.pl").write_text("wait :- open(started, write, S), close(S), sleep(60).\n")
    (tmp_path / "suite.plt").write_text(":- begin_tests(u).\ntest(t) :- wait.\n:- end_tests(u).\n")
    command = [PYSOLVE, "check", "project.pl", "--suite", "suite.plt", "--timeout", "100"]
    env = {**os.environ, "TMPDIR": str(scratch)}
    process = subprocess.Popen(
        command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    wait_until(lambda: any("started" in files for _, _, files in os.walk(scratch)))
    return process, scratch


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_scratch_folder(number, tmp_path):
    process, scratch = slow_check(tmp_path)
    process.send_signal(number)
    process.send_signal(number)
    _, complaints = process.communicate(timeout=30)
    assert (process.returncode, complaints, list(scratch.iterdir())) == (128 + number, b"", [])


@pytest.mark.slow
def test_nohup_is_respected(tmp_path):
    process, _ = slow_check(tmp_path, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)
    assert process.returncode == 128 + signal.SIGTERM


def test_a_save_that_is_killed_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "game.txt").write_text("old")
    code = """
        import os, signal
        from pybridge.files import write_atomically

        def pieces():
            yield "new" * 10_000
            os.kill(os.getpid(), signal.SIGKILL)

        write_atomically("game.txt", pieces())
    """
    assert python(code, cwd=tmp_path).returncode == -signal.SIGKILL
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("game.txt", "old")]


def test_a_frozen_program_never_starts_itself(tmp_path):
    program(tmp_path / "frozen", "touch started")
    code = """
        import sys
        from pybridge import Prolog, PrologNotFound
        sys.frozen, sys.executable = True, "./frozen"
        try:
            print(Prolog().once("X = 1"))
        except PrologNotFound as error:
            print(error)
    """
    for named, words in (("", "PYSOLVE_PYTHON"), ("./frozen", "PYSOLVE_PYTHON"), (sys.executable, "{'X': 1}")):
        assert words in python(code, cwd=tmp_path, env={"PYSOLVE_PYTHON": named}).stdout
    assert not (tmp_path / "started").exists()
