"""Whose file is whose: the plan's one rule, and the marks that plain swipl gives for each layout."""

import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from pybridge import Assignment, CheckError, Var, check, mark

from support import default_options, json_lines, pysolve
from support.classes import write_all

DOUBLE, TRIPLE = "double(X, Y) :- Y is 2 * X.\n", "triple(X, Y) :- Y is 3 * X.\n"
DOUBLE_TEST, TRIPLE_TEST = "test(a, Y == 2) :- double(1, Y).\n", "test(b, Y == 3) :- triple(1, Y).\n"
GRAPH = "edge(a, b).\nedge(b, c).\nlinked(X, Y) :- edge(X, Y).\n"
PATHS = ":- [graph].\npath(X, Y) :- linked(X, Y).\npath(X, Y) :- linked(X, Z), path(Z, Y).\n"
PATH_TESTS = "test(l) :- linked(a, b).\ntest(p, nondet) :- path(a, c).\ntest(q, fail) :- path(c, a).\n"


def unit(tests, before=""):
    return f"{before}\n:- begin_tests(u).\n{tests}\n:- end_tests(u).\n"


@pytest.fixture
def marked(tmp_path):
    """Marks one student's files against `course/lab/t.plt`, which `teacher` has with the files beside it."""

    def run(teacher, student, **options):
        write_all(tmp_path / "course/lab", teacher), write_all(tmp_path / "class/ana", student)
        [report] = mark(tmp_path / "class", suite=tmp_path / "course/lab/t.plt", **default_options() | options)
        return report

    return run


STARTERS = {
    "t.plt": unit(DOUBLE_TEST + TRIPLE_TEST, ":- consult(part1), consult(part2)."),
    "part1.pl": "double(_, _) :- fail.",
    "part2.pl": "% Write triple/2 here.\ntriple(_, _) :- throw(todo).",
}


LATE_LOADS = [
    ":- initialization(consult(FILES)).",
    ":- initialization(main).\nmain :- consult(FILES), run_tests, halt.",
]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("load", LATE_LOADS)
def test_a_suite_that_loads_once_it_has_been_read(marked, load):
    teacher = {**STARTERS, "t.plt": unit(DOUBLE_TEST + TRIPLE_TEST, load.replace("FILES", "['part1.pl', part2]"))}
    report = marked(teacher, {"part1.pl": DOUBLE, "part2.pl": TRIPLE})
    assert (report.score, report.errors, report.notes) == (2, [], [])


def test_a_project_that_loads_once_it_has_been_read(marked):
    student = {"p.pl": DOUBLE + ":- initialization(consult('lib/more')).", "lib/more.pl": TRIPLE}
    report = marked({"t.plt": unit(DOUBLE_TEST + TRIPLE_TEST)}, student)
    assert (report.file, report.score, report.errors, report.notes) == ("p.pl", 2, [], [])


def test_a_student_hands_in_several_files(marked):
    report = marked(STARTERS, {"part1.pl": DOUBLE, "part2.pl": TRIPLE})
    assert (report.score, report.errors, report.notes) == (2, [], [])


def test_one_file_takes_the_place_of_every_starter(marked):
    assert marked(STARTERS, {"all.pl": DOUBLE + TRIPLE, "part2.pl": STARTERS["part2.pl"]}).score == 2


def test_a_fault_in_a_second_file_is_the_students(marked):
    report = marked(STARTERS, {"part1.pl": DOUBLE, "part2.pl": "triple(X :- b."})
    assert (report.score, report.errors[0].message.startswith("part2.pl, line 1: Syntax error")) == (1, True)


def test_a_clone_that_holds_the_suite(tmp_path):
    write_all(tmp_path, STARTERS | {"part1.pl": DOUBLE, "part2.pl": TRIPLE})
    assert check(tmp_path / "part1.pl", suite=tmp_path / "t.plt").score == 2


def test_a_solution_beside_the_project_and_the_suite_earns_it_nothing(tmp_path):
    write_all(tmp_path, {"t.plt": unit(DOUBLE_TEST, ":- [key]."), "key.pl": DOUBLE, "mine.pl": ""})
    assert check(tmp_path / "mine.pl", suite=tmp_path / "t.plt").score == 0


def test_a_starter_with_given_facts_that_the_student_fills_in(marked):
    facts = "item(1).\n"
    teacher = {"t.plt": unit("test(a, Y == 2) :- item(X), double(X, Y).", ":- [lab]."), "lab.pl": facts}
    assert marked(teacher, {"lab.pl": facts + DOUBLE}).score == 1


def test_file_may_be_repeated(marked):
    teacher, student = {"t.plt": unit(DOUBLE_TEST + TRIPLE_TEST)}, {"a.pl": DOUBLE, "b.pl": TRIPLE}
    alone = marked(teacher, student)
    assert (alone.score, alone.notes[0].message) == (1, "a.pl does not load b.pl; a second --file adds a file")
    both = marked(teacher, student, file=["b.pl", "a.*"])
    assert (both.file, both.score, both.notes) == ("b.pl", 2, [])


def test_a_scratch_file_that_loads_the_project_is_not_the_project(marked):
    student = {
        "samples.pl": "sample([1,2,3]).",
        "work.pl": ":- [samples].\ntotal(L, S) :- sum_list(L, S).",
        "try.pl": ":- [work].\n:- halt.",
    }
    report = marked({"t.plt": unit("test(a, S == 6) :- sample(L), total(L, S).")}, student)
    assert (report.file, report.score) == ("work.pl", 1)


def test_a_file_that_may_be_either_stops_the_run(marked, tmp_path):
    teacher = {"t.plt": unit(PATH_TESTS, ":- [graph]."), "graph.pl": GRAPH}
    with pytest.raises(CheckError, match=r"loads graph\.pl, and pysolve cannot tell .* --helpers"):
        marked(teacher, {"p.pl": PATHS}, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert marked(teacher, {}, helpers=write_all(tmp_path / "given", {"graph.pl": GRAPH})).score == 3


def test_a_hand_out_that_calls_the_students_predicates_is_never_taken_for_a_solution(marked, tmp_path):
    driver = {"driver.pl": "works(X, Y) :- double(X, Z), Z == Y."}
    teacher = {"t.plt": unit("test(a) :- works(1, 2).", ":- [driver, solution]."), "solution.pl": DOUBLE}
    with pytest.raises(CheckError, match=r"loads driver\.pl, and pysolve cannot tell"):
        marked(teacher | driver, {"p.pl": DOUBLE, "notes.pl": "note(1)."})
    assert marked({}, {}, helpers=write_all(tmp_path / "given", driver)).score == 1


def test_two_files_that_pass_only_together_are_both_withheld(marked):
    teacher = {"t.plt": unit("test(a) :- make(X), double(X, 6)."), "aux.pl": "make(X) :- X is 3.", "key.pl": DOUBLE}
    report = marked(teacher, {"p.pl": ":- [aux, key].\nmake(3)."})
    assert report.score == 0
    assert ["--helpers" in note.message for note in report.notes] == [True, True]


def test_a_library_that_the_tests_use_does_not_make_a_hand_out_of_the_model(marked):
    tests = "test(a) :- double(1, Y), Y #= 2, phrase(blanks, []), lists:last([Y], 2), assertz(k(1)), k(_)."
    teacher = {"t.plt": unit(tests, ":- use_module(library(clpfd)).\n:- use_module(library(dcg/basics)).")}
    report = marked(teacher | {"key.pl": DOUBLE}, {"p.pl": ":- [key].\ndouble(0, 0)."})
    assert (report.score, "it is a solution" in report.errors[0].message) == (0, True)


def test_with_helpers_no_other_file_is_handed_out(marked, tmp_path):
    teacher = {"t.plt": unit(DOUBLE_TEST), "tools.pl": "twice(X, Y) :- Y is 2 * X."}
    student = {"p.pl": ":- [tools].\ndouble(X, Y) :- twice(X, Y)."}
    assert (marked(teacher, student).score, marked({}, {}).loaded) == (1, ["tools.pl"])
    (tmp_path / "given").mkdir()
    report = marked({}, {}, helpers=tmp_path / "given")
    assert (report.score, "--helpers" in report.notes[0].message) == (0, True)


def test_a_students_own_file_is_not_replaced_by_an_unrelated_namesake(marked):
    teacher = {"t.plt": unit(DOUBLE_TEST), "../utils.pl": "banner :- writeln(hello)."}
    assert marked(teacher, {"p.pl": ":- [utils].\ndouble(X, Y) :- twice(X, Y).", "utils.pl": "twice(1, 2)."}).passed


def test_a_hand_out_that_the_suite_loads_first_serves_the_project(marked):
    teacher = {
        "t.plt": unit("test(a) :- ana likes rui.", ":- [operators, work]."),
        "operators.pl": ":- op(700, xfx, likes).",
    }
    assert marked(teacher, {"work.pl": "ana likes rui."}).passed


def test_a_unit_that_includes_the_project_shares_its_facts(marked):
    tests = ":- include(work).\ntest(a) :- assertz(known(1)), knows(1)."
    assert marked({"t.plt": unit(tests)}, {"work.pl": ":- dynamic known/1.\nknows(X) :- known(X)."}).passed


def test_a_suite_that_is_run_from_its_parent_folder(marked):
    teacher = {
        "t.plt": unit("test(a) :- item(X), double(X, 2).", ":- [src/data, src/work]."),
        "../src/data.pl": "item(1).",
    }
    report = marked(teacher, {"src/work.pl": DOUBLE, "drafts/work.pl": "double(0, 0)."})
    assert (report.file, report.score) == ("src/work.pl", 1)


def test_the_plan_is_shown_before_the_marks_and_on_the_page(tmp_path):
    teacher = STARTERS | {"data.pl": "item(1).", "tools.pl": "tool.", "key.pl": DOUBLE + TRIPLE, "more.plt": unit("")}
    teacher["t.plt"] += ":- [data].\n"
    write_all(tmp_path / "lab", teacher), write_all(tmp_path, {"class/ana.pl": ":- [tools].\n" + DOUBLE})
    result = pysolve("mark", "class", "--suite", "lab/t.plt", "--penalty", "warnings=1", "-o", "out", cwd=tmp_path)
    assert result.stderr.splitlines() == [
        "Tests: t.plt, 2 tests for a maximum of 2",
        "Handed out: data.pl",
        "Handed out to code that loads them: tools.pl",
        "Solutions: key.pl",
        "Starters: part1.pl, part2.pl",
        "Withheld, unless put in --helpers: more.plt",
        "Penalties: warnings=1",
    ]
    page = (tmp_path / "out/index.html").read_text()
    for words in (
        "part1.pl, part2.pl",
        "tools.pl, by 1 student",
        "SWI-Prolog ",
        "pysolve mark class --suite lab/t.plt",
    ):
        assert words in page


def test_a_suite_that_shares_a_name_with_the_course_has_no_penalties(marked):
    tests = "test(a, X == verde) :- estado(vermelho, X).\ntest(b, fail) :- estado(azul, verde)."
    report = marked({"t.plt": unit(tests)}, {"p.pl": "% Semáforo\nestado(vermelho, verde)."})
    assert (report.grade, report.penalties) == (2, [])


def test_a_hand_out_that_only_the_teacher_has_loads_without_a_warning(marked):
    """Since 9.3.10, SWI-Prolog warns of a file that it finds in the working directory."""
    teacher = {"t.plt": unit(DOUBLE_TEST, ":- [codigo_comum]."), "codigo_comum.pl": "factor(2)."}
    student = {"p.pl": ":- [codigo_comum].\ndouble(X, Y) :- factor(F), Y is F * X."}
    report = marked(teacher, student, penalties={"warnings": 2})
    assert (report.grade, report.notes) == (1, [])


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "start",
    [
        ":- module(lists, [double/2]).",
        ":- set_prolog_flag(character_escapes, false).",
        ":- set_prolog_flag(var_prefix, true).\n:- op(200, xfy, user:(=)).",
    ],
)
def test_a_projects_module_name_and_syntax_are_its_own_affair(marked, start):
    project = f"{start}\ndouble(1, 2)."
    report = marked({"t.plt": unit("test(a) :- double(1, 2).\n% a comment, 'quoted'")}, {"p.pl": project})
    assert (report.score, report.errors, report.notes) == (1, [], [])


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("tests", "statuses"),
    [
        (unit(DOUBLE_TEST), ["passed"]),
        (unit(DOUBLE_TEST + "test(b) :- double(1, 3)."), ["passed", "failed"]),
        ("% Teste 1\n:- double(1, 2).\n% Teste 2\n:- double(1, 3).", ["passed", "failed"]),
    ],
)
@pytest.mark.parametrize("program", [DOUBLE, ":- [part].\ndouble(X, Y) :- factor(F), Y is F * X."])
def test_a_file_that_holds_its_own_tests(tmp_path, program, tests, statuses):
    write_all(tmp_path, {"mine.pl": f"{program}\n{tests}", "part.pl": "factor(2)."})
    result = pysolve("check", "mine.pl", "--suite", "mine.pl", "--json", cwd=tmp_path)
    assert ([test["status"] for test in json_lines(result)[0]["tests"]], result.stderr) == (statuses, "")


def test_a_full_stop_and_a_percent_sign_inside_an_annotated_tests_string(tmp_path):
    suite = '% Teste 1\n:- double(1, Y), format("Done. % right: ~w~n", [Y]),\n   writeln(end).\n'
    write_all(tmp_path, {"t/t.pl": suite + "% output: Done. % right: 2\n% end\n", "s/p.pl": DOUBLE})
    assert check(tmp_path / "s/p.pl", suite=tmp_path / "t/t.pl").passed


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("numbers", ["[0,1,2]", "[2,1,0]"])
def test_a_case_whose_set_up_fails_has_not_passed(marked, numbers):
    tests = f"test(a, [forall(member(N, {numbers})), setup(board(N, B))]) :- is_list(B)."
    assert marked({"t.plt": unit(tests)}, {"p.pl": "board(N, [N]) :- N > 0."}).score == 0


def assignment_file(folder, lines, timeout=5):
    opening = f"from pybridge import Assignment, Var\nassignment = Assignment(model='model.pl', timeout={timeout})\n"
    return write_all(folder, {"model.pl": DOUBLE, "a.py": opening + lines}) / "a.py"


def test_strict_weights_are_the_same_for_everyone(tmp_path):
    lines = "assignment.predicate('double/2', marks=10, examples=[[n, Var()] for n in (1, 2, 3)])\n"
    lines += "assignment.predicate('double/2', advisory=True, examples=[[n, Var()] for n in (-1, -2)])\n"
    write_all(tmp_path, {f"class/{least}.pl": f"double(X, Y) :- X > {least}, Y is 2 * X." for least in (0, 1)})
    reports = list(mark(tmp_path / "class", assignment=assignment_file(tmp_path / "t", lines), strict=True))
    assert [(report.score, [test.max_score for test in report.tests]) for report in reports] == [
        (6, [2] * 5),
        (4, [2] * 5),
    ]


@pytest.mark.slow
def test_a_time_limit_that_equals_pytests_default_is_used(tmp_path):
    assignment_file(tmp_path, "assignment.predicate('double/2', examples=[[1, Var()]])", timeout=0.1)
    write_all(tmp_path, {"s/p.pl": ":- dynamic double/2.\ndouble(1, 2) :- sleep(0.6)."})  # so no mutant sleeps too
    command = [sys.executable, "-m", "pytest", "-q", "--prolog-assignment=a.py", "--prolog-file=s/p.pl"]
    runs = [
        subprocess.run([*command, *more], cwd=tmp_path, capture_output=True) for more in ([], ["--prolog-timeout=10"])
    ]
    assert [run.returncode for run in runs] == [1, 0]


def test_an_assignment_goes_to_other_processes_as_its_file(tmp_path):
    file = assignment_file(tmp_path / "t", "assignment.predicate('double/2', examples=[[1, Var()]])")
    write_all(tmp_path, {"class/ana.pl": DOUBLE, "class/rui.pl": "double(_, 0)."})
    assignment = Assignment(model=tmp_path / "t/model.pl")
    assignment.predicate("double/2", examples=[[1, Var()]])
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as executor:
        with pytest.raises(CheckError, match="pass its file"):
            mark(tmp_path / "class", assignment=assignment, executor=executor)
        elsewhere = list(mark(tmp_path / "class", assignment=file, executor=executor))
    assert json.dumps(elsewhere) == json.dumps(list(mark(tmp_path / "class", assignment=assignment)))
    assert [report.grade for report in elsewhere] == [1, 0]
