"""The downloads and worksheets of Canvas, Fenix and Moodle, as their sources write them."""

import struct
import zipfile
import zlib

import pytest

from pybridge import CheckError, mark

from support.classes import COUNTS, DOUBLE, PDF, SOUND, SUITE, csv_bytes, read_csv, worksheet_rows, write_all, zipped


@pytest.fixture
def marked(tmp_path):
    def run(files, rows=None):
        write_all(tmp_path, {"course/t.plt": SUITE, "class.zip": zipped(files), "w.csv": csv_bytes(rows or [])})
        moodle = {"output": tmp_path / "out", "moodle": tmp_path / "w.csv"} if rows else {}
        reports = mark(tmp_path / "class.zip", suite=tmp_path / "course/t.plt", confine=False, **moodle)
        return {report.student: report for report in reports}

    return run


def test_canvas(marked):
    reports = marked(
        {
            "studenta_101_9001_lists.pl": SOUND,
            "studenta_101_9002_report.pdf": PDF,
            "studentb_LATE_102_9003_lists-1.pl": ":- [util].\n" + DOUBLE,
            "studentb_LATE_102_9004_util-2.pl": "total(Xs, T) :- sum_list(Xs, T).",
            "studentc_103_text.html": "<p>" + COUNTS.replace("\n", "<br>") + "</p>",
        }
    )
    assert {name: report.grade for name, report in reports.items()} == {"studenta": 3, "studentb": 3, "studentc": 2}
    assert ["late" in [note.kind for note in report.notes] for report in reports.values()] == [False, True, False]


@pytest.mark.parametrize("names", [["lab_1_100_ana.pl", "lab_1_101_rui.pl"], ["g1_2024_7_ana.pl", "g2_2024_8_rui.pl"]])
def test_files_that_only_look_like_canvas_are_a_student_each(marked, names):
    assert list(marked(dict.fromkeys(names, PDF))) == [name.removesuffix(".pl") for name in names]


def test_one_student_from_fenix(marked):
    assert list(marked({"1-ist1100001/projeto.pl": SOUND})) == ["1-ist1100001"]


def test_moodles_default_team_is_one_student(marked):
    files = {
        "Default group_assignsubmission_file_lists.pl": SOUND,
        "Default group_assignsubmission_file_report.pdf": PDF,
    }
    assert {name: report.grade for name, report in marked(files).items()} == {"Default group": 3}


def test_a_team_members_own_entry_fills_their_row(marked, tmp_path):
    marked({"Group 2-Student A_11_assignsubmission_file_/lists.pl": SOUND}, worksheet_rows([("Student A", 11)]))
    assert read_csv(tmp_path / "out/moodle.csv")[1][3] == "20.00"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_names_that_are_only_in_the_unicode_path_field(marked):
    def entry(name):
        field, written = (
            struct.pack("<BI", 1, zlib.crc32(b"??/p.pl")) + f"{name}/p.pl".encode(),
            zipfile.ZipInfo("??/p.pl"),
        )
        written.extra = struct.pack("<HH", 0x7075, len(field)) + field
        return written

    reports = marked({entry("学甲"): SOUND, entry("学乙"): COUNTS})
    assert {name: report.grade for name, report in reports.items()} == {"学甲": 3, "学乙": 2}


ENTRY = {"Rui_7_assignsubmission_file/p.pl": SOUND}


def test_a_grade_that_cannot_be_changed_is_left(marked, tmp_path, caplog):
    header, row = worksheet_rows([("Rui", 7)])
    rows = [[*header, "Grade can be changed"], [*row[:3], "12.00", *row[4:], "No"]]
    marked(ENTRY, rows)
    assert (read_csv(tmp_path / "out/moodle.csv"), "the row of Rui" in caplog.text) == (rows, True)


def test_a_scale_is_refused(marked):
    header, row = worksheet_rows([("Rui", 7)], maximum="Fail\nPass")
    with pytest.raises(CheckError, match="scales are not supported"):
        marked(ENTRY, [[title.replace("Maximum grade", "Scale") for title in header], row])


def test_a_worksheet_that_moodle_would_reject_gets_a_warning(marked, caplog):
    marked(ENTRY, [row[:6] + row[7:] for row in worksheet_rows([("Rui", 7)])])
    assert "no column Last modified (grade)" in caplog.text
