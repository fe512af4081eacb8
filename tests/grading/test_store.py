"""A folder of marks never loses a result, and no command overwrites a user's other work."""

import json
import random
import shutil
import signal
import subprocess
import sys

import pytest

from pybridge import CheckError, mark

from support import PYSOLVE, pysolve, wait_until
from support.classes import COUNTS, DOUBLE, SOUND, SUITE, csv_bytes, moodle_zip, read_csv, worksheet_rows, write_all

STUDENTS = {("Ana", 1): {"p.pl": SOUND}, ("Bia", 2): {"p.pl": COUNTS + "spare(Unused)."}, ("Rui", 3): {"p.pl": DOUBLE}}
MARK = ("mark", "class.zip", "--suite", "course/t.plt", "-o", "out", "--moodle", "w.csv", "--no-confine")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def grades(folder):
    records = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    return {record["student"]: record["grade"] for record in records}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    files = {"course/t.plt": ":- [data].\n" + SUITE, "course/data.pl": "item(1).", "given/data.pl": "item(1)."}
    files |= {"class.zip": moodle_zip(STUDENTS), "w.csv": csv_bytes(worksheet_rows(STUDENTS))}
    folder = write_all(tmp_path_factory.mktemp("first"), files)
    assert pysolve(*MARK, cwd=folder).returncode == 0
    return folder


@pytest.fixture
def term(first_run, tmp_path, monkeypatch):
    """A copy of the folder after a whole run, as the current folder."""
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "term"))
    return tmp_path / "term"


def again(**options):
    usual = {"suite": "course/t.plt", "output": "out", "moodle": "w.csv", "confine": False}
    return list(mark("class.zip", **usual | options))


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("options", "files"),
    [
        ({"only": ["total"]}, {}),
        ({"suite": None, "only": ["cria_ponte"]}, {}),
        ({"strict": True}, {}),
        ({"helpers": "given"}, {}),
        ({"suite_args": ["--all"]}, {}),
        ({}, {"course/t.plt": ":- [data].\n" + SUITE.replace("T == 6", "T == 3")}),
        ({}, {"course/data.pl": "item(2)."}),
    ],
)
def test_one_student_is_not_marked_with_other_tests(term, options, files):
    before = contents(write_all(term, files) / "out")
    with pytest.raises(CheckError, match=r"It was marked by: pysolve mark class\.zip --suite course/t\.plt"):
        again(student="Bia", **options)
    assert contents(term / "out") == before


def test_a_folder_of_format_1_must_have_the_same_names_and_maximum(term):
    (term / "out/.plan.json").unlink()
    with pytest.raises(CheckError, match="holds the marks of other tests"):
        again(student="Bia", only=["total"])
    assert again(student="Bia")[0].grade == 2


def test_one_students_limits_may_differ_and_the_teachers_page_says_so(term):
    write_all(term, {"course/unrelated.pl": "new.", "course/t.plt": (":- [data].\n" + SUITE).replace("\n", "\r\n")})
    again(student="Bia", timeout=20, penalties={"warnings": 0.5})
    again(student="Ana")
    assert grades(term / "out") == {"Ana": 3, "Bia": 1.5, "Rui": 2}
    assert "--timeout 20, --penalty warnings=0.5" in (term / "out/index.html").read_text()
    assert "--timeout" not in (term / "out/Bia.html").read_text()


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize("options", [{}, {"student": "Rui"}])
@pytest.mark.parametrize("name", ["marks", "moodle"])
def test_a_sheet_that_was_edited_is_kept(term, caplog, name, options):
    again(**options)
    assert not list((term / "out").glob("*edited*"))
    for copy in ("edited", "edited-2"):
        typed = (term / f"out/{name}.csv").read_bytes() + copy.encode()
        (term / f"out/{name}.csv").write_bytes(typed)
        again(**options)
        assert (term / f"out/{name}-{copy}.csv").read_bytes() == typed
        assert f"{name}-{copy}.csv" in caplog.text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_second_run_that_is_stopped_keeps_both_sets_of_results_apart(term, name):
    before = contents(term / "out")
    write_all(
        term, {"class.zip": moodle_zip(STUDENTS | {("Ana", 1): {"p.pl": ""}, ("Bia", 2): {"p.pl": ":- sleep(99)."}})}
    )
    with subprocess.Popen([PYSOLVE, *MARK, "--timeout", "99"], stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: (term / "out/earlier").exists() and grades(term / "out") == {"Ana": 0}, 90)
        finally:
            process.send_signal(getattr(signal, name))
        assert "kept in out/earlier" in process.communicate(timeout=60)[1]
    assert contents(term / "out/earlier") == before
    assert not {"Bia.html", "Rui.html", "moodle.csv"} & set(contents(term / "out"))
    assert not (term / "out/marks.csv").exists() or len(read_csv(term / "out/marks.csv")) == 2


def test_a_complete_second_run_leaves_no_copy(term):
    before = contents(term / "out")
    again()
    assert contents(term / "out").keys() == before.keys()


# It kills itself at its Nth change to a file, so that the moments fall among the steps that matter.
KILLED = """
import os, signal, sys
from pybridge import mark

left = int(sys.argv[1])

def count(event, arguments):
    global left
    is_writing = event == "open" and arguments[1] not in ("r", None)
    is_change = is_writing or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
    if is_change and "out" in str(arguments[0]).split(os.sep) and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
list(mark("class.zip", suite="course/t.plt", output="out", moodle="w.csv", confine=False, student=sys.argv[2:]))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("seed", range(6))
def test_a_run_that_is_killed_leaves_a_folder_that_opens(term, seed):
    chance, earlier = random.Random(seed), grades(term / "out")
    arguments = [str(chance.randint(1, 12)), "Bia"] if seed % 3 == 0 else [str(chance.randint(1, 30))]
    assert subprocess.run([sys.executable, "-c", KILLED, *arguments], capture_output=True).returncode == -signal.SIGKILL
    assert earlier in [grades(path.parent) for path in (term / "out").rglob("results.jsonl")]
    kept = grades(term / "out")
    again(student="Rui")
    assert grades(term / "out") == kept | {"Rui": 2}
    assert not list((term / "out").glob("marks-edited*"))


def test_a_torn_last_line_is_passed_over(term):
    results = term / "out/results.jsonl"
    results.write_bytes(results.read_bytes()[:-40])
    again(student="Ana")
    assert grades(term / "out") == {"Ana": 3, "Bia": 2}
    assert "1 student not marked yet" in (term / "out/index.html").read_text()


@pytest.mark.parametrize("name", ["index.html", "marks.csv", "Ana.html", "results.jsonl"])
def test_a_folder_of_the_users_is_not_overwritten(term, name):
    write_all(term, {f"site/{name}": "mine"})
    with pytest.raises(CheckError, match=f"site/{name}"):
        again(output="site")
    assert contents(term / "site") == {name: b"mine"}


def test_no_output_replaces_a_program_or_an_input(tmp_path):
    assignment = "from pybridge import Assignment, Var\nassignment = Assignment(model='model.pl')\n"
    assignment += "assignment.predicate('total/2', examples=[[[1], Var()]])"
    files = {"a.py": assignment, "model.pl": SOUND, "ana.pl": SOUND, "a.pro": SOUND, "b.pro": SOUND, "c.txt": SOUND}
    before = contents(write_all(tmp_path, files | {"t.plt": SUITE + "uses('data.csv').", "data.csv": "1"}))
    for command in (
        "assignment export a.py -o ana.pl",
        "assignment export a.py -o a.py",
        "check --csv a.pro b.pro --suite t.plt",
        "check --html c.txt c.txt --suite t.plt",
        "check --csv data.csv b.pro --suite t.plt",
    ):
        result = pysolve(*command.split(), cwd=tmp_path)
        assert (result.returncode, "is not overwritten" in result.stderr, result.stdout) == (2, True, "")
    assert contents(tmp_path) == before
    assert [pysolve("assignment", "export", "a.py", "-o", "new.plt", cwd=tmp_path).returncode for _ in "12"] == [0, 0]


def test_checks_gradebook_opens_in_excel_too(tmp_path):
    write_all(tmp_path, {"t/t.plt": SUITE, "s/João.pl": SOUND})
    pysolve("check", "s", "--suite", "t/t.plt", "--csv", "marks.csv", cwd=tmp_path)
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbffile,")
