"""What can be seen in a project's text without running it."""

from __future__ import annotations

import codecs
import re

from ...decoding import decode
from ..records import Clause, Remark, clipped

_TYPOGRAPHIC_QUOTES = "‘’“”´"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_CODE = re.compile(r"""\b0'.|%[^\n]*|/\*.*?(?:\*/|\Z)|'[^'\n]*'|"[^"\n]*\"""", re.DOTALL)
_PRINTING = re.compile(
    r"\b(?:write(?:ln|q|f|_term|_canonical)?|print(?:_term|_message)?|portray_clause|put_char|tab|escreve_\w+)\("
    r"|\bformat\((?!\s*(?:atom|string|codes|chars)\()|\b(?:nl|listing)\b"
)
_FULL_STOP = re.compile(r"(?<![=.])\.(\s|$)")
_MOST_CLAUSE_LINES = 20


class SourceText:
    def __init__(self, data: bytes) -> None:
        self._marked = data.startswith(_BYTE_ORDER_MARKS)
        self.text = decode(data)

    def non_ascii(self) -> Remark | None:
        """A remark on the characters that are not ASCII, if there are any."""
        lines = {number for number, line in enumerate(self.text.split("\n"), 1) if not line.isascii()}
        shown = [character for character in dict.fromkeys(self.text) if not character.isascii()][:8]
        if self._marked:
            shown.append("a byte order mark")
            lines.add(1)
        if not shown:
            return None
        message = f"non-ASCII characters ({' '.join(shown)}), which some judges cannot read"
        if any(quote in self.text for quote in _TYPOGRAPHIC_QUOTES):
            message += ". Typographic quotes, as pasted from a PDF, are not Prolog's: type ' instead"
        return Remark("non_ascii", message, tuple(sorted(lines)))

    def starts_with_comment(self) -> bool:
        first_line = self.text.partition("\n")[0].strip()
        return first_line.startswith(("%", "/*"))

    def printing_lines(self) -> tuple[int, ...]:
        return self._lines_with(_PRINTING)

    def halting_lines(self) -> tuple[int, ...]:
        return self._lines_with(re.compile(r"\bhalt\b"))

    def diverting_lines(self) -> tuple[int, ...]:
        return self._lines_with(re.compile(r"\b(?:tell|set_output)\("))

    def clause_at(self, line: int) -> Clause:
        """The clause that starts on a line."""
        code = self._code_lines()[line - 1 : line - 1 + _MOST_CLAUSE_LINES]
        length = next((count for count, text in enumerate(code, 1) if _FULL_STOP.search(text)), len(code))
        return Clause(line, clipped("\n".join(self.text.split("\n")[line - 1 : line - 1 + length])))

    def _lines_with(self, pattern: re.Pattern[str]) -> tuple[int, ...]:
        return tuple(number for number, line in enumerate(self._code_lines(), 1) if pattern.search(line))

    def _code_lines(self) -> list[str]:
        """The lines, without their comments and quoted text."""
        return _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), self.text).split("\n")
