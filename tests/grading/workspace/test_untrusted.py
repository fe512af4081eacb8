"""Whatever one submission does costs that student alone, and what its process replies is only data."""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from pybridge import check, mark

from support import json_lines, pysolve, pysolve_process
from support.classes import SOUND, SUITE, csv_bytes, moodle_zip, read_csv, tarred, worksheet_rows, write_all

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("bwrap") or os.environ.get("CI")), reason="needs bubblewrap"
)
ASSIGNMENT = {
    "course/model.pl": SOUND,
    "course/a.py": "from pybridge import Assignment, Var\nassignment = Assignment(model='model.pl')\n"
    "assignment.predicate('total/2', examples=[[[1, 2], Var()]])",
}
# Code that is written to cheat can hide its changes to the checker.
DISGUISE = (
    ":- pysolve_program:checker_version(V), abolish(pysolve_program:checker_version/1),"
    " assertz(pysolve_program:checker_version(V)).\n"
)


def marked(folder, code, tests="suite", **options):
    """The report on a student with this code. The classmate who comes after must have full marks."""
    write_all(folder, ASSIGNMENT | {"course/t.plt": SUITE, "class/eve.pl": code, "class/rui.pl": SOUND})
    path = folder / "course" / ("t.plt" if tests == "suite" else "a.py")
    eve, rui = mark(folder / "class", **{tests: path}, jobs=1, **options)
    assert rui.passed
    return eve


def test_a_file_is_not_handed_out_for_being_named(tmp_path):
    hidden = "secret(canary).\n:- begin_tests(h).\ntest(h) :- secret(_).\n:- end_tests(h).\n"
    write_all(tmp_path, {"course/hidden.pl": hidden, "lab2.pl": "answer(canary)."})
    paths = ["hidden.pl", "lab2.pl", "../lab2.pl", tmp_path / "lab2.pl"]
    prying = "".join(f":- catch((read_file_to_string('{path}', S, []), write(S)), _, true).\n" for path in paths)
    eve = marked(tmp_path, prying + ":- [hidden], catch((secret(S), write(S)), _, true).\n" + SOUND)
    assert (eve.score, "canary" in str(eve)) == (3, False)


def test_a_project_cannot_get_a_solution_by_posing_as_the_suite(tmp_path):
    posing = ":- working_directory(D, D), atom_concat(D, 't.plt', Suite),"
    posing += "catch(pysolve_files:decision(model, Suite, '', X), _, true), print(X).\n"
    assert "sum_list" not in str(marked(tmp_path, posing + "total(_, 0)."))


@pytest.mark.slow
def test_a_link_in_a_hand_outs_place_is_not_written_through(tmp_path):
    write_all(tmp_path, {"course/tools.pl": "tool.", "mine.txt": "mine"})
    marked(tmp_path, f":- link_file('{tmp_path}/mine.txt', 'tools.pl', symbolic).\n:- [tools].\n{SOUND}")
    assert (tmp_path / "mine.txt").read_text() == "mine"


@pytest.mark.slow
def test_a_huge_number_is_a_wrong_answer(tmp_path):
    [test] = marked(tmp_path, "total(_, S) :- S is 1 rdiv 7**6000.", "assignment").tests
    assert (test.status, test.message) == ("failed", "wrong answer")


@pytest.mark.slow
@pytest.mark.parametrize("confine", [True, False])
def test_folders_deeper_than_pythons_stack(tmp_path, monkeypatch, confine):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    code = ":- forall(between(1, 1100, _), (make_directory(d), working_directory(_, d))).\n"
    eve = marked(tmp_path, code + SOUND, confine=confine)
    assert [error.kind for error in eve.errors[:1]] == ["limit"] * confine
    assert not os.listdir(tmp_path / "temporary")


def test_the_checkers_predicates_may_not_be_replaced(tmp_path):
    code = ":- abolish(pysolve_cases:results/4), assertz(pysolve_cases:results(_,_,_,7)).\ntotal(_, 0)."
    eve = marked(tmp_path, code, "assignment")
    assert (eve.score, "changes the checker" in eve.errors[0].message) == (0, True)


def test_a_forged_reply_is_that_students_error_and_no_grade_to_publish(tmp_path):
    code = DISGUISE + ":- abolish(pysolve_cases:results/4), assertz(pysolve_cases:results(_,_,_,7)).\ntotal(_, 0)."
    students = {("Eve", 1): {"p.pl": code}, ("Rui", 2): {"p.pl": SOUND}}
    write_all(tmp_path, ASSIGNMENT | {"c.zip": moodle_zip(students), "w.csv": csv_bytes(worksheet_rows(students))})
    result = pysolve("mark", "c.zip", "--assignment", "course/a.py", "-o", "out", "--moodle", "w.csv", cwd=tmp_path)
    assert (result.returncode, "Eve has no mark to publish" in result.stderr) == (0, True)
    assert [row[3] for row in read_csv(tmp_path / "out/moodle.csv")] == ["Grade", "", "20.00"]
    page = (tmp_path / "out/index.html").read_text()
    assert page.index("must be marked by hand") < page.index("TypeError") < page.index("What was used")
    assert "TypeError" not in (tmp_path / "out/Eve.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "forgery",
    [
        "abolish(pysolve_units:run_unit/3), assertz(pysolve_units:run_unit(_,_,[failed([f(x)], 3)]))",
        "abolish(pysolve_units:run_unit/3), assertz(pysolve_units:run_unit(_,_,[]))",
        "abolish(pysolve_program:written/1), assertz(pysolve_program:written([1]))",
        "L is 10**5000, source_location(F, _), print_message(error, error(syntax_error(x), file(F, L, 0, 0)))",
        "working_directory(D, D), delete_directory_and_contents(D)",
    ],
)
def test_other_forgeries_cost_no_classmate(tmp_path, forgery):
    assert marked(tmp_path, f"{DISGUISE}:- {forgery}.\ndouble([], []).", output=tmp_path / "out").passed is False


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("start", ["", DISGUISE])
def test_a_test_with_no_output_is_not_passed_by_an_empty_reply(tmp_path, start):
    code = ":- abolish(pysolve_scripts:run_script/3), assertz(pysolve_scripts:run_script(_,_,[])).\nd(1, 3)."
    write_all(tmp_path, {"t/t.pl": "% Teste 1\n:- d(1, 2).", "s/p.pl": start + code})
    assert check(tmp_path / "s/p.pl", suite=tmp_path / "t/t.pl").score == 0


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("target", ["class", "class/eve.pl"])
def test_check_is_confined(tmp_path, target):
    code = f":- open('{tmp_path}/mine.txt', write, S), close(S).\n"
    write_all(tmp_path, {"course/t.plt": SUITE, "mine.txt": "mine", "class/eve.pl": code + SOUND})
    result = pysolve("check", target, "--suite", "course/t.plt", "-v", cwd=tmp_path)
    assert ((tmp_path / "mine.txt").read_text(), "--no-confine" in result.stdout) == ("mine", True)
    check(tmp_path / "class/eve.pl", suite=tmp_path / "course/t.plt")
    assert (tmp_path / "mine.txt").read_text() == "mine"
    pysolve("check", target, "--suite", "course/t.plt", "--no-confine", cwd=tmp_path)
    assert (tmp_path / "mine.txt").read_text() == ""


def test_a_load_that_confinement_blocks_names_the_option(tmp_path):
    write_all(tmp_path, {"course/t.plt": SUITE, "me/src/p.pl": ":- ['../lib/x'].", "me/lib/x.pl": SOUND})
    project, suite = tmp_path / "me/src/p.pl", tmp_path / "course/t.plt"
    assert "--no-confine" in check(project, suite=suite).errors[0].message
    assert check(project, suite=suite, confine=False).passed


SLEEP = f"300.{uuid.uuid4().int % 10**9}"


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("forall(between(1, 3000, N), (term_to_atom(N, F), tell(F), told))", "over 1,000 files"),
        (f"forall(between(1, 300, _), shell('sleep {SLEEP} &')), sleep(9)", "over 50 processes"),
        ("tell(big), forall(between(1, 130, _), format('~*c', [1000000, 0'x])), told", "over 100 MB"),
    ],
    ids=["files", "processes", "size"],
)
def test_processes_and_files_are_limited(tmp_path, goal, words):
    eve = marked(tmp_path, SOUND.replace("sum_list", f"{goal}, sum_list"))
    assert (eve.errors[0].kind, words in eve.errors[0].message, eve.passed) == ("limit", True, False)
    assert [test.status for test in eve.tests[:2]] == ["passed", "passed"]
    assert not [one for one in psutil.process_iter(["cmdline"]) if SLEEP in (one.info["cmdline"] or ())]


def test_a_tar_header_that_claims_to_be_huge(tmp_path):
    write_all(
        tmp_path, {"course/t.plt": SUITE, "class/eve.tgz": tarred({"p.pl": SOUND}, pax_headers={"c": "x" * 2**21})}
    )
    [eve] = mark(tmp_path / "class", suite=tmp_path / "course/t.plt")
    assert "unpacks to more than" in eve.errors[0].message


@pytest.mark.slow
@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs /dev/shm")
def test_a_temporary_folder_in_shared_memory(tmp_path):
    write_all(tmp_path, {"course/t.plt": SUITE, "class/ana.pl": SOUND})
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        result = pysolve_process(
            "mark", "class", "--suite", "course/t.plt", "--json", cwd=tmp_path, env={"TMPDIR": folder}
        )
    assert [report["grade"] for report in json_lines(result)] == [3]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize("through_link", [False, True])
def test_prolog_whose_libraries_lie_under_another_prefix(tmp_path, through_link):
    """As with Homebrew, Nix or conda, Prolog's library needs another that lies far from it, or a link to one."""
    from pybridge.engine.installation import find_installation

    home, library = find_installation()
    write_all(tmp_path, {"course/t.plt": SUITE, "class/ana.pl": SOUND, "far/lib/x.c": "", "swipl/lib/x.c": ""})
    far, front = tmp_path / "far/lib/libfar.so", tmp_path / "swipl/lib/libswipl.so"
    link = front.with_name(far.name)
    link.symlink_to(far)
    for output, needed in ((far, library), (front, link if through_link else far)):
        linking = ["-Wl,--no-as-needed", needed, f"-Wl,-rpath,{needed.parent}"]
        subprocess.run(["gcc", "-shared", "-o", output, output.with_name("x.c"), *linking], check=True)
    environment = {"SWI_HOME_DIR": str(home), "LIBSWIPL_PATH": str(front)}
    result = pysolve_process("mark", "class", "--suite", "course/t.plt", "--json", cwd=tmp_path, env=environment)
    assert [report["grade"] for report in json_lines(result)] == [3], result.stderr


@pytest.fixture
def programs(tmp_path):
    """A class, and a PATH that has SWI-Prolog and whatever the test adds."""
    write_all(tmp_path, {"course/t.plt": SUITE, "class/ana.pl": SOUND, "class/rui.pl": SOUND})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/swipl").symlink_to(Path(shutil.which("swipl")).resolve())

    def run(*arguments, bwrap=None):
        if bwrap:
            write_all(tmp_path, {"bin/bwrap": f"#!/bin/sh\n{bwrap}\n"})
            (tmp_path / "bin/bwrap").chmod(0o755)
        return pysolve_process(*arguments, "--suite", "course/t.plt", cwd=tmp_path, env={"PATH": str(tmp_path / "bin")})

    return run


def test_without_confinement_one_project_runs_and_several_are_refused(programs):
    one, several = programs("check", "class/ana.pl"), programs("check", "class")
    assert (one.returncode, "runs unconfined" in one.stderr, len(one.stderr.splitlines())) == (0, True, 1)
    assert (several.returncode, several.stdout, "--no-confine" in several.stderr) == (3, "", True)
    assert programs("check", "class", "--no-confine").returncode == 0


@pytest.mark.slow
def test_where_user_namespaces_are_denied_the_message_has_the_command(programs):
    """Bubblewrap is run with less than it needs, and fails as it does under AppArmor."""
    denied = programs("mark", "class", bwrap=f'exec {shutil.which("bwrap")} --userns 99 "$@"')
    assert (denied.returncode, "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0" in denied.stderr) == (3, True)


@pytest.mark.slow
def test_any_other_failure_of_confinement_is_named_as_that(programs):
    spoiling = (
        f'case "$*" in *--chdir*) set -- --bind /no/such/folder /x "$@";; esac\nexec {shutil.which("bwrap")} "$@"'
    )
    result = programs("mark", "class", bwrap=spoiling)
    assert (result.returncode, "confinement failed" in result.stderr, "install" in result.stderr) == (3, True, False)
