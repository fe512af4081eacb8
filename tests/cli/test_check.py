"""`pysolve check`, as a student and a teacher run it."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from support import PYSOLVE, json_lines, pysolve, pysolve_process
from support.projects import changed, source, write

ONLY = ("--only", "cria_ponte")
MARKUP = "<img src=x onerror=document.title=1>"
HOSTILE_NAME = f"=cmd()&{MARKUP}\x1b[2J.pl"
WRONG = f"cria_ponte(P, Q, ponte(P,Q)) :- write('{MARKUP}\\e[31m\\0\\]]>').\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, terminals or file names")


@pytest.fixture(scope="module")
def marked_class(tmp_path_factory):
    """A folder with a sound project, a hostile one and one that halts; and the run that checked it."""
    folder = tmp_path_factory.mktemp("class")
    write(folder, source("% ç\n"), "turma/aluno2/projeto.pl")
    write(folder, ":- halt.", "turma/aluno10/projeto.pl")
    write(folder, "mat_ref(_, _, _).", "turma/aluno2/codigo_comum.pl")
    write(folder, "", "turma/aluno3.zip")
    write(folder, WRONG, HOSTILE_NAME)
    outputs = ("--csv", "marks.csv", "--junit", "junit.xml", "--html", "report.html")
    return folder, pysolve("check", "turma", HOSTILE_NAME, *ONLY, "-j", 3, "-v", *outputs, cwd=folder)


def test_a_whole_project(tmp_path):
    write(tmp_path, source(**changed("posicoes_entre", "max(A,B) - 1", "max(A,B) - 2")))
    result = pysolve("check", "projeto.pl", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    table, failures = result.stdout.split("\n\nFailures\n")
    assert len(table.splitlines()) == 18
    assert table.count("because of posicoes_entre") == 4
    assert table.endswith("/16")
    assert failures.count("goal  ") == 1
    assert "differs   item 1: expected (1,2), got nothing" in failures


def test_json_follows_the_contract(tmp_path):
    write(tmp_path, source("p(Sozinha).\n"))
    result = pysolve("check", "projeto.pl", "nenhum.pl", *ONLY, "--seed", 5, "--json", cwd=tmp_path)
    found, absent = json_lines(result)
    assert (found["file"], found["score"], found["max_score"], found["notes"]) == ("projeto.pl", 0.5, 0.5, [])
    assert [(one["kind"], one["marks"], one["lines"]) for one in found["penalties"]] == [("warnings", 2, [2])]
    assert {(test["predicate"], test["source"], test["status"]) for test in found["tests"]} == {
        ("cria_ponte", "example", "passed"),
        ("cria_ponte", "generated", "passed"),
    }
    assert (absent["file"], absent["score"], absent["tests"]) == ("nenhum.pl", 0, [])
    assert (result.returncode, result.stderr) == (2, "pysolve: nenhum.pl: No such file or directory\n")


@pytest.mark.slow
def test_a_penalty_fails_only_when_strict(tmp_path):
    path = write(tmp_path, source("% ç\n"))
    assert [pysolve("check", path, *ONLY, *strict).returncode for strict in ((), ("--strict",))] == [0, 1]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["projeto.pl", "--only", "cria_pontes"], "did you mean cria_ponte?"),
        (["projeto.pl", "--suite", "projeto.pl"], "no tests found"),
        (["projeto.pl", "--suite", "nenhuma"], "nenhuma: No such file"),
        (["projeto.pl", "--suite", "vazia", "--seed", "1"], "--seed is for the built-in tests"),
        (["projeto.pl", "--csv", "projeto.pl"], "projeto.pl is an input of this command"),
        (["projeto.pl", "--html", "nenhuma/a.html"], "its folder does not exist"),
        (["projeto.pl", "--timeout", "nan"], "--timeout"),
        (["vazia"], "there is no project"),
    ],
)
def test_bad_usage(tmp_path, arguments, words):
    write(tmp_path, source())
    (tmp_path / "vazia").mkdir()
    result = pysolve("check", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_an_infinite_timeout_is_no_limit(tmp_path):
    result = pysolve("check", write(tmp_path, WRONG), *ONLY, "--timeout", "inf")
    assert (result.returncode, result.stderr) == (1, "")
    assert "wrong answer" in result.stdout


def test_without_prolog(tmp_path):
    result = pysolve_process("check", write(tmp_path, source()), env={"SWI_HOME_DIR": str(tmp_path)})
    assert (result.returncode, len(result.stderr.splitlines())) == (3, 1)


@posix_only
def test_a_class_on_the_terminal(marked_class):
    _, result = marked_class
    assert result.returncode == 1
    header, *rows, _, total = result.stdout.splitlines()[-6:]
    assert header.split()[:3] == ["File", "Score", "Penalty"]
    assert rows[0].split() == ["turma/aluno2/projeto.pl", "0.5/0.5", "-3", "penalties", "(non_ascii)"]
    assert "line 1: halt is called" in rows[1]
    assert total.startswith("1 of 3 passed")
    assert "\\x1b[31m" in result.stdout
    assert all(line.isprintable() for line in result.stdout.split("\n"))
    assert result.stderr.splitlines() == [
        "pysolve: left out (handed out by the course): turma/aluno2/codigo_comum.pl",
        "pysolve: left out (not a .pl file): turma/aluno3.zip",
    ]


@posix_only
def test_the_gradebook(marked_class):
    with open(marked_class[0] / "marks.csv", newline="") as file:
        sound, halting, hostile = csv.DictReader(file)
    assert [sound[key] for key in ("score", "max_score", "penalty", "cria_ponte")] == [
        "0.5",
        "0.5",
        "3",
        "0.5",
    ]
    assert (halting["score"], halting["cria_ponte"]) == ("0", "0")
    assert hostile["file"].startswith("'=cmd()")


@posix_only
def test_junit(marked_class):
    root = ElementTree.parse(marked_class[0] / "junit.xml").getroot()
    counts = [[suite.get(count) for count in ("tests", "failures", "errors")] for suite in root]
    assert counts == [["4", "0", "0"], ["1", "0", "1"], ["4", "3", "0"]]
    assert MARKUP in root[2].get("name")
    assert MARKUP in root.find(".//failure").text


@pytest.mark.slow
@posix_only
def test_the_page_in_a_browser(marked_class, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((marked_class[0] / "report.html").as_uri())
    assert page.locator("#summary tbody tr").count() == 3
    assert (len(requests), page.locator("img, script").count(), page.title()) == (1, 0, "pysolve check")
    page.locator("#summary a").last.click()
    assert MARKUP in page.locator(":target h2").inner_text()
    assert MARKUP in page.locator(":target pre").first.inner_text()
    row = page.locator("#file-1 td", has_text="cria_ponte")
    assert not row.is_visible()
    page.locator("#file-1 summary").click()
    assert row.is_visible()


@pytest.mark.slow
@posix_only
def test_a_progress_bar_shows_on_a_terminal(tmp_path):
    path = write(tmp_path, source(":- sleep(2).\n"))
    ours, theirs = os.openpty()
    command = [PYSOLVE, "check", path, path, *ONLY, "--json"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, timeout=120).stdout
    shown = os.read(ours, 65536)
    os.close(ours), os.close(theirs)
    assert b"checking: " in shown
    assert [json.loads(line)["passed"] for line in printed.splitlines()] == [True, True]


@pytest.mark.slow
@posix_only
def test_ctrl_c_leaves_no_worker_and_no_scratch_folder(tmp_path):
    (tmp_path / "scratch").mkdir()
    waits = f":- current_prolog_flag(pid, P), tell('{tmp_path}/pid'), write(P), told, sleep(1000).\n"
    path = write(tmp_path, waits)
    process = subprocess.Popen(
        [PYSOLVE, "check", path, path, path, "-j", "1", "--timeout", "1000", "--no-confine"],
        stderr=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(tmp_path / "scratch")},
    )
    while process.poll() is None and not ((tmp_path / "pid").exists() and (tmp_path / "pid").read_text()):
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == b"pysolve: interrupted\n"
    assert process.returncode == 130
    assert not list((tmp_path / "scratch").iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
