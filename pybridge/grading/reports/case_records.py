"""A failing case as an object of `--json`, and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...source.tokens import Clause
from ...why.explanation import Explanation
from ..failures import CASE_TEXTS, Failure


class Record(dict[str, Any]):
    """A JSON object. A key that it does not have is not an attribute either."""

    if not TYPE_CHECKING:  # a type checker should know only the keys that the subclasses declare

        def __getattr__(self, name: str) -> Any:
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"this record has no {name!r}; its keys are {', '.join(self)}") from None

        def __setattr__(self, name: str, value: Any) -> None:
            self[name] = value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class CaseRecord(Record):
    """What went wrong in one case. It has `message`, and those of the other keys that apply."""

    message: str
    goal: str
    expected: str
    actual: str
    difference: str
    output: str
    caused_by: str
    lines: list[int]
    clauses: list[str]
    why: Record


def those_with_a_value(**keys: object) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value}


def case_record(failure: Failure) -> dict[str, Any]:
    record = CaseRecord(those_with_a_value(**{key: getattr(failure, key) for key in CASE_TEXTS}))
    if failure.suspects is not None:
        record.lines = [clause.line for clause in failure.suspects]
        record.clauses = [clause.source for clause in failure.suspects]
    if failure.why is not None:
        record.why = failure.why.as_json(Record)
    return record


def read_case(case: Mapping[str, Any]) -> Failure | None:
    if case.get("status") == "passed":
        return None
    suspects = tuple(map(Clause, case["lines"], case["clauses"])) if "lines" in case else None
    why = Explanation.from_json(case["why"]) if "why" in case else None
    texts = {key: case.get(key, "") for key in CASE_TEXTS}
    return Failure(case.get("status", "failed"), **texts, suspects=suspects, why=why)
