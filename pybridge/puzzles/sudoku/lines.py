"""A whole Sudoku on one line: by itself, in a web address, in HoDoKu's library, or as 729 candidates."""

from __future__ import annotations

import math
import re

from ...formats.errors import PuzzleError, shown
from ...formats.grid import Grid
from ...formats.rows import DIGITS, Row
from .terms import SIZES

_USUAL = re.compile(r"[0-9.]{81}")
_LONG_WORD = re.compile(rf"[^\s,;\"'|#]{{{max(SIZES) + 1},}}")
_SMALL_WITH_NAME = re.compile(r"[0-4._]{16}(?=[\s,;]+[^\s,;])")
_IN_ADDRESS = re.compile(r"(?<=[=/#?])[0-9._*x-]{70,90}(?![^\s&#/\"',;)>])", re.IGNORECASE)
_LETTERED = re.compile(r"[0-9A-Y._*-]{90,}|[0-9a-y._*-]{90,}")
# The usual 81 characters, of which one is damaged. It may be a space or a comment mark, which would cut the line.
_DAMAGED = re.compile(r"(?=.{81}(?![^\s,;]))[0-9._]{0,80}[^0-9._][0-9._]{0,80}(?![0-9._])")
# The technique, its digits, the grid, and the candidates that the player has deleted.
_HODOKU = re.compile(r"\s*:\d{4}[-\w]*:[^:]*:([^:]*):?([^:]*)")


def one_line(text: str, line: int) -> Grid | None:
    if _USUAL.fullmatch(text):  # a shortcut for large collections
        return _grid(Row(text, line, text))
    if (damaged := _DAMAGED.match(text)) and damaged.end() == 81:
        return _grid(Row(damaged[0], line, damaged[0]))
    if text.lstrip(' \t"').startswith(DIGITS.comments):
        return None
    if record := _HODOKU.match(text):
        return _from_hodoku(record, line)
    words = list(_IN_ADDRESS.finditer(text)) if "://" in text or "?" in text else []
    words = words or [word for word in _LONG_WORD.finditer(text.partition("#")[0]) if _is_puzzle(word[0])]
    word = max(words, key=lambda word: _likeliness(word[0]), default=None) or _SMALL_WITH_NAME.match(text)
    if word is None:
        return None
    row = Row(word[0], line, word[0], word.start())
    return _from_candidates(row) if len(word[0]) == 729 else _grid(row)


def _grid(row: Row) -> Grid:
    return Grid([row.cells], [row])


def _is_puzzle(word: str) -> bool:
    digits = sum(map(word.count, DIGITS.cells))
    if digits > len(word) / 2:
        return True
    blanks = sum(map(word.count, "xX*-"))
    if digits + blanks == len(word):
        return digits > 0 and math.isqrt(len(word)) ** 2 == len(word)
    return _LETTERED.fullmatch(word) is not None


def _likeliness(word: str) -> tuple[bool, bool]:
    """Beside its solution, the puzzle is the word with blanks."""
    return any(blank in word for blank in "._xX*-"), "0" in word


def _from_candidates(row: Row) -> Grid:
    """Each cell is nine characters: the digits 1 to 9, with a blank in place of each that is ruled out."""
    cells = []
    for start in range(0, 729, 9):
        marks = row.text[start : start + 9]
        for place, mark in enumerate(marks, 1):
            if mark not in (str(place), *DIGITS.blanks):
                cause = f"{shown(mark)} is neither a blank nor the candidate {place}, whose place this is"
                raise PuzzleError(cause, row.line, row.shift + start + place)
        digits = "".join(mark for mark in marks if mark not in DIGITS.blanks)
        if not digits:
            raise PuzzleError("this cell has no candidates left", row.line, row.shift + start + 1)
        cells.append(digits if len(digits) == 1 else f"{{{digits}}}")
    return _grid(row._replace(cells=cells))


def _from_hodoku(record: re.Match[str], line: int) -> Grid:
    cells: list[str] = re.findall(r"\+?.", record[1])
    left: dict[int, str] = {}
    for deleted in re.finditer(r"\S+", record[2]):
        if not re.fullmatch("[1-9]{3}", deleted[0]):
            cause = f"{shown(deleted[0])} is not a deleted candidate: a digit, its row and its column"
            raise PuzzleError(cause, line, record.start(2) + deleted.start() + 1)
        digit, row, column = map(int, deleted[0])
        index = (row - 1) * 9 + column - 1
        left[index] = left.get(index, "123456789").replace(str(digit), "")
    cells = [f"{{{left[at]}}}" if at in left and cell in DIGITS.blanks else cell for at, cell in enumerate(cells)]
    return _grid(Row(cells, line, record[1], record.start(1)))
