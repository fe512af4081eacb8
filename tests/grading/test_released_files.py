"""What commit 335a1f2 stored still opens, and its marks still stand.

In `released/`, that release wrote `marks/` from `class/` and `course/tests.pl`. It wrote `exported.plt` from
`course/sums.py`.
"""

import json
import shutil
from pathlib import Path

import pytest

from support import json_lines, pysolve

RELEASED = Path(__file__).with_name("released")
MARK = ("mark", "class", "--suite", "course/tests.pl", "--penalty", "warnings=0.5")


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "copy")


def test_a_new_run_gives_the_same_results(copy):
    assert pysolve(*MARK, "-o", "new", cwd=copy).returncode == 0
    assert results(copy / "new") == results(RELEASED / "marks")
    assert (copy / "new/marks.csv").read_text() == (RELEASED / "marks/marks.csv").read_text()


def test_a_folder_of_marks_opens_whole(copy):
    (copy / "marks/Rui.html").unlink()
    result = pysolve(*MARK, "-o", "marks", "--student", "Ana", cwd=copy)
    assert result.returncode == 0
    assert results(copy / "marks") == results(RELEASED / "marks")
    assert (copy / "marks/marks.csv").read_text() == (RELEASED / "marks/marks.csv").read_text()
    assert "2.17/3" in (copy / "marks/Rui.html").read_text()
    assert not [
        name
        for name in (copy / "marks").iterdir()
        if not (RELEASED / "marks" / name.name).exists() and name.name[0] != "."
    ]


def test_an_exported_suite_still_marks(copy):
    projects = [f"class/{name}_assignsubmission_file/p.pl" for name in ("Ana_1", "Bia_5")]
    ana, bia = json_lines(pysolve("check", *projects, "--suite", "exported.plt", "--json", cwd=copy))
    assert (ana["score"], ana["max_score"]) == (3, 3)
    assert [test["status"] for test in bia["tests"]] == ["passed", "failed", "missing"]
