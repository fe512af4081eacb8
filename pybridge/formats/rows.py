"""One line of text as a row of cells, and how to tell a row from a title."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_SEPARATORS = " \t,;|\"'│┃║"
_WORD = re.compile(f"[^{_SEPARATORS}]+")
_RULE = re.compile(r"(?=.*(?:---|===|\+|[─━═]))[-+=*|.:'\s,;\u2500-\u257f]+")
_DATE = re.compile(r"[\s\"]*(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{4})[\s\",;]*")
_SIZE = re.compile(r"[\s\"]*(\d{1,9})(?:\s*[x×X]\s*|[\s\",;]+)(\d{1,9})(?:[\s\",;]+(\d{1,9}))?[\s\",;]*", re.ASCII)
# A bar after every cell, as in a Markdown table, where a cell may be empty.
_TABLE_ROW = re.compile(r" *[|│](?: *[^\s|│]{1,2} *[|│]| +[|│])+ *")
_LETTERS = re.compile(r"[^\W\d_]{2,}")


class Alphabet(NamedTuple):
    """What a puzzle's cells are written with."""

    cells: str  # the characters of cells
    blanks: str  # those that are a blank cell
    lookalikes: str  # what people type by mistake for a cell
    comments: tuple[str, ...]  # what starts a comment
    numeric: bool  # whether a cell may be several characters long


DIGITS = Alphabet("0123456789._", "0._-", "OoXxlI*?-", ("#", "%", "//"), numeric=True)


class Row(NamedTuple):
    """`cells` is a plain string when each character is a cell. An empty cell is ""."""

    cells: Sequence[str]
    line: int
    text: str
    shift: int = 0  # how many characters of the line come before `text`
    after_gap: bool = False  # an empty line or a comment came before it

    def column(self, index: int) -> int:
        """Where cell `index` starts, or where the row ends if it has no such cell."""
        at = 0
        for number, cell in enumerate(self.cells):
            at = max(at, self.text.find(cell, at))
            if number == index:
                break
            at += len(cell)
        return self.shift + at + 1

    @property
    def is_empty(self) -> bool:
        """A spreadsheet's row with nothing in it: blank cells, or just an empty line."""
        return not any(self.cells)

    def as_size(self) -> tuple[int, ...] | None:
        """Rows, columns and perhaps a count, if the line could be a size line."""
        found = _SIZE.fullmatch(self.text) if len(self.text) < 5000 else None
        numbers = [part for part in found.groups() if part] if found else []
        if not numbers or any(part[0] == "0" for part in numbers[:2]):
            return None
        return tuple(map(int, numbers))


def split_cells(text: str, alphabet: Alphabet) -> Sequence[str]:
    """The cells of a row: packed, spaced, or parted by commas, semicolons or tabs."""
    if _TABLE_ROW.fullmatch(text) and re.search("[|│] +[|│]", text):
        return [field.strip() for field in re.split("[|│]", text)[1:-1]]
    for delimiter in ";,\t":
        if delimiter in text:
            fields = [_WORD.findall(field) or [""] for field in text.split(delimiter)]
            cells = [word for field in fields for word in field]
            break
    else:
        cells = _WORD.findall(text)
    words = [cell for cell in cells if cell]
    if max(map(len, words), default=1) == 1:
        return cells
    shortest = min(map(len, words))
    packed = len(words) == 1 or shortest >= 3 or (shortest == 2 and len(words) <= 4)
    if not alphabet.numeric or (packed and not _all_decimals(words)):
        return "".join(words)
    return cells


def _all_decimals(words: list[str]) -> bool:
    """Whether these are a spreadsheet's `5.0`, and not groups of packed cells."""
    return len(words) > 3 and all(re.fullmatch(r"\d+\.0+", word) for word in words)


def is_rule(text: str) -> bool:
    """A line of dashes between the boxes of a grid."""
    return len(text) < 500 and _RULE.fullmatch(text) is not None


def is_row(text: str, alphabet: Alphabet, above: Row | None) -> bool:
    """Whether a line is mostly cells. One that is not is a title; one that is may still be damaged."""
    like_cells = alphabet.cells + alphabet.lookalikes
    if not text.strip(like_cells + _SEPARATORS):
        return not _DATE.fullmatch(text)
    if len(text) < 100 and (size := _SIZE.fullmatch(text)) and size[1][0] != "0":
        return True
    words = _WORD.findall(text)
    characters = "".join(words)
    if len(words) >= 3 and len(characters) == len(words):
        return True
    prose = [word for word in words if any(run.strip(like_cells) for run in _LETTERS.findall(word))]
    if not prose or len(words) == 1:
        share = sum(map(characters.count, like_cells)) / len(characters)
        return share > (0.7 if prose and _LETTERS.match(characters) else 0.5)
    share = sum(not word.strip(like_cells) for word in words) / len(words)
    if above and len(above.cells) == len(words) >= 3 and share > 0.5:
        return True
    return share >= 0.8 and not (prose[0] is words[0] and len(words[0]) > 3)
