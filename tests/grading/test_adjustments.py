"""Manual marks, `adjustments.csv` and `pysolve report`."""

import json
import os
import random
import re
import shutil
import zipfile
from fractions import Fraction
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from pybridge import CheckError, mark, report

from support import pysolve, pysolve_process
from support.classes import COUNTS, PDF, SOUND, SUITE, csv_bytes, moodle_zip, read_csv, worksheet_rows, write_all

HIDDEN = "".join(
    f"% Teste {n}\n% Predicado total\n% Cotacao total: 2\n:- total([{n}], T), writeln(T).\n% output: {n}\n"
    for n in (1, 2, 3)
)
STUDENTS = {
    ("Ana", 1): {"p.pl": SOUND},
    ("João Sá", 2): {"p.pl": COUNTS + "spare(Unused)."},
    ("=Rui", 3): {"p.pdf": PDF},
}
OPTIONS = {"suite": "public/t.plt", "hidden": "secret/h.pl", "penalties": {"warnings": 1}, "manual": {"style": 4}}
HEADER = ["student", "item", "marks", "comment"]
ROWS = [
    HEADER,
    ["Ana", "style", "3.5", 'Clear; "short",\nand kind'],
    ["João Sá", "style", "2", ""],
    ["João Sá", "warnings", "0", "Não conta"],
    ["João Sá", "hidden: total", "1.5", ""],
    ["'=Rui", "style", "0", ""],
    ["=Rui", "lists:total", "1", ""],
    ["Ana", "", "-0.25", "Late"],
    ["Ana", "", "", "See me"],
]
GRADES = {"=Rui": 1, "Ana": 8.25, "João Sá": 5.5}


def run(**options):
    return list(mark("class.zip", **{"output": "out", "moodle": "w.csv", "confine": False} | OPTIONS | options))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def grades(records):
    return {record["student"]: record["grade"] for record in records}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    files = {"public/t.plt": SUITE, "secret/h.pl": HIDDEN, "class.zip": moodle_zip(STUDENTS)}
    sheet = csv_bytes(worksheet_rows([*STUDENTS, ("Ana", 4), ("学生", 5)]))
    folder = write_all(tmp_path_factory.mktemp("first"), files | {"w.csv": sheet})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run()
    return folder


@pytest.fixture
def out(first_run, tmp_path, monkeypatch):
    """A copy of the folder of marks. The one above it is the current folder."""
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "term"))
    return tmp_path / "term/out"


def adjusted(out, rows, **form):
    (out / "adjustments.csv").write_bytes(rows if isinstance(rows, bytes) else csv_bytes(rows, **form))
    return report(out)


def test_a_grade_waits_for_its_manual_marks(out):
    assert read_csv(out / "adjustments.csv") == [
        HEADER,
        *([name, "style", "", ""] for name in ("'=Rui", "Ana", "João Sá")),
    ]
    (out / "adjustments.csv").write_bytes(
        csv_bytes([HEADER, ["Ana", "style", "0", ""], ["João Sá", "style", "", "Hm"]])
    )
    os.remove("class.zip")
    result = pysolve_process("report", "out", "--moodle", "w.csv", env={"PATH": "", "SWI_HOME_DIR": "/nowhere"})
    assert result.returncode == 0 and "has marks for style: =Rui, João Sá\n" in result.stderr
    assert [row[3] for row in read_csv(out / "moodle.csv")[1:4]] == ["11.11", "", ""]
    assert "not marked yet" in (out / "João Sá.html").read_text(encoding="utf-8")


def test_each_kind_of_row(out):
    rui, ana, joao = adjusted(out, ROWS)
    assert grades([rui, ana, joao]) == GRADES
    assert (joao.score, joao.max_score, joao.max_grade, joao.penalties[0].marks) == (2.6667, 5, 9, 1)
    assert ana.adjustments[1:] == [
        {"item": "", "marks": -0.25, "comment": "Late"},
        {"item": "", "marks": None, "comment": "See me"},
    ]
    header, *rows = read_csv(out / "marks.csv")
    assert (header[9:], rows[2][5:13]) == (
        ["hidden: total", "style", "adjustment", "max_grade", "to_fix"],
        ["0", "1", "1", "0", "1.5", "2", "0", "9"],
    )
    cells = [row[7] for row in read_csv(out / "moodle.csv")]
    for text in (cells[2], (out / "João Sá.html").read_text(encoding="utf-8")):
        assert all(words in text for words in ("2/4", "is waived", "Não conta", "a hidden test", "1.5/2"))


@pytest.mark.parametrize(
    "form",
    [
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "utf-8-sig", "delimiter": ";"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"encoding": "utf-8", "lineterminator": "\n", "quoting": 1},
    ],
    ids=["Excel", "Excel's UTF-8", "Excel's Unicode text", "LibreOffice"],
)
def test_a_spreadsheets_file_is_read_and_added_to_in_its_own_form(out, form):
    rows = [[comment, "Mine", student, marks.replace(".", ","), item] for student, item, marks, comment in ROWS]
    rows = [["Marks of the project"], [], *rows[:1], *rows[1:5], *rows[6:], [""] * 5]
    assert grades(adjusted(out, rows, **form)) == GRADES
    added = csv_bytes([*rows, ["", "", "'=Rui", "", "style"]], **form | {"quoting": 0})
    written = (out / "adjustments.csv").read_bytes()
    assert written.startswith(csv_bytes(rows, **form)) and written[-14:] == added[-14:]


def test_names_and_marks_as_people_type_them(out):
    typed = "sep=;\nStudent; Item; Marks; Comment\n joao  sa ; Style ; +2,0E+00 \n"
    typed += "ANA;hidden: total;,5\nAna;;\u22121;Bien\u00a0!"
    assert grades(adjusted(out, typed.encode())) == {"=Rui": 0, "Ana": 2.5, "João Sá": 3.6667}
    assert "Bien !" in (out / "Ana.html").read_text()


def test_no_row_is_lost_when_the_header_is_sorted_with_the_rest(out):
    assert grades(adjusted(out, sorted(ROWS))) == GRADES


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Anna,style,1,", "no student Anna; did you mean Ana"),
        (",,1,", "has no student"),
        ("Nobody,,,A comment", "no student Nobody"),
        ("Ana,stile,1,", "no item stile; did you mean style"),
        ("Ana,total,1,", "no item total"),
        ("Ana,lists:total,0,", "a row for lists:total already, on line 2"),
        ("ana,LISTS:TOTAL,0,", "a row for lists:total already, on line 2"),
        ("Ana,style,4.5,", "from 0 to 4, not 4.5"),
        ("Ana,hidden: total,-1,", "from 0 to 2, not -1"),
        ("Ana,warnings,-1,", "0 or more"),
        ("Ana,style,nan,", "not a number"),
        ("Ana,style,3/4,", "not a number"),
        ("Ana,style,3,5", "3,5 fills two cells"),
        ("Ana,style,3,Good, but long", "more cells"),
        ('Ana,style,3,"Good', "quotation marks"),
    ],
)
def test_a_bad_row_gets_its_line_and_nothing_is_written(out, row, words):
    (out / "adjustments.csv").write_text(f'student,item,marks,comment\nAna,lists:total,1,"a\nb"\nGone,x,,\n{row}\n')
    before = contents(out)
    with pytest.raises(CheckError, match=rf"adjustments\.csv, line 5: .*{words}"):
        report(out)
    assert contents(out) == before


def test_mark_refuses_a_bad_row_too_and_report_a_folder_of_the_users(out):
    adjusted(out, ROWS)
    before = contents(out)
    with pytest.raises(CheckError, match="line 2: there is no item style"):
        run(manual=None)
    with pytest.raises(CheckError, match="has that name already"):
        run(manual={"lists:total": 1})
    assert contents(out) == before
    result = pysolve("report", "public")
    assert (result.returncode, "not a folder of marks" in result.stderr, os.listdir("public")) == (2, True, ["t.plt"])


@pytest.mark.slow
def test_no_row_is_lost_when_a_namesake_hands_in_late(out, caplog):
    adjusted(out, ROWS, encoding="cp1252", delimiter=";")
    late = STUDENTS | {("Ana", 4): {"p.pl": COUNTS}, ("学生", 5): {"p.pl": SOUND}}
    write_all(out.parent, {"class.zip": moodle_zip(late)})
    expected = {"=Rui": 1, "Ana (1)": 8.25, "Ana (4)": 2.6667, "João Sá": 5.5, "学生": 5}
    run(student=["4", "5"])
    assert grades(report(out)) == grades(run()) == expected
    assert "line 2: Ana is taken for Ana (1)" in caplog.text
    added = [["Ana (4)", "style", "", ""], ["学生", "style", "", ""]]
    assert (out / "adjustments.csv").read_bytes() == csv_bytes(ROWS + added, delimiter=";")
    assert {path.stem for path in out.glob("teacher/A*")} == {"Ana (1)", "Ana (4)"}


@pytest.mark.slow
def test_what_is_typed_during_a_run_counts(out):
    records = mark("class.zip", output="out", confine=False, **OPTIONS)
    next(records)
    (out / "adjustments.csv").write_bytes(csv_bytes(ROWS))
    list(records)
    assert grades(map(json.loads, (out / "results.jsonl").read_text().splitlines())) == GRADES


def test_a_teachers_own_archive_is_kept(out):
    (out / "feedback.zip").write_bytes(b"mine")
    report(out)
    assert (out / "feedback-edited.zip").read_bytes() == b"mine"


@pytest.mark.parametrize("layout", ["/", "_/", "_"])
def test_the_archive_of_feedback_has_the_downloads_names(out, layout):
    write_all(out.parent, {"class.zip": moodle_zip({("O_Neil", 7): {"p.pdf": PDF}}, layout)})
    run(output="other", moodle=None, hidden=None)
    with zipfile.ZipFile("other/feedback.zip") as archive:
        [name] = archive.namelist()
        assert name == f"O Neil_7_assignsubmission_file{layout}feedback.html"
        assert archive.read(name) == (out.parent / "other/O_Neil.html").read_bytes()


def test_a_class_from_canvas_has_no_such_archive(out):
    write_all(out.parent, {"class/ana_101_9001_p.pdf": PDF})
    list(mark("class", suite="public/t.plt", output="other", confine=False))
    report("other")
    assert not os.path.exists("other/feedback.zip")


def test_a_comment_stays_text(out):
    comment = '=1+1;=HYPERLINK("x") <script>alert(1)</script> \x1b[2J'
    adjusted(out, [HEADER, ["Ana", "style", "1", comment]])
    cell = read_csv(out / "moodle.csv")[1][7]
    assert not re.search(r"(^|;) *[=+@-]", cell)
    for text in (cell, *((out / name).read_text() for name in ("Ana.html", "teacher/Ana.html"))):
        page = BeautifulSoup(text, "html.parser")
        assert comment.replace("\x1b", "\\x1b") in page.get_text() and not page.find("script")


# What each student has without adjustments, worked out by hand, and the most for each item.
MOST = {"lists:double": 1, "lists:double_none": 1, "lists:total": 1, "hidden: total": 2, "style": 4, "warnings": 6}
EARNED = {"Ana": [1, 1, 1, 2, 0, 0], "João Sá": [1, 1, 0, Fraction(2, 3), 0, 1], "=Rui": [0] * 6}


def shown(page):
    return float(re.search(r'id="grade".*?>(.*?)/9<', page)[1])


@pytest.mark.parametrize("seed", range(25))
def test_a_grade_is_in_range_and_the_same_everywhere_and_report_is_idempotent(out, seed):
    chance, rows, expected = random.Random(seed), [], {}
    for student, earned in EARNED.items():
        items = ["style", *chance.sample([item for item in MOST if item != "style"], chance.randint(0, 4))]
        given = {item: chance.randint(0, 100 * MOST[item]) for item in items}
        extra = [chance.randint(-900, 900) for _ in range(chance.randint(0, 2))]
        rows += [[student, item, marks / 100, "c"] for item, marks in [*given.items(), *(("", one) for one in extra)]]
        *marks, penalty = (Fraction(given[item], 100) if item in given else own for item, own in zip(MOST, earned))
        expected[student] = float(min(max(sum(marks) - penalty + Fraction(sum(extra), 100), 0), 9))
    chance.shuffle(rows)
    records = adjusted(out, [HEADER, *rows])

    index, archive = (out / "index.html").read_text(encoding="utf-8"), zipfile.ZipFile(out / "feedback.zip")
    stored = list(map(json.loads, (out / "results.jsonl").read_text().splitlines()))
    for at, (record, line) in enumerate(zip(records, (3, 1, 2))):
        link, cell = re.findall(r'<tr><td><a href="teacher/(.*?)".*\n<td class="figure.*?>(.*)', index)[at]
        pages = [(folder / unquote(link)).read_text(encoding="utf-8") for folder in (out, out / "teacher")]
        pages += [archive.read(name).decode() for name in archive.namelist() if f"_{line}_" in name]
        found = [record.grade, stored[at]["grade"], float(read_csv(out / "marks.csv")[at + 1][2]), float(cell)]
        found += [*map(shown, pages), float(read_csv(out / "moodle.csv")[line][3]) * 9 / 20]
        assert found == pytest.approx([expected[record.student]] * 8, abs=0.0051)
        assert 0 <= record.grade <= record.max_grade
    before = contents(out)
    assert report(out, moodle="w.csv") == records and contents(out) == before
