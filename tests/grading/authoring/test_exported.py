"""`tolerance=`, and an exported suite that marks as its assignment does."""

import shutil
import subprocess

import pytest

from pybridge import Assignment, CheckError, check

from support import pysolve
from support.classes import write_all

MODEL = """\
:- encoding(utf8).
total([], 0).
total([X|Xs], Sum) :- total(Xs, Partial), Sum is X + Partial.
mean(Xs, (Mean, f(Zero))) :- total(Xs, Sum), length(Xs, N), N > 0, Mean is Sum / N, Zero = 0.
roots(N, R) :- member(Sign, [1, -1]), R is Sign * sqrt(N).
small(N) :- limit(Most), N < Most.
fill([é|_]).
greet(Name) :- format("hi, ~w~n", [Name]).
any(_, 1).
"""
ASSIGNMENT = """\
from pybridge import Assignment, Var
assignment = Assignment(model="model.pl", helpers=["given.pl"], cases=8, size=4, penalties={"warnings": 0.5})

@assignment.predicate("total/2", marks=2, examples=["total([1,2], Sum)"], require=["recursion"], forbid=["any/2"])
@assignment.predicate("mean/2", marks=0.5, tolerance=1e-6, forbid=["findall/3"])
def numbers(random, size):
    return [[random.randint(1, 99) for _ in range(size)], Var()]

assignment.predicate("roots/2", answers="set", tolerance=1e-6, examples=[[2, Var()]])
assignment.predicate("small/1", examples=[[1], [20]])
assignment.predicate("fill/1", examples=[[[Var(), Var()]]])
assignment.predicate("greet/1", output=True, examples=[["a, (b"]])
assignment.predicate("any/2", marks=0, examples=[[1, Var()]], judge=lambda *_: True)
"""
SOUND = MODEL.replace("Sum / N, Zero = 0", "Sum / N * 1.0000001, Zero = 0.0").replace("[1, -1]", "[-1, 1.0000001]")
FAULTS = {
    "sum": ("total([], 0)", "total([], 1)"),
    "tolerance": ("1.0000001,", "1.00001,"),
    "set": ("[-1, 1.0000001]", "[1]"),
    "success": ("N < Most", "N > Most"),
    "in place": ("[é|_]", "[é, é]"),
    "output": ("hi,", "ho,"),
    "forbid": ("length(Xs, N)", "findall(X, member(X, Xs), Ys), length(Ys, N)"),
    "forbid a tested one": ("total([], 0).", "total([], 0) :- any(_, _)."),
    "require": ("total(Xs, Partial)", "sum_list(Xs, Partial)"),
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    files = {"teacher/model.pl": MODEL, "teacher/my-lists.py": ASSIGNMENT}
    folder = write_all(
        tmp_path_factory.mktemp("export"), files | dict.fromkeys(["teacher/given.pl", "home/given.pl"], "limit(10).")
    )
    assert pysolve("assignment", "export", "teacher/my-lists.py", "-o", "home/t.plt", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def home(exported, tmp_path):
    return shutil.copytree(exported / "home", tmp_path / "home")


def swipl(home, goal):
    command = ["swipl", "-f", "none", "-g", "consult(p), consult('t.plt')", "-g", goal, "-t", "halt"]
    return subprocess.run(command, cwd=home, capture_output=True, text=True, errors="replace", timeout=60)


def marks(found):
    return [(test.name, test.status, test.score, test.max_score) for test in found.tests if test.predicate != "any/2"]


@pytest.mark.slow
def test_a_sound_project_has_full_marks_and_the_file_has_no_source(exported, home):
    write_all(home, {"p.pl": SOUND})
    for found in (
        check(home / "p.pl", suite=home / "t.plt"),
        check(home / "p.pl", assignment=exported / "teacher/my-lists.py"),
    ):
        assert (found.passed, found.score, found.max_score) == (True, 6.5, 6.5)
    plain = swipl(home, "run_tests")
    assert (plain.returncode, "Warning" in plain.stderr) == (0, False)
    assert "Partial" not in (home / "t.plt").read_text(encoding="utf-8")


@pytest.mark.sweep
@pytest.mark.parametrize("fault", FAULTS)
def test_it_marks_as_the_assignment_does_and_each_goal_fails_until_the_fault_is_mended(exported, home, fault):
    write_all(home, {"p.pl": SOUND.replace(*FAULTS[fault]) + "spare(Unused).\n"})
    found = check(home / "p.pl", suite=home / "t.plt", confine=False)
    teachers = check(home / "p.pl", assignment=exported / "teacher/my-lists.py", confine=False)
    assert not found.passed and (marks(found), found.penalties) == (marks(teachers), teachers.penalties)
    failed = [test for test in found.tests if test.status != "passed"]
    if fault.startswith(("forbid", "require")):
        return
    assert all(test.expected != test.actual and f"{test.predicate[:-2]}(" in test.goal for test in failed)
    assert [swipl(home, goal).returncode for goal in ("run_tests", *(test.goal for test in failed))] == [1] * (
        len(failed) + 1
    )
    write_all(home, {"p.pl": SOUND})
    assert swipl(home, ", ".join(f"\\+ \\+ ({test.goal[:-1]})" for test in failed)).returncode == 0


def test_a_helper_may_lie_with_the_project(home, tmp_path):
    write_all(tmp_path, {"far/mine/p.pl": SOUND})
    (home / "given.pl").rename(tmp_path / "far/mine/given.pl")
    assert check(tmp_path / "far/mine/p.pl", suite=home / "t.plt").passed


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (":- end_tests", "test(mine) :- fail.\n:- end_tests", "another file"),
        (":- end_tests", "%", "cut short"),
        ('"marks": "1"', '"marks": ', "damaged"),
    ],
)
def test_an_edit_that_would_be_lost_is_refused(home, old, new, words):
    write_all(home, {"p.pl": SOUND, "t.plt": (home / "t.plt").read_text(encoding="utf-8").replace(old, new)})
    with pytest.raises(CheckError, match=words):
        check(home / "p.pl", suite=home / "t.plt")


def test_numbers_are_compared_by_value_only_with_a_tolerance(tmp_path):
    pairs = {
        "exact": ("0", "0.0", None, False),
        "zero": ("0", "-0.0", 0, True),
        "tiny": ("0", "1.0e-30", 0.1, False),
        "inside": ("[a-(1, 1r3)]", "[a-(1.0, 0.3333)]", 0.001, True),
        "outside": ("100", "100.2", 0.001, False),
        "share_of_the_larger": ("100", "111", 0.1, True),
        "share_of_the_model": ("111", "100", 0.1, True),
        "huge": ("1" + "0" * 400, "1" + "0" * 399 + "1", 0.001, True),
        "infinite": ("1.0Inf", "1.0e308", 0.5, False),
        "text": ("1", "'1'", 0.5, False),
        "shared": ("f(X, X, 1)", "f(_, _, 1.0)", 0.5, False),
    }
    for file, side in (("model.pl", 0), ("mine/p.pl", 1)):
        write_all(tmp_path, {file: "".join(f"{name}({pair[side]}).\n" for name, pair in pairs.items())})
    assignment = Assignment(model=tmp_path / "model.pl")
    for name, (_, _, tolerance, _) in pairs.items():
        assignment.predicate(f"{name}/1", examples=[f"{name}(Out)"], tolerance=tolerance)
    found = check(tmp_path / "mine/p.pl", assignment=assignment, confine=False)
    assert [test.status == "passed" for test in found.tests] == [pair[3] for pair in pairs.values()]

    lenient = Assignment(model=tmp_path / "model.pl", tolerance=0.01)
    lenient.predicate("outside/1", examples=["outside(Out)"])
    assert check(tmp_path / "mine/p.pl", assignment=lenient, confine=False).passed
    with pytest.raises(CheckError, match="tolerance is a number"):
        lenient.predicate("zero/1", tolerance=-1)
