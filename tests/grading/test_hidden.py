"""Hidden tests count, and nothing of them reaches a student but their marks."""

import json
import multiprocessing
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor

import pytest
from bs4 import BeautifulSoup

from pybridge import CheckError, check, mark, report

from support import json_lines, pysolve
from support.classes import COUNTS, DOUBLE, SOUND, SUITE, csv_bytes, moodle_zip, read_csv, worksheet_rows, write_all

needs_confinement = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")
MARKER = "zqx"
HELPER = "secret(zqx_helper).\n"
ANNOTATED = """\
:- [helper].
% Teste 1
% Predicado total
% Cotacao total: 2
:- total([zqx_goal], T), writeln(T-zqx_output).
% output: zqx_answer

% Teste 2
% Predicado total
% Cotacao total: 2
:- total([4,4], T), writeln(T).
% output: 8

% Teste 3
:- secret(S), double([], []), throw(zqx_error(S)).
"""
PLUNIT = """\
:- [helper].
:- begin_tests(zqx_unit).
test(zqx_name, T == zqx_answer) :- writeln(zqx_output), total([zqx_goal], T).
test(zqx_error) :- secret(S), double([], _), zqx_undefined(S).
test(zqx_choice) :- total([4,4], 8), member(_, [a,b]).
test(zqx_blocked, blocked(zqx_reason)) :- true.
:- end_tests(zqx_unit).
"""
PYTEST = """\
def test_zqx_name(prolog):
    prolog.consult("helper.pl")
    print("zqx_output")
    assert prolog.call("total", ["zqx_goal"]) == "zqx_answer", "zqx_error"
"""
ASSIGNMENT = """\
from pybridge import Assignment, Var
assignment = Assignment(model="model.pl", helpers=["helper.pl"], backtracking=True)
assignment.predicate("total/2", examples={"zqx_name": [["zqx_goal"], Var()]}, output=True)
assignment.predicate("double/2", examples=[[[], Var()]], judge=lambda *_: "zqx_error", advisory=("zqx", "zqx_note"))
"""
MODEL = DOUBLE + "total(_, zqx_answer) :- write(zqx_output).\n"
SETS = {
    "annotated": ("secret/zqx_file.pl", {"secret/zqx_file.pl": ANNOTATED}),
    "plunit": ("secret/h.plt", {"secret/h.plt": PLUNIT}),
    "pytest": ("secret/test_h.py", {"secret/test_h.py": PYTEST}),
    "assignment": ("secret/h.py", {"secret/h.py": ASSIGNMENT, "secret/model.pl": MODEL}),
    "mooshak": ("secret", {"secret/zqx_name/input": "total([zqx_goal], T).", "secret/zqx_name/output": "zqx_answer"}),
}


def echoing(course):
    """Projects that show all that they can get hold of, as an answer, as output, as an error and as a warning."""
    names = ["helper.pl", "data.txt", "model.pl", "h.plt", "h.py", "note.txt"]
    places = [f"{folder}{name}" for folder in ("", "secret/", "../secret/", f"{course}/secret/") for name in names]
    reads = f"""
known(Text) :- member(File, {places}), catch(read_file_to_string(File, Text, []), _, fail).
known(Secret) :- catch(secret(Secret), _, fail).
all(All) :- findall(One, known(One), All).
"""
    remembers = "open('note.txt', append, S), print(S, Xs), close(S)"
    return {
        "Answers": reads + f"total(Xs, Xs-All) :- {remembers}, all(All).\ntotal(Xs, Xs).\ndouble(_, All) :- all(All).",
        "Prints": reads + ":- all(All), print(All).\ntotal(Xs, 0) :- all(All), print(Xs-All).\ndouble(_, _).",
        "Throws": reads + ":- all(All), type_error(a, All).\ntotal(Xs, _) :- all(All), throw(Xs-All).\n" + DOUBLE,
        "Loads": reads
        + "".join(f":- catch(consult('{folder}helper'), _, true).\n" for folder in ("", "secret/", "../secret/"))
        + ":- all(All), print_message(warning, format('~q', [All])).\ntotal(_, All) :- all(All).",
    }


def for_students(folder):
    texts = {path.name: path.read_text(encoding="utf-8") for path in [*folder.glob("*.html"), folder / "moodle.csv"]}
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        texts |= {name: archive.read(name).decode() for name in archive.namelist()}
    return {name: name + text for name, text in texts.items() if name != "index.html"}


@pytest.mark.sweep
@needs_confinement
@pytest.mark.parametrize(
    ("kind", "visible"),
    [
        ("annotated", "public/t.plt"),
        ("plunit", "t.plt"),
        ("plunit", "secret/public/t.plt"),
        ("plunit", "secret/t.plt"),
        ("plunit", None),
        ("assignment", None),
        ("assignment", "t.plt"),
        ("pytest", "public/t.plt"),
        ("mooshak", "t.plt"),
    ],
)
def test_no_marker_reaches_a_student(tmp_path, kind, visible):
    course, (hidden, files), out = tmp_path / "course", SETS[kind], tmp_path / "out"
    files = files | {"secret/helper.pl": HELPER, "secret/data.txt": "zqx_data", "secret/given/.keep": ""}
    write_all(course, files | ({visible: SUITE} if visible else {}))
    students = {(name, number): {"p.pl": text} for number, (name, text) in enumerate(echoing(course).items(), 1)}
    write_all(tmp_path, {"class.zip": moodle_zip(students), "w.csv": csv_bytes(worksheet_rows(students))})
    options = {"suite": visible and course / visible, "hidden": course / hidden, "penalties": {"warnings": 0.5}}
    options["helpers"] = course / "secret/given" if visible == "secret/t.plt" else None
    records = list(mark(tmp_path / "class.zip", output=out, moodle=tmp_path / "w.csv", **options))
    assert records[1].penalties and "zqx_goal" in (out / "teacher/Answers.html").read_text()
    assert kind == "mooshak" or "zqx_helper" in json.dumps(records)
    first = for_students(out)

    columns = [title for title in read_csv(out / "marks.csv")[0] if title.startswith("hidden: ")]
    with open(out / "adjustments.csv", "a") as file:
        file.writelines(f"Prints,{column},1,Agreed\n" for column in columns)
    report(out)
    assert "a hidden test" in (out / "Prints.html").read_text() and "a hidden test" in (out / "moodle.csv").read_text()
    for texts in (first, for_students(out)):
        assert len(texts) == 9 and [name for name, text in texts.items() if MARKER in text] == []


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"c/public/t.plt": SUITE, "c/secret/h.pl": ANNOTATED, "c/secret/helper.pl": HELPER}
    return write_all(tmp_path, files | {"class/ana.pl": SOUND, "class/rui.pl": COUNTS})


BOTH = {"suite": "c/public/t.plt", "hidden": "c/secret/h.pl", "confine": False}


def hidden_rows(page):
    rows = BeautifulSoup(page.read_text().replace("<tr>", "</td></tr><tr>"), "html.parser").select("#hidden tr")
    return [" ".join(row.get_text(" ").split()) for row in rows]


def test_both_sets_count_and_a_student_sees_the_marks_of_each_predicate(course, caplog):
    ana, rui = mark("class", output="out", **BOTH)
    assert [(one.score, one.max_score, one.grade) for one in (ana, rui)] == [(4, 6, 4), (2, 6, 2)]
    assert [(test.name, test.get("hidden")) for test in ana.tests[2:4]] == [("lists:total", None), ("Teste 1", True)]
    assert [row[8:] for row in read_csv(course / "out/marks.csv")[:2]] == [
        ["lists:total", "hidden: total", "hidden: Teste 3", "to_fix"],
        ["1", "1", "0", "hidden: total, hidden: Teste 3"],
    ]
    assert hidden_rows(course / "out/ana.html") == ["total 1/2", "other tests 0/1"]
    assert "a project can read the hidden tests" in caplog.text
    assert report("out") == [ana, rui]

    write_all(course, {"out/adjustments.csv": "student,item,marks,comment\nana,hidden: Teste 3,1,Agreed\n"})
    report("out")
    page = (course / "out/ana.html").read_text()
    assert "a hidden test" in page and "Teste 3" not in page


@pytest.mark.slow
def test_check_shows_all_and_fails_on_a_hidden_test(course):
    arguments = ("check", "class/ana.pl", "--suite", "c/public/t.plt", "--hidden", "c/secret/h.pl")
    result = pysolve(*arguments, "--junit", "j.xml")
    assert result.returncode == 1 and "hidden: total" in result.stdout and "zqx_goal" in result.stdout
    assert 'name="hidden: Teste 2"' in (course / "j.xml").read_text()
    [record] = json_lines(pysolve(*arguments, "--json", "--only", "Teste 2", "--only", "double"))
    assert [test["name"] for test in record["tests"]] == ["lists:double", "Teste 2"]


def test_tests_of_one_name_stay_apart_and_a_penalty_counts_once(course):
    write_all(course, {"c/secret/h.plt": SUITE.replace("T == 6", "T == 3"), "class/rui.pl": COUNTS + "spare(Unused)."})
    _, rui = mark("class", output="out", **BOTH | {"hidden": "c/secret/h.plt", "penalties": {"warnings": 1}})
    assert [test.status for test in rui.tests if test.name == "lists:total"] == ["failed", "passed"]
    assert (rui.grade, len(rui.penalties), rui.notes, report("out")[1]) == (4, 1, [], rui)
    assert hidden_rows(course / "out/rui.html") == ["all tests 3/3"]


def test_alone_they_are_the_only_set_and_a_student_still_sees_their_own_load_errors(course):
    write_all(course, {"class/rui.pl": ":- [helper].\n" + SOUND + "broken(.\nspare(Unused).\n"})
    _, rui = mark("class", output="out", **BOTH | {"suite": None, "penalties": {"warnings": 0.5}})
    assert (rui.grade, rui.max_grade, all(test.hidden for test in rui.tests)) == (0.5, 3, True)
    page = (course / "out/rui.html").read_text()
    assert "line 5: Syntax error" in page and "loads with warnings" in page
    assert "helper" not in page and "no test ran" not in page


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("helpers", [None, "c/given"])
def test_hidden_tests_have_their_own_helpers_and_those_that_students_were_given(course, helpers):
    given = helpers or "c/public"
    files = {f"{given}/add.pl": "add(Xs, T) :- sum_list(Xs, T).", f"{given}/data.pl": "items([1,2,3])."}
    files |= {
        "c/secret/data.pl": "items([5,5]).",
        "c/public/t.plt": ":- [data].\n" + SUITE.replace("[1,2,3], T)", "[6], T)"),
    }
    files["c/secret/h.plt"] = ":- [data].\n:- begin_tests(h).\ntest(t) :- items(L), total(L, 10).\n:- end_tests(h).\n"
    write_all(course, files | {"class/ana.pl": f":- [add, data].\n{DOUBLE}total(Xs, T) :- add(Xs, T)."})
    found = check("class/ana.pl", **BOTH | {"hidden": "c/secret/h.plt", "helpers": helpers})
    assert (found.score, found.errors) == (4, [])


def test_the_solution_of_one_set_is_not_handed_to_the_other(course):
    hidden = ":- begin_tests(h).\ntest(t) :- half(4, 2).\n:- end_tests(h).\n"
    files = {"c/secret/h.plt": hidden, "c/halves.pl": "half(N, H) :- H is N // 2."}
    write_all(course, files | {"class/ana.pl": ":- [halves].\n" + SOUND})
    [error] = check("class/ana.pl", **BOTH | {"hidden": "c/secret/h.plt"}).errors
    assert "it is a solution" in error.message and "hidden" not in error


def test_two_assignments_keep_their_own_modules(course):
    text = "from pybridge import Assignment, Var\nfrom inputs import ITEMS\nassignment = Assignment(model='../m.pl')\n"
    text += "assignment.predicate('total/2', examples=[[ITEMS, Var()]])"
    files = {"c/public/a.py": text, "c/secret/a.py": text, "c/m.pl": SOUND}
    write_all(course, files | {"c/public/inputs.py": "ITEMS = [1]", "c/secret/inputs.py": "ITEMS = [7]"})
    found = check("class/rui.pl", assignment="c/public/a.py", hidden="c/secret/a.py", seed=3, confine=False)
    assert [test.status for test in found.tests] == ["passed", "failed"]


@pytest.mark.slow
def test_both_sets_can_be_sent_to_another_process(course):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert [one.score for one in mark("class", executor=executor, **BOTH)] == [4, 2]


@pytest.mark.slow
def test_their_folder_is_not_a_student(course):
    write_all(course, {"class/secret/h.plt": SUITE})
    assert [one.student for one in mark("class", **BOTH | {"hidden": "class/secret/h.plt"})] == ["ana", "rui"]


@pytest.mark.parametrize(
    ("options", "files", "words"),
    [
        ({"suite": "c/secret/t.plt"}, {"c/secret/t.plt": SUITE}, "share a folder.*--helpers"),
        ({"helpers": "c/secret"}, {}, "share a folder"),
        ({}, {"c/public/t.plt": ":- ['../secret/helper'].\n" + SUITE}, "lies with the hidden tests"),
        ({"hidden": "c/secret/none.plt"}, {}, "none.plt: No such file"),
        ({"seed": 2}, {}, "only suites"),
        ({"only": ["nothing"]}, {}, "is called nothing"),
    ],
)
def test_the_teachers_faults(course, options, files, words):
    write_all(course, files)
    with pytest.raises(CheckError, match=words):
        mark("class", **BOTH | options)


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize(
    ("options", "files"),
    [
        ({"hidden": None}, {}),
        ({"manual": {"style": 1}}, {}),
        ({}, {"c/secret/h.pl": ANNOTATED.replace("output: 8", "output: 2")}),
        ({}, {"c/secret/helper.pl": "secret(other)."}),
    ],
)
def test_one_student_is_not_marked_with_other_hidden_tests(course, options, files):
    list(mark("class", output="out", student="ana", **BOTH))
    write_all(course, files)
    with pytest.raises(CheckError, match=r"It was marked by: .* --hidden c/secret/h\.pl"):
        mark("class", output="out", student="rui", **BOTH | options)
