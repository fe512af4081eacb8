"""Everyone has the same maximum, and a mark depends on nothing but the student's code."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pybridge import CheckError, check

from support import PYSOLVE, json_lines, pysolve, pysolve_process
from support.projects import changed, source, write
from support.small_suites import DOUBLE, TWO_TESTS, kinds, statuses, unit


def test_tests_that_pass_on_an_empty_project(tmp_path):
    project = write(tmp_path, DOUBLE, "s/mine.pl")
    some = pysolve("check", project, "--suite", write(tmp_path, unit("test(free) :- true.\n" + TWO_TESTS), "t.plt"))
    assert (some.returncode, some.stderr) == (0, "pysolve: t.plt: even an empty project passes u:free\n")
    every = pysolve("check", project, "--suite", write(tmp_path, unit(TWO_TESTS, DOUBLE), "t.plt"))
    assert (every.returncode, every.stdout) == (2, "")
    assert "an empty project passes every test" in every.stderr


@pytest.mark.slow
def test_a_students_pytest_settings_are_not_used(tmp_path):
    write(tmp_path, "[pytest]\naddopts = -k easy\n", "s/pytest.ini")
    write(tmp_path, "double(2, 4).", "s/runs.pl")
    tests = "def test_easy(prolog):\n    assert prolog.holds('double', 2, 4)\ndef test_hard(prolog):\n    assert 0\n"
    write(tmp_path, tests, "teacher/test_runs.py")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, cwd=tmp_path / "teacher", capture_output=True, text=True, timeout=120)

    refused = run("--prolog-file", "../s/runs.pl")
    assert refused.returncode == pytest.ExitCode.USAGE_ERROR
    assert "--prolog-file=" in refused.stderr
    assert "1 failed, 1 passed" in run("--prolog-file=../s/runs.pl").stdout


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(("project", "score"), [("g(_) :- fail.", 1), ("g(1). g(-1).", 1), ("g(1).", 2)])
def test_a_forall_or_a_condition_does_not_change_the_maximum(checked, project, score):
    tests = "test(t, forall(g(X))) :- X > 0.\ntest(other) :- h.\ntest(needs, condition(g(7))) :- true."
    report = checked(project + "\nh.", unit(tests + "\ntest(never, condition(fail)) :- h."))
    assert (report.score, report.max_score, report.skipped) == (score, 3, ["u:never"])


def test_a_test_that_needs_the_projects_operator_counts_for_everyone(checked):
    suite = unit("test(likes) :- ana likes rui.\ntest(plain) :- h.")
    reports = [checked(text, suite) for text in (":- op(700, xfx, likes).\nana likes rui.\nh.", "h.")]
    assert [(report.score, report.max_score, report.errors) for report in reports] == [(2, 2, []), (1, 2, [])]


def test_typed_expected_text(checked):
    cases = [
        ("% output:  true", "true", "passed"),
        ("% output: [(2, 4),  (3, 3)].", "['(2,4)','(3,3)']", "passed"),
        ("% output: [a,b]", "'[a, b]'", "failed"),
        ("% output: ilha(X,(1,1))", "ilha(_,(1,1))", "failed"),
        ("% output true", "true", "passed"),
        ("% output true", "false", "failed"),
        ("% output of the goal\n% output: true", "true", "passed"),
    ]
    project = "".join(f"q({number}, {printed}).\n" for number, (_, printed, _) in enumerate(cases))
    suite = "".join(f"% Teste {n}\n:- q({n}, X), writeln(X).\n{note}\n\n" for n, (note, _, _) in enumerate(cases))
    assert statuses(checked(project, suite, name="t.pl")) == [status for _, _, status in cases]


def test_a_damaged_annotation_gets_a_warning(tmp_path):
    text = "% Testes publicos\n% Teste 1\n% Cotacao total 2\n:- q.\n% ouput: yes\n% output:\n% :- old.\n% output: 1\n"
    result = pysolve("check", write(tmp_path, "q."), "--suite", write(tmp_path, text, "t.pl"))
    assert result.returncode == 0
    assert [line.split(":")[2] for line in result.stderr.splitlines()] == ["3", "5", "8"]


def test_a_test_that_states_no_marks_takes_none_from_its_predicates_others(checked):
    text = "% Teste 1\n% Predicado p\n% Cotacao total: 4\n:- p(1).\n% Teste 2\n% Predicado p\n:- p(2).\n"
    report = checked("p(1).", text, name="t.pl")
    assert ([test.max_score for test in report.tests], report.score) == ([4, 1], 4)


def test_two_predicates_of_one_name(checked):
    tests = [("p (P1)", 1, "p(1)"), ("p (P1)", 1, "p(2)"), ("p/2 (P2)", 3, "p(1, 1)")]
    text = "".join(
        f"% Teste {number}\n% Predicado {name}\n% Cotacao total: {marks}\n:- {goal}.\n"
        for number, (name, marks, goal) in enumerate(tests, 1)
    )
    report = checked("p(1).\np(1, 1).", text, name="t.pl")
    assert [(test.predicate, test.max_score) for test in report.tests] == [("p", 0.5), ("p", 0.5), ("p/2", 3)]
    assert (report.score, report.max_score) == (3.5, 4)


def test_a_helper_one_level_above_mooshaks_folder(checked):
    files = {"../codigo_comum.pl": "h(7).", "T1/input": "p(X), writeln(X).", "T1/output": "7"}
    report = checked(":- [codigo_comum].\np(X) :- h(X).", None, teacher=files)
    assert (report.passed, report.notes) == (True, [])


def test_helpers_come_from_the_teacher_then_the_student_then_pysolve(checked, tmp_path):
    project, suite = ":- [puzzles, codigo_comum].\np(N) :- puzzle(N).", unit("test(second) :- p(2).")
    own = checked(project, suite, student={"puzzles.pl": "puzzle(1)."})
    assert (own.score, own.errors) == (0, [])
    assert [note.message for note in own.notes] == [
        "neither the teacher nor the project has codigo_comum.pl, so pysolve's copy was used"
    ]
    longer = write(tmp_path, "puzzle(1).\npuzzle(2).", "handed/puzzles.pl")
    for options in ({"helpers": longer.parent}, {"teacher": {"puzzles.pl": longer.read_text()}}):
        report = checked(project, suite, **options)
        assert report.passed
        assert report.notes == own.notes  # the teacher's may be a longer, secret one


def test_a_suites_own_faults_are_not_the_students(checked):
    suite = unit("test(a) :- p(1).\ntest(lost) :- p(.", ":- no_such_directive.", ":- [dados], [projeto].")
    report = checked(":- [dados].\np(X) :- d(X).", suite, teacher={"dados.pl": "d(1).\nbroken(."})
    assert (report.errors, report.passed, report.max_score) == ([], True, 1)
    assert set(kinds(report)) == {"suite"}


@pytest.mark.slow
def test_penalties_belong_to_the_course_that_declares_them(checked):
    project, suite = "% Zoë\nq(Singleton).\n" + DOUBLE, unit(TWO_TESTS)
    report = checked(project, suite)
    assert (report.penalties, kinds(report), report.passed) == ([], ["non_ascii", "warnings"], True)
    assert not checked(project, suite, strict=True).passed
    declared = checked(project, suite, penalties={"warnings": 0.5})
    assert ([(one.kind, one.marks) for one in declared.penalties], kinds(declared)) == (
        [("warnings", 0.5)],
        ["non_ascii"],
    )
    hashi = checked(project, unit("test(a) :- findall(P, cria_ponte((1,1), (1,3), P), [_])."))
    assert [one.marks for one in hashi.penalties] == [3, 2]
    assert checked(project, unit("test(a) :- estado(on).")).penalties == []


@pytest.mark.slow
def test_a_suites_arguments(tmp_path):
    pending = "pending :- current_prolog_flag(argv, ['--all'|_]).\n"
    tests = "test(two) :- double(2, 4).\ntest(ten, condition(pending)) :- double(10, 20)."
    arguments = [
        "check",
        write(tmp_path, "double(2, 4).", "s/p.pl"),
        "--suite",
        write(tmp_path, unit(tests, pending), "t.plt"),
    ]
    assert "1/1  1 test skipped" in pysolve(*arguments).stdout
    [report] = json_lines(pysolve(*arguments, "--suite-arg=--all", "--json"))
    assert (report["score"], report["max_score"]) == (1, 2)


def test_mooshaks_own_file_names_and_points(checked):
    files = {}
    for name, points in (("T7", "2"), ("T8", "{}")):
        files[f"{name}/.data.tcl"] = f"set    input in.txt\nset output {{{name} a.out}}\nset Points {points}\n"
        files |= {f"{name}/in.txt": "double(2, Y), writeln(Y).", f"{name}/{name} a.out": "4"}
    report = checked(DOUBLE, None, teacher=files)
    assert [(test.name, test.score) for test in report.tests] == [("T7", 2), ("T8", 0)]
    unscored = {"T7/.data.tcl": files["T7/.data.tcl"].replace("Points 2", "Points 0")}
    assert checked(DOUBLE, None, teacher=unscored).score == 2


@pytest.mark.slow
def test_threads_that_load_a_library_at_once(checked):
    project = "p(L) :- concurrent_maplist([X,Y]>>(Y is X*2), [1,2,3,4], L)."
    tests = "\n".join(f"test(t{number}, L == [2,4,6,8]) :- p(L)." for number in range(20))
    assert checked(project, unit(tests)).score == 20
    assert checked(project, ":- p(L), print(L).\n% output: [2,4,6,8]\n" * 20, name="t.pl").score == 20


def test_data_files_beside_the_suite_and_the_project(checked):
    tests = "test(a) :- first('data.txt', 1).\n"
    tests += "test(b, forall(between(1, 2, N))) :- format(atom(F), 'in/n~d.txt', N), first(F, N)."
    files = {"data.txt": "1.", "in/n1.txt": "1.", "in/n2.txt": "2."}
    project = "first(F, X) :- read_file_to_terms(F, [X], []), exists_file('own.csv')."
    assert checked(project, unit(tests), teacher=files, student={"own.csv": ""}).score == 2


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("start", ["initialization(main)", "initialization(main, main)", "main"])
def test_a_suite_that_runs_itself_and_halts(checked, start):
    report = checked(DOUBLE, unit(TWO_TESTS) + f"main :- run_tests, halt.\n:- {start}.\n")
    assert (report.score, report.errors, report.notes) == (2, [], [])


def test_the_project_and_the_suite_keep_their_own_predicates_and_units(checked):
    project = "aux(mine).\np(X) :- aux(X), given(1).\n" + unit("test(own) :- halt.") + ":- run_tests."
    report = checked(project, unit("test(a, X-Y == mine-suites) :- p(X), aux(Y).", "aux(suites).\ngiven(1)."))
    assert ([test.name for test in report.tests], report.passed, report.notes) == (["u:a"], True, [])


def test_a_note_says_when_one_run_in_order_would_differ(checked):
    suite = unit("test(add) :- p, assertz(user:k(1)).\ntest(see) :- p, k(1).")
    report = checked(":- dynamic k/1.\np.", suite)
    assert (statuses(report), kinds(report)) == (["passed", "failed"], ["order"])
    assert "would pass u:see" in report.notes[0].message
    once_only = ":- dynamic used/0.\nq :- \\+ used, assertz(used)."
    report = checked(once_only, "% Teste 1\n:- q.\n% Teste 2\n:- q.\n", name="t.pl")
    assert (report.score, "would fail Teste 2" in report.notes[0].message) == (2, True)


def test_odd_answers_are_wrong_answers(checked):
    report = checked("c(X) :- X = f(X).\ne(error(a, b)).", unit("test(c, X == 1) :- c(X).\ntest(e, X == 1) :- e(X)."))
    assert statuses(report) == ["failed", "failed"]
    assert all("wrong answer" in test.message for test in report.tests)


def test_an_error_names_the_students_clause(checked):
    project = "a(X) :- b(X), true.\nb(X) :- X is _ + 1, true."
    assert "b/1 at mine.pl:2" in checked(project, unit("test(a) :- a(_).")).tests[0].message
    assert "b/1 at mine.pl:2" in checked(project, "% Teste 1\n:- a(_).", name="t.pl").tests[0].message


def test_choice_points_and_blocked_tests_are_reported(tmp_path):
    suite = write(tmp_path, unit("test(open) :- p(_).\ntest(later, blocked(why)) :- p(1)."), "t.plt")
    result = pysolve(
        "check", write(tmp_path, "p(1).\np(2).", "s/p.pl"), "--suite", suite, "--junit", tmp_path / "j.xml"
    )
    assert "u:open passes, but leaves a choice point" in result.stdout
    opened, blocked = ElementTree.parse(tmp_path / "j.xml").iter("testcase")
    assert float(opened.get("time")) > 0
    assert [child.tag for child in blocked] == ["skipped"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(tmp_path):
    project = write(tmp_path, DOUBLE, os.fsdecode(b"s/jo\xe3o.pl"))
    assert check(project, suite=write(tmp_path, unit(TWO_TESTS), "t.plt")).passed


BURN = "burn(S) :- statistics(cputime, T0), repeat, statistics(cputime, T), T - T0 >= S, !.\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to one core")
def test_time_is_processor_time(tmp_path):
    """Four copies on one core each take over 2 s by the clock on the wall."""
    projects = [write(tmp_path, BURN + "p :- burn(0.7).", f"s{number}/p.pl") for number in range(4)]
    command = [PYSOLVE, "check", *projects, "--suite", write(tmp_path, unit("test(a) :- p."), "t.plt")]
    result = subprocess.run(
        [*command, "--jobs=4", "--timeout=1", "--json"],
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1]),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert [(one["score"], one["notes"][0]["kind"]) for one in json_lines(result)] == [(1, "slow")] * 4


@pytest.mark.slow
def test_another_predicates_loop_costs_a_slow_one_nothing(tmp_path):
    slow = changed(
        "cria_ponte", ":- msort", ":- ( P1 = (3,1), P2 = (1,1) -> forall(between(1, 2500000, _), true) ; true ), msort"
    )
    project = write(tmp_path, source(**slow, vizinhas="\nvizinhas(_, _, _) :- repeat, fail."))
    report = check(project, only=["vizinhas", "cria_ponte"], timeout=1)
    assert {(test.predicate, test.status) for test in report.tests} == {
        ("vizinhas", "timeout"),
        ("cria_ponte", "passed"),
    }


def test_each_test_starts_from_the_same_seed(checked):
    tests = "\n".join(f"test(t{number}, X == 0) :- f(X)." for number in range(2))
    reports = [checked("f(X) :- random_between(1, 1000000, X).", unit(tests)) for _ in range(2)]
    assert len({test.message.split()[-1] for report in reports for test in report.tests}) == 1


def test_each_test_sees_a_file_as_it_was_after_loading(checked):
    project = """log(X) :- open('log.txt', append, S), write(S, X), close(S).
        :- log(a).
        p :- read_file_to_string('log.txt', "a", []), log(b).
        crash :- current_prolog_flag(pid, P), process_kill(P, kill), sleep(9)."""
    report = checked(project, unit("test(a) :- p.\ntest(b) :- p.\ntest(c) :- crash.\ntest(d) :- p.\ntest(e) :- p."))
    assert statuses(report) == ["passed", "passed", "error", "passed", "passed"]


def test_a_leftover_tell_is_named(checked):
    report = checked(
        DOUBLE + ":- tell('log.txt').", "% Teste 1\n:- double(1, X), writeln(X).\n% output: 2", name="t.pl"
    )
    assert (report.score, [(note.kind, note.lines) for note in report.notes]) == (0, [("output", [2])])


def test_a_units_failing_set_up_is_the_message(checked):
    """Some versions of plunit then raise an error of their own, as the hook here does."""
    hook = ":- wrap_predicate(plunit:cleanup_after_test, broken, _, throw(error(existence_error(key, time, _{}), _)))."
    suite = f":- use_module(library(plunit)).\n{hook}\n"
    suite += ":- begin_tests(u, [setup(ready)]).\ntest(a) :- true.\n:- end_tests(u)."
    [test] = checked("ready :- fail.", suite).tests
    assert (test.status, "the set-up fails" in test.message, "time" in test.message) == ("failed", True, False)


PYTHON_SUITE = """
import random
from pathlib import Path
import pytest

pytestmark = pytest.mark.prolog("table.pl", "key.pl")

@pytest.mark.marks(2.5)
def test_two(prolog):
    assert prolog.call("double", 2) == 4

@pytest.mark.parametrize("number", [random.randrange(5, 1000)])
def test_any(prolog, number):
    prolog.consult(Path(__file__).with_name("key.pl"))
    assert prolog.once("factor(F)") == {"F": 2}
    assert prolog.call("double", number) == 2 * number

def test_all_answers(prolog):
    assert len(list(prolog.query("double(1, Y)"))) == 1

@pytest.mark.skip
def test_later(prolog): ...
"""


def test_a_pytest_file_gives_marks(checked):
    files = {"table.pl": "factor(2).", "key.pl": "double(X, Y) :- factor(F), Y is F * X."}
    report = checked(
        "double(2, 4).\ndouble(1, 2) :- repeat.", PYTHON_SUITE, name="test_d.py", teacher=files, timeout=0.2
    )
    assert [(test.status, test.max_score) for test in report.tests] == [("passed", 2.5), ("failed", 1), ("timeout", 1)]
    assert (report.score, report.max_score, report.skipped) == (2.5, 4.5, ["test_later"])


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("text", "words"), [("def test_a(:", "test_d.py:1: "), ("import no_such_module", "no_such_module")]
)
def test_a_pytest_file_that_cannot_run(checked, text, words):
    with pytest.raises(CheckError, match=words):
        checked(DOUBLE, text, name="test_d.py")


def test_a_report_that_cannot_be_written_is_found_before_the_marking(tmp_path, read_only):
    report = write(tmp_path, "old", "out/marks.csv")
    report.chmod(0o444)
    result = pysolve_process("check", write(tmp_path, ":- halt."), "--csv", report, preexec_fn=read_only(report.parent))
    assert (result.returncode, result.stdout, report.read_text()) == (2, "", "old")
