"""One Prolog file, whose comments divide its directives into tests and give their output."""

from __future__ import annotations

import collections
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from ..results import CheckError
from .common import read_marks
from .scripts import Script, ScriptSuite, Step

_ANNOTATION = re.compile(
    r"\s*%+\s*(?:(?P<test>Teste?\s+\d+)|Predicado:?\s+(?P<predicate>\w+)"
    r"|Cota\w+o\s+(?:total\s*:(?P<marks>.*)|parcial)|output\s*: ?(?P<output>.*))",
    re.IGNORECASE,
)
_BEFORE_OUTPUT = re.compile(r"(?<=\.)\s+(?=%\s*output\s*:)", re.IGNORECASE)
# A comment straight after an output line is more output, unless it is only a rule such as `% -----`.
_MORE_OUTPUT = re.compile(r"\s*% ?(?![-=*%#_\s]*$)(.*)")


@dataclass
class _Draft:
    name: str
    predicate: str = ""
    marks: Fraction | None = None
    steps: list[Step] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # the lines since the last step

    def end_step(self, output: str | None) -> None:
        if any(line.strip() for line in self.code):
            self.steps.append(Step("\n".join(self.code), output))
        elif output is not None:
            goals, earlier = self.steps.pop()
            self.steps.append(Step(goals, f"{earlier}\n{output}"))
        self.code = []


def read_annotated(path: Path, text: str, only: Sequence[str]) -> ScriptSuite:
    opening, *drafts = _drafts(path, text)
    preamble = "\n".join(opening.code)
    if opening.steps:  # directives with output that no heading claims: each is a test
        opening.end_step(None)
        unnamed = [_Draft(f"Directive {number}", steps=[step]) for number, step in enumerate(opening.steps, 1)]
        drafts, preamble = unnamed + drafts, ""
    if not drafts:
        raise CheckError(f"{path}: no tests found; expected '% Teste N' and '% output:' comments, or begin_tests")
    for draft in drafts:
        draft.end_step(None)
        if not draft.steps:
            raise CheckError(f"{path}: {draft.name} has no directive")
        draft.predicate = _as_called(draft)
    return ScriptSuite(path, _scripts(drafts), only, preamble=preamble if preamble.strip() else "", stray_dots=True)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines. An output comment at the end of a directive's line counts as a line of its own."""
    for number, line in enumerate(text.split("\n"), 1):
        for part in _BEFORE_OUTPUT.split(line, maxsplit=1):
            yield number, part


def _drafts(path: Path, text: str) -> list[_Draft]:
    drafts, in_output = [_Draft("")], False
    for number, line in _lines(text):
        draft, found = drafts[-1], _ANNOTATION.match(line)
        more = _MORE_OUTPUT.match(line) if in_output and not found else None
        output = more[1] if more else found["output"] if found else None
        in_output = output is not None
        if output is not None:
            if not draft.steps and not "".join(draft.code).strip():
                raise CheckError(f"{path}:{number}: this output follows no directive")
            draft.end_step(output)
        elif found and found["test"]:
            drafts.append(_Draft(" ".join(found["test"].split())))
        elif found and found["predicate"]:
            draft.predicate = found["predicate"]
        elif found and found["marks"] is not None:
            draft.marks = read_marks(found["marks"], f"{path}:{number}")
        else:  # a comment leaves an empty line, so that the preamble keeps its line numbers
            draft.code.append("" if line.lstrip().startswith("%") else line)
    return drafts


def _as_called(draft: _Draft) -> str:
    """The predicate's name as the goals spell it, since headings have typing mistakes."""
    called = re.findall(r"\w+(?=\()", " ".join(step.goals for step in draft.steps))
    return next(iter(difflib.get_close_matches(draft.predicate, called, n=1, cutoff=0.9)), draft.predicate)


def _scripts(drafts: list[_Draft]) -> list[Script]:
    """The tests of a predicate share its marks. A test that states none is worth 1."""
    sharing = collections.Counter(draft.predicate for draft in drafts if draft.predicate and draft.marks is not None)
    return [
        Script(
            draft.name,
            draft.predicate,
            Fraction(1) if draft.marks is None else draft.marks / (sharing[draft.predicate] or 1),
            draft.steps,
        )
        for draft in drafts
    ]
