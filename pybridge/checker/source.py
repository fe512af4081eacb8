"""What can be seen in a project's text without running it."""

from __future__ import annotations

import codecs
import re
from fractions import Fraction

from ..decoding import decode
from .results import Remark

_TYPOGRAPHIC_QUOTES = "‘’“”´"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_CODE = re.compile(r"""\b0'.|%[^\n]*|/\*.*?(?:\*/|\Z)|'[^'\n]*'|"[^"\n]*\"""", re.DOTALL)
_PRINTING = re.compile(
    r"\b(?:write(?:ln|q|f|_term|_canonical)?|print(?:_term|_message)?|portray_clause|put_char|tab|escreve_\w+)\("
    r"|\bformat\((?!\s*(?:atom|string|codes|chars)\()|\b(?:nl|listing)\b"
)


class SourceText:
    def __init__(self, data: bytes) -> None:
        self._marked = data.startswith(_BYTE_ORDER_MARKS)
        self._text = decode(data)

    def non_ascii(self) -> Remark | None:
        """The course's penalty, if the file earns it."""
        lines = {number for number, line in enumerate(self._text.split("\n"), 1) if not line.isascii()}
        found = [character for character in dict.fromkeys(self._text) if not character.isascii()]
        shown = found[:8] + ["a byte order mark"] * self._marked
        if not shown:
            return None
        message = f"non-ASCII characters ({' '.join(shown)}); the course warns that they can fail every test"
        if any(character in _TYPOGRAPHIC_QUOTES for character in found):
            message += ". Typographic quotes, as pasted from a PDF, are not Prolog's: type ' instead"
        return Remark("non_ascii", message, tuple(sorted(lines | {1} if self._marked else lines)), marks=Fraction(3))

    def starts_with_comment(self) -> bool:
        first_line = self._text.partition("\n")[0].strip()
        return first_line.startswith(("%", "/*"))

    def printing_lines(self) -> tuple[int, ...]:
        return self._lines_with(_PRINTING)

    def halting_lines(self) -> tuple[int, ...]:
        return self._lines_with(re.compile(r"\bhalt\b"))

    def _lines_with(self, pattern: re.Pattern[str]) -> tuple[int, ...]:
        code = _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), self._text)
        return tuple(number for number, line in enumerate(code.split("\n"), 1) if pattern.search(line))
