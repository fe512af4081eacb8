"""Holding a project's answers against the model's, and saying how they differ."""

from __future__ import annotations

import copy
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ....engine.errors import PrologNotFound
from ....engine.printing import as_prolog
from ....engine.terms import Term, Var
from ...failures import Failure
from ...records import clipped
from ..differences import Difference, first_difference, output_difference, output_lines
from .definition import Judge, Judging, Note, Tolerance
from .goals import MOST_ANSWERS, Run
from .reference import Goal

_QUOTED_OR_VARIABLE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?<!\w)(_G?\d+)\b""")
_MOST_ANSWERS_SHOWN = 8


class Verdict(NamedTuple):
    failure: Failure | None = None
    notes: tuple[Note, ...] = ()


def verdict(
    text: str, goal: Goal, judging: Judging, expected: Run, actual: Run, notes: Mapping[Tolerance, Note]
) -> Verdict:
    """`text` spells `goal`. `notes` has the notes that go with tolerances."""
    earned: list[Note] = []
    complaint, difference = _compared(goal, judging, expected.answers, actual.answers, notes, earned)
    if complaint:
        whole = not _binds_only_outputs(goal, [*expected.answers[:1], *actual.answers[:1]])
        right, given = (_shown(goal, run.answers, whole) for run in (expected, actual))
        if judging.judge:  # the model's answer is only one of those that are right
            right = ""
        given = clipped(given, max(2000, 2 * len(right)))
        return Verdict(Failure("failed", complaint, text + ".", right, given, difference, actual.printed))
    wanted, printed = output_lines(expected.stdout), output_lines(actual.stdout)
    if judging.output and wanted != printed:
        shown = clipped("\n".join(wanted)), clipped("\n".join(printed))
        return Verdict(Failure("failed", "wrong output", text + ".", *shown, output_difference(wanted, printed)))
    return Verdict(None, tuple(earned))


def is_right(goal: Goal, judging: Judging, expected: Run, answers: list[list[Any]]) -> bool:
    """The verdict on answers alone, without the cost of its wording."""
    return not _compared(goal, judging, expected.answers, answers, {}, [])[0]


def shown_answers(goal: Goal, judging: Judging, expected: Run) -> str:
    """The model's answers, for a report. With a judge they are only some of the right ones, and are not shown."""
    return "" if judging.judge else _shown(goal, expected.answers, not _binds_only_outputs(goal, expected.answers[:1]))


def judged(judge: Judge, goal: Goal, answers: Sequence[list[Any]]) -> str | None:
    """The judge's complaint, if it has one. A judge that cannot read an answer has rejected it."""
    outcomes: Sequence[list[Any] | None] = list(answers) if answers else [None]
    for answer in outcomes:
        try:
            opinion = judge(*copy.deepcopy((goal.arguments, answer)))
        except PrologNotFound:
            raise
        except Exception as error:
            return clipped(
                f"the answer is not of the form that the test expects ({type(error).__name__}: {error})", 300
            )
        if isinstance(opinion, str) or not opinion:
            usual = "wrong answer" if answers else "the goal fails, and should succeed"
            return clipped(opinion, 500) if isinstance(opinion, str) and opinion else usual
    return None


def _compared(
    goal: Goal,
    judging: Judging,
    expected: Sequence[list[Any]],
    actual: Sequence[list[Any]],
    notes: Mapping[Tolerance, Note],
    earned: list[Note],
) -> tuple[str | None, str]:
    """A complaint, if there is one, and where the answers differ. Notes are added to `earned`."""
    if judging.judge:
        return judged(judging.judge, goal, actual), ""
    if expected and not actual:
        return "the goal fails, and should succeed", ""
    if actual and not expected:
        return "the goal succeeds, and should fail", ""
    if len(actual) > MOST_ANSWERS:
        return f"it gives over {MOST_ANSWERS:,} answers", ""

    def differ(right: list[Any], given: list[Any]) -> Difference | None:
        found = _difference(goal, judging, right, given)
        if found is None or not judging.tolerate:
            return found
        versions = [given]
        for tolerance in judging.tolerate:
            versions.append(_tolerated(tolerance, right, versions[-1]))
        if found := _difference(goal, judging, right, versions[-1]):
            return found
        for tolerance, (before, after) in zip(judging.tolerate, itertools.pairwise(versions)):
            if tolerance in notes and notes[tolerance] not in earned and as_prolog(after) != as_prolog(before):
                earned.append(notes[tolerance])
        return None

    def one(answer: list[Any]) -> str:
        return clipped(_shown(goal, [answer], not _binds_only_outputs(goal, [answer])), 200)

    if judging.answers == "set":
        wanted, given = ({_renamer()(answer): answer for answer in answers} for answers in (expected, actual))
        is_lenient = judging.tolerate or judging.placeholders or judging.tolerance is not None
        for key, answer in given.items():
            if key not in wanted and not (is_lenient and any(not differ(right, answer) for right in expected)):
                return "it gives an answer that is wrong", f"not expected: {one(answer)}"
        for key, right in wanted.items():
            if key not in given and not (is_lenient and any(not differ(right, answer) for answer in actual)):
                return "an answer is missing", f"missing: {one(right)}"
        return None, ""
    for number, (right, answer) in enumerate(zip(expected, actual), 1):
        if found := differ(right, answer):
            which = "" if judging.answers == "first" else f"answer {number}, "
            return (
                "wrong answer",
                f"{which}{_place(found, goal, judging, right)}: expected {found.left}, got {found.right}",
            )
    if len(actual) < len(expected):
        return "an answer is missing", f"answer {len(actual) + 1} is missing: {one(expected[len(actual)])}"
    if len(actual) > len(expected):
        return (
            "it gives an answer too many",
            f"answer {len(expected) + 1} is not expected: {one(actual[len(expected)])}",
        )
    return None, ""


def _tolerated(tolerance: Tolerance, expected: list[Any], actual: list[Any]) -> list[Any]:
    """The answer as the teacher's function rewrites it. One that the function cannot read stays as it is."""
    try:
        return list(tolerance(*copy.deepcopy((expected, actual))))
    except PrologNotFound:
        raise
    except Exception:
        return actual


def _difference(goal: Goal, judging: Judging, expected: list[Any], actual: list[Any]) -> Difference | None:
    if not judging.placeholders:
        left, right = _renamer(), _renamer()
        alike = _by_value(judging, lambda one, other: _same_integers(one, other) or left(one) == right(other))
        return first_difference(expected, actual, alike)

    def same(one: Any, other: Any) -> bool:
        if isinstance(one, Var):
            return all(isinstance(part, Var) for part in (other if isinstance(other, tuple) else [other]))
        return _same_integers(one, other) or _plain(one) == _plain(other)  # unlike ==, this tells 1 from 1.0

    outputs = [
        right if not isinstance(before, Var) else given
        for before, right, given in zip(goal.arguments, expected, actual)
    ]
    return first_difference(expected, outputs, _by_value(judging, same))


def _same_integers(one: Any, other: Any) -> bool:
    """Most of a board is integers and positions, which need not be written out to be compared."""
    parts = (*one, *other) if type(one) is type(other) is tuple else (one, other)
    return all(type(part) is int for part in parts) and one == other


def _by_value(judging: Judging, same: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    """`same`, except that with a tolerance numbers are compared by their value, inside tuples too."""
    if (tolerance := judging.tolerance) is None:
        return same

    def alike(one: Any, other: Any) -> bool:
        if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
            return first_difference(list(one), list(other), alike) is None
        if _is_finite(one) and _is_finite(other):  # an integer may be too large for a float
            right, given = Fraction(one), Fraction(other)
            return abs(right - given) <= Fraction(str(tolerance)) * max(abs(right), abs(given))
        return same(one, other)

    return alike


def _is_finite(term: Any) -> bool:
    return isinstance(term, int | Fraction) or (isinstance(term, float) and math.isfinite(term))


def _renamer() -> Callable[[Any], str]:
    """Gives terms as text in which variables are numbered as they are met, so that variants read the same."""
    numbers: dict[str, int] = {}

    def rename(match: re.Match[str]) -> str:
        return f"_{numbers.setdefault(match[1], len(numbers))}" if match[1] else match[0]

    return lambda term: _QUOTED_OR_VARIABLE.sub(rename, as_prolog(term))


def _plain(term: Any) -> str:
    return _QUOTED_OR_VARIABLE.sub(lambda match: "_" if match[1] else match[0], as_prolog([term])[1:-1])


def readable(terms: Sequence[Any]) -> list[str]:
    """Terms as text, with `_` for a variable that occurs once among them, and `_1`, `_2` for the others."""
    texts = [as_prolog([term])[1:-1] for term in terms]
    found = [name for text in texts for name in _QUOTED_OR_VARIABLE.findall(text) if name]
    seen: set[str] = set()
    shared: dict[str, str] = {}
    for name in found:
        if name in seen:
            shared.setdefault(name, f"_{len(shared) + 1}")
        seen.add(name)
    return [_QUOTED_OR_VARIABLE.sub(lambda one: shared.get(one[1], "_") if one[1] else one[0], text) for text in texts]


def _binds_only_outputs(goal: Goal, answers: Sequence[list[Any]]) -> bool:
    """Whether the answers leave all arguments as they were but for the named variables."""
    return all(
        (isinstance(before, Var) and before in goal.names) or _plain(before) == _plain(after)
        for answer in answers
        for before, after in zip(goal.arguments, answer)
    )


def _shown(goal: Goal, answers: Sequence[list[Any]], whole: bool) -> str:
    """Answers as the top level prints them, or with `whole` as the goal that each one makes."""
    texts = []
    for answer in answers[:_MOST_ANSWERS_SHOWN]:
        if whole:
            texts.append(f"{as_prolog(goal.name)}({', '.join(readable(answer))})")
            continue
        pairs = zip(goal.arguments, answer)
        bound = {goal.names[one]: value for one, value in pairs if isinstance(one, Var) and one in goal.names}
        values = readable([Term("=", "x", value) for value in bound.values()])
        texts.append(", ".join(f"{name} = {value[2:].lstrip()}" for name, value in zip(bound, values)) or "true")
    more = [f"... ({len(answers):,} in all)"] if len(answers) > _MOST_ANSWERS_SHOWN else []
    return " ; ".join(texts + more) or "false"


def _place(difference: Difference, goal: Goal, judging: Judging, expected: list[Any]) -> str:
    """The first step of the path names the argument. That goes without saying where there is one output."""
    number = int(difference.path[0].split()[-1])
    before, path = goal.arguments[number - 1], list(difference.path[1:])
    if judging.name_parts:
        path = list(judging.name_parts(path, expected))
    if not isinstance(before, Var) or before not in goal.names:
        path.insert(0, f"argument {number}")
    elif len(goal.names) > 1:
        path.insert(0, goal.names[before])
    return ", ".join(path) or "the whole answer"
