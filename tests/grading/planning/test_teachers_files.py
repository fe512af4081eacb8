"""Only the student's code earns marks, whatever lies beside the suite or the project."""

import pytest

from pybridge import CheckError, check, mark

from support import json_lines, pysolve
from support.projects import write
from support.small_suites import DOUBLE, TWO_TESTS, statuses, unit


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("loading", "place"),
    [
        (":- include(solution).", "solution.pl"),
        (":- consult(src/projeto).", "src/projeto.pl"),
        (":- use_module('../key/answers.pl').", "../key/answers.pl"),
        (":- prolog_load_context(directory, D), atom_concat(D, '/ke', S), atom_concat(S, y, F), consult(F).", "key.pl"),
    ],
)
def test_a_suite_that_loads_the_model_gets_the_students_file(checked, loading, place):
    model = (":- module(answers, [double/2]).\n" if "use_module" in loading else "") + DOUBLE
    suite = unit(TWO_TESTS, loading)
    assert checked("", suite, teacher={place: model}).score == 0
    report = checked("double(2, 4).", suite)
    assert (report.score, report.max_score, report.errors) == (1, 2, [])


def test_a_model_that_needs_a_helper_is_still_a_solution(checked):
    files = {
        "aa.pl": "double(X, Y) :- factor(F), times(F, X, Y).",
        "zz.pl": "factor(2).\ntimes(A, B, C) :- C is A * B.",
    }
    suite = unit(TWO_TESTS, ":- [aa, zz].")
    assert checked("", suite, teacher=files).score == 0
    assert checked("double(X, Y) :- times(2, X, Y).", suite).score == 2


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("teachers", [DOUBLE + unit("test(own) :- double(1, 2)."), "double(_, _) :- fail."])
def test_a_model_with_tests_of_its_own_or_a_template_gives_way(checked, teachers):
    suite, files = unit(TWO_TESTS, ":- [exercise]."), {"exercise.pl": teachers}
    assert [checked(project, suite, teacher=files).score for project in ("", DOUBLE)] == [0, 2]


def test_a_suite_that_compares_with_the_model_is_refused(checked):
    suite = unit("test(a, A == B) :- double(2, A), key:double(2, B).", ":- use_module(key, []).")
    with pytest.raises(CheckError, match="compares double with that of key"):
        checked("double(_, 3).", suite, teacher={"key.pl": ":- module(key, [double/2]).\n" + DOUBLE})


def test_a_handout_that_one_test_checks_alone(checked, tmp_path):
    suite = unit("test(sane) :- make(3).\ntest(work, Y == 6) :- make(X), double(X, Y).")
    project, files = ":- [aux].\n" + DOUBLE, {"aux.pl": "make(X) :- X is 1 + 2."}
    withheld = checked(project, suite, teacher=files)
    assert (withheld.score, withheld.errors) == (0, [])
    assert "loads aux.pl, which is not handed out; a --helpers folder" in withheld.notes[-1].message
    assert checked(project, suite, helpers=write(tmp_path, files["aux.pl"], "handed/aux.pl").parent).passed


def test_the_project_among_a_students_files(tmp_path):
    write(tmp_path, "hello(false).", "t/hello.pl")
    suite = write(tmp_path, unit("test(a) :- hello(world).\ntest(b) :- bye."), "t/tests.plt")
    for name, text in {"ana/hello.pl": "hello(world).", "bia/main.pl": ":- [a, b].", "bia/a.pl": "hello(_)."}.items():
        write(tmp_path / "class", text, name)
    write(tmp_path, "bye.", "class/bia/b.pl")
    reports = mark(tmp_path / "class", suite=suite, confine=False)
    assert [(report.file, report.score) for report in reports] == [("hello.pl", 1), ("main.pl", 2)]


def test_an_annotated_file_with_code_and_comments_between_its_tests(checked):
    text = """% Teste 1
        :- use_module(library(clpfd)).
        items([4,5]).
        :- items([X|_]), double(X, Y), writeln(X), writeln(Y).
        % output: 4
        %         8
        /* % Teste 2
        :- old. */
        % Teste 3
        :- items([_,X]), Z #= X + 1, double(Z, 12).
    """
    report = checked(DOUBLE, text, name="t.pl")
    assert (report.score, report.max_score, report.notes) == (2, 2, [])


def test_a_suite_in_several_files(checked):
    files = {"aa.pl": DOUBLE, "part.plt": unit(TWO_TESTS)}
    reports = [checked(project, ":- [aa, 'part.plt'].", teacher=files) for project in ("", DOUBLE)]
    assert [statuses(report) for report in reports] == [["missing"] * 2, ["passed"] * 2]


def test_data_that_one_test_checks_alone_is_still_a_helper(checked):
    suite = unit("test(data) :- item(3).\ntest(work, Y == 6) :- item(X), double(X, Y).", ":- [data].")
    assert checked(DOUBLE, suite, teacher={"data.pl": "item(3)."}).score == 2


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("loading", [":- [model].", ":- include(model).", ":- ['../course/suite/model']."])
def test_a_project_that_asks_for_the_model_gets_an_error(checked, tmp_path, loading):
    report = checked(loading, unit(TWO_TESTS), teacher={"model.pl": DOUBLE})
    assert report.score == 0
    assert "it is a solution of the teacher's" in report.errors[0].message


def test_files_beside_a_project_are_its_own_but_for_other_projects(tmp_path):
    suite, model = write(tmp_path, unit(TWO_TESTS), "t.plt"), write(tmp_path, DOUBLE, "model.pl")
    project = write(tmp_path, ":- [model].", "mine.pl")
    assert check(project, suite=suite).score == 2
    mine, theirs = json_lines(pysolve("check", project, model, "--suite", suite, "--json"))
    assert (mine["score"], theirs["score"]) == (0, 2)
    assert "it is another project" in mine["errors"][0]["message"]


def test_a_solution_beside_mooshaks_tests_is_no_helper(checked):
    files = {
        "key.pl": DOUBLE,
        "show.pl": "show(X) :- writeln(X).",
        "T1/input": "double(2, Y), show(Y).",
        "T1/output": "4",
        "T2/input": "double(2, 4), writeln(yes).",
        "T2/output": "yes",
    }
    assert checked("", None, teacher=files).score == 0
    assert checked(DOUBLE, None).score == 2
