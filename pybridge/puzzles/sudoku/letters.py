"""Sudokus larger than 9 x 9 that write each value as one character."""

from __future__ import annotations

import string
from collections.abc import Iterable

from ...formats.grid import Grid

# Each alphabet is known by its first symbol, and is cut to the size of the grid.
ALPHABETS = {
    "1": string.digits[1:] + string.ascii_uppercase,
    "0": string.digits + string.ascii_uppercase,
    "A": string.ascii_uppercase,
}


def could_be_lettered_row(cells: Iterable[str], size: int) -> bool:
    """Whether these cells are a row with letters in it, give or take one bad cell, and not a word."""
    written = "".join(cells)
    if written not in (written.upper(), written.lower()):
        return False
    letters = [letter for letter in written.upper() if letter.isalpha() and letter != "X"]
    strays = sum(mark not in ALPHABETS["A"][:size] + "0123456789._-*X" for mark in written.upper())
    return strays <= 1 and len(letters) - len(set(letters)) <= 1


def symbols_of(grid: Grid, size: int, chosen: str | None) -> tuple[str, str]:
    """The characters for the values 1 to `size`, or "" for plain numbers, and a note if that is in doubt."""
    written = {cell for cells in grid.cells for cell in cells}
    used = {cell.upper() for cell in written}
    letters = used & set(ALPHABETS["A"][:size])
    if size <= 9 or any(len(cell) > 1 and cell.isdigit() for cell in used) or not (letters or chosen):
        return "", ""
    fitting = [chosen.upper()] if chosen else _fitting(grid, size, used)
    symbols, *others = (ALPHABETS[first][:size] for first in fitting)
    note = ""
    if others:
        options = " or ".join(f"{_range(other)} (--alphabet {other[0]})" for other in others)
        note = f"the values are read as {_range(symbols)}, but they could also be {options}"
    return symbols if letters & written or not letters else symbols.lower(), note


def _fitting(grid: Grid, size: int, used: set[str]) -> list[str]:
    """The alphabets that leave the fewest cells unexplained, the likeliest first."""
    cells = [cell.upper() for row in grid.cells for cell in row]
    # A value stands in `size` cells at most. More zeros than that are blanks, and so is a zero that has no rival.
    zero_is_blank = cells.count("0") > size
    zero_is_value = "0" in used and not zero_is_blank and bool(used & {"", ".", "_", "-", "*"})
    strays = {}
    for first, alphabet in ALPHABETS.items():
        symbols = set(alphabet[:size])
        strays[first] = sum(cell.isalnum() and cell not in symbols and cell not in ("0", "X") for cell in cells)
        if "0" in used and (zero_is_blank if first == "0" else zero_is_value):
            strays[first] += cells.count("0")
    order = "A10" if not used & set("123456789") else "01A" if "0" in used else "10A"
    return [first for first in order if strays[first] == min(strays.values())]


def _range(symbols: str) -> str:
    return f"A-{symbols[-1]}" if symbols[0] == "A" else f"{symbols[0]}-9 and A-{symbols[-1]}"
