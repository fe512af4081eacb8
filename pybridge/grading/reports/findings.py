"""What a report says is wrong with a project, and what to fix first."""

from __future__ import annotations

from collections.abc import Sequence

from ...escaping import visible
from ...source.tokens import Clause
from ...why.text import brief_text
from ..failures import Failure
from ..records import Remark, clipped
from ..scoring import Grade, Group
from .wording import figure

_MOST_LINES = 12
_WIDEST = 200
_UNDEFINED = " is not defined"


def verdict(group: Group) -> str:
    """A few words on how a predicate did."""
    failure = group.failure
    if failure is None:
        return "passed"
    failed = sum(bool(test.failure) for test in group.tests)
    count = f" ({failed} of {len(group.tests)} tests)" if failed < len(group.tests) else ""
    return failure.status + count + (f", because of {failure.caused_by}" if failure.caused_by else "")


def to_fix(grade: Grade) -> list[Group]:
    """The groups that fail through no fault of another group of this project."""
    failing = {group.name: group for group in grade.groups if group.failure}
    causes = {name: group.failure.caused_by for name, group in failing.items() if group.failure}
    # Two predicates may each be blamed for the other; then neither is hidden.
    return [group for name, group in failing.items() if causes.get(causes[name], "absent")]


def is_unwritten(group: Group) -> bool:
    """Whether all that there is to say of it is that a predicate is not defined."""
    return bool(group.failure and group.failure.status == "missing" and group.failure.message.endswith(_UNDEFINED))


def summary(grade: Grade) -> str:
    """What to look at first, in one line."""
    if not grade.tests and grade.errors:
        return remark_line(grade.errors[0])
    faults = ["load errors"] * bool(grade.errors) + [group.name for group in sorted(to_fix(grade), key=is_unwritten)]
    offences = grade.penalties or ([] if grade.passed else grade.offences)
    return ", ".join(faults) or (f"penalties ({', '.join(one.kind for one in offences)})" if offences else "")


def findings(grade: Grade) -> dict[str, list[str]]:
    """All that there is to say beyond the marks, under its headings."""
    file, faults = grade.evidence.file, to_fix(grade)
    penalties = "Penalties" if grade.student else "Penalties, not counted in the total"
    failures = [(group.name, group.failure) for group in faults if group.failure and not is_unwritten(group)]
    unwritten = [group.failure.message for group in faults if group.failure and is_unwritten(group)]
    missing = ", ".join(message.removesuffix(_UNDEFINED) for message in dict.fromkeys(unwritten))
    explained = [f"{name}: {failure_text(failure, file)}" for name, failure in failures]
    sections = {
        "Errors": [remark_text(error) for error in grade.errors],
        "Failures": explained + _to_check_again(grade, faults),
        "Not defined": [missing] if missing else [],
        penalties: [f"-{figure(one.marks)}  {remark_text(one)}" for one in grade.penalties],
        "Notes, which cost no marks": [remark_text(note, file) for note in grade.notes],
    }
    return {title: [visible(item, keep="\n") for item in items] for title, items in sections.items() if items}


def _to_check_again(grade: Grade, faults: list[Group]) -> list[str]:
    """A predicate that fails through another's fault may have one of its own, which no case has shown alone."""
    blamed: dict[str, list[str]] = {}
    shown = {group.name for group in faults}
    for group in grade.groups:
        if group.failure and group.name not in shown:
            blamed.setdefault(group.failure.caused_by, []).append(group.name)
    return [f"{', '.join(names)}: check again once {cause} is right" for cause, names in blamed.items()]


def remark_line(remark: Remark) -> str:
    listed = ", ".join(map(str, remark.lines[:_MOST_LINES])) + ", ..." * (len(remark.lines) > _MOST_LINES)
    place = f"line{'s' * (len(remark.lines) > 1)} {listed}: " if remark.lines else ""
    return place + remark.message


def remark_text(remark: Remark, file: str = "") -> str:
    """The remark, and for one with a case, the case or the predicate to blame."""
    if remark.case is None:
        return remark_line(remark)
    if remark.case.caused_by:
        return f"{remark_line(remark)} (because of {remark.case.caused_by})"
    return f"{remark_line(remark)}\n{failure_text(remark.case, file)}"


def failure_text(failure: Failure, file: str = "") -> str:
    """The message, and under it whichever details there are. `file` is the one that has the suspects."""
    in_lines = "\n" in failure.difference  # a diff makes the two texts redundant
    details = {
        "goal": failure.goal,
        "expected": "" if in_lines else failure.expected,
        "actual": "" if in_lines else failure.actual,
        "differs": failure.difference,
        "printed": _start_of(failure.output),
        "cause": failure.caused_by and f"a fault in {failure.caused_by}; fix that first",
        "why": "" if failure.why is None or failure.status == "missing" else brief_text(failure.why),
        "look at": _listing(failure.suspects or (), file),
    }
    lines = [f"{label:<9} " + text.replace("\n", "\n" + " " * 10) for label, text in details.items() if text]
    return visible("\n".join([failure.message, *lines]), keep="\n")


def _listing(clauses: Sequence[Clause], file: str) -> str:
    """The likeliest clause, and the start of the others. Each has its place first, which an editor can follow."""
    rows = []
    for index, clause in enumerate(clauses):
        first, *rest = [line.rstrip() for line in clause.source.rstrip().expandtabs(4).split("\n")]
        shown = rest[: _MOST_LINES - 1] if index == 0 else []
        rows += [f"{file or 'line'}{':' if file else ' '}{clause.line}: {first}", *(f"  {line}" for line in shown)]
        rows[-1] += " ..." * (len(shown) < len(rest))
    return "\n".join(rows)


def _start_of(output: str) -> str:
    """Quoted, so that it cannot pass for a line of the report."""
    lines = output.strip("\n").split("\n") if output.strip() else []
    return "\n".join([f"| {clipped(line, _WIDEST)}" for line in lines[:5]] + ["| ..."] * (len(lines) > 5))
