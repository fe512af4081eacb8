"""The pytest plugin, in real pytest runs."""

import pytest

from support.projects import changed, source, write

FAMILY = ":- dynamic pai/2.\npai(rui, ana).\nfilho(X, par(Y, [1,2])) :- pai(Y, X).\n"
COURSE = ("--pyargs", "pybridge.testing.course")
UNITS = """:- begin_tests(familia).
test(certo) :- pai(rui, ana).
test(errado, X == eva) :- pai(rui, X).
test(parado, blocked(depois)) :- fail.
:- end_tests(familia).
"""


@pytest.fixture(autouse=True)
def family(pytester):
    write(pytester.path, FAMILY, "familia.pl")


def test_it_is_inert_until_used(pytester, run):
    write(pytester.path, UNITS, "familia.plt")
    pytester.makepyfile("""
        import sys
        def test_nothing_is_loaded():
            assert not {"pybridge.engine", "pybridge.grading", "pyswip"} & set(sys.modules)
    """)
    run().assert_outcomes(passed=1)


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_test_has_a_clean_database(pytester, run, workers):
    write(pytester.path, "mae(eva, ana).", "sub/maes.pl")
    write(
        pytester.path,
        """
import pytest
from pybridge import PrologError
pytestmark = pytest.mark.prolog("familia.pl")

@pytest.mark.parametrize("goal", ["true", "halt", "repeat, fail", "close", "true"])
@pytest.mark.prolog_file("maes", timeout=1)
def test_clean(prolog, goal):
    assert list(prolog.query("pai(X, _) ; mae(X, _)")) == [{"X": "rui"}, {"X": "eva"}]
    prolog.once("assertz(pai(ze, ana))")
    prolog.consult(text="mae(x, y).")
    if goal == "close":
        prolog.close()
    elif goal != "true":
        with pytest.raises(PrologError):
            prolog.once(goal)

def test_other_files(prolog):
    assert not prolog.once("current_predicate(mae/2)")
""",
        "sub/test_familia.py",
    )
    run("-n", workers, "--strict-markers").assert_outcomes(passed=6)


@pytest.mark.slow
def test_the_option_replaces_a_marked_file_of_its_name(pytester, run, tmp_path):
    pytester.makepyfile("""
        import pytest
        @pytest.mark.prolog("familia.pl")
        def test_marked(prolog):
            assert prolog.once("pai(ze, _), extra, \\\\+ current_predicate(filho/2)")
    """)
    theirs, extra = write(tmp_path, "pai(ze, ana).", "familia.pl"), write(tmp_path, "extra.", "extra.pl")
    run("--prolog-file", theirs, "--prolog-file", extra).assert_outcomes(passed=1)
    result = run("--prolog-file", "nenhum.pl")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*nenhum.pl: no such file"])


def test_the_report_speaks_prolog(pytester, run):
    write(pytester.path, "p(a :- b.", "torto.pl")
    pytester.makepyfile("""
        import pytest
        from pybridge import Term

        @pytest.mark.prolog("familia.pl")
        def test_terms(prolog):
            assert prolog.once("writeln(ola), filho(ana, P)") == {"P": Term("par", "rui", [1, 3])}

        def test_error(prolog):
            prolog.once("atom_length(_, _)")

        def test_plain():
            assert [1, 2] == [1, 3]

        @pytest.mark.prolog("torto.pl")
        def test_syntax(prolog): ...

        @pytest.mark.prolog("nenhum.pl")
        def test_absent(prolog): ...
    """)
    result = run()
    result.assert_outcomes(failed=3, errors=2)
    result.stdout.fnmatch_lines(
        [
            "*torto.pl:1: Syntax error*",
            "nenhum.pl: no such Prolog file in *",
            "E*{P = par(rui,[[]1,2])} == {P = par(rui,[[]1,3])}",
            "E*first difference at P, argument 2 of par, item 2: 2 != 3",
            "*Captured stdout call*",
            "ola",
            "E*PrologError: *not sufficiently instantiated",
            "E*At index 1 diff: 2 != 3",
        ]
    )
    result.stdout.no_fnmatch_line("*connection.py*")
    result.stdout.no_fnmatch_line("*During handling*")


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("arguments", [["familia.plt"], ["--prolog-plunit", "-n", "2"]])
def test_plunit_files_are_collected_on_request(pytester, run, arguments):
    write(pytester.path, UNITS, "familia.plt")
    result = run(*arguments)
    result.assert_outcomes(passed=1, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["expected  eva", "FAILED familia.plt::familia:errado*"])


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--prolog-file=price.pl"]])
def test_a_plunit_file_that_loads_from_its_main_goal(pytester, run, options):
    write(pytester.path, "rate(3).", "rates.pl")
    write(pytester.path, "price(N, P) :- rate(R), P is N * R.", "price.pl")
    main = ":- initialization(main).\nmain :- consult(['rates.pl', price]), run_tests, halt.\n"
    write(pytester.path, main + ":- begin_tests(u).\ntest(a) :- price(2, 6).\n:- end_tests(u).", "price.plt")
    run("price.plt", *options).assert_outcomes(passed=1)


@pytest.mark.slow
def test_a_plunit_file_without_tests_is_an_error(pytester, run):
    write(pytester.path, "", "vazio.plt")
    result = run("vazio.plt")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*vazio.plt: no tests found*"])


@pytest.mark.slow
def test_the_courses_tests_run_on_a_file_anywhere(run, tmp_path):
    second_answer = changed("cria_ponte", "[A,B]).", "[A,B]) ; A = P2, B = P1.")
    path = write(tmp_path, source(**second_answer, **changed("estado", "I, Vs))", "I, Vs), Vs \\== [])")))
    result = run(*COURSE, "--prolog-file", path)
    outcomes = result.parseoutcomes()
    assert (outcomes["skipped"], outcomes["warnings"]) == (2, 2)
    assert outcomes["passed"] > 95
    assert {line.partition("[")[2][:7] for line in result.outlines if line.startswith("FAILED")} == {"estado-"}
    result.stdout.fnmatch_lines(["goal      estado([[]ilha(?,(?,?))], Estado).", "*cria_ponte misbehaves*"])
    strict = run(*COURSE, "--prolog-file", path, "--prolog-strict", "--prolog-seed=3", "-k", "cria_ponte", "-n2")
    strict.assert_outcomes(passed=5, failed=1)


@pytest.mark.slow
def test_the_courses_tests_need_a_file(run):
    result = run(*COURSE, "-k", "test_loading")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["name the project to test: --prolog-file projeto.pl"])


@pytest.mark.slow
def test_a_teacher_adds_to_the_courses_tests(pytester, run):
    write(pytester.path, source())
    pytester.makepyfile("""
        from pybridge.testing.course import *

        def test_cria_ponte_too(prolog):
            assert prolog.once("cria_ponte((1,1), (1,3), ponte(_, _))")
    """)
    run("--prolog-file=projeto.pl", "-k", "cria_ponte").assert_outcomes(passed=7)


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_load_warning_is_said_once_in_the_summary(pytester, run, workers):
    write(pytester.path, "p(Sozinha).", "aviso.pl")
    write(pytester.path, ":- begin_tests(u).\ntest(t) :- p(1).\n:- end_tests(u).", "aviso.plt")
    pytester.makepyfile("""
        import pytest
        @pytest.mark.prolog("aviso.pl")
        @pytest.mark.parametrize("n", range(4))
        def test_passes(prolog, n): ...
    """)
    result = run("-n", workers, "-W", "error", "--prolog-plunit")
    result.assert_outcomes(passed=5)
    result.stdout.fnmatch_lines(["*= Prolog warnings =*", "*aviso.pl:1: Singleton variables: [[]Sozinha]"])
    assert result.stdout.str().count("Singleton") == 1


@pytest.mark.slow
def test_a_failure_of_the_courses_has_its_difference_its_line_and_an_id_that_runs(pytester, run, monkeypatch):
    text = source(**changed("cria_ponte", "[A,B]).", "[B,A])."))
    line = text[: text.index("cria_ponte(")].count("\n") + 1
    pytester.makeini("[pytest]")
    monkeypatch.chdir(write(pytester.path, text, "below/projeto.pl").parent)  # pytest shows IDs relative to this
    monkeypatch.setenv("COLUMNS", "200")
    result = run("--prolog-file", "projeto.pl", *COURSE, "-q", "--tb=line", "-k", "cria_ponte and reversed")
    difference = "argument 1 of ponte: expected (1,1), got (3,1)"
    result.stdout.fnmatch_lines([f"*projeto.pl:{line}: {difference}", f"FAILED * - {difference}"])
    [name] = [row[len("FAILED ") :].partition(" - ")[0] for row in result.outlines if row.startswith("FAILED")]
    run("--prolog-file", "projeto.pl", "--pyargs", name).assert_outcomes(failed=1)
    run("--prolog-file", "projeto.pl", "--prolog-assignment=hashi", name).assert_outcomes(failed=1)


@pytest.mark.slow
def test_a_load_error_and_a_plunit_failure_have_their_prolog_lines(pytester, run):
    write(pytester.path, source("p(a :- b.\n"))
    result = run("--prolog-file=projeto.pl", *COURSE, "--tb=line", "-k", "test_loading")
    result.stdout.fnmatch_lines(["*projeto.pl:2: *Syntax error*"])
    write(pytester.path, UNITS, "familia.plt")
    run("familia.plt", "--tb=line").stdout.fnmatch_lines(["*familia.plt:3: *eva*ana*"])


@pytest.mark.slow
def test_long_terms_do_not_push_out_the_first_difference(pytester, run, monkeypatch):
    monkeypatch.delenv("CI", raising=False)  # there pytest cuts nothing short
    pytester.makepyfile("""
        def test_long(prolog):
            assert prolog.once("numlist(1, 500, L)") == {"L": [*range(1, 500), 0]}
    """)
    run("-q").stdout.fnmatch_lines(["E*first difference at L, item 500: 500 != 0"])
