"""What a report says is wrong with a project, and what to fix first."""

from __future__ import annotations

from collections.abc import Sequence

from ...source.tokens import Clause
from ..failures import Failure
from ..records import Remark, clipped
from ..scoring import Grade, Group
from .wording import figure, visible

_MOST_LINES = 12
_WIDEST = 200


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


def summary(grade: Grade) -> str:
    """What to look at first, in one line."""
    if not grade.tests and grade.errors:
        return remark_line(grade.errors[0])
    faults = ["load errors"] * bool(grade.errors) + [group.name for group in to_fix(grade)]
    has_offended = not grade.passed or (grade.student and grade.penalties)
    return ", ".join(faults) or ("penalties" if has_offended else "")


def findings(grade: Grade) -> dict[str, list[str]]:
    """All that there is to say beyond the marks, under its headings."""
    penalties = "Penalties" if grade.student else "Penalties, not counted in the total"
    sections = {
        "Errors": [remark_text(error) for error in grade.errors],
        "Failures": [f"{group.name}: {failure_text(group.failure)}" for group in to_fix(grade) if group.failure],
        penalties: [f"-{figure(one.marks)}  {remark_text(one)}" for one in grade.penalties],
        "Notes": [remark_text(note) for note in grade.notes],
    }
    return {title: [visible(item, keep="\n") for item in items] for title, items in sections.items() if items}


def remark_line(remark: Remark) -> str:
    listed = ", ".join(map(str, remark.lines[:_MOST_LINES])) + ", ..." * (len(remark.lines) > _MOST_LINES)
    place = f"line{'s' * (len(remark.lines) > 1)} {listed}: " if remark.lines else ""
    return place + remark.message


def remark_text(remark: Remark) -> str:
    """The remark, and for one with a case, the case or the predicate to blame."""
    if remark.case is None:
        return remark_line(remark)
    if remark.case.caused_by:
        return f"{remark_line(remark)} (because of {remark.case.caused_by})"
    return f"{remark_line(remark)}\n{failure_text(remark.case)}"


def failure_text(failure: Failure) -> str:
    """The message, and under it whichever details there are."""
    in_lines = "\n" in failure.difference  # a diff makes the two texts redundant
    details = {
        "goal": failure.goal,
        "expected": "" if in_lines else failure.expected,
        "actual": "" if in_lines else failure.actual,
        "differs": failure.difference,
        "printed": _start_of(failure.output),
        "cause": failure.caused_by and f"a fault in {failure.caused_by}; fix that first",
        "look at": _listing(failure.suspects or ()),
    }
    lines = [f"{label:<9} " + text.replace("\n", "\n" + " " * 10) for label, text in details.items() if text]
    return visible("\n".join([failure.message, *lines]), keep="\n")


def _listing(clauses: Sequence[Clause]) -> str:
    """The source of the clauses, with each line's number."""
    rows = []
    for clause in clauses:
        lines = clause.source.rstrip().expandtabs(4).split("\n")
        rows += [(str(at), line.rstrip()) for at, line in enumerate(lines[:_MOST_LINES], clause.line)]
        if len(lines) > _MOST_LINES:
            rows.append(("", "..."))
    width = max((len(at) for at, _ in rows), default=0)
    return "\n".join(f"{at:>{width}} | {line}".rstrip() for at, line in rows)


def _start_of(output: str) -> str:
    """Quoted, so that it cannot pass for a line of the report."""
    lines = output.strip("\n").split("\n") if output.strip() else []
    return "\n".join([f"| {clipped(line, _WIDEST)}" for line in lines[:5]] + ["| ..."] * (len(lines) > 5))
