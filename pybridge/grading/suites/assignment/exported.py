"""A file from `assignment export`, read back as an assignment whose model looks its answers up in the file.

So it is marked, and its failures are shown, by the same code as the assignment that it came from.
"""

from __future__ import annotations

import dataclasses
import functools
import json
import os
from fractions import Fraction
from pathlib import Path
from typing import Any

from ....engine.printing import as_prolog
from ....engine.terms import Term, Var
from ....source.files import named_files, read_text
from ....source.tokens import clauses, tokens
from ...options import Options, PathName
from ...records import CheckError, Evidence, Outcome
from .cases import Cases
from .definition import Assignment, Judging, Predicate, Test
from .reference import Case, Reference
from .suite import AssignmentSuite, read_assignment, title
from .verdicts import readable

# These comments hold, as JSON, what plunit has no place for. One is at the top, and one stands before each test.
ASSIGNMENT_COMMENT, TEST_COMMENT, FORMAT = "% pysolve assignment: ", "% pysolve test: ", 1

# A goal may be a case of several tests, of which one wants only its first answer and another what it prints.
_LOOK_UP = """\
:- style_check(-singleton).
:- dynamic 'exported case'/2.
'exported answer'(Goal) :-
    findall(Clause, clause('exported case'(Goal, _), true, Clause), Clauses),
    findall(Expected,
            ( lists:member(Clause, Clauses), clause('exported case'(Case, Expected), true, Clause), Case =@= Goal ),
            Known),
    (   Known == []
    ->  throw(no_such_case)
    ;   memberchk(_-Lines, Known)
    ->  forall(lists:member(Line, Lines), writeln(Line))
    ;   true
    ),
    findall(Count-Answers,
            ( lists:member(One, Known), ( One = Answers-_ -> true ; Answers = One ), length(Answers, Count) ),
            Counted),
    sort(1, @>=, Counted, [_-Longest|_]),
    lists:member(Goal, Longest).
"""


class ExportedAssignment(Assignment):
    """Raises `CheckError` if the file was changed in a way that would lose a test."""

    def __init__(self, path: Path) -> None:
        try:
            self._read(path, read_text(path))
        except (ValueError, LookupError, TypeError, ArithmeticError):
            raise CheckError(f"{path}: its pysolve comments or its cases are damaged; export it again") from None
        self.loader = functools.partial(ExportedAssignment, path)

    def _read(self, path: Path, text: str) -> None:
        [(_, about)], tests = _comments(text, ASSIGNMENT_COMMENT), _comments(text, TEST_COMMENT)
        if about["format"] != FORMAT:
            raise CheckError(f"{path}: a newer pysolve exported this suite")
        sources = [clause.source for clause in clauses(text)]
        if not any(source.startswith(":- end_tests(") for source in sources):
            raise CheckError(f"{path}: the file is cut short, or is too large; export it again")
        if sum(source.startswith("test(") for source in sources) != len(tests):
            raise CheckError(f"{path}: its tests are not those that were exported; put your own in another file")
        penalties = {kind: float(marks) for kind, marks in about["penalties"].items()}
        super().__init__(path, timeout=about["timeout"], penalties=penalties, **about["options"])
        self.file, self.place, self.unit = path, str(path), about["unit"]
        found = {name: _helper(name, path) for name in about["helpers"]}
        self.helpers = [file for file in found.values() if file]
        self.absent_helpers = tuple(name for name, file in found.items() if not file)

        cases = [_arguments(source) for source in sources if source.startswith("test_case(")]
        labelled = {one.label: one for one in map(self._predicate, about["predicates"])}
        for line, test in tests:
            name = as_prolog(f"{test['predicate']}: {test['name']}")
            goals = tuple(goal for owner, goal, _ in cases if owner == name)
            _add_test(labelled[test["predicate"]], test, goals, f"{path}:{line}")
        heads = [
            as_prolog(Term(name, *(Var(f"A{at}") for at in range(arity)))) if arity else as_prolog(name)
            for name, arity in self.predicates
        ]
        self.model_file = path.with_name(f"answers in {path.name}")
        self.model_text = _LOOK_UP + "".join(f"({head}) :- 'exported answer'(({head})).\n" for head in heads)
        self.model_text += "".join(f"'exported case'({goal}, {expected}).\n" for _, goal, expected in cases)

    def _predicate(self, about: dict[str, Any]) -> Predicate:
        forbid, require = (
            [rule if isinstance(rule, str) else (rule[0], rule[1]) for rule in about[kind]]
            for kind in ("forbid", "require")
        )
        predicate = Predicate(about["name"], about["arity"], about["label"], self.place, Fraction(0), forbid, require)
        return self.predicates.setdefault(predicate.indicator, predicate)


def is_exported(name: PathName) -> bool:
    """An export of an earlier release has no such comment, and is a plain plunit suite."""
    return os.path.isfile(name) and f"\n{ASSIGNMENT_COMMENT}" in read_text(Path(name))


def read_exported(name: PathName, options: Options, limit: float | None) -> AssignmentSuite:
    assignment = ExportedAssignment(Path(os.path.abspath(name)))
    # A predicate whose tests were all left out is still one that a rule may forbid.
    declared = assignment.predicates
    assignment.predicates = {indicator: one for indicator, one in declared.items() if one.tests}
    suite = read_assignment(assignment, options, limit)
    assignment.predicates = declared
    folders = assignment.file.parent, assignment.file.parent.parent
    return dataclasses.replace(suite, folders=folders, usage=suite.usage._replace(loads=assignment.absent_helpers))


def with_failing_goals(evidence: Evidence, cases: Cases) -> Evidence:
    """The goal of a suite's test is one that fails, when it is pasted into swipl, until the fault is mended."""
    tests = {title(test): test for predicate in cases.suite.predicates for test in predicate.tests}
    assert isinstance(cases.assignment, ExportedAssignment)
    unit = cases.assignment.unit

    def changed(name: str, outcome: Outcome) -> Outcome:
        failure, own = outcome.failure, cases.of(tests[name]) if name in tests else []
        case = next((case for case in own if failure and failure.goal == f"{case.text}."), None)
        if not (failure and case):
            return outcome
        passes = f"{as_prolog(f'plunit_{unit}')}:passes({as_prolog(name)}, {case.text})"
        return outcome._replace(
            failure=dataclasses.replace(failure, goal=f"{_check(case, cases.reference) or passes}.")
        )

    return dataclasses.replace(evidence, outcomes={name: changed(name, one) for name, one in evidence.outcomes.items()})


def _check(case: Case, reference: Reference) -> str | None:
    """A plain goal that succeeds only with the expected answer, where there is one."""
    goal, answers, judging = reference.goal(case.text), reference.expected(case).answers, case.judging
    if not answers and not judging.output:
        return f"\\+ {case.text}"
    outputs = {goal.names.get(one, ""): at for at, one in enumerate(goal.arguments) if isinstance(one, Var)}
    variables = {token.text for token in tokens(case.text) if token.kind == "name" and not token.text[0].islower()}
    if judging.answers != "first" or judging.is_lenient or variables != outputs.keys():
        return None
    if not outputs:
        return case.text
    values = [answers[0][at] for at in outputs.values()]
    names, value = (f"[{', '.join(outputs)}]", values) if len(values) > 1 else (*outputs, *values)
    [comparison] = readable([Term("=@=", "x", value)])  # a value that is an operator's term gets its brackets
    return f"{case.text} -> {names} =@= {comparison.partition('=@=')[2].strip()}"


def _comments(text: str, start: str) -> list[tuple[int, dict[str, Any]]]:
    lines = enumerate(text.split("\n"), 1)
    return [(number, json.loads(line.removeprefix(start))) for number, line in lines if line.startswith(start)]


def _helper(name: str, suite: Path) -> Path | None:
    """The teacher's copy, beside the suite or in its parent folder. Failing that, the student's own is loaded."""
    found = (file for folder in suite.parents[:2] for file in named_files([name], folder).values())
    return next((file for file in found if file.name == name), None)


def _arguments(fact: str) -> list[str]:
    """The text of each argument of a fact."""
    arguments, depth = [""], 0
    for token in tokens(fact[fact.index("(") + 1 : fact.rindex(")")]):
        if token.kind == "punctuation":
            depth += (token.text in "([{") - (token.text in ")]}")
        if token.text == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token.text
    return [argument.strip() for argument in arguments]


def _add_test(predicate: Predicate, about: dict[str, Any], goals: tuple[str, ...], place: str) -> None:
    if not goals:
        raise CheckError(f"{place}: this test has no cases; export the suite again")
    example = goals[0] if about["source"] == "example" else None
    judging = Judging(**about["judging"])
    predicate.tests.append(Test(predicate, about["name"], place, judging, about["timeout"], None, example, goals=goals))
    predicate.declared_marks = predicate.marks + Fraction(about["marks"])
