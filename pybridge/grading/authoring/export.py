"""An assignment's cases and their expected answers, as a plunit suite that needs neither Python nor the model.

Its comments hold the marks and the rules, which `suites/assignment/exported.py` reads back.
"""

from __future__ import annotations

import json
import re
import textwrap
from typing import Any, NamedTuple

from ...engine.printing import as_prolog
from ...engine.terms import String, Term
from ..records import CheckError
from ..suites.assignment.cases import Cases
from ..suites.assignment.definition import Assignment, Test
from ..suites.assignment.exported import ASSIGNMENT_COMMENT, FORMAT, TEST_COMMENT
from ..suites.assignment.reference import Case, Reference
from ..suites.assignment.verdicts import readable
from ..suites.differences import output_lines

OWN_MARK = "% Tests for the assignment "  # how an exported file starts
_OPENING = (
    OWN_MARK
    + """\
{title}. With your answers in answers.pl, run:
%
%     swipl -g "consult(answers), consult('{file}'), run_tests" -t halt
%
% A test that fails shows its smallest wrong case: the goal, the expected answers, and yours.
% For the marks, and the rules on what your code may use, run:
%
%     pysolve check answers.pl --suite {file}
{left_out}
{about}
:- encoding(utf8).
:- style_check(-singleton).
{helpers}
:- begin_tests({unit}).
:- discontiguous test_case/3, wrong/4.
:- public passes/2.

% One case of a test passes.
passes(Test, Goal) :-
    once(( test_case(Test, Case, Expected), Case =@= Goal )),
    \\+ wrong(Test, Case, Expected, _).
"""
)

_TEST = """
{about}
test({name}, Wrong == none) :-
    (   test_case({name}, Goal, Expected),
        wrong({name}, Goal, Expected, Got)
    ->  Wrong = [goal=Goal, expected=Expected, got=Got]
    ;   Wrong = none
    ).

wrong({name}, Goal, Expected, Got) :-
    Goal = {call},
    {run},
    copy_term(Found, Got, _),
    {differs}.
"""

_SAME_SET = """
% The same answers, in any order and without regard to repeats.
same_set(Same, Xs, Ys) :-
    forall(member(X, Xs), ( member(Y, Ys), call(Same, X, Y) )),
    forall(member(Y, Ys), ( member(X, Xs), call(Same, X, Y) )).
"""

_NEAR = """
% As =@=, but numbers are compared by value, and may differ by this share of the larger one.
near(Tolerance, X0, Y0) :-
    copy_term(X0, X), numbervars(X, 0, _, [functor_name('$variable')]),
    copy_term(Y0, Y), numbervars(Y, 0, _, [functor_name('$variable')]),
    near_ground(Tolerance, X, Y).

near_ground(Tolerance, X, Y) :-
    (   compound(X), compound(Y), X \\= '$variable'(_)
    ->  compound_name_arguments(X, Name, Xs),
        compound_name_arguments(Y, Name, Ys),
        maplist(near_ground(Tolerance), Xs, Ys)
    ;   X == Y
    ->  true
    ;   number(X), number(Y),
        catch(( A is rational(X), B is rational(Y) ), error(_, _), fail),
        abs(A - B) =< rationalize(Tolerance) * max(abs(A), abs(B))
    ).
"""

_PRINTED_LINES = r"""
% What Goal prints, also where it names user_output.
printed_by(Goal, Text) :-
    stream_property(Screen, alias(user_output)),
    with_output_to(string(Text),
                   setup_call_cleanup(( current_output(Out), set_stream(Out, alias(user_output)) ),
                                      Goal,
                                      set_stream(Screen, alias(user_output)))).

% The lines that count: no empty ones, no trailing spaces, and no numbers on unbound variables.
printed_lines(Text, Lines) :-
    string_codes(Text, Codes),
    phrase(unnumbered(0'\s, Plain), Codes),
    split_string(Plain, "\n", "", Parts),
    findall(Line, ( member(Part, Parts), trimmed(Part, Line), Line \== "" ), Lines).

unnumbered(Before, [0'_|Codes]) -->
    { \+ code_type(Before, csym) }, "_", ( "G" ; [] ), digits, !, unnumbered(0'_, Codes).
unnumbered(_, [Code|Codes]) --> [Code], !, unnumbered(Code, Codes).
unnumbered(_, []) --> [].

digits --> [Code], { code_type(Code, digit) }, ( digits ; [] ), !.

trimmed(Part, Line) :-
    string_concat("|", Part, Marked),
    split_string(Marked, "", " \t\r", [Stripped]),
    string_concat("|", Line, Stripped).
"""


class Export(NamedTuple):
    text: str
    tests: int
    cases: int
    left_out: list[str]


def export(made: Cases, file_name: str) -> Export:
    """`file_name` is what the suite will be called, for the instructions at its top."""
    assignment, reference = made.assignment, made.reference
    left_out: list[str] = []
    chosen: dict[Test, list[Case]] = {}
    for predicate in made.suite.predicates:
        for test in predicate.tests:
            name, judging = f"{predicate.label}: {test.name}", test.judging
            cases = made.of(test)
            if test.advisory:
                left_out.append(f"{name}, which is advisory")
            elif judging.judge or judging.tolerate:
                left_out.append(f"{name}, whose {'judge' if judging.judge else 'tolerate function'} needs Python")
            elif judging.placeholders and any(map(_has_placeholder, cases)):
                left_out.append(f"{name}, in its cases with placeholders, which need Python")
                chosen[test] = [case for case in cases if not _has_placeholder(case)]
            else:
                chosen[test] = cases
    chosen = {test: cases for test, cases in chosen.items() if cases}
    if not chosen:
        raise CheckError(f"{assignment.file}: nothing can be exported; left out: {'; '.join(left_out)}")

    helpers = [as_prolog(helper.stem) for helper in assignment.helpers]
    title = re.sub(
        r"\W", "_", assignment.file.parent.name if assignment.file.stem == "__init__" else assignment.file.stem
    )
    unit = as_prolog(title)
    parts = [
        _OPENING.format(
            title=unit,
            file=" ".join(file_name.split()),
            left_out=textwrap.indent("".join(f"Left out: {' '.join(one.split())}\n" for one in left_out), "% "),
            about=ASSIGNMENT_COMMENT + json.dumps(_about(assignment, title)),
            helpers="".join(f":- ( exists_source({name}) -> ensure_loaded({name}) ; true ).\n" for name in helpers),
            unit=unit,
        )
    ]
    parts += [_SAME_SET] if any(test.judging.answers == "set" for test in chosen) else []
    parts += [_NEAR] if any(test.judging.tolerance is not None for test in chosen) else []
    parts += [_PRINTED_LINES] if any(test.judging.output for test in chosen) else []
    for test, cases in chosen.items():
        name = as_prolog(f"{test.predicate.label}: {test.name}")
        parts += [_test_clause(test, name), "\n", *(_case_fact(name, case, reference) for case in cases)]
    parts.append(f"\n:- end_tests({unit}).\n")
    return Export("".join(parts), len(chosen), sum(map(len, chosen.values())), left_out)


def _about(assignment: Assignment, unit: str) -> dict[str, Any]:
    """What `check` needs to mark as the assignment does, apart from the tests."""
    return {
        "format": FORMAT,
        "unit": unit,
        "timeout": assignment.timeout,
        "penalties": {kind: float(marks) for kind, marks in assignment.penalties.items()},
        "helpers": [helper.name for helper in assignment.helpers],
        "options": {name: getattr(assignment, name) for name in ("backtracking", "first_line", "bare_names")},
        "predicates": [
            {name: getattr(predicate, name) for name in ("name", "arity", "label", "forbid", "require")}
            for predicate in assignment.predicates.values()
        ],
    }


def _about_test(test: Test) -> dict[str, Any]:
    """A test keeps its own share of the marks, also where others of its predicate are left out."""
    return {
        "predicate": test.predicate.label,
        "name": test.name,
        "marks": str(test.predicate.marks / len(test.predicate.marked_tests)),
        "source": test.source,
        "timeout": test.timeout,
        "judging": {name: getattr(test.judging, name) for name in ("answers", "output", "placeholders", "tolerance")},
    }


def _has_placeholder(case: Case) -> bool:
    return bool(re.search(r"[(\[,|]_[)\],|]", case.text))


def _test_clause(test: Test, name: str) -> str:
    predicate, judging = test.predicate, test.judging
    variables = ", ".join(f"A{number}" for number in range(1, predicate.arity + 1))
    call = as_prolog(predicate.name) + (f"({variables})" if variables else "")
    asked = f"once({call})" if judging.answers == "first" else f"limit(10001, {call})"
    tolerance = None if judging.tolerance is None else as_prolog(judging.tolerance)
    if judging.answers == "set":
        same = f"same_set(near({tolerance}), {{}}, {{}})" if tolerance else "same_set(=@=, {}, {})"
    else:
        same = f"near({tolerance}, {{}}, {{}})" if tolerance else "{} =@= {}"
    if not judging.output:
        run, differs = f"findall(Goal, {asked}, Found)", "\\+ " + same.format("Got", "Expected")
    else:
        run = f"printed_by(findall(Goal, {asked}, Answers), Text),\n    printed_lines(Text, Lines),\n"
        run += "    Found = Answers-Lines"
        differs = f"\\+ ( Got = Xs-Printed, Expected = Ys-Printed, {same.format('Xs', 'Ys')} )"
    return _TEST.format(
        about=TEST_COMMENT + json.dumps(_about_test(test)), name=name, call=call, run=run, differs=differs
    )


def _case_fact(name: str, case: Case, reference: Reference) -> str:
    goal, expected = reference.goal(case.text), reference.expected(case)

    def whole(arguments: list[Any]) -> Any:
        return Term(goal.name, *arguments) if arguments else goal.name

    answers: Any = [whole(answer) for answer in expected.answers]
    if case.judging.output:
        answers = Term("-", answers, [String(line) for line in output_lines(expected.stdout)])
    return f"test_case({name}, {case.text}, {readable([answers])[0]}).\n"
