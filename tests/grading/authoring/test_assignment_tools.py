"""`pysolve assignment new`, `audit` and `export`."""

import subprocess

import pytest

from support import pysolve
from support.projects import write

MODEL = """%! sign(+N, -Sign) is det.
sign(N, zero) :- N =:= 0, !.
sign(N, big) :- N > 50, !.
sign(_, positive).
"""
OPENING = "from pybridge import Assignment, Var\nassignment = Assignment(model='model.pl', cases=30)\n"


def assignment(folder, most, model=MODEL, start=""):
    write(folder, model, "model.pl")
    generator = f"def numbers(random, size):\n    return [random.choice({most}), Var()]\n"
    return write(folder, f"{OPENING}{start}@assignment.predicate('sign/2')\n{generator}", "signs.py")


def test_the_starter_file_runs_as_it_is_and_is_never_overwritten(tmp_path):
    write(
        tmp_path,
        "total(Xs, N) :- add(Xs, 0, N).\nadd([], N, N).\nadd([X|Xs], A, N) :- B is A + X, add(Xs, B, N).\n" + MODEL,
        "m.pl",
    )
    assert pysolve("assignment", "new", "m.pl", cwd=tmp_path).returncode == 0
    text = (tmp_path / "assignment.py").read_text()
    assert '# @assignment.predicate("add/3"' in text
    assert "2/2" in pysolve("check", "m.pl", "--assignment", "assignment.py", cwd=tmp_path).stdout
    again = pysolve("assignment", "new", "m.pl", cwd=tmp_path)
    assert (again.returncode, (tmp_path / "assignment.py").read_text()) == (2, text)


@pytest.mark.slow
def test_surviving_mutants_are_listed_and_do_not_fail_the_audit(tmp_path):
    result = pysolve("assignment", "audit", assignment(tmp_path, [0, 1, 60]))
    assert result.returncode == 0
    assert "use 3 of the model's 3 clauses" in result.stdout
    assert "-> sign(N, big) :- N >= 50, !." in result.stdout
    assert "N < 50" not in result.stdout


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("values", "model", "words"),
    [
        ([0, 1], MODEL, "line 3 is unused: sign(N, big) :- N > 50, !."),
        ([0, 1], ":- table sign/2.\n" + MODEL, "line 4 is unused"),
        ([0, "a"], MODEL, "signs.py:3: the model raises on sign(a, Out)"),
        ([0], "sign(_, _) :- fail.", "the model fails on every case of sign/2"),
        ([0], "sign(_, _) :- sleep(100).", "the model overruns on sign(0, Out)"),
    ],
)
def test_what_fails_the_audit(tmp_path, values, model, words):
    file = assignment(tmp_path, values, model)
    file.write_text(file.read_text().replace("cases=30", "cases=30, timeout=0.3"))
    result = pysolve("assignment", "audit", file)
    assert result.returncode == 1
    assert words in result.stdout


def test_an_exported_suite_runs_in_plain_swipl_without_the_model(tmp_path):
    model = MODEL + "pick(Xs, X) :- member(X, Xs).\nshow(X) :- print(f(X, _)), nl(user_output), write(end).\n"
    model += "open_pair(X-X, 'A b', \"é\").\n"
    more = """assignment.predicate('pick/2', answers='set', examples=[[[1, 2], Var()]], forbid=['nth1/3'])
assignment.predicate('pick/2', judge=lambda before, after: True, examples=[[[3], Var()]])
assignment.predicate('show/1', output=True, examples=[[1]])
assignment.predicate('open_pair/3', examples=[[Var(), Var(), Var()]])
"""
    result = pysolve(
        "assignment", "export", assignment(tmp_path / "teacher", [0, 1, 60], model, more), "-o", tmp_path / "t.plt"
    )
    assert result.stderr.splitlines() == [
        "pysolve: left out pick/2: example 2, whose judge needs Python",
    ]

    def run(text):
        write(tmp_path, ":- encoding(utf8).\n" + text, "answers.pl")
        command = ["swipl", "-f", "none", "-g", "consult(answers), consult('t.plt'), run_tests", "-t", "halt"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=60)

    sound = run(model.replace("member(X, Xs)", "reverse(Xs, Ys), member(X, Ys)"))
    assert (sound.returncode, "Warning" in sound.stderr) == (0, False)
    for old, new in (("N > 50", "N > 70"), ("member(X, Xs)", "memberchk(X, Xs)"), ("f(X, _)", "f(X)"), ("X-X", "_-_")):
        assert run(model.replace(old, new)).returncode != 0
