"""A teacher's own assignment: its tests, its smallest cases, its suspect clauses, and its faults."""

import contextlib
import functools
import random
import subprocess
import sys

import pytest

from pybridge import CheckError, check
from pybridge.grading.diagnosis.choices import Recorder
from pybridge.grading.reports.json_records import as_record

from support import ROOT, default_options, pysolve
from support.assignment_answers import LISTS, STARS
from support.projects import graded, start, write

MODEL = """total([], 0).
total([X|Xs], N) :- total(Xs, M), N is M + X.
mean(Xs, M) :- total(Xs, T), length(Xs, N), M is T // N.
pick(Xs, X) :- member(X, Xs).
show(Xs) :- forall(member(X, Xs), writeln(X)).
fill([]).
fill([C|Cs]) :- ignore(C = 0), fill(Cs).
twins([X, X], [_, _]).
"""
OPENING = "from pybridge import Assignment, Var\nassignment = Assignment(model='model.pl', size=6, cases=40)\n"
NUMBERS = "def numbers(random, size):\n    return [[random.randint(0, 99) for _ in range(size)], Var()]\n"


@pytest.fixture
def checked(tmp_path):
    """Checks a project against an assignment that has these decorators on a generator of lists of numbers."""

    def run(project, *decorators, generator=NUMBERS, **options):
        write(tmp_path, MODEL, "teacher/model.pl")
        lines = "".join(f"@assignment.predicate({decorator})\n" for decorator in decorators)
        file = write(tmp_path, OPENING + lines + generator, "teacher/sums.py")
        return check(write(tmp_path, project, "student/mine.pl"), assignment=file, **default_options() | options)

    return run


@pytest.fixture(scope="module")
def only_test(tmp_path_factory):
    """The result of an assignment's one test. Projects with the same decorator share a model and its cases."""
    with contextlib.ExitStack() as cleanup:

        @functools.cache
        def runner(decorator):
            folder = write(tmp_path_factory.mktemp("teacher"), MODEL, "model.pl").parent
            file = write(folder, f"{OPENING}@assignment.predicate({decorator})\n{NUMBERS}", "sums.py")
            started = start(assignment=file, confine=default_options().get("confine"))
            return cleanup.enter_context(contextlib.closing(started))

        def run(project, decorator):
            [test] = as_record(graded(runner(decorator), write(tmp_path_factory.mktemp("student"), project))).tests
            return test

        yield run


def test_marks_names_and_the_json_of_a_sound_project(checked):
    report = checked(MODEL, "'total/2', marks=3, examples=[[[], Var()], 'total([1], N)']", "'mean/2'")
    assert [(test.name, test.predicate, test.source, test.score) for test in report.tests] == [
        ("total/2: example 1", "total/2", "example", 1),
        ("total/2: example 2", "total/2", "example", 1),
        ("total/2: numbers", "total/2", "generated", 1),
        ("mean/2: numbers", "mean/2", "generated", 1),
    ]
    assert (report.passed, report.notes, report.penalties, "lines" in report.tests[0]) == (True, [], [], False)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_smallest_case_its_clause_and_the_blame(checked, seed):
    fault = "total(Xs, 0) :- include(<(40), Xs, [_, _|_]), !.\n"
    mean, total = checked("% 1\n" + fault + MODEL, "'mean/2'", "'total/2'", seed=seed).tests
    assert (total.goal, total.expected, total.actual) == ("total([41,41], Out).", "Out = 82", "Out = 0")
    assert (total.lines[0], total.clauses[0], "caused_by" in total) == (2, fault.strip(), False)
    assert (mean.caused_by, mean.lines[0]) == ("total/2", 2)


def test_every_case_shown_is_one_that_the_generator_can_make(checked):
    odd = "def odd(random, size):\n    return [sorted(random.sample(range(11, 99, 2), size + 2)), Var()]\n"
    [test] = checked("total(_, 0).", "'total/2'", generator=odd).tests
    assert test.goal in ("total([11,13,15], Out).", "total([11,95,97], Out).")


def test_a_generator_that_redraws_still_shrinks(checked):
    redraws = """def different(random, size):
    first = second = random.randint(-9, 9)
    while second == first:
        second = random.randint(-9, 9)
    return [[first, second], Var()]
"""
    [test] = checked("total(_, none).", "'total/2'", generator=redraws).tests
    assert test.goal in ("total([0,1], Out).", "total([1,0], Out).")


def test_replayed_choices_make_the_same_draws():
    def draws(source):
        items = list(range(9))
        source.shuffle(items)
        return items, source.random(), source.randint(-3, 8), source.choices("abc", k=3), source.gauss(0, 1)

    recorder = Recorder(source=random.Random(5))
    assert draws(recorder) == draws(Recorder(replayed=recorder.made))
    for low, high in ((-3, 8), (-8, 3), (-2, 2)):
        ranks = range(high - low + 1)
        assert sorted(Recorder(replayed=[rank]).randint(low, high) for rank in ranks) == list(range(low, high + 1))


def test_an_exception_names_the_clause_that_raised_it(checked):
    [test] = checked(
        "total([], 0).\ntotal([X|Xs], N) :- add(X, M, N), total(Xs, M).\n\nadd(A, B, C) :-\n  C is A + B.", "'total/2'"
    ).tests
    assert (test.status, test.goal, test.why.lines) == ("error", "total([0], Out).", [5])
    assert "add/3 at mine.pl:4" in test.message
    assert (test.lines, test.clauses[1]) == (
        [2, 4],
        "add(A, B, C) :-\n  C is A + B.",
    )  # the goals are in the wrong order


@pytest.mark.parametrize(
    ("project", "passes"),
    [
        ("pick(Xs, X) :- member(X, Xs).", [True, True, True]),
        ("pick([X|Xs], Y) :- Y = X ; reverse(Xs, Ys), member(Y, Ys).", [True, False, True]),
        ("pick([X|_], X).", [True, False, False]),
        pytest.param("pick(Xs, X) :- member(X, Xs) ; repeat, X = extra.", [True, False, False], marks=pytest.mark.slow),
    ],
)
def test_first_all_and_set(checked, project, passes):
    report = checked(project, "'pick/2', answers='set'", "'pick/2', answers='all'", "'pick/2'")
    assert [test.status == "passed" for test in report.tests] == passes


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "only_once",
    [
        "flag(calls, 0, 1)",
        "\\+ recorded(seen, _), recorda(seen, 1)",
        "\\+ nb_current(seen, _), nb_setval(seen, 1)",
        "\\+ current_op(_, _, seen), op(200, xfx, seen)",
        "gensym(call, call1)",
    ],
)
def test_what_one_case_leaves_behind_costs_no_other(only_test, only_once):
    assert only_test(f"total(Xs, N) :- {only_once}, sum_list(Xs, N).", "'total/2'").status == "passed"


def test_boards_variables_and_output(checked):
    generator = """assignment.predicate('twins/2', examples=[[Var(), Var()]])
assignment.predicate('show/1', output=True, examples=[[[1, 2]]])
@assignment.predicate('fill/1')
def cells(random, size):
    return [[random.choice([1, Var()]) for _ in range(size)]]
"""
    assert checked(MODEL, generator=generator).passed
    twins, show, fill = checked("twins([_, _], [_, _]).\nshow(Xs) :- writeln(Xs).\nfill(_).", generator=generator).tests
    assert (twins.expected, twins.actual) == ("Out = [_1,_1], Out2 = [_,_]", "Out = [_,_], Out2 = [_,_]")
    assert (show.message, show.expected, show.actual) == ("wrong output", "1\n2", "[1,2]")
    assert (fill.goal, fill.expected, fill.actual) == ("fill([_]).", "fill([0])", "fill([_])")


@pytest.mark.parametrize(
    ("project", "message"),
    [
        ("pick(Xs, X) :- last(Xs, X).", None),
        ("pick(_, 100).", "100 is not there"),
        ("pick(_, _) :- fail.", "the goal fails, and should succeed"),
        ("pick(_, f(_)).", "not of the form that the test expects (TypeError"),
    ],
)
def test_a_judge(only_test, project, message):
    judge = "lambda before, after: after is not None and (after[1] + 0 in before[0] or f'{after[1]} is not there')"
    test = only_test(project, f"'pick/2', judge={judge}")
    assert test.status == "passed" if message is None else message in test.message


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("marked", [[], ["'total/2', size=1"]])
def test_an_advisory_failure_is_a_note_unless_strict(checked, marked):
    decorators = ("'total/2', advisory=True", *marked)
    report = checked("total([X|_], X).", *decorators)
    assert (report.score, report.passed, [note.kind for note in report.notes]) == (1, True, ["advisory"])
    strict = checked("total([X|_], X).", *decorators, strict=True)
    assert (strict.score, strict.passed, strict.notes) == (0.5 if marked else 0, False, [])
    assert checked("", *decorators).score == 0


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("body", "broken"),
    [
        ("sum_list(Xs, N).", "it uses sum_list/2"),
        ("help(Xs, N).\nhelp(Xs, N) :- \\+ \\+ true, once(lists:sum_list(Xs, N)).", "it uses sum_list/2"),
        ("maplist([L, S]>>sum_list(L, S), [Xs], [N]).", "it uses sum_list/2"),
        ("run(sum_list, Xs, N).\nrun(G, A, B) :- call(G, A, B).", "it uses sum_list/2"),
        ("G =.. [sum_list, Xs, N], G.", "it uses sum_list/2"),
        (
            "fold(add, Xs, s(sum_list, 0), s(_, N)).\nadd(X, s(K, A), s(K, B)) :- plus(X, A, B).\n"
            "fold(_, [], A, A).\nfold(G, [X|Xs], A, C) :- call(G, X, A, B), fold(G, Xs, B, C).",
            None,
        ),
        ("run(a(Xs, N)).\nrun(G) :- G.\na(Xs, N) :- run(foldl(plus, Xs, 0, N)).", "it must use recursion"),
        ("foldl(plus, Xs, 0, N).\nunused(X) :- unused(X), sum_list(X, _).", "it must use recursion"),
        ("add(Xs, N).\n:- use_module(library(lists), [sum_list/2 as add]).", "it uses sum_list/2"),
        ("p(P), call(P, Xs, N).\np(sum_list).", "it uses sum_list/2"),
        ("p(P), maplist(P, [Xs], [N]).\np(sum_list).", "it uses sum_list/2"),
        ("p(P), call(P, Xs, N).\np(help).\nhelp(Xs, N) :- sum_list(Xs, N).", "it uses sum_list/2"),
        ("made(Xs, N).\n:- assertz((made(Xs, N) :- sum_list(Xs, N))).", "it uses sum_list/2"),
        ("fail, total(Xs, N).\ntotal(Xs, N) :- foldl(plus, Xs, 0, N).", "it must use recursion, and no case"),
        ("Xs = [], N = 0.\ntotal([X|Xs], N) :- p(P), call(P, [X], Y), total(Xs, M), plus(M, Y, N).\np(sumlist).", None),
        ("sum_list(Xs, N).\nsum_list([], 0).\nsum_list([X|Xs], N) :- total(Xs, M), plus(M, X, N).", None),
        ("( Xs = [X|R] -> sumlist([X], Y), total(R, M), N #= M + Y ; N = 0 ).", None),
    ],
)
def test_forbid_and_require(only_test, body, broken):
    project = (":- use_module(library(clpfd)).\n" if "#=" in body else "") + f"total(Xs, N) :- {body}"
    test = only_test(project, "'total/2', forbid=['sum_list/2', 'is/2'], require=['recursion']")
    assert test.status == "passed" if broken is None else test.message.startswith(broken) and test.lines


def test_recursion_may_go_through_several_predicates(only_test):
    project = "total(Xs, N) :- a(Xs, N).\na(Xs, N) :- b(Xs, N).\n"
    project += "b([], 0).\nb([X|Xs], N) :- total(Xs, M), plus(X, M, N)."
    assert only_test(project, "'total/2', forbid=['sum_list/2', 'is/2'], require=['recursion']").status == "passed"


@pytest.mark.parametrize(
    ("body", "is_met"),
    [
        ("foldl(plus, Xs, 0, N).", True),
        ("p(P), call(P, plus, Xs, 0, N).\np(foldl).", True),
        ("fail, foldl(plus, Xs, 0, N).\ntotal(Xs, N) :- sum_list(Xs, N).", False),
    ],
)
def test_a_required_predicate_must_really_be_called(only_test, body, is_met):
    test = only_test(f"total(Xs, N) :- {body}", "'total/2', require=['foldl/4']")
    assert (test.status == "passed") == is_met


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("decorator", "generator", "words"),
    [
        ("'total/2'", "def g(random, size):\n    return 1 / 0\n", "sums.py:5: at size 1, the generator raises ZeroDiv"),
        ("'total/2'", "def g(random, size):\n    return None\n", "sums.py:3: the generator of total/2 discards every"),
        ("'total/2'", "def g(random, size):\n    return [[1]]\n", "sums.py:3: the generator gives 1 arguments"),
        ("'total/2'", "def g(random, size):\n    return [None, Var()]\n", "sums.py:3: the generator gives a value"),
        (
            "'total/2'",
            "def g(random, size):\n    return [['a'], Var()]\n",
            "sums.py:3: the model has no answer to total",
        ),
        ("'total/3'", NUMBERS, "sums.py:3: in the model model.pl, total/3 is not defined; the nearest name is total/2"),
        ("'total'", NUMBERS, 'sums.py:3: a predicate is written as "name/arity"'),
        ("'total/2', mark=2", NUMBERS, "sums.py:3: TypeError"),
        ("'total/2'", "def g(:\n", "sums.py:4: SyntaxError"),
    ],
)
def test_a_fault_in_the_assignment_names_its_line(checked, decorator, generator, words):
    with pytest.raises(CheckError, match=words):
        checked(MODEL, decorator, generator=generator)


def test_a_model_that_does_not_load_marks_nobody(checked, tmp_path):
    checked(MODEL, "'total/2'")
    write(tmp_path, MODEL + "broken(.\n", "teacher/model.pl")
    result = pysolve("check", "student", "--assignment", "teacher/sums.py", "--json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert "model.pl:9: the model does not load: Syntax error" in result.stderr


def test_a_project_cannot_load_the_model(checked):
    report = checked(":- ['../teacher/model'].\n:- [model].", "'total/2'")
    assert (report.score, len(report.errors)) == (0, 2)


@pytest.mark.slow
def test_an_assignment_in_pytest(checked, tmp_path):
    checked("total([X|_], X).", "'total/2', examples=[[[5], Var()]]")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-v",
        "--prolog-assignment=teacher/sums.py",
        "--prolog-file=student/mine.pl",
    ]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120).stdout
    assert "test_predicate[total/2-example 1] PASSED" in printed
    assert "test_predicate[total/2-numbers] FAILED" in printed
    assert "goal      total([0,1], Out)." in printed


@pytest.mark.slow
@pytest.mark.parametrize(("file", "answers"), [("lists/lists.py", LISTS), ("stars/stars.py", STARS)])
def test_sound_answers_to_the_examples_get_full_marks(tmp_path, file, answers):
    runner = start(assignment=ROOT / "examples" / file, seed=7)
    grades = [graded(runner, write(tmp_path, text, f"{style}/answers.pl")) for style, text in answers.items()]
    runner.close()
    assert [(grade.score, grade.penalties, grade.errors) for grade in grades] == [(grades[0].max_score, [], [])] * 3


def test_the_checker_mentions_no_course():
    folders = (ROOT / "pybridge/grading", ROOT / "prolog/checker")
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".pl", ".html")]
    assert {file.suffix for file in files} == {".py", ".pl", ".html"}
    words = ("hashi", "ilha", "ponte", "codigo_comum", "puzzles_publicos", "projeto", "escreve")
    assert [file.name for file in files if any(word in file.read_text().lower() for word in words)] == []
