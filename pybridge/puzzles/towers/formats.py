"""The ways that a tower defence map is written down."""

from __future__ import annotations

import re
from typing import Any

from ...engine.terms import String
from ...formats.blocks import Options, take_rectangle
from ...formats.codes import Code
from ...formats.errors import shown
from ...formats.grid import Grid, from_data, is_blank
from ...formats.layout import Layout
from ...formats.rows import MISSING, Alphabet
from ...formats.scanner import answer_grid
from ..kind import Data

MAX_SIZE = 2000
_CASE = str.maketrans("tN", "Tn")

LAYOUT = Layout(Alphabet("Tn#.tN", ".", "0OXx*?_-", ("%", "//"), numeric=False), take_rectangle, MAX_SIZE)
_ANSWER_LAYOUT = LAYOUT._replace(alphabet=LAYOUT.alphabet._replace(cells="Tn#.tN0123456789"))


def from_grid(grid: Grid, _options: Options) -> Data:
    return _rows(grid, "Tn#.", "T (tower), n (attacker), # (wall) or . (empty)")


def _rows(grid: Grid, symbols: str, wanted: str) -> Data:
    stray = re.compile(f"[^{symbols}]")
    if len(grid.cells) > MAX_SIZE:
        grid.shape(MAX_SIZE)
    rows = []
    for number, cells in enumerate(grid.cells):
        if not isinstance(cells, str):
            cells = _packed(grid, number, wanted)
        rows.append(cells.translate(_CASE))
        if found := stray.search(rows[-1]):
            raise grid.error(f"{shown(found[0])} is not {wanted}", number, found.start())
    grid.shape(MAX_SIZE)
    return rows


def _packed(grid: Grid, row: int, wanted: str) -> str:
    """A row's cells as one character each."""
    cells = grid.cells[row]
    if grid.rows and "" not in cells and len(packed := "".join(cells)) == len(cells):
        return packed  # the usual case, which is much quicker
    cells = ["." if is_blank(cell) else cell for cell in cells]
    for index, cell in enumerate(cells):
        if not isinstance(cell, str) or (len(cell) > 1 and cell not in MISSING):
            raise grid.error(f"{shown(cell)} is not {wanted}", row, index)
    return "".join(cell if len(cell) == 1 else "." for cell in cells)


def from_code(code: Code) -> Data:
    raise code.error("tower defence has no game IDs or addresses; what Tatham calls Towers is Skyscrapers")


def write(rows: Data) -> str:
    return "\n".join([f"{len(rows)} {len(rows[0])}", *rows])


def read_answer(_puzzle: Data, text: str) -> Data:
    wanted = "one map, with a digit for each tower"
    return _answer(answer_grid(text, _ANSWER_LAYOUT, {"empty_lines": "ignore"}, wanted))


def answer_from_data(data: Any) -> Data:
    return _answer(from_data(data))


def _answer(grid: Grid) -> Data:
    return [String(row) for row in _rows(grid, "Tn#.0-9", "a digit, n, # or .")]
