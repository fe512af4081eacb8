"""`pysolve mark` and `mark()`, as a teacher runs them."""

import json
import os
import pickle
import signal
import subprocess
import sys
from urllib.parse import unquote

import pytest

from pybridge import CheckError, mark

from support import PYSOLVE, json_lines, pysolve, pysolve_process, wait_until
from support.classes import (
    COUNTS,
    DOUBLE,
    PDF,
    SOUND,
    SUITE,
    csv_bytes,
    moodle_zip,
    read_csv,
    worksheet_rows,
    write_all,
    zipped,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or permissions")
CONFINED = sys.platform == "linux"
TESTS = ("--suite", "course/tests.plt", *([] if CONFINED else ["--no-confine"]))
MARKUP = "<img src=x onerror=document.title=1>"
STUDENTS = {
    ("Ana Silva", 12): {"projeto.pl": ":- [parts].\n" + DOUBLE, "parts.pl": "total(Xs, T) :- sum_list(Xs, T).\n"},
    ("Ana Silva", 7): {"projeto.pl.txt": COUNTS, "README.txt": "It nearly works."},
    ("Bruno", 2): {"report.pdf": PDF},
    ("Carla", 3): {"all.zip": zipped({"__MACOSX/._p.pl": PDF, "in.zip": zipped({"projeto (2).PL": SOUND})})},
    ("Duarte", 4): {"projeto.pl": COUNTS, "projeto (2).pl": SOUND, "draft.pl": DOUBLE},
    ("Eve", 5): {"all.zip": zipped({"projeto.pl": SOUND, "../../projeto.pl": SOUND})},
    ("index", 6): {"p.pl": DOUBLE + f"total(Unused, '{MARKUP}').\n"},
    ("João Sá", 8): {"p.pl": DOUBLE + "total(_, T) :- source_file(total(_, _), T).\n"},
}
GRADES = {
    "Ana Silva (7)": 2,
    "Ana Silva (12)": 3,
    "Bruno": 0,
    "Carla": 3,
    "Duarte": 2,
    "Eve": 0,
    "index": 1.5,
    "João Sá": 2,
}


def course(folder, students=None, **files):
    """A suite, and either a Moodle download with its worksheet or a class's folder of `files`."""
    if students:
        worksheet = csv_bytes(worksheet_rows([*students, ("No Work", 99)]))
        write_all(folder, {"class.zip": moodle_zip(students), "worksheet.csv": worksheet})
    return write_all(folder, {"course/tests.plt": SUITE} | {f"class/{name}.pl": text for name, text in files.items()})


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def grades(records):
    return {record["student"]: record["grade"] for record in records}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = course(tmp_path_factory.mktemp("marked"), STUDENTS)
    arguments = ("--penalty", "warnings=0.5", "-o", "out", "--moodle", "worksheet.csv", "--json")
    result = pysolve("mark", "class.zip", *TESTS, *arguments, cwd=folder)
    assert (result.returncode, "pysolve:" in result.stderr) == (0, False)
    return folder, {record["student"]: record for record in json_lines(result)}


def test_everyone_has_a_row(marked):
    folder, records = marked
    assert list(grades(records.values()).items()) == list(GRADES.items())
    assert {record["max_score"] for record in records.values()} == {3}
    assert results(folder / "out") == list(records.values())
    assert [(row[0], float(row[2])) for row in read_csv(folder / "out/marks.csv")[1:]] == list(GRADES.items())


def test_each_choice_of_file_has_its_reason(marked):
    _, records = marked
    assert [record["file"] for record in records.values()][:6] == [
        *("projeto.pl.txt", "projeto.pl", None),
        *("all.zip/in.zip/projeto (2).PL", "projeto.pl", None),
    ]
    assert "only report.pdf" in records["Bruno"]["errors"][0]["message"]
    assert "leads out of its folder" in records["Eve"]["errors"][0]["message"]
    assert [note["message"] for note in records["Duarte"]["notes"]] == [
        "projeto.pl was marked; projeto (2).pl defines as many of the tested predicates"
    ]


def test_the_worksheet_is_filled(marked):
    rows = read_csv(marked[0] / "out/moodle.csv")
    assert [row[3] for row in rows[1:]] == ["20.00", "13.33", "0.00", "20.00", "13.33", "0.00", "10.00", "13.33", ""]
    assert "report.pdf" in rows[3][7]


def test_feedback_shows_no_classmate_and_no_path_of_the_markers(marked):
    folder, _ = marked
    for file in (path for path in (folder / "out").iterdir() if path.is_file() and path.suffix != ".zip"):
        text = file.read_text(encoding="utf-8")
        assert str(folder) not in text and "pysolve-mark" not in text
        if file.suffix == ".html" and file.name != "index.html":
            assert len({name for name, _ in STUDENTS if name in text}) == 1
            assert "href" not in text


@pytest.mark.slow
def test_a_pytest_suites_error_shows_no_path_of_the_markers(tmp_path):
    write_all(
        tmp_path, {"class/a.pl": SOUND, "course/test_it.py": "def test_data(prolog):\n    open(__file__ + '.txt')\n"}
    )
    [record] = mark(tmp_path / "class", suite=tmp_path / "course/test_it.py", confine=False)
    assert "'test_it.py.txt'" in record.tests[0].message


@pytest.mark.slow
def test_python_gives_the_same_marks_from_the_flat_layout_on_dask(marked, tmp_path):
    distributed = pytest.importorskip("distributed")
    folder, records = marked
    write_all(tmp_path, {"flat.zip": moodle_zip(STUDENTS, "_")})
    options = {"suite": folder / "course/tests.plt", "penalties": {"warnings": 0.5}, "confine": CONFINED}
    with distributed.Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        found = list(mark(tmp_path / "flat.zip", executor=client.get_executor(), **options))
    assert found == list(records.values())
    assert pickle.loads(pickle.dumps(found[0])).tests[2].status == "failed"


@pytest.mark.slow
@pytest.mark.parametrize("width", [1200, 360])
def test_the_pages_in_a_browser(marked, page, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto((marked[0] / "out/index.html").as_uri())
    assert sum(map(int, page.locator("#spread td:nth-child(2)").all_inner_texts())) == len(GRADES)
    assert page.locator("#shared article:not(.note) p").all_inner_texts() == [
        "Ana Silva (7), Duarte",
        "Each in another way: index, João Sá",
    ]
    assert page.locator("#empty a").all_inner_texts() == ["Bruno", "Eve"]
    for student, grade in GRADES.items():
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.locator("#students").get_by_role("link", name=student, exact=True).click()
        assert (page.evaluate("document.documentElement.scrollWidth"), page.locator("img").count()) == (width, 0)
        page.get_by_role("link", name="What the student sees").click()
        assert (page.locator("h1").inner_text(), page.locator("#grade").inner_text()) == (student, f"{grade}/3")
        assert (page.evaluate("document.documentElement.scrollWidth"), page.locator("img").count()) == (width, 0)
        assert (MARKUP in page.inner_text("body")) == ("/index~" in unquote(page.url))
        page.go_back()
        page.go_back()


def test_a_wrong_test_is_named_on_stderr_and_on_the_page(tmp_path):
    course(tmp_path, ana=SOUND, bia=SOUND, rui=SOUND)
    write_all(tmp_path, {"course/tests.plt": SUITE.replace("T == 6", "T == 7")})
    result = pysolve("mark", "class", *TESTS, "-o", "class/out", cwd=tmp_path)
    assert result.returncode == 0
    assert "total may be wrong: 3 of 3 students" in result.stderr
    assert "total may be wrong" in (tmp_path / "class/out/index.html").read_text()
    assert result.stdout.splitlines()[1].split()[:2] == ["ana", "2/3"]


def test_the_runs_own_files_are_not_students(tmp_path):
    write_all(tmp_path, {"tests.plt": SUITE, "ana.pdf": PDF, "out/results.jsonl": ""})
    assert grades(mark(tmp_path, suite=tmp_path / "tests.plt", output=tmp_path / "out", confine=False)) == {"ana": 0}


@pytest.mark.slow
def test_marking_one_student_keeps_the_others(tmp_path):
    def run(students, *more):
        course(tmp_path, students)
        result = pysolve("mark", "class.zip", *TESTS, "-o", "out", "--json", *more, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return grades(json_lines(result)), result.stderr.partition("pysolve: ")[2]

    out = tmp_path / "out"
    run({("Ana", 1): {"p.pl": COUNTS}, ("Rui", 2): {"p.pl": SOUND}})
    before = results(out)[1], (out / "Rui.html").read_bytes()

    # A namesake hands in late. Nothing is marked again but her work, and each grade goes to its own row.
    late = {("Ana", 1): {"p.pl": SOUND}, ("Rui", 2): {"p.pl": ""}, ("Ana", 3): {"a.pl": SOUND, "b.pl": DOUBLE}}
    assert run(late, "--student", "Ana (3)", "--file", "B.*", "--moodle", "worksheet.csv") == ({"Ana (3)": 2}, "")
    assert grades(results(out)) == {"Ana (1)": 2, "Ana (3)": 2, "Rui": 3}
    assert (results(out)[2], (out / "Rui.html").read_bytes()) == before
    assert [row[3] for row in read_csv(out / "moodle.csv")] == ["Grade", "13.33", "20.00", "13.33", ""]
    assert {path.stem for path in out.glob("*.html")} == {"Ana (1)", "Ana (3)", "Rui", "index"}

    assert "moodle.csv is from an earlier run" in run(late, "--student", "1")[1]
    assert [row[2] for row in read_csv(out / "marks.csv")] == ["grade", "3", "2", "3"]

    run({("Zé", 4): {"p.pdf": PDF}})
    assert ({path.stem for path in out.glob("*.html")}, grades(results(out))) == ({"Zé", "index"}, {"Zé": 0})


def test_a_list_of_students_keeps_its_order(tmp_path):
    typed = "<p>" + COUNTS.replace("\n", "<br>") + "</p>"
    entry = "Ana_1_assignsubmission_onlinetext"
    course(write_all(tmp_path, {"z/p.pl": SOUND, "z/tests.plt": SUITE, f"{entry}/onlinetext.html": typed}))
    records = mark([tmp_path / "z", tmp_path / entry], suite=tmp_path / "course/tests.plt", confine=False, jobs=1)
    assert [(one.student, one.file, one.grade) for one in records] == [("z", "p.pl", 3), ("Ana", "online text.txt", 2)]
    with pytest.raises(CheckError, match="nowhere: No such file"):
        mark(tmp_path / "nowhere")


@pytest.mark.skipif(not CONFINED, reason="needs bubblewrap")
def test_a_student_cannot_read_the_class_or_the_results(tmp_path):
    files = [tmp_path / "class/ana.pl", tmp_path / "out/results.jsonl"]
    prying = DOUBLE + f"total(_, 6) :- member(File, {[str(file) for file in files]}), exists_file(File), !.\n"
    course(tmp_path, ana=SOUND, eve=prying)
    for confine, grade in ((True, 2), (False, 3)):
        records = mark(
            tmp_path / "class", suite=tmp_path / "course/tests.plt", output=tmp_path / "out", confine=confine
        )
        assert grades(records) == {"ana": 3, "eve": grade}


@pytest.mark.sweep(every=2)
@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_stopping_keeps_the_results_so_far(tmp_path, name):
    course(tmp_path, {("Ana", 1): {"p.pl": SOUND}, ("Rui", 2): {"p.pl": ":- sleep(1000).\n"}})
    (tmp_path / "scratch").mkdir()
    command = [PYSOLVE, "mark", "class.zip", *TESTS, "--timeout", "1000", "-o", "out", "--moodle", "worksheet.csv"]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "scratch")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until((tmp_path / "out/Ana.html").exists, 90)
        finally:
            process.send_signal(getattr(signal, name))
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 128 + getattr(signal, name)
    assert "only 1 of 2 students were marked" in said
    assert (grades(results(tmp_path / "out")), len(read_csv(tmp_path / "out/marks.csv"))) == ({"Ana": 3}, 2)
    assert "1 student not marked yet" in (tmp_path / "out/index.html").read_text()
    assert not (tmp_path / "out/moodle.csv").exists()
    assert not list((tmp_path / "scratch").iterdir())


def test_a_file_that_is_locked_during_the_run_costs_no_other(tmp_path):
    course(tmp_path, {("Ana", 1): {"p.pl": SOUND}})
    out = tmp_path / "out"
    options = {"suite": tmp_path / "course/tests.plt", "confine": False, "moodle": tmp_path / "worksheet.csv"}
    records = mark(tmp_path / "class.zip", output=out, **options)
    (out / "marks.csv").mkdir()
    with pytest.raises(CheckError, match=r"marks\.csv could not be written"):
        list(records)
    assert (grades(results(out)), read_csv(out / "moodle.csv")[1][3]) == ({"Ana": 3}, "20.00")
    assert (out / "index.html").exists()


@posix_only
def test_a_locked_file_is_found_before_any_marking(tmp_path, read_only):
    course(write_all(tmp_path, {"out/marks.csv": "old"}), ana=SOUND)
    arguments = ("class", *TESTS, "--no-confine", "-o", "out", "--json")
    result = pysolve_process("mark", *arguments, cwd=tmp_path, preexec_fn=read_only(tmp_path / "out/marks.csv"))
    assert (result.returncode, result.stdout, os.listdir(tmp_path / "out")) == (2, "", ["marks.csv"])
    assert "if it is open in Excel, close it" in result.stderr


@pytest.mark.parametrize(
    ("students", "options", "words"),
    [
        ("class/ana.pl", {}, "for one project, use pysolve check"),
        ("cut.zip", {}, "cut.zip: it is damaged"),
        ("empty", {}, "no student's work"),
        ("class", {"student": "anna"}, "did you mean ana"),
        ("class", {"output": "class"}, "a folder of their own"),
        ("class", {"output": "class/rui"}, "a folder of their own"),
        ("class", {"output": "class/rui/out"}, "a folder of their own"),
        ("class", {"output": "cut.zip"}, "it is not a folder"),
        ("class", {"output": "old", "student": "ana"}, "line 1: this is not a student's result"),
        ("class", {"moodle": "worksheet.csv"}, "--moodle needs -o"),
        ("class", {"moodle": "worksheet.csv", "output": "out"}, "named as in Moodle's download"),
        ("class.zip", {"moodle": "old/moodle.csv", "output": "old"}, "would be replaced"),
        ("class.zip", {"moodle": "worksheet.csv", "output": "out", "moodle_columns": ["Grade"]}, "three names"),
    ],
)
def test_the_teachers_faults_are_found_at_once(tmp_path, monkeypatch, students, options, words):
    monkeypatch.chdir(course(tmp_path, {("Ana", 1): {"p.pl": ""}}, ana=""))
    files = {"cut.zip": b"PK", "empty/.DS_Store": "", "class/rui/p.pl": "", "old/results.jsonl": "{}\n"}
    write_all(tmp_path, files | {"old/moodle.csv": (tmp_path / "worksheet.csv").read_bytes()})
    with pytest.raises(CheckError, match=words):
        mark(students, suite="course/tests.plt", confine=False, **options)
