"""Text for a terminal or a pipe."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple, TextIO

_CODES = {"given": "1", "found": "36", "faint": "2", "good": "32", "alert": "31"}


class Look(NamedTuple):
    colour: bool = False
    ascii: bool = False

    def paint(self, text: str, role: str) -> str:
        """`role` is given, found, faint, good or alert."""
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour and text.strip() else text


def look_for(stream: TextIO, ascii: bool = False) -> Look:
    """Colour for a terminal, unless NO_COLOR is set; box characters where the encoding has them."""
    try:
        "═║·".encode(stream.encoding or "ascii")
    except (UnicodeEncodeError, LookupError):
        ascii = True
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Look(colour, ascii)


def number_cells(
    givens: Sequence[Sequence[int]], values: Sequence[Sequence[int]], look: Look, symbol: Callable[[int], str] = str
) -> list[list[str]]:
    """The cells of a square grid as text of one width, with `.` for a blank."""
    width = len(symbol(len(values)))
    return [
        [
            look.paint(
                (symbol(value) if value else ".").rjust(width), "given" if given else "found" if value else "faint"
            )
            for given, value in zip(given_row, row)
        ]
        for given_row, row in zip(givens, values)
    ]
