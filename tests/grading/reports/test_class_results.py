"""Moodle's worksheet and the class's overview, from results that are made by hand."""

import csv
import io
import json
import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup

from pybridge.grading import records
from pybridge.grading.failures import Failure
from pybridge.grading.records import CheckError, Evidence, Outcome, Remark, Scheme
from pybridge.grading.reports import overview
from pybridge.grading.reports.json_records import json_line, read_grade
from pybridge.grading.reports.moodle import Worksheet
from pybridge.grading.reports.sheets import gradebook
from pybridge.grading.scoring import Grade
from pybridge.source.tokens import Clause

from support.classes import HEADER, csv_bytes, worksheet_rows

MISSING, TIMEOUT = Failure("missing", "p/1 is not defined"), Failure("timeout", "too slow")


def wrong(answer, **more):
    return Failure("failed", "wrong answer", goal="p(X).", expected="X = 1", actual=f"X = {answer}", **more)


def marked(student, *failures, penalty=0, notes=()):
    """One test, worth 1, for each failure or `None`."""
    tests = tuple(records.Test(f"t{at}", "", Fraction(1)) for at in range(len(failures)))
    outcomes = {test.name: Outcome(failure) for test, failure in zip(tests, failures)}
    evidence = Evidence("p.pl", True, outcomes, notes=(*[Remark("warnings", "it warns")] * bool(penalty), *notes))
    return Grade(Scheme(tests, penalties={"warnings": Fraction(penalty)}), evidence, student)


def filled(tmp_path, data, marks, columns=None):
    """The new rows and the warnings. `marks` is by participant number."""
    (tmp_path / "w.csv").write_bytes(data)
    worksheet = Worksheet(tmp_path / "w.csv", columns)
    worksheet.match([(mark.student, number, mark.student) for number, mark in marks.items()])
    text = worksheet.filled({mark.student: mark for mark in marks.values()})
    assert text[0] == "\ufeff"
    return list(csv.reader(io.StringIO(text[1:], newline=""))), worksheet.warnings


@pytest.mark.parametrize(
    "form",
    [{}, {"encoding": "cp1252", "delimiter": ";"}, {"encoding": "utf-16", "delimiter": "\t"}, {"lineterminator": "\n"}],
    ids=["Moodle", "Excel", "Excel's Unicode text", "LF"],
)
def test_only_the_grade_and_the_feedback_change(tmp_path, form):
    rows = worksheet_rows([("João Sá", 7), ("No Work", 17), ("Rui", 77)])
    rows[1][2] = 'Late,\r\n"very"; =1'
    rows[2][3], rows[2][7] = "12,50", "<p>Handed in on paper</p>"
    marks = {7: marked("João Sá", None, None, wrong(2)), 77: marked("Rui", None, penalty=3), 5: marked("Gone", None)}
    new, warnings = filled(tmp_path, csv_bytes(rows, **form), marks)
    assert [row[3] for row in new] == ["Grade", "13.33", "12,50", "0.00"]
    assert [row[:3] + row[4:7] for row in new] == [row[:3] + row[4:7] for row in rows]
    assert new[2] == rows[2]
    assert "X = 2" in new[1][7] and "less a penalty of 3" in new[3][7]
    assert [warning.split()[0] for warning in warnings] == ["Gone"]


def test_a_translated_blind_worksheet(tmp_path):
    rows = [
        ["Identificador", "Nota máxima", "Nota", "Comentários"],
        ["Participante7", "9,995"],
        ["Participante8", "100"],
    ]
    marks = {7: marked("Participante", None)}
    with pytest.raises(CheckError, match=r"no column Grade; its columns are Identificador, .*--moodle-columns"):
        filled(tmp_path, csv_bytes(rows), marks)
    new, warnings = filled(tmp_path, csv_bytes(rows), marks, ["nota", "Nota máxima", "Comentários"])
    assert ([row[2] for row in new], {len(row) for row in new}, warnings) == (["Nota", "9.995", ""], {4}, [])


def test_a_worksheet_without_feedback_gets_the_grades(tmp_path):
    rows = [row[:-1] for row in worksheet_rows([("Rui", 7)])]
    new, [warning] = filled(tmp_path, csv_bytes(rows), {7: marked("Rui", None)})
    assert (new[1][3], len(new[1]), "only the grades" in warning) == ("20.00", 7, True)


@pytest.mark.parametrize(("team", "column"), [("Group 2", []), ("Grupo", []), ("Os Lógicos", ["Group", "Os Lógicos"])])
def test_a_teams_grade_never_goes_to_whoever_has_its_number(tmp_path, team, column):
    rows = [row + column[at : at + 1] for at, row in enumerate(worksheet_rows([("Rui", 7)]))]
    new, [warning] = filled(tmp_path, csv_bytes(rows), {7: marked(team, None)})
    assert new == rows
    assert "cannot be matched" in warning and "it is a team" in warning


def test_a_row_with_another_name_is_filled_with_a_warning(tmp_path):
    rows = worksheet_rows([("Rui", 7), ("Seán O'Neil", 8)])
    new, [warning] = filled(tmp_path, csv_bytes(rows), {7: marked("Ana", None), 8: marked("Sean ONeil", None)})
    assert (new[1][3], warning.startswith("Ana has the number 7")) == ("20.00", True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "not a CSV file"),
        (csv_bytes(worksheet_rows([("Rui", 7)], maximum="Pass")), "Participant 7 is 'Pass'"),
        (csv_bytes([HEADER, ["Participant 7", *"12345678"]]), "more cells"),
        (csv_bytes([HEADER]) + b'Participant 7,"Rui', "is damaged"),
    ],
    ids=["empty", "xlsx", "scale", "wide", "cut short"],
)
def test_a_bad_worksheet(tmp_path, data, words):
    with pytest.raises(CheckError, match=words):
        filled(tmp_path, data, {7: marked("Rui", None)})


def test_feedback_is_text_and_fits_a_cell(tmp_path):
    answer = '<script>"=1;=2+3; -4 &amp;\n@x'
    marks = {7: marked("Rui", *[wrong(answer + "y" * 900)] * 99)}
    cell = filled(tmp_path, csv_bytes(worksheet_rows([("Rui", 7)])), marks)[0][1][7]
    page = BeautifulSoup(cell, "html.parser")
    assert {element.name for element in page.find_all()} == {"p", "b", "pre", "br"}
    assert answer.partition("\n")[0] in page.get_text()
    assert not re.search(r"(^|;|\n) *[=+@-]", cell)
    assert len(cell) < 32767


def test_a_result_is_read_back_whole():
    note = Remark("note", "hm", (1, 2), predicate="q/1", case=wrong(3))
    first = wrong(2, suspects=(Clause(3, "p(2)."),), output="hi")
    grade = marked("Ana", first, None, MISSING, penalty=Fraction(1, 2), notes=[note])
    assert read_grade(json.loads(json_line(grade)), Scheme(grade.scheme.tests)) == grade
    assert grade.final == 0.5


@pytest.mark.parametrize(
    ("failures", "doubted"),
    [
        ([wrong(2)] * 9 + [None], True),
        ([wrong(2, output=str(at), suspects=(Clause(at, ""),)) for at in range(4)] + [wrong(3)], True),
        ([wrong(2)] * 6 + [MISSING] * 4, True),
        ([wrong(f"f(_{at}04)") for at in range(3)], True),
        ([MISSING] * 5, True),
        ([wrong(2)] * 4 + [None] * 4, False),
        ([wrong(at) for at in range(10)], False),
        ([wrong(2)] * 3 + [MISSING] * 20, False),
        ([wrong(2)] * 2, False),
        ([TIMEOUT] * 9, False),
    ],
)
def test_a_test_is_doubted_when_nearly_everyone_gives_one_answer(failures, doubted):
    grades = [marked(f"s{at}", None, failure) for at, failure in enumerate(failures)]
    assert [doubt.test for doubt in overview.doubts(grades)] == ["t1"] * doubted


def test_students_are_grouped_by_the_failure_that_they_share():
    answers = {"s10": 2, "s9": 2, "a": 3, "b": 3, "c": 3, "alone": 4}
    grades = [marked(name, wrong(answer)) for name, answer in answers.items()]
    assert [(one.failure.actual, one.students) for one in overview.shared_failures(grades)] == [
        ("X = 3", ["a", "b", "c"]),
        ("X = 2", ["s9", "s10"]),
    ]


def test_the_spread_counts_everyone_once():
    grades = [marked(f"s{lost}", *[None] * 15, penalty=lost) for lost in (0, 0.5, 1, 13, 13.5, 99)]
    assert [band for band in overview.spread(grades) if band.students] == [
        (0, 2, 2),
        (2, 4, 1),
        (14, 15, 2),
        (15, 15, 1),
    ]


def test_the_gradebook_holds_no_formula_and_opens_in_excel():
    text = gradebook([marked("=cmd()", None), marked("Zoë;+1", wrong(2))])
    assert text.splitlines() == [
        "\ufeffstudent,file,grade,score,max_score,penalty,t0,to_fix",
        "'=cmd(),p.pl,1,1,1,0,1,",
        "Zoë;'+1,p.pl,0,0,1,0,0,t0",
    ]
