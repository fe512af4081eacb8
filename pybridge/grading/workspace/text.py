"""What can be seen in a project's text without running it."""

from __future__ import annotations

import codecs
import functools
import re
import unicodedata

from ...decoding import decode
from ...source.tokens import Clause, bare_code, clauses
from ..records import Remark, clipped

_TYPOGRAPHIC_QUOTES = "‘’“”´"
_NON_ASCII_WORD = re.compile(r"[A-Za-z0-9_]{0,30}[^\x00-\x7f](?:[A-Za-z0-9_]|[^\x00-\x7f]){0,30}")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class SourceText:
    def __init__(self, data: bytes) -> None:
        self._marked = data.startswith(_BYTE_ORDER_MARKS)
        self.text = decode(data)

    def non_ascii(self) -> Remark | None:
        """A remark on the characters that are not ASCII, if there are any."""
        lines = {number for number, line in enumerate(self.text.split("\n"), 1) if not line.isascii()}
        words = dict.fromkeys(_NON_ASCII_WORD.findall(self.text) if lines else ())
        shown = [_readable(word) for word in list(words)[:8]]
        if self._marked:
            shown.append("a byte order mark")
            lines.add(1)
        if not shown:
            return None
        message = f"non-ASCII characters ({', '.join(shown)}), which some judges cannot read"
        if any(quote in self.text for quote in _TYPOGRAPHIC_QUOTES):
            message += ". Typographic quotes, as pasted from a PDF, are not Prolog's: type ' instead"
        return Remark("non_ascii", message, tuple(sorted(lines)))

    def lines_with(self, pattern: str) -> tuple[int, ...]:
        """The lines whose code matches a regular expression. Comments and quotations do not count."""
        lines = bare_code(self.text).split("\n")
        return tuple(number for number, line in enumerate(lines, 1) if re.search(pattern, line))

    def clauses_at(self, lines: list[int]) -> tuple[Clause, ...]:
        """The clauses that start on these lines."""
        return tuple(Clause(int(line), self._clauses[line]) for line in dict.fromkeys(lines) if line in self._clauses)

    @functools.cached_property
    def _clauses(self) -> dict[int, str]:
        by_line: dict[int, str] = {}
        for line, source in clauses(self.text):
            by_line[line] = clipped(f"{by_line.get(line, '')} {source}".lstrip())
        return by_line


def _readable(word: str) -> str:
    """Accents are joined to their letters, and a character that cannot be seen is shown as the usual stand-in."""
    return "".join(one if one.isprintable() else "\ufffd" for one in unicodedata.normalize("NFC", word))
