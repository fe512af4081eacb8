"""One Prolog file, whose comments divide its directives into tests and give their output."""

from __future__ import annotations

import collections
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ...source.outline import outline
from ...source.tokens import clauses, tokens
from ..records import CheckError, Test, clipped
from .scripts import ScriptSuite, Step, read_marks, usage_of

_ANNOTATION = re.compile(
    r"\s*%+\s*(?:(?P<test>Teste?\s+\d+)"
    r"|Predicado:?\s+(?P<predicate>\w+)(?:\s*/\s*(?P<arity>\d+))?(?:\s*\(\s*(?P<tag>P\s*[\d.]+)\s*\))?"
    r"|Cota\w+o\s+(?:total\s*:(?P<marks>.*)|parcial|real)|output\s*: ?(?P<output>.*))",
    re.IGNORECASE,
)
_OUTPUT_WITHOUT_COLON = re.compile(r"\s*%+\s*output[ \t]+(?P<output>\S.*)", re.IGNORECASE)
# A comment straight after an output line is more output, unless it is only a rule such as `% -----`.
_MORE_OUTPUT = re.compile(r"\s*% ?(?![-=*%#_\s]*$)(.*)")
_COMMENTED_DIRECTIVE = re.compile(r"\s*%+\s*:-")
_DECLARATION = re.compile(r"\s*:-\s*(use_module|ensure_loaded|op|dynamic)\b")
_KEYWORDS = ("output", "teste", "predicado", "cotacao")


class _Heading(NamedTuple):
    """What `% Predicado p/2 (P2)` says."""

    name: str = ""
    arity: str = ""
    tag: str = ""


@dataclass
class _Draft:
    name: str
    heading: _Heading = field(default_factory=_Heading)
    marks: Fraction | None = None
    steps: list[Step] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # the lines since the last step

    @property
    def has_code(self) -> bool:
        return any(line.strip() for line in self.code)

    def end_step(self, output: str | None) -> None:
        if self.has_code:
            self.steps.append(Step("\n".join(self.code), output))
        elif output is not None:
            goals, earlier = self.steps.pop()
            self.steps.append(Step(goals, f"{earlier}\n{output}"))
        self.code = []


def read_annotated(path: Path, text: str, arguments: tuple[str, ...]) -> ScriptSuite:
    warnings: list[str] = []
    opening, *drafts = _drafts(path, text, warnings)
    preamble = "\n".join(opening.code)
    if opening.steps:  # directives with output that no heading claims: each is a test
        opening.end_step(None)
        unnamed = [_Draft(f"Directive {number}", steps=[step]) for number, step in enumerate(opening.steps, 1)]
        drafts, preamble = unnamed + drafts, ""
    if not drafts:
        raise CheckError(f"{path}: no tests found; expected '% Teste N' and '% output:' comments, or begin_tests")
    uses: collections.Counter[str] = collections.Counter()
    for draft in drafts:
        draft.end_step(None)
        if not draft.steps:
            raise CheckError(f"{path}: {draft.name} has no directive")
        preamble += _take_shared_code(draft)
        draft.heading = draft.heading._replace(name=_as_called(draft))
        uses[draft.name] += 1
        if uses[draft.name] > 1:
            draft.name = f"{draft.name} ({uses[draft.name]})"
    scripts = dict(zip(_tests(drafts), (draft.steps for draft in drafts)))
    return ScriptSuite(
        path=path,
        files=(path,),
        folders=(path.parent, path.parent.parent),
        usage=usage_of(scripts, preamble),
        warnings=tuple(warnings),
        code=preamble,
        defined=outline(preamble).defined,
        arguments=arguments,
        scripts=scripts,
        is_typed=True,
    )


def _take_shared_code(draft: _Draft) -> str:
    """Clauses and declarations among a test's directives serve the later tests too, as they would in swipl."""
    shared = []
    for index, step in enumerate(draft.steps):
        terms = [clause.source for clause in clauses(step.goals)]
        directives = [term for term in terms if term.startswith((":-", "?-"))]
        # In a test with no directive at all, the terms are goals that lack their `:-`.
        if directives or (step.output is None and index > 0):
            shared += [term for term in terms if term not in directives or _DECLARATION.match(term)]
            draft.steps[index] = step._replace(goals="\n".join(directives))
    return "".join(f"\n{term}" for term in shared)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without block comments. An output comment after a full stop counts as a line of its own."""
    line, number = "", 1
    for token in tokens(text):
        if token.kind == "space" or token.text.startswith("/*"):
            first, *others = (token.text if token.kind == "space" else re.sub(r".+", " ", token.text)).split("\n")
            line += first
            for start in others:
                yield number, line
                line, number = start, number + 1
        elif token.kind == "comment" and line.rstrip().endswith(".") and re.match(r"(?i)%\s*output\b", token.text):
            yield number, line
            line = token.text
        else:
            line, number = line + token.text, token.line + token.text.count("\n")
    yield number, line


def _drafts(path: Path, text: str, warnings: list[str]) -> list[_Draft]:
    drafts, lines = [_Draft("")], list(_lines(text))
    in_output = is_commented_out = False
    for index, (number, line) in enumerate(lines):
        draft, found = drafts[-1], _ANNOTATION.match(line)
        is_comment = line.lstrip().startswith("%")
        if _COMMENTED_DIRECTIVE.match(line):
            in_output, is_commented_out = False, True
        elif line.strip() and not is_comment:
            is_commented_out = False

        output = found["output"] if found else None
        if not found and in_output and (more := _MORE_OUTPUT.match(line)):
            output = more[1]
        elif not found and draft.has_code and not _output_follows(lines, index):
            output = (bare := _OUTPUT_WITHOUT_COLON.match(line)) and bare["output"]
        if output is not None and is_commented_out and not draft.has_code:
            warnings.append(f"{path.name}:{number}: this output is ignored, since its directive is commented out")
            continue
        in_output = output is not None

        if output is not None:
            if not draft.steps and not draft.has_code:
                raise CheckError(f"{path}:{number}: this output follows no directive")
            draft.end_step(output)
        elif found and found["test"]:
            drafts.append(_Draft(" ".join(found["test"].split())))
        elif found and found["predicate"]:
            draft.heading = _Heading(found["predicate"], found["arity"] or "", "".join((found["tag"] or "").split()))
        elif found and found["marks"] is not None:
            draft.marks = read_marks(found["marks"], f"{path}:{number}")
        else:  # a comment leaves an empty line, so that the preamble keeps its line numbers
            draft.code.append("" if is_comment else line)
            if is_comment and not found and (keyword := _damaged_annotation(line)):
                shown = clipped(line.strip(), 60)
                warnings.append(f"{path.name}:{number}: '{shown}' is ignored; is it a damaged '% {keyword}' line?")
    return drafts


def _output_follows(lines: Sequence[tuple[int, str]], index: int) -> bool:
    """Whether a proper output line comes among the next comments. The one at `index` is then only prose."""
    for position in range(index + 1, len(lines)):
        line = lines[position][1]
        if found := _ANNOTATION.match(line):
            return found["output"] is not None
        if line.strip() and not line.lstrip().startswith("%"):
            break
    return False


def _damaged_annotation(comment: str) -> str | None:
    """The keyword that a comment seems meant to start with, as `% ouput: 3` or `% Cotacao total 2` do."""
    shape = re.match(r"[\s%]*([^\W\d_]+)(.*)", comment)
    if shape is None:
        return None
    word, rest = shape[1].lower().replace("çã", "ca"), shape[2]
    keyword = next(iter(difflib.get_close_matches(word, _KEYWORDS, n=1, cutoff=0.75)), None)
    is_prose = len(rest.split()) > 2 and not re.match(r"\s*[:=\d]|\s*\w+\s*[:(/\d]", rest)
    is_plural = word in ("testes", "tests", "predicados")
    return None if is_prose or is_plural else keyword


def _as_called(draft: _Draft) -> str:
    """The predicate's name as the goals spell it, since headings have typing mistakes."""
    called = re.findall(r"\w+(?=\()", " ".join(step.goals for step in draft.steps))
    return next(iter(difflib.get_close_matches(draft.heading.name, called, n=1, cutoff=0.9)), draft.heading.name)


def _tests(drafts: Sequence[_Draft]) -> list[Test]:
    """The tests of a predicate share its marks. A test that states none is worth 1."""
    labels = _labels([draft.heading for draft in drafts])
    sharing = collections.Counter(label for draft, label in zip(drafts, labels) if label and draft.marks is not None)
    return [
        Test(
            draft.name,
            label,
            Fraction(1) if draft.marks is None else draft.marks / (sharing[label] or 1),
            aliases=(draft.heading.name,),
        )
        for draft, label in zip(drafts, labels)
    ]


def _labels(headings: Sequence[_Heading]) -> list[str]:
    """What to call each heading's predicate. Those of one name are told apart by their arity or their tag."""
    tag_owners = {heading.tag: heading.name for heading in reversed(headings)}
    known: list[_Heading] = []  # one for each predicate
    places = []
    for heading in headings:
        if tag_owners[heading.tag] != heading.name:  # the heading was copied from another predicate's
            heading = heading._replace(tag="")
        same = (index for index, other in enumerate(known) if _agree(heading, other))
        place = next(same, len(known))
        if place == len(known):
            known.append(heading)
        known[place] = _Heading(*(old or new for old, new in zip(known[place], heading)))
        places.append(place)

    def label(heading: _Heading) -> str:
        namesakes = [other for other in known if other.name == heading.name]
        with_arity = f"{heading.name}/{heading.arity}" if heading.arity else heading.name
        if len(namesakes) == 1:
            return heading.name
        return (
            with_arity
            if [other.arity for other in namesakes].count(heading.arity) == 1
            else f"{with_arity} ({heading.tag})"
        )

    return [label(known[place]) for place in places]


def _agree(one: _Heading, other: _Heading) -> bool:
    return one.name == other.name and all(mine == theirs for mine, theirs in zip(one, other) if mine and theirs)
