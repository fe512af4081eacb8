"""The installed command."""

import json

import pytest

import pybridge

from oracles import ORACLES, hashi
from support import ROOT, Terminal, json_lines, pysolve, pysolve_process

each_kind = pytest.mark.parametrize("kind", ORACLES)
RUSH = "4 3 2 1 1 2 2 2 4 3 2 1 1 2 2 2"
IMPOSSIBLE = "2 2 1 3 3 2 2 1 2 1 3 2 3 2 1 2"
MODEL = (ROOT / "prolog/course/projeto.pl").read_text()


def sample(kind):
    return ROOT / f"puzzles_publicos/{kind}.txt"


@pytest.mark.sweep(every=2)
@each_kind
def test_the_sample_is_solved_and_what_is_printed_verifies(kind):
    text, as_json = pysolve(kind), pysolve(kind, "--json", input=sample(kind).read_text())
    [record] = json_lines(as_json)
    assert "sample" in text.stderr and as_json.stderr == "" and (record["status"], record["error"]) == ("solved", None)
    assert ORACLES[kind].is_solution(next(pybridge.read_puzzles(kind, sample(kind))), record["solution"])
    with Terminal(kind, sample(kind)) as terminal:
        coloured = terminal.everything()
    assert "\x1b[" in coloured and "\x1b[" not in text.stdout
    for answer in (text.stdout, as_json.stdout, json.dumps(record["solution"]), coloured):
        assert pysolve("verify", kind, sample(kind), "-", input=answer).returncode == 0


def test_no_color():
    with Terminal("hashi", "2 0 2", env={"NO_COLOR": "1"}) as terminal:
        assert terminal.everything() == "2═══2\r\n"


def test_public_puzzles():
    puzzles = list(pybridge.read_puzzles("hashi", ROOT / "puzzles_publicos/puzzles_publicos.pl"))
    for number, puzzle in enumerate(puzzles, 1):
        assert hashi.is_solution(puzzle, json_lines(pysolve("hashi", "--public", number, "--json"))[0]["solution"])
    assert len(puzzles) == 4 and pysolve("hashi", "--public", 5).returncode == 2


def test_hashi_drawings_and_state():
    assert pysolve("hashi", "--ascii", "32/10").stdout == "3===2\n|\n1   .\n"
    state = pysolve("hashi", "--state", "1 0 1").stdout
    assert state == "[[ilha('X',(1,1)),[],[ponte((1,1),(1,3))]],\n [ilha('X',(1,3)),[],[ponte((1,1),(1,3))]]]\n"
    for answer in (state, " 1  -  1 "):
        assert pysolve("verify", "hashi", "1 0 1", answer).returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_has_a_result_for_each_puzzle(tmp_path, jobs):
    (tmp_path / "three.txt").write_text("[[2,0,2]]\n[[9,0,2]]\n[[3,0,3]]\n")
    result = pysolve("hashi", "--json", "-j", jobs, tmp_path / "three.txt", "absent.txt", "1 1")
    statuses = [record["status"] for record in json_lines(result)]
    assert (statuses, result.returncode) == (["solved", "invalid", "unsolvable", "invalid", "solved"], 2)
    assert "three.txt: line 2, column 3: 9 is out of range" in result.stderr
    assert "argument 2: line 1, column 3" in pysolve("hashi", "1 1", "1 9").stderr
    assert pysolve("hashi", tmp_path / "three.txt").stdout == "2═══2\n\ninvalid\n\nno solution\n"
    assert pysolve("count", "hashi", tmp_path / "three.txt").stdout == "1\ninvalid\n0\n"


@pytest.mark.parametrize(
    "arguments, stdin, words",
    [
        (["hashi", "[[1,0],[1]]"], None, "row 2 has 1"),
        (["hashi", "absent.txt"], None, "absent.txt: no such file"),
        (["towers", "maps/first"], None, "maps/first: no such file"),
        (["hashi", ROOT / "tests"], None, "directory"),
        (["hashi", "https://puzz.link/p?hashi/3/1/1.g"], None, "island with no number"),
        (["hashi", "/dev/zero"], None, "32 MB"),
        (["sudoku"], "", "stdin: the input is empty"),
        (["verify", "hashi", "2 0 2", "2=x=2"], None, "the answer: line 1, column 2"),
        (["generate", "sudoku", "--size", "7"], None, "sizes are 4, 6, 8, 9"),
        (["query", "foo("], None, "Syntax error"),
        (["query", "-f", "absent.pl", "true"], None, "absent.pl"),
        (["play", "sudoku", "absent.txt"], None, "absent.txt"),
    ],
)
def test_bad_input_gets_one_line(arguments, stdin, words):
    result = pysolve(*arguments, input=stdin)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1) and words in result.stderr


@pytest.mark.parametrize(
    "kind, puzzle, words",
    [
        ("sudoku", "11" + "." * 79, "row 1 repeats 1, at (1,1) and (1,2)"),
        ("skyscrapers", "4 0 0 0 2 0 0 0 0 0 0 0 0 0 0 0", "column 1 cannot show 4 from the top and 2 from the bottom"),
        ("skyscrapers", "4 3 2 1 1 2 2 2 2 2 2 1 1 2 3 4", "try --clockwise"),
        ("towers", "n#T", "attacker at (1,1)"),
        ("hashi", "3 0 3", "the 3 at (1,1) has room for 2"),
    ],
)
def test_no_solution_names_the_clash_and_points_to_explain(kind, puzzle, words):
    result = pysolve(kind, puzzle)
    assert result.returncode == 1 and words in result.stderr and f"pysolve explain {kind}" in result.stderr


def test_all_count_and_timeout():
    assert len({str(line) for line in json_lines(pysolve("towers", "--all", "--json"))}) == 9
    stopped = pysolve("count", "sudoku", "." * 81, "--limit", 2)
    assert (stopped.stdout, stopped.returncode) == ("2\n", 0) and "limit" in stopped.stderr
    assert json_lines(pysolve("count", "hashi", "3 0 3", "--json")) == [{"count": 0, "complete": True}]
    assert pysolve("count", "sudoku", "." * 81, "--timeout", 0.3).returncode == 3
    endless = pysolve("sudoku", "." * 81, "--all", "--json", "--timeout", 0.3)
    assert (json_lines(endless)[-1]["status"], endless.returncode) == ("timeout", 3)


@pytest.mark.parametrize("clues", [RUSH, f" {RUSH}\n".replace(" ", " \t")])
def test_rush01(clues):
    result = pysolve("rush01", clues)
    assert (result.stdout, result.stderr, result.returncode) == ("1 2 3 4\n2 3 4 1\n3 4 1 2\n4 1 2 3\n", "", 0)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "arguments",
    [[], [RUSH, RUSH], ["4 3 2"], [""], ["-h"], ["--", RUSH], ["--help", RUSH], ["-a" + RUSH]]
    + [[bad + RUSH[1:]] for bad in ("x", "0", "5", "01", "٤")],
)
def test_rush01_refuses_before_prolog_starts(arguments):
    result = pysolve_process("rush01", *arguments, env={"SWI_HOME_DIR": "/"})
    assert (result.stdout, result.stderr, result.returncode) == ("Error\n", "", 1)


def test_rush01_tells_only_a_terminal_why():
    result = pysolve("rush01", IMPOSSIBLE)
    assert (result.stdout, result.stderr, result.returncode) == ("Error\n", "", 1)
    with Terminal("rush01", IMPOSSIBLE) as terminal:
        assert "no solution" in terminal.everything()


def test_explain():
    [why] = json_lines(result := pysolve("explain", "skyscrapers", IMPOSSIBLE, "--json"))
    assert (why["status"], [clue["clue"] for clue in why["conflict"]], result.returncode) == ("unsolvable", [8, 16], 1)
    [first] = json_lines(pysolve("explain", "hashi", sample("hashi"), "--next", "--json"))
    assert len(first["steps"]) == 1 and "the 4 at (1,1)" in first["steps"][0]["reason"]
    assert "two of them differ at" in pysolve("explain", "towers", sample("towers")).stdout


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    "old, new, status, words",
    [
        ("append(Before, Added, After)", "append(Added, Before, After)", 0, "every state agrees"),
        ("append(Before, Added, After)", "After = Added", 1, "expected [ilha("),
        ("append(Sides, Neighbours)", "Sides = [Neighbours|_]", 1, "estado(Ilhas, Estado) differs"),
        ("length(Added, Num_pontes)", "nope(Added, Num_pontes)", 1, "nope/2"),
    ],
)
def test_a_students_project_drives_the_steps(tmp_path, old, new, status, words):
    (tmp_path / "projeto.pl").write_text(MODEL.replace(old, new))
    result = pysolve("explain", "hashi", sample("hashi"), "--project", tmp_path / "projeto.pl")
    assert result.returncode == status and words in result.stdout


@each_kind
def test_generated_puzzles_are_read_back(kind):
    arguments = ["generate", kind, "--size", 6, "--seed", 5, "--number", 4]
    data = [record["puzzle"] for record in json_lines(pysolve(*arguments, "--json"))]
    assert list(pybridge.read_puzzles(kind, pysolve(*arguments).stdout)) == data and len(set(map(str, data))) == 4


def test_query(tmp_path):
    (tmp_path / "p.pl").write_text(":- use_module(library(clpfd)).\nsmall(X, Unused) :- X in 1..3.\n")
    result = pysolve("query", "-f", tmp_path / "p.pl", "small(X, _) ; X = f(Y, _), write(hi)")
    assert result.stdout == "X in 1..3.\nhi\nX = f(Y,_G1).\n" and "p.pl:2: Singleton" in result.stderr
    assert [pysolve("query", goal).returncode for goal in ("1 #< 2", "fail", "halt")] == [0, 1, 3]
    assert pysolve("query", "--limit", 2, "between(1, inf, N)").stdout == "N = 1.\nN = 2.\n"
    assert pysolve("query", "--timeout", 0.2, "sleep(9)").returncode == 3


def test_doctor_version_and_completion():
    assert "SWI-Prolog  " in pysolve("doctor").stdout and pybridge.__version__ in pysolve("--version").stdout
    for typed, offer in (("pysolve ha", "hashi"), ("pysolve count su", "sudoku"), ("pysolve hashi --st", "--state")):
        env = {"_PYSOLVE_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        assert pysolve_process(env=env).stdout == f"plain,{offer}\n"
