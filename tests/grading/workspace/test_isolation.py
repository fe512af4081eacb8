"""An accident costs its own test, and nothing else."""

import pytest

from support.projects import blamed, changed, check, hashi, source, statuses
from support.small_suites import unit

ACCIDENTS = {
    "loop": ("repeat, fail", "timeout"),
    "sleep": ("sleep(1000)", "timeout"),
    "catch-all": ("repeat, catch((repeat, fail), _, fail)", "timeout"),
    "halt": ("halt", "error"),
    "halt in a catch-all": ("catch(halt, _, true), halt", "error"),
    "abort": ("abort", "error"),
    "exception": ("throw(ups)", "error"),
    "flood": ("repeat, format('~*c', [99999, 0'x]), fail", "error"),
    "memory": ("length(_, 100000000)", "error"),
    "read": ("read(X), X \\== end_of_file", "failed"),
    "crash": ("current_prolog_flag(pid, Pid), process_kill(Pid, segv), sleep(9)", "error"),
    "forged result": ("writeln('Ponte = ponte((1,1),(3,1))'), writeln(passed), fail", "failed"),
}


def with_accident(goal):
    """A project that calls `goal` on one worked example."""
    return source(
        **changed(
            "caminho_livre",
            "",
            f"caminho_livre((2,1), (2,3), _, ilha(N,(2,1)), ilha(_,(4,1))) :- var(N), !, {goal}.",
        )
    )


def test_an_accident_costs_one_test_of_a_suite(checked):
    project = "fine.\n" + "".join(f"accident('{name}') :- {goal}.\n" for name, (goal, _) in ACCIDENTS.items())
    tests = "".join(f"test('{name}') :- accident('{name}').\ntest('after {name}') :- fine.\n" for name in ACCIDENTS)
    report = checked(project, unit(tests), timeout=0.4)
    assert [test.status == "passed" for test in report.tests] == [False, True] * len(ACCIDENTS)
    assert [test.name for test in report.tests if test.status == "timeout"] == ["u:loop", "u:sleep", "u:catch-all"]


@pytest.mark.sweep
@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_one_test_of_an_assignment(tmp_path, name):
    goal, status = ACCIDENTS[name]
    timeout = 0.4 if status == "timeout" else None
    report = check(tmp_path, with_accident(goal), hashi("caminho_livre", "ilhas_terminadas"), timeout=timeout)
    failed = {name: found for name, found in statuses(report).items() if found != "passed"}
    assert failed == {"caminho_livre: a shared island": status}


@pytest.mark.slow
def test_a_looping_predicate_waits_for_the_clock_twice(tmp_path):
    report = check(
        tmp_path,
        source(posicoes_entre="\nposicoes_entre(A, B, C) :- posicoes_entre(B, A, C)."),
        hashi("posicoes_entre", "caminho_livre"),
        timeout=0.4,
    )
    messages = [test.failure.message for test in report.tests if test.failure]
    assert len(messages) == 9
    assert sum("probably loops" in message for message in messages) == 5
    assert blamed(report) == {"posicoes_entre"}


@pytest.mark.slow
def test_a_slow_predicate_keeps_its_marks(tmp_path):
    slow = changed(
        "estado", ":- findall", ":- ( Ilhas = [_,_] -> forall(between(1, 1500000, _), true) ; true ), findall"
    )
    assert check(tmp_path, source(**slow), hashi("estado")).passed


@pytest.mark.slow
def test_tests_leave_no_facts_and_no_files(tmp_path):
    """Every test of the predicate would fail if it saw what an earlier one left."""
    litter = """cria_ponte(_, _, _) :- ( exists_file(lixo) ; nb_current(meu, _) ), !, fail.
        cria_ponte(_, _, _) :- nb_setval(meu, 1), tell(lixo), told, fail."""
    text = source(":- tell(ao_carregar), told.\n", **changed("cria_ponte", "", litter))
    assert check(tmp_path, text, hashi("cria_ponte")).passed
    assert [path.name for path in tmp_path.iterdir()] == ["projeto.pl"]


def test_the_reference_is_out_of_sight(tmp_path):
    cheat = "\ncria_ponte(A, B, P) :- current_predicate(M:vizinhas/3), M:cria_ponte(A, B, P)."
    report = check(tmp_path, "% 1" + cheat, hashi("cria_ponte"))
    assert {test.status for test in report.tests} == {"failed"}


@pytest.mark.slow
def test_a_project_that_cannot_be_forked_gets_the_same_verdict(tmp_path):
    thread = ":- thread_create(sleep(1000), _).\n"
    report = check(tmp_path, with_accident("halt") + thread, hashi("caminho_livre"))
    assert [test.status for test in report.tests] == ["passed", "passed", "error", "passed", "passed"]
