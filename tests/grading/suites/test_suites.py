"""A course's own suite, in each of the three formats."""

import itertools
import json

import pytest

from pybridge import CheckError
from pybridge.courses import BUILT_IN

from support import shared
from support.projects import changed, check, kinds, source, statuses, write

PREDICATES = {predicate.name: predicate for predicate in BUILT_IN.assignment.predicates.values()}
LISTS = """% 1
:- dynamic visto/1.
dobro(X, Y) :- Y is 2 * X.
triplo(X, Y) :- Y is 3 * X + 1.
metade_de(X, Y) :- Y is X / 2.
escolhe(X) :- member(X, [1,2]).
ciclo :- ciclo.
"""

ANNOTATED = """\
:- dynamic base/1.
base(21).

% Teste 1 - Publico
% Predicado dobro (P1)
% Cotação total: 1 (0.5)
% Cotacao parcial: 0

:- base(B), dobro(B, Y), assertz(visto(Sozinha)),
   writeln(Y); writeln(false).
% output: 42.\x20\x20

:- visto(_), writeln('X'), writeln([_]).
% output: X
% [_123]
% ------------

% Teste 2 - Publico
% Predicado dobro (P1)
% Cotacao total: 1 (0.5)
:- visto(_), writeln(sim); writeln(nao).
% output: nao

% Teste 3
% Predicado triplo (P2)
% Cotacao total: 0,5
:- triplo(1, Y), writeln(y=Y).  % output: y=3

% Teste 4
% Predicado metade
% Cotacao total: 2
:- metade(4, Y), writeln(Y); writeln(false).
% output: 2

% Teste 5
:- ciclo.

% Teste 6
:- dobro(1, 3).

% Teste 7
:- dobro(1, 2).
:- halt.
"""

UNITS = """\
:- ensure_loaded(projecto).
:- begin_tests(contas, [setup(assertz(user:visto(setup)))]).
test(dobro, Y == 4) :- dobro(2, Y), assertz(user:visto(Sozinha)).
test(dobro, Y == 5) :- dobro(2, Y).
test(limpo, all(X == [setup])) :- visto(X).
test(falha, [fail]) :- dobro(1, 3).
test(varios, [nondet]) :- escolhe(_).
test(pendente) :- escolhe(_).
test(asserta) :- triplo(1, Y), writeln(a_testar), assertion(Y == 3).
test(todos, [forall(member(X, [0,1]))]) :- dobro(X, X).
test(lanca, throws(error(type_error(_,_),_))) :- dobro(a, _).
test(erro) :- dobro(a, _).
test(ausente) :- metade(4, 2).
test(ciclo) :- ciclo.
test(sai, throws(_)) :- halt.
test(mal_preparado, setup(fail)) :- true.
test(parado, blocked(depois)) :- fail.
test(condicional, condition(fail)) :- fail.
:- end_tests(contas).
:- run_tests.
:- initialization(halt).
"""


def suite(folder, name, text, *only):
    return {"suite": write(folder, text, name), "only": only}


def mooshak(folder, files):
    for name, text in files.items():
        write(folder / "suite", text, name)
    return {"suite": folder / "suite"}


def test_an_annotated_file(tmp_path):
    text = ANNOTATED.replace("\n", "\r\n").encode("latin-1")
    report = check(tmp_path, LISTS, suite(tmp_path, "testes.pl", text), timeout=1)
    assert [(test.name, test.predicate, test.marks, test.status) for test in report.tests] == [
        ("Teste 1", "dobro", 0.5, "passed"),
        ("Teste 2", "dobro", 0.5, "passed"),
        ("Teste 3", "triplo", 0.5, "failed"),
        ("Teste 4", "metade", 2, "missing"),
        ("Teste 5", "", 1, "timeout"),
        ("Teste 6", "", 1, "failed"),
        ("Teste 7", "", 1, "passed"),
    ]
    assert (report.score, report.max_score) == (2, 6.5)
    assert report.tests[2].failure.difference == "line 1, column 3 (- expected, + actual)\n- y=3\n+ y=4"
    assert "nearest name is metade_de/2" in report.tests[3].failure.message
    assert report.errors == report.penalties == []


def test_only_picks_from_a_suite(tmp_path):
    report = check(tmp_path, LISTS, suite(tmp_path, "testes.pl", ANNOTATED, "dobro"))
    assert (report.score, report.max_score, report.passed) == (1, 1, True)
    with pytest.raises(CheckError, match="is called quadruplo"):
        check(tmp_path, LISTS, suite(tmp_path, "testes.pl", ANNOTATED, "quadruplo"))


@pytest.mark.slow
def test_the_courses_public_suite(tmp_path):
    goals = map(json.loads, shared("course/public_tests.jsonl").read_text().splitlines())
    lines = []
    for (number, label), rows in itertools.groupby(goals, lambda row: (row["test"], row["predicate"])):
        marks = float(PREDICATES[label.replace("cria_pontes", "cria_ponte")].marks)
        total = "1 (0.5)" if label == "actualiza_vizinhas_apos_pontes" else f"{marks:g}"
        lines += [f"% Teste {number} - Publico", f"% Predicado {label}", f"% Cotacao total: {total}", ""]
        lines += [f":- {row['goal']}\n% output: {row['output']}\n" for row in rows]
    public = suite(tmp_path, "testesPublicos.pl", "\n".join(lines))
    report = check(tmp_path, source(), public)
    assert (len(report.tests), report.score, report.max_score, report.passed) == (22, 16.5, 16.5, True)
    assert {test.predicate for test in report.tests} == set(PREDICATES)
    assert not report.penalties
    assert check(tmp_path, source(**changed("vizinhas", "V1, V2", "V2, V1")), public).score == 14.5


def test_a_mooshak_folder(tmp_path):
    tests = mooshak(
        tmp_path,
        {
            ".DS_Store": b"\x00\x01",
            "projeto.pl": "metade(2, 1).",
            "notas/leia.txt": "not a test",
            "puzzles_publicos.pl": "numero(Sozinha, 7). % número".encode("latin-1"),
            "test2/input": "numero(_, N),\n  dobro(N, Y),\n  writeln(Y).\n"
            "escolhe(X), writeln(X).\nfail.\nwriteln('a. b').",
            "test2/output": "\n14  \r\n\r\n1\r\na. b",
            "test2/.data.tcl": "set Fatal {}\nset          Points 3\n",
            "test10/input.txt": "writeln(a), writeln(b), triplo(1, Y), writeln(Y).\n",
            "test10/output.txt": "a\nb\n3\n",
            "test11/input": "metade(2, _).",
            "test11/output": "",
            "test12/input": "writeln(ok), halt.",
            "test12/output": "ok",
        },
    )
    report = check(tmp_path, LISTS + ":- [puzzles_publicos].\n", tests)
    assert statuses(report) == {"test2": "passed", "test10": "failed", "test11": "missing", "test12": "passed"}
    assert (report.score, report.max_score) == (4, 6)
    assert report.tests[1].failure.difference.endswith("  a\n  b\n- 3\n+ 4")
    assert report.errors == report.penalties == []


def test_a_plunit_file(tmp_path):
    write(tmp_path, "metade(4, 2).\ndobro(2, 5).", "suite/projecto.pl")  # the teacher's, which must not stand in
    report = check(tmp_path, LISTS, suite(tmp_path, "suite/testes.plt", UNITS), timeout=1)
    assert {name.removeprefix("contas:"): status for name, status in statuses(report).items()} == {
        "dobro@3": "passed",
        "dobro@4": "failed",
        "limpo": "passed",
        "falha": "passed",
        "varios": "passed",
        "pendente": "passed",
        "asserta": "failed",
        "todos": "failed",
        "lanca": "passed",
        "erro": "error",
        "ausente": "missing",
        "ciclo": "timeout",
        "sai": "error",
        "mal_preparado": "failed",
    }
    assert (report.score, report.max_score) == (6, 14)
    assert (report.tests[1].failure.expected, report.tests[1].failure.actual) == ("5", "4")
    assert (report.tests[6].failure.expected, report.tests[6].failure.actual) == ("3", "4")
    assert "a_testar" in report.tests[6].failure.output
    assert (report.errors, report.penalties, kinds(report.notes)) == ([], [], ["choice_point", "skipped", "order"])


def test_a_suites_own_helper_is_found_before_ours(tmp_path):
    write(tmp_path, "deste_ano(1).", "suite/codigo_comum.pl")
    tests = suite(tmp_path, "suite/t.plt", ":- begin_tests(t).\ntest(a) :- meu(1).\n:- end_tests(t).\n")
    assert check(tmp_path, ":- [codigo_comum].\nmeu(X) :- deste_ano(X).\n", tests).passed


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.pl", "p(1).", "no tests found"),
        ("t.pl", "% Teste 1\n% Teste 2\n:- true.", "Teste 1 has no directive"),
        ("t.pl", "% Teste 1\n% output: 1", "t.pl:2: this output follows no directive"),
        ("t.pl", "% Teste 1\n% Cotacao total: muita\n:- true.", "t.pl:2: the marks should be a number"),
        ("t.plt", "", "no tests found"),
        ("t.plt", b"\x00\x01\x02\x00\x00", "binary"),
        ("t.plt", ":- begin_tests(t).\ntest(a, blocked(b)) :- true.\n:- end_tests(t).", "all are blocked"),
        ("t.plt", ":- begin_tests(t).\ntest(a, condition(fail)) :- true.\n:- end_tests(t).", "blocked or skipped"),
    ],
)
def test_a_file_that_is_no_suite(tmp_path, name, text, words):
    with pytest.raises(CheckError, match=words):
        check(tmp_path, LISTS, suite(tmp_path, name, text))


@pytest.mark.parametrize(
    ("files", "words"),
    [({"a.pl": ""}, "no tests found"), ({"t1/input": "true."}, "t1: this test has no output")],
)
def test_a_folder_that_is_no_suite(tmp_path, files, words):
    with pytest.raises(CheckError, match=words):
        check(tmp_path, LISTS, mooshak(tmp_path, files))
