"""What the feedback says of each kind of fault, in every kind of suite."""

import json
import subprocess

import pytest

from pybridge import check
from pybridge.grading.authoring.mutants import mutants
from pybridge.grading.reports.findings import findings, summary
from pybridge.grading.reports.text import full_report

from support import projects, pysolve
from support.projects import changed, hashi, source, write
from support.small_suites import DOUBLE, TWO_TESTS, kinds, unit

PRICES = """rate(N, 9) :- N >= 3, !.
rate(_, 10).
price(N, P) :- rate(N, R), P is N * R.
prices(Ns, Ps) :- findall(P, (member(N, Ns), price(N, P)), Ps).
"""
EVENS = """count_evens(L, N) :- keep(L, K), length(K, N).
keep(L, K) :- evens(L, K).
evens(L, E) :- include([X]>>(X mod 2 =:= 0), L, E).
"""
WRONG_DOUBLE = "double(X, Y) :- twice(X, Y).\ntwice(X, Y) :- X < 5, Y is X + X.\n"


@pytest.fixture
def assigned(tmp_path):
    """Checks a project against an assignment that gives these predicates lists of numbers."""

    def run(model, project, *predicates):
        write(tmp_path, model, "teacher/model.pl")
        lines = [
            "from pybridge import Assignment, Var",
            "assignment = Assignment(model='model.pl', size=5, cases=30, backtracking=True)",
        ]
        lines += [f"@assignment.predicate({predicate})" for predicate in predicates]
        lines += ["def numbers(random, size):\n    return [[random.randint(1, 9) for _ in range(size)], Var()]\n"]
        file = write(tmp_path, "\n".join(lines), "teacher/work.py")
        return check(write(tmp_path, project, "student/mine.pl"), assignment=file, confine=False)

    return run


def only_failure(tmp_path, predicate, code):
    report = projects.check(tmp_path, code, hashi(predicate))
    return report.groups[0].failure


def test_a_helper_whose_head_wants_three_items(tmp_path):
    code = (
        "cria_ponte(P1, P2, ponte(A,B)) :- pair(P1, P2, L), ordered(L, S), ends(S, A, B).\n"
        "pair(A, B, [A,B]).\nordered(L, S) :- msort(L, S).\nends([A,B,_], A, B).\n"
    )
    failure = only_failure(tmp_path, "cria_ponte", code)
    assert (failure.suspects[0].line, failure.why.lines[0]) == (4, 4)
    assert "ends/3 needs a list of 3 items as argument 1, and gets a list of 2 items" in failure.why.summary


@pytest.mark.slow
def test_a_helper_that_repeats_its_call(tmp_path):
    code = "posicoes_entre((L,A), (L,B), Ps) :- entre(A, B, Ps).\nentre(A, B, [A1|R]) :- A1 is A + 1, entre(A, B, R).\n"
    failure = projects.check(tmp_path, code, {**hashi("posicoes_entre"), "timeout": 0.5}).tests[0].failure
    assert (failure.why.outcome, failure.why.lines[0], failure.suspects[0].line) == ("loop", 2, 2)
    assert "repeats itself with the same arguments" in failure.why.summary


@pytest.mark.slow
def test_the_only_head_has_an_empty_list(tmp_path):
    failure = only_failure(tmp_path, "ilhas", "other(1).\nother(2).\nilhas([], []).\n")
    assert ([clause.line for clause in failure.suspects], failure.why.lines) == ([3], [3])
    assert "needs the empty list as argument 1" in failure.why.summary


@pytest.mark.slow
def test_an_exponential_search_is_slow_and_no_loop(checked):
    project = "order(L, S) :- permutation(L, S),\n    up(S).\nup([_]).\nup([A,B|T]) :- A =< B, up([B|T]).\n"
    [test] = checked(project, unit("test(a) :- order([14,13,12,11,10,9,8,7,6,5,4,3,2,1], _)."), timeout=0.5).tests
    assert (test.status, test.why.outcome, test.why.lines) == ("timeout", "slow", [1])
    assert "does not seem to loop: the goal that is retried most is permutation/2" in test.why.summary


def test_a_wrong_second_answer_that_findall_collects(assigned, checked):
    project = PRICES.replace(", !", "")
    [generated] = assigned(PRICES, project, "'prices/2'").tests
    [listed] = checked(project, unit("test(a, Ps == [27]) :- prices([3], Ps).")).tests
    for test in (generated, listed):
        assert test.clauses[0].startswith("rate(")
        assert (test.why.outcome, test.why.lines) == ("true", [])
        assert "an item too many, for which Prolog goes back to rate(3, 10)" in test.why.summary


def test_the_wrong_part_of_an_answer_is_followed_to_its_clause(checked):
    project = (
        "rows(Ns, Rs) :- maplist(row, Ns, Rs).\nrow(N, [N, C]) :- cell(N, C).\ncell(1, c(a)).\ncell(2, c(oops)).\n"
    )
    [test] = checked(project, unit("test(a, Rs == [[1,c(a)],[2,c(b)]]) :- rows([1,2], Rs).")).tests
    assert (test.lines[0], test.difference) == (4, "item 2, item 2, argument 1 of c: expected b, got oops")


@pytest.mark.slow
def test_where_findall_finds_nothing_the_failure_of_its_goal_is_shown(checked):
    project = "inner(A, B, L) :- findall(X, inside(A, B, X), L).\ninside(A, B, X) :- C is B - 2,\n between(A, C, X).\n"
    [test] = checked(project, unit("test(a, L == [1]) :- inner(1, 2, L).")).tests
    assert test.why.summary.endswith("findall/3 finds nothing, because inside(1, 2, X) fails at between(1, 0, X).")
    assert (test.why.outcome, test.why.ends[0].line, test.lines) == ("true", 3, [2, 1])


@pytest.mark.slow
def test_an_answer_that_the_goal_was_given_is_explained_by_its_proof(checked):
    [test] = checked("back(L, R) :- L = R.\n", unit("test(a, R == [2,1]) :- back([1,2], R).")).tests
    assert (test.why.outcome, test.why.tree.goal, test.why.tree.line) == ("true", "back([1,2], [1,2])", 1)


@pytest.mark.slow
def test_an_assertion_is_explained_as_its_plain_goal(checked):
    [test] = checked(DOUBLE, unit("test(a) :- assertion(\\+ double(1, 2)).")).tests
    assert test.why.tree.goal == "\\+ double(1, 2)"


@pytest.mark.slow
@pytest.mark.parametrize(
    "second", ["big([_|T], R) :- big(T, R).", "big([H|T], R) :- G is H - 1, big([G|T], R), G < 0."]
)
def test_both_clauses_of_a_choice_are_named(assigned, second):
    """A cut in the first would mend it, and so would a test in the second."""
    sound = "top(L, R) :- big(L, R).\nbig([], []) :- !.\nbig([H|T], [H|R]) :- H > 0, big(T, R).\n"
    [note] = assigned(sound, sound + second, "'top/2'").notes
    assert note.case.lines[:2] == [4, 3]


@pytest.mark.slow
def test_an_answer_that_is_collected_twice_is_followed_to_its_choice(checked):
    project = "free(Xs, Ys) :- findall(X, (member(X, Xs), ok(X)), Ys).\nok(X) :- X > 0.\nok(X) :- X > 1.\n"
    [test] = checked(project, unit("test(a, Ys == [1,2]) :- free([1,2], Ys).")).tests
    assert test.why.summary.endswith("goes back to ok(2), which the clause on line 2 has answered already.")
    assert test.lines == [3, 2, 1]


@pytest.mark.slow
def test_a_helper_that_maplist_calls_is_a_suspect(assigned):
    model = "flat(L, F) :- maplist(wrap, L, Ls), append(Ls, F).\nwrap(X, W) :- W = [X].\n"
    [test] = assigned(model, model.replace("[X]", "item(X, X)"), "'flat/2'").tests
    assert test.lines == [1, 2]


@pytest.mark.slow
def test_a_mutant_that_is_slow_in_few_inferences_does_not_stop_the_search(assigned):
    """One of these feeds term_to_atom/2 its own results, which double in length."""
    project = "first(L, [N]) :- L = [X|_], shift(X, Y), pair(Y, 0, P), P = _-N.\n"
    project += "pair(A, B, K-N) :- map_list_to_pairs(term_to_atom, [A,B], Ks), keysort(Ks, [_,K-V]), N is V * V.\n"
    [test] = assigned(project + "shift(X, Y) :- Y is X + 1.", project + "shift(X, Y) :- Y is X + 2.", "'first/2'").tests
    assert test.lines[0] == 3


@pytest.mark.slow
def test_a_large_answer_is_cut_round_its_wrong_part(checked):
    right = [[9 * row + column for column in range(9)] for row in range(9)]
    project = f"grid({right}).".replace("70", "oops")
    [test] = checked(project, unit(f"test(g, G == {right}) :- grid(G).")).tests
    assert "69,oops,71]" in test.why.summary


@pytest.mark.slow
def test_a_call_that_was_given_the_wrong_part_is_not_said_to_have_made_it(checked):
    project = "tidy(L, R) :- drop(L, K), mark(K, R).\ndrop(L, L).\nmark(L, m(L)).\n"
    [test] = checked(project, unit("test(a, R == m([a])) :- tidy([a,b], R).")).tests
    assert test.why.summary.endswith("the term that holds the wrong part is put together by mark([a,b], m([a,b])).")


@pytest.mark.slow
def test_a_fault_of_its_own_is_shown_beside_that_of_its_callee(tmp_path):
    callee = changed("posicoes_entre", "min(A,B) + 1, Max is max(A,B)", "A + 1, Max is B")
    own = changed("caminho_livre", "msort([P1,P2], S), msort([A,B], S)", "P1 = A, P2 = B")
    options = hashi("posicoes_entre", "caminho_livre")
    assert summary(projects.check(tmp_path, source(**callee, **own), options)) == "posicoes_entre, caminho_livre"
    innocent = projects.check(tmp_path, source(**callee), options)
    assert findings(innocent)["Failures"][1:] == ["caminho_livre: check again once posicoes_entre is right"]


@pytest.mark.slow
def test_a_case_that_shows_its_own_fault_is_looked_for(assigned):
    model = "total(L, S) :- sum_list(L, S).\nsize(L, N) :- total(L, S), length(L, K), N is S + K.\n"
    project = "total([_], 0) :- !.\n" + model.replace("S + K", "S + min(K, 2)")
    _, size = assigned(model, project, "'size/2'", "'total/2'").tests[::-1]
    assert ("caused_by" in size, size.goal.count(","), size.lines[0]) == (False, 3, 3)


def test_two_boards_that_a_plunit_test_compares(checked):
    right = [[9 * row + column for column in range(9)] for row in range(9)]
    wrong = [[-1 if cell == 42 else cell for cell in row] for row in right]
    tests = f"""
        test(a) :- grid(G), assertion(G == {right}).
        test(b) :- grid(G), assertion({right} == G).
        test(c) :- Wanted = {right}, grid(G), Wanted == G.
        test(d, true(G =@= {right})) :- grid(G).
        test(e, [forall(member(K, [fine, wrong])), true(G == {right})]) :- grid(K, G).
        test(f, all(Row == {right})) :- grid(G), member(Row, G).
    """
    report = checked(f"grid(G) :- grid(wrong, G).\ngrid(fine, {right}).\ngrid(wrong, {wrong}).", unit(tests))
    assert len(report.tests) == 6
    for test in report.tests:
        assert (json.loads(test.expected), json.loads(test.actual)) == (right, wrong), test.name
        assert (test.why.outcome, test.lines[0]) == ("true", 3), test.name
        assert test.difference == "item 5, item 7: expected 42, got -1", test.name


@pytest.mark.slow
def test_the_goal_of_a_plunit_test_can_be_pasted(checked, tmp_path):
    tests = "".join(f"test({name}) :- double(2, 5).\n" for name in ("'two words'", "'Capital'", "7"))
    goals = [test.goal for test in checked(DOUBLE, unit(tests)).tests]
    loads = ["-s", tmp_path / "student/mine.pl", "-s", tmp_path / "course/suite/t.plt"]
    runs = [
        subprocess.run(["swipl", *loads, "-g", goal, "-t", "halt"], capture_output=True, text=True) for goal in goals
    ]
    assert [(run.returncode, "failed" in run.stderr) for run in runs] == [(1, True)] * 3, runs


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("name", "suite"),
    [
        ("t.plt", unit("test(a, Y == 20) :- double(10, Y).")),
        ("t.pl", ":- writeln(first).\n% output: first\n:- double(10, Y), writeln(Y) ; writeln(false).\n% output: 20\n"),
        ("test_t.py", "def test_a(prolog):\n    assert prolog.call('double', 10) == 20\n"),
    ],
)
def test_each_kind_of_suite_explains_the_goal(checked, name, suite):
    why = checked(WRONG_DOUBLE, suite, name=name).tests[-1].why
    assert (why.outcome, why.lines, why.summary) == ("false", [2], "The goal fails at 10 < 5.")
    assert why.ends[0].source == "twice(X, Y) :- X < 5, Y is X + X."


def test_of_a_script_the_goal_that_prints_wrongly_is_explained(checked):
    goals = [f"double({number}, Y), print([Y]), nl ; writeln(false)." for number in (1, 3, 4)]
    teacher = {"t1/input": "\n".join(goals), "t1/output": "[2]\n[6]\n[8]\n"}
    [test] = checked("double(3, 7) :- !.\n" + DOUBLE, None, teacher=teacher).tests
    assert (test.why.tree.goal, test.why.outcome) == ("double(3, 7)", "true")


def test_an_explanation_quotes_no_file_of_the_teachers(checked):
    teacher = {"data.pl": "secret(hush, 1). % MARKER\n"}
    report = checked(":- [data].\np :- secret(_, 2).\n", unit("test(a) :- p. % MARKER"), teacher=teacher)
    assert (report.tests[0].why.lines, "MARKER" in json.dumps(report), "hush" in json.dumps(report)) == (
        [2],
        False,
        False,
    )


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("test", ["test(a, S == 3) :- sample(L), total(L, S).", "test(a, S == 3) :- both(S)."])
def test_a_hand_out_that_the_project_does_not_load(checked, test):
    project = "total(L, S) :- sum_list(L, S).\nboth(S) :- sample(L), total(L, S).\n"
    report = checked(project, unit(test), teacher={"given.pl": "sample([1,2]).\n"})
    advice = "sample/1 is in given.pl; add :- [given]."
    assert (report.score, report.tests[0].message) == (0, advice)
    assert [(note.kind, note.message) for note in report.notes] == [("unloaded", advice)]


def test_the_calls_that_lead_to_a_forbidden_one(assigned):
    project = EVENS.replace("include([X]>>(X mod 2 =:= 0), L, E)", "findall(X, (member(X, L), X mod 2 =:= 0), E)")
    [test] = assigned(EVENS, project, "'count_evens/2', forbid=['findall/3']").tests
    assert test.message.endswith("count_evens/2 calls keep/2, which calls evens/2, which calls findall/3")
    assert test.lines == [1, 2, 3]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a(1).\nb(X) :- a(X)\n\n\n% the next one\nc(2).\n", 2),
        ("a(1).\nb(X) :-\n    a(X),\n    !\nc(2).\n", 4),
        ("a(1).\nb(2)\n\n", 2),
        ("b(X) :-\n    a(X)\n    a(X).\n", None),  # this lacks a comma
    ],
)
def test_a_missing_full_stop(checked, text, line):
    [error] = checked(DOUBLE + text, unit(TWO_TESTS), confine=False).errors
    if line:
        assert (error.lines, f"a full stop may be missing on line {line + 1}" in error.message) == ([line + 1], True)
    else:
        assert "full stop" not in error.message


def test_one_note_for_each_cause(assigned):
    model = "top(L, M) :- max_list(L, M).\n" + "".join(f"{name}(L, M) :- top(L, M).\n" for name in "abc")
    model += "low(L, M) :- min_list(L, M).\n"
    report = assigned(
        model,
        f"top(L, M) :- max_list(L, M).\ntop(_, 0).\n{model.partition(chr(10))[2]}low(_, 0).\n",
        *(f"'{name}/2'" for name in ("a", "b", "c", "low")),
    )
    assert report.passed
    assert [(note.predicate, note.case.lines[0]) for note in report.notes] == [("a/2", 2), ("low/2", 7)]
    assert report.notes[0].message.endswith("The same cause affects b/2, c/2")


@pytest.mark.slow
def test_the_terminals_report_of_a_half_written_project(tmp_path):
    text = "% 1\ncria_ponte(A, B, ponte(A,B)).\nposicoes_entre(A, B, L) :- posicoes_entre(A, B, L, _).\n"
    text += "ilhas_terminadas(_, []) :- fail.\n"
    report = full_report(projects.check(tmp_path, text))
    assert f"look at   {tmp_path / 'projeto.pl'}:2: cria_ponte(A, B, ponte(A,B))." in report
    assert [report.count(name) for name in ("vizinhas/3", "junta_pontes", "trata_ilhas_terminadas")] == [1, 1, 1]
    assert len([line for line in report.splitlines() if "junta_pontes" in line or "vizinhas/3" in line]) == 1


@pytest.mark.slow
def test_notes_are_said_to_cost_nothing_and_penalties_are_to_fix(tmp_path):
    write(tmp_path, "cria_ponte(P, Q, ponte(A,B)) :- msort([P,Q], [A,B]). % é\nspare(X).\n", "class/1.pl")
    shown = pysolve("check", "class", "--only", "cria_ponte", "--verbose", cwd=tmp_path).stdout
    assert "Notes, which cost no marks\n  line 1: the first line" in shown
    assert "penalties (non_ascii, warnings)\n\n1 of 1 passed" in shown


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("copy", "is_noted"),
    [
        ("edge(a, b).\n\nedge(b,c). % mine\nlinked(X, Y) :- edge(X, Y).\n", False),
        ("edge(a, z).\nlinked(X, Y) :- edge(X, Y).\n", False),
        ("edge(a, b).\nlinked(X, Y) :- edge(Y, X).\n", True),
        ("edge(a, b).\nextra(1).\n", True),
    ],
)
def test_a_copy_of_a_hand_out_is_noted_only_if_it_has_other_code(checked, copy, is_noted):
    teacher = {"data.pl": "edge(a, b).\nedge(b, c).\nlinked(X, Y) :- edge(X, Y).\n"}
    report = checked(
        ":- [data].\n" + DOUBLE, unit(TWO_TESTS), teacher=teacher, student={"data.pl": copy}, confine=False
    )
    assert (report.passed, kinds(report)) == (True, ["helper"] * is_noted)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("comment", "word"),
    [
        ("% posic\u0327a\u0303o".encode(), "posição"),
        ("% a ilha é livre".encode("latin-1"), "é"),
        (b"% N\xc3\x83\xc2\x83O", "NÃ\ufffdO"),
    ],
)
def test_a_non_ascii_character_is_shown_in_its_word(checked, comment, word):
    [note] = checked(comment + b"\n" + DOUBLE.encode(), unit(TWO_TESTS), confine=False).notes
    assert f"({word})" in note.message


def test_no_mutant_equals_the_model():
    made = {mutant.after for mutant in mutants("known(I) :- room(I,_,_,_A).\n")}
    assert made == {"known(I) :- true.", "known(I) :- room(_,I,_,_A)."}
