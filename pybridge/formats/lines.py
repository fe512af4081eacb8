"""What a line seems to be by itself: a row, a line of labels, or text. `neighbours.py` then judges it again."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from .labels import column_labels
from .layout import Layout
from .rows import DECIMAL, MISSING, SEPARATORS, Alphabet, Gap, Row, size_in, split_cells, words_of

_RULE = re.compile(r"(?=.*(?:---|===|\+|[─━═]))[-+=*|.:'\s,;\u2500-\u257f]+")
_DATE = re.compile(r"[\s\"]*(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{4})[\s\",;]*")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# What a spreadsheet shows in a cell whose formula failed: `#N/A`, `#REF!`, `#NAME?`, and the same in other languages.
_SHEET_ERROR = re.compile(r"(?:#N/[ADC]|#NV|#[¡¿]?[^\W_a-z][\w/]{2,12}[!?]|Err:\d{3})(?![^\s,;\"|\d.#Tn])")


Role = Literal["row", "labels", "rule", "comment", "title"]


class Line(NamedTuple):
    role: Role
    row: Row
    uncut: str = ""  # the whole line, if a comment has been cut off


def classify(text: str, number: int, gap: Gap, layout: Layout) -> Line:
    alphabet = layout.alphabet
    # A spreadsheet's error is masked as a damaged cell, so that its `#` starts no comment.
    masked = _SHEET_ERROR.sub(lambda error: "?" * len(error[0]), text) if "#" in text or ":" in text else text
    if masked.lstrip(' \t"').startswith(alphabet.comments):
        return Line("comment", Row((), number, text, gap=gap))
    end = min((masked.index(mark) for mark in alphabet.comments if mark in masked), default=len(text))
    bare = text[:end]
    role = _role(bare, masked[:end], layout)
    cells = split_cells(bare, alphabet) if role in ("row", "labels") else ()
    return Line(role, Row(cells, number, bare, gap=gap), text if end < len(text) else "")


def _role(text: str, masked: str, layout: Layout) -> Role:
    alphabet = layout.alphabet
    if layout.is_row and layout.is_row(text):
        return "row"
    if len(text) < 500 and _RULE.fullmatch(text):
        return "rule"
    if text.strip(alphabet.cells + SEPARATORS) and not all(map(alphabet.is_cell, column_labels(text))):
        return "labels"
    return "row" if _is_mostly_cells(masked, alphabet) else "title"


def _is_mostly_cells(text: str, alphabet: Alphabet) -> bool:
    like_cells = alphabet.cells + alphabet.lookalikes
    if not text.strip(like_cells + SEPARATORS):
        return not _DATE.fullmatch(text)
    if size_in(text):
        return True
    # The start of a long line is enough to tell.
    words = ["." if word in MISSING or DECIMAL.fullmatch(word) else word for word in words_of(text[:1000])]
    characters = "".join(words)
    if len(words) >= 3 and len(characters) == len(words):
        return True
    prose = [word for word in words if is_prose(word, alphabet)]
    if not prose or len(words) == 1:
        share = sum(map(characters.count, like_cells)) / max(1, len(characters))
        return share > (0.7 if prose and _LETTERS.match(characters) else 0.5)
    share = sum(not word.strip(like_cells) for word in words) / len(words)
    return share >= 0.8 and not (prose[0] == words[0] and len(words[0]) > 3)


def is_prose(word: str, alphabet: Alphabet) -> bool:
    """Whether the word has letters side by side that are not all like cells."""
    return any(letters.strip(alphabet.cells + alphabet.lookalikes) for letters in _LETTERS.findall(word))
