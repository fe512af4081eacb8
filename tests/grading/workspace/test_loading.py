"""Every way in which a real file loads badly gets a clear report."""

import pytest

from pybridge.grading.reports.text import full_report

from support.projects import SOUND, blamed, changed, check, hashi, kinds, source, write


def quick(folder, text, **options):
    return check(folder, text, hashi("cria_ponte"), **options)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_accents_cost_three_apart_from_the_score(tmp_path, encoding):
    report = quick(tmp_path, source("\n% função\n").replace("\n", "\r\n").encode(encoding))
    [penalty] = report.penalties
    assert (penalty.kind, penalty.marks, penalty.lines) == ("non_ascii", 3, (3,))
    assert "(função)" in penalty.message
    assert report.passed
    assert report.score == report.max_score


def test_a_byte_order_mark_is_not_ascii(tmp_path):
    report = quick(tmp_path, source().encode("utf-8-sig"))
    assert [(one.lines, "byte order mark" in one.message) for one in report.penalties] == [((1,), True)]
    assert not report.notes


def test_warnings_cost_two_once_and_fail_only_when_strict(tmp_path):
    text = source("p(Sozinha).\nq(Outra).\n")
    report = quick(tmp_path, text)
    assert [(one.kind, one.marks, one.lines) for one in report.penalties] == [("warnings", 2, (2, 3))]
    assert "line 2: Singleton variables: [Sozinha]" in full_report(report)
    assert report.passed
    assert not quick(tmp_path, text, strict=True).passed


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("p(a :- b.", "Syntax error"),
        ("length(_, 0).", "No permission to modify static procedure"),
        (":- [nenhum].", "does not exist"),
    ],
)
def test_a_load_error_fails_the_check_and_the_tests_still_run(tmp_path, code, words):
    report = quick(tmp_path, source(code + "\n"))
    [error] = report.errors
    assert error.lines == (2,)
    assert words in error.message
    assert report.score == report.max_score
    assert not report.passed


def test_typographic_quotes_are_named(tmp_path):
    name = "marca_ilhas_terminadas_entrada"
    report = check(tmp_path, source(**changed(name, "'X'", "’X’")), hashi(name))
    assert report.score < 1
    assert "Typographic quotes" in report.penalties[0].message
    assert report.penalties[0].lines == report.errors[0].lines


@pytest.mark.parametrize("directive", ["halt", "initialization(halt)", "catch(halt, _, true)"])
def test_halting_while_loading_runs_no_test(tmp_path, directive):
    report = check(tmp_path, source(f":- {directive}.\n"))
    assert (report.tests, report.score, report.max_score, report.passed) == ([], 0, 16, False)
    assert "line 2: halt is called" in full_report(report)


def test_a_directive_that_never_ends(tmp_path):
    report = quick(tmp_path, source(":- repeat, format('~*c', [9999, 0'x]), fail.\n"))
    assert not report.tests
    assert "loading did not finish: the goal printed more than" in report.errors[0].message


def test_a_binary_file(tmp_path):
    report = quick(tmp_path, b"PK\x03\x04\x00\x00\xff" * 9)
    assert not report.tests
    assert "binary file" in report.errors[0].message


def test_an_empty_file_misses_everything(tmp_path):
    report = check(tmp_path, "")
    assert {test.status for test in report.tests} == {"missing"}
    assert report.score == 0


def test_a_module_that_exports_nothing(tmp_path):
    report = quick(tmp_path, source(":- module(meu, []).\n"))
    assert {test.status for test in report.tests} == {"missing"}
    assert "cria_ponte/3 is defined in the module meu, which does not export it" in full_report(report)


@pytest.mark.parametrize(
    ("code", "nearest"),
    [
        (SOUND["cria_ponte"].replace("cria_ponte", "criar_ponte"), "criar_ponte/3"),
        ("\ncria_ponte(_, _).", "cria_ponte/2"),
    ],
)
def test_a_missing_predicate_gets_the_nearest_name_and_the_blame(tmp_path, code, nearest):
    report = check(tmp_path, source(cria_ponte=code), hashi("cria_ponte", "junta_pontes"))
    assert report.tests[0].status == "missing"
    assert report.tests[0].failure.message == f"cria_ponte/3 is not defined; the nearest name is {nearest}"
    assert blamed(report) == {"cria_ponte"}


def test_printing_and_no_first_comment_are_notes(tmp_path):
    report = quick(tmp_path, "cria_ponte(P, Q, ponte(A,B)) :- % write(P)\n  writeln(aqui), msort([P,Q], [A,B]).\n")
    assert [(note.kind, note.lines) for note in report.notes] == [("printing", (2,)), ("first_line", (1,))]
    assert "(aqui)" in report.notes[0].message
    assert report.passed


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("helper", "notes"),
    [
        (None, []),
        ("mat_ref(Sozinha, _, 2).\n% função".encode("latin-1"), []),
        ("mat_ref(a :- b.", ["helper"]),
        (":- halt.", ["helper"]),
        (b"\x00\x01\xff(" * 50, ["helper"]),
    ],
)
def test_the_courses_helper_never_costs_the_student(tmp_path, helper, notes):
    if helper:
        write(tmp_path, helper, "codigo_comum.pl")
    uses_it = changed("cria_ponte", ":- ", ":- puzzle_publico(1, Puz), mat_ref(Puz, (1,1), 2), !, ")
    report = quick(tmp_path, source(":- [codigo_comum, puzzles_publicos].\n", **uses_it))
    assert report.passed
    assert (report.penalties, kinds(report.notes)) == ([], notes)


def test_a_projects_own_syntax_and_library_do_not_disturb_the_checker(tmp_path):
    start = ":- op(700, xfx, ponte).\n:- set_prolog_flag(double_quotes, codes).\n"
    start += "member(_, _) :- fail.\nmaplist(_, _).\n"
    assert quick(tmp_path, source(start)).passed
