"""Prolog text as tokens and clauses, with their lines. A file with syntax errors has them too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_ESCAPE = r"\\(?:[x0-7][0-9a-fA-F]*(?:\\|(?![\\0-9a-fA-F]))|[^x0-7])"


def _quoted(mark: str) -> str:
    """As in SWI-Prolog, a quotation may hold five line ends. One that is never closed ends with its line."""
    line = rf"(?:[^{mark}\\\n]|{_ESCAPE}|{mark}{mark})*"
    return rf"{mark}{line}(?:\n{line}){{0,5}}{mark}|{mark}[^\n]*"


_CHARACTER = rf"0'(?:{_ESCAPE}|''|[^\n])|\d+'\w+"  # as in 0'a and 16'ff
_KINDS = {
    "space": r"\s+",
    "comment": r"%[^\n]*|/\*.*?(?:\*/|\Z)",
    "number": rf"{_CHARACTER}|\d\w*(?:\.\d\w*)?",
    "name": r"\w+",
    "quoted": "|".join(map(_quoted, "'\"`")),
    "end": r"\.(?=[\s%]|\Z)",
    "symbol": r"[-+*/\\^<>=~:.?@#&$]+",
    "punctuation": r".",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.DOTALL)
# Where only the comments and the quotations matter, this finds them without a step of Python for each token.
_NOT_CODE = re.compile(rf"\b(?:{_CHARACTER})|{_KINDS['comment']}|(?P<quoted>{_KINDS['quoted']})", re.DOTALL)
_PATH = re.compile(r"(?<![\w./-])[\w./-]*\w(?![\w(])")
_LONGEST_NAME = 1000


class Token(NamedTuple):
    kind: str  # a key of `_KINDS`; "end" is the full stop of a clause
    text: str
    line: int

    @property
    def is_code(self) -> bool:
        return self.kind not in ("space", "comment")


class Clause(NamedTuple):
    """A clause or a directive, as its author wrote it."""

    line: int
    source: str

    @property
    def name(self) -> str:
        """Its first word, which is the name of its predicate unless that is an operator."""
        return next(tokens(self.source)).text


def tokens(text: str) -> Iterator[Token]:
    """Every character of the text is in one of them."""
    line = 1
    for found in _TOKEN.finditer(text):
        yield Token(found.lastgroup or "", found[0], line)
        line += found[0].count("\n")


def clauses(text: str) -> Iterator[Clause]:
    """Each goes from its first token to its full stop. The last one may lack that."""
    clause: list[Token] = []
    for token in tokens(text):
        if clause or token.is_code:
            clause.append(token)
        if token.kind == "end":
            yield Clause(clause[0].line, "".join(part.text for part in clause))
            clause = []
    if clause:
        yield Clause(clause[0].line, "".join(part.text for part in clause).rstrip())


def code_of(text: str) -> tuple[str, ...]:
    """Its tokens, without layout and comments."""
    return tuple(token.text for token in tokens(text) if token.is_code)


def line_without_full_stop(text: str, error_line: int) -> int | None:
    """Where the clause that has a syntax error seems to end, and the next one to start, with nothing between."""
    started = [clause for clause in clauses(text) if clause.line <= error_line]
    if not started:
        return None
    start, source = started[-1]
    lines, code = text.split("\n"), [token for token in tokens(source) if token.is_code]
    depth = 0
    for token, following in zip(code, [*code[1:], None]):
        depth += (token.text in "([{") - (token.text in ")]}")
        if depth == 0 and (token.kind in ("name", "number", "quoted") or token.text in ")]}!"):
            line = start + token.line - 1
            if following is None:
                return line
            first, after = lines[start - 1], lines[start + following.line - 2]
            if following.line > token.line and following.kind == "name" and _indent(after) <= _indent(first):
                return line
    return None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def bare_code(text: str) -> str:
    """The text without its comments and quotations. The rest stays on its lines."""
    return _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n") or " ", text)


def names_in(text: str) -> frozenset[str]:
    """Every atom, string and path that could be a file's name. Comments and functors are not."""
    quotations = _quotations(text)
    # The parts of a name that format/3 puts together count too, as in 'data/in~d.txt'.
    code = " ".join([bare_code(text), *(re.sub(r"~[a-z]", " ", quotation) for quotation in quotations)])
    return frozenset(name for name in quotations.union(_PATH.findall(code)) if may_be_file_name(name))


def may_be_file_name(text: str) -> bool:
    return 0 < len(text) < _LONGEST_NAME and "\0" not in text


def words_in(text: str) -> frozenset[str]:
    """Every word outside the comments."""
    return frozenset(re.findall(r"\w+", " ".join([bare_code(text), *_quotations(text)])))


def _quotations(text: str) -> set[str]:
    return {quotation[1:-1] for quotation in _NOT_CODE.findall(text) if quotation}
