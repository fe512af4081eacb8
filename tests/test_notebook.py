"""The magics, in a real kernel."""

import pytest
from jupyter_client.manager import start_new_kernel


@pytest.fixture(scope="module")
def run():
    """Runs a cell, and gives its result by media type, or its printed text under "printed"."""
    manager, client = start_new_kernel(startup_timeout=120)

    def run_cell(code, cell_id=None):
        content = {"code": code, "silent": False, "allow_stdin": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell_id} if cell_id else {})
        client.shell_channel.send(request)
        shown = {"printed": ""}
        while True:
            message = client.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return shown
            shown.update(content.get("data", {}))
            shown["printed"] += content.get("text", "") + content.get("evalue", "")

    assert run_cell("%load_ext pybridge") == {"printed": ""}
    yield run_cell
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_new_notebook_has_the_course_until_its_first_cell(run):
    assert run("%prolog ilhas([[1,0,1]], I), X #= 1 + 1")["text/plain"] == "I = [ilha(1,(1,1)),ilha(1,(1,3))], X = 2."
    assert run("%%prolog\nilhas(_, mine).")["printed"] == ""
    assert run("%prolog ilhas([], I)")["text/plain"] == "I = mine."
    assert "Unknown procedure: estado/2" in run("%prolog estado([], E)")["printed"]


def test_a_cell_is_replaced_when_it_runs_again(run):
    run("%%prolog\nold(1).", cell_id="first")
    run("%%prolog\nother(1).", cell_id="second")
    run("%%prolog\nnew(2).", cell_id="first")
    assert run("%prolog new(X), other(Y), \\+ catch(old(_), _, fail)")["text/plain"] == "X = 2, Y = 1."
    for header in ("%%prolog", "%%prolog named"):
        name = header.strip("%").replace(" ", "_")
        for value in (1, 2):
            assert run(f"{header}\n:- dynamic {name}/1.\n{name}({value}).")["printed"] == ""
    assert run("%prolog prolog(X), prolog_named(Y), other(_)")["text/plain"] == "X = 2, Y = 2."


def test_answers_are_a_table(run):
    shown = run("%prolog member(X, ['<b>', {a}]), dif(Y, X), writeln('$x')")
    assert "<th>X</th>" in shown["text/html"] and "<td>{a}</td>" in shown["text/html"]
    assert "<b>" not in shown["text/html"] and "dif(" in shown["text/html"] and shown["printed"] == "$x\n$x\n"
    assert run("%prolog fail")["text/plain"] == "false."
    assert "first 100" in run("%prolog between(1, inf, X)")["text/html"]


def test_faults_are_messages(run):
    assert "cell:3: Syntax error" in run("%%prolog cell\nfine.\nbad(.")["printed"]
    assert "Singleton" in run("%%prolog cell\nlonely(X).")["printed"]
    assert run("%prolog nope")["printed"] == "UsageError: Unknown procedure: nope/0\n"


def test_python_shares_the_session(run):
    run("prolog = %prolog\nprolog.register('twice/2', lambda n: 2 * n)")
    assert run("%prolog twice(2, X)")["text/plain"] == "X = 4."


def test_why_draws_itself(run):
    run("%%prolog small\nsmall(X) :- X < 3.")
    shown = run("%prolog --why small(7)")
    assert shown["text/plain"].startswith("The goal fails at 7 < 3.\n\nsmall:2: small(X) :- X < 3.")
    assert "<details open>" in shown["text/html"]
    assert "7 &lt; 3" in shown["text/html"]
