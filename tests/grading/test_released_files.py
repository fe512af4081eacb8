"""What commit 335a1f2 stored still opens, and its marks still stand.

In `released/`, that release wrote `marks/` from `class/` and `course/tests.pl`. It wrote `exported.plt` from
`course/sums.py`.
"""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from support import json_lines, pysolve
from support.classes import csv_bytes, read_csv, worksheet_rows

RELEASED = Path(__file__).with_name("released")
MARK = ("mark", "class", "--suite", "course/tests.pl", "--penalty", "warnings=0.5")


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def released_results():
    """With the keys that have been added since."""
    return [{**record, "max_grade": 3, "adjustments": []} for record in results(RELEASED / "marks")]


def without_diagnosis(records):
    """That release did not explain a suite's failures."""
    for test in (test for record in records for test in record["tests"]):
        for key in ("why", "lines", "clauses"):
            test.pop(key, None)
    return records


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "copy")


@pytest.mark.slow
def test_a_new_run_gives_the_same_results(copy):
    assert pysolve(*MARK, "-o", "new", cwd=copy).returncode == 0
    assert without_diagnosis(results(copy / "new")) == released_results()
    assert (copy / "new/marks.csv").read_text() == (RELEASED / "marks/marks.csv").read_text()


def test_a_folder_of_marks_opens_whole(copy):
    (copy / "marks/Rui.html").unlink()
    result = pysolve(*MARK, "-o", "marks", "--student", "Ana", cwd=copy)
    assert result.returncode == 0
    assert results(copy / "marks") == released_results()
    assert (copy / "marks/marks.csv").read_text() == (RELEASED / "marks/marks.csv").read_text()
    assert "2.17/3" in (copy / "marks/Rui.html").read_text()
    assert not list((copy / "marks").glob("*edited*"))


def test_report_opens_a_folder_of_marks_whole_and_adjusts_it(copy):
    shutil.rmtree(copy / "class")
    marks, people = copy / "marks", [("Ana", 1), ("Rui", 2), ("Eva", 3), ("Tom", 4), ("Bia", 5)]
    (copy / "w.csv").write_bytes(csv_bytes(worksheet_rows(people, maximum="300")))
    assert pysolve("report", marks).returncode == 0
    assert results(marks) == released_results()
    assert (marks / "marks.csv").read_text() == (RELEASED / "marks/marks.csv").read_text()
    assert "total/2 is not defined" in (marks / "teacher/Bia.html").read_text()

    with open(marks / "adjustments.csv", "a") as file:
        file.write("Tom,total,2,Sent by mail\nRui,warnings,0,\n")
    assert pysolve("report", marks, "--moodle", copy / "w.csv").returncode == 0
    assert [row[3] for row in read_csv(marks / "moodle.csv")[1:]] == ["300.00", "266.67", "0.00", "200.00", "33.33"]
    assert "Tom_4_assignsubmission_file_feedback.html" in ZipFile(marks / "feedback.zip").namelist()
    assert not list(marks.glob("*edited*"))


@pytest.mark.slow
def test_a_folder_of_format_2_opens_whole(copy):
    """It has a plan, but neither sources nor the keys of hidden tests and manual marks."""
    assert pysolve(*MARK, "-o", "new", cwd=copy).returncode == 0
    plan = json.loads((copy / "new/.plan.json").read_text())["plan"]
    del plan["scheme"]["hidden"], plan["scheme"]["manual"], plan["choices"]["--hidden"], plan["choices"]["--manual"]
    (copy / "marks/.plan.json").write_text(json.dumps({"format": 2, "plan": plan, "written": {}}))
    assert pysolve("report", "marks", cwd=copy).returncode == 0
    assert "tests.pl, 4 tests" in (copy / "marks/index.html").read_text()
    assert pysolve(*MARK, "-o", "marks", "--student", "Ana", cwd=copy).returncode == 0
    assert results(copy / "marks") == released_results()


def test_an_exported_suite_still_marks(copy):
    projects = [f"class/{name}_assignsubmission_file/p.pl" for name in ("Ana_1", "Bia_5")]
    ana, bia = json_lines(pysolve("check", *projects, "--suite", "exported.plt", "--json", cwd=copy))
    assert (ana["score"], ana["max_score"]) == (3, 3)
    assert [test["status"] for test in bia["tests"]] == ["passed", "failed", "missing"]
