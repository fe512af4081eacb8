"""One line of text as a row of cells."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

SEPARATORS = " \t,;|\"'│┃║"
# How pandas, R, Python and JSON write a missing value.
MISSING = frozenset({"NA", "<NA>", "NaN", "NAN", "nan", "na", "None", "NONE", "none", "null", "NULL"})
# A whole number as a spreadsheet or NumPy may write it: `2.0`, `2,00` or `2.0e+00`.
DECIMAL = re.compile(r"\d{1,9}[.,]0+|\d(?:\.\d{1,30})?[eE][+-]\d\d", re.ASCII)

_TO_SPACES = str.maketrans(dict.fromkeys(SEPARATORS, " "))
_BETWEEN = r'"?(?: +| *[\t,;] *)"?'
_SIZE = re.compile(
    rf'[ "]*(\d{{1,9}})(?:\s*[x×X]\s*|{_BETWEEN})(\d{{1,9}})(?:{_BETWEEN}(\d{{1,9}}))?[\s",;]*', re.ASCII
)
# A bar after every cell, as in a Markdown table, where a cell may be empty.
_TABLE_ROW = re.compile(r" *[|│](?: *[^\s|│]{1,4} *[|│]| +[|│])+ *")
_EMPTY_TABLE_CELL = re.compile("[|│] +[|│]")

# What stands between a row and the row before it. It is "" when they are on neighbouring lines.
Gap = Literal["", "empty line", "rule", "comment", "title"]


class Alphabet(NamedTuple):
    """What a puzzle's cells are written with."""

    cells: str  # the characters of cells
    blanks: str  # those that are a blank cell
    lookalikes: str  # what people type by mistake for a cell
    comments: tuple[str, ...]  # what starts a comment
    numeric: bool  # whether a cell may be several characters long

    def is_cell(self, word: str) -> bool:
        """Whether the word is a well-formed cell. Its value may still be out of range."""
        if not word.strip(self.cells) or word in MISSING:
            return True
        return self.numeric and (word == "-" or DECIMAL.fullmatch(word) is not None)


DIGITS = Alphabet("0123456789._", "0._-", "OoXxlI*?-", ("#", "%", "//"), numeric=True)


class Row(NamedTuple):
    """`cells` is a plain string when each character is a cell. An empty cell is ""."""

    cells: Sequence[str]
    line: int
    text: str
    shift: int = 0  # how many characters of the line come before `text`
    gap: Gap = ""
    note: str = ""  # what the reader had to decide about this row or the line next to it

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

    @property
    def is_packed(self) -> bool:
        """Whether the cells are written with nothing between them."""
        return isinstance(self.cells, str)


def usual_width(rows: Sequence[Row]) -> int:
    return collections.Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def block_length(rows: Sequence[Row], start: int = 0) -> int:
    """How many rows there are from `start` to the next gap."""
    return next((at for at in range(start + 1, len(rows)) if rows[at].gap), len(rows)) - start


def filled_columns(rows: Sequence[Row]) -> range:
    """The columns from the first with anything in it to the last such one."""
    filled = [index for index, cells in enumerate(itertools.zip_longest(*(row.cells for row in rows))) if any(cells)]
    return range(filled[0], filled[-1] + 1) if filled else range(0)


def size_in(text: str) -> tuple[int, ...] | None:
    """Rows, columns and perhaps a count, if the line could be a size line."""
    found = _SIZE.fullmatch(text) if len(text) < 5000 else None
    numbers = [part for part in found.groups() if part] if found else []
    if not numbers or any(part[0] == "0" for part in numbers[:2]):
        return None
    return tuple(map(int, numbers))


def words_of(text: str) -> list[str]:
    return text.translate(_TO_SPACES).split()


def fields_of(text: str) -> list[str]:
    """The words of a line, with "" for each empty cell of a sheet or a table."""
    if _EMPTY_TABLE_CELL.search(text) and _TABLE_ROW.fullmatch(text):
        return [field.strip() for field in re.split("[|│]", text)[1:-1]]
    delimiter = next((mark for mark in ";,\t" if mark in text), None)
    if delimiter is None:
        return words_of(text)
    if "\t" in text and delimiter == "," and all(map(DECIMAL.fullmatch, text.split())):
        delimiter = "\t"
    fields = [field.strip(" \t\"'") for field in text.split(delimiter)]
    joined = "".join(fields)
    if not any(mark in joined for mark in SEPARATORS):
        return fields
    # A field may hold several cells. But with semicolons between the fields, `2,0` is one number.
    return [word for field in fields for word in ([field] if DECIMAL.fullmatch(field) else words_of(field) or [""])]


def split_cells(text: str, alphabet: Alphabet) -> Sequence[str]:
    """The cells of a row: packed, spaced, or parted by commas, semicolons or tabs."""
    fields = fields_of(text)
    words = set(fields) - {""}
    lengths = set(map(len, words))
    if lengths <= {1}:
        return fields
    has_long_cells = any(word in MISSING or word[0] == "{" or DECIMAL.fullmatch(word) for word in words)
    if len(fields) > 1 and has_long_cells and not any(map(_is_packed_group, words)):
        return fields
    count = len(fields) - fields.count("")
    if count == 1:  # it is one cell if it stands among empty ones and could not be a whole row
        (word,) = words
        is_packed = len(fields) == 1 or (len(word) > 2 and not word.strip(alphabet.cells + alphabet.lookalikes))
    else:
        is_packed = min(lengths) >= 3 or (min(lengths) == 2 and (count <= 4 or not alphabet.numeric))
    if not alphabet.numeric and not any(word.strip(alphabet.cells) for word in words):
        is_packed = True
    return "".join(fields) if is_packed else fields


def _is_packed_group(word: str) -> bool:
    """Whether a word such as `4..` or `.1.` can only be several cells."""
    return len(word) > 1 and (word[0] == "." or ".." in word)
