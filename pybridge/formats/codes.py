"""Game IDs of Simon Tatham's collection, and puzz.link addresses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .errors import PuzzleError, shown
from .grid import Grid
from .rows import Row

_TATHAM = re.compile(
    r"""(?<![^\s"',;\#])
    ( \d+x\d+[a-z\d]*[:\#] | \d+(?:d[a-z])?:(?=\d*/) | \d+d[a-z]\# | \d+j[a-z\d]*[:\#] )
    ( [^\s"';]* )""",
    re.IGNORECASE | re.VERBOSE,
)
_LINK = re.compile(
    r"""\? (?:type=(?:editor&|player&)?)? (?P<game>[a-z_]+?) (?:_edit|_play)? / (?P<flags>(?:[a-z][:\w]*/){0,3})
    (?P<columns>\d{1,9}) / (?P<rows>\d{1,9}) /? (?P<body>[^\s"',;]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_RUNS = re.compile(r"[a-z]|\d{1,9}|.", re.ASCII)
_HEX = re.compile(r"-[0-9a-f]{2}|.")


class Code(NamedTuple):
    """A puzzle as another program encodes it: a game ID has a `head`, and an address or a pzprv3 file a `size`."""

    head: str  # an ID's parameters
    body: str
    line: int
    column: int  # of the body
    game: str = ""  # the name that the program has for the puzzle, if the text says it
    size: tuple[int, int] | None = None  # rows and columns
    rows: Sequence[Row] = ()  # a pzprv3 file has these in place of a body
    note: str = ""

    def check_game(self, title: str, *names: str) -> None:
        """Refuse the code of any game but those with these names."""
        if self.game and self.game not in names:
            raise self.error(f"this is a {shown(self.game)} puzzle, not {title}")

    def saved_cells(self, height: int, width: int, unknown: str) -> Grid:
        """The first rows of a pzprv3 file. `unknown` names what a `-` stands for."""
        rows = self.rows[:height]
        if len(rows) < height:
            raise self.error(f"the file ends after {len(self.rows)} rows, but its size needs {height}")
        grid = Grid([row.cells for row in rows], rows)
        grid.shape(max(height, width), width)
        for number, cells in enumerate(grid.cells):
            for index, cell in enumerate(cells):
                if cell.lstrip("q") in ("-", "-2"):
                    raise grid.error(f"{shown(cell)} is {unknown}, which is not supported", number, index)
        return grid

    def error(self, cause: str, offset: int | None = None) -> PuzzleError:
        return PuzzleError(
            cause, self.line, max(1, self.column + (-len(self.head or self.game) - 1 if offset is None else offset))
        )

    def runs(self, count: int, *, start: int = 0, one_digit: bool = False) -> list[int]:
        """An ID's `count` cells: a letter is 1 to 26 blanks, and `_` parts two numbers."""
        cells: list[int] = []
        for token in _RUNS.finditer(self.body, start):
            text = token[0]
            if "a" <= text <= "z":
                cells += [0] * (ord(text) - ord("a") + 1)
            elif "0" <= text[0] <= "9":
                cells += map(int, text) if one_digit else [int(text)]
            elif text != "_":
                raise self.error(f"{shown(text)} does not belong in a game ID", token.start())
            if len(cells) > count:
                raise self.error(f"the ID has more than the {count} cells that its size needs", token.start())
        if len(cells) < count:
            raise self.error(f"the ID has {len(cells)} cells, but its size needs {count}", len(self.body))
        return cells

    def hex_cells(self, count: int, unknown: str) -> list[int]:
        """An address's `count` cells: `g` to `z` is 1 to 20 blanks. `unknown` names what a `.` stands for."""
        cells: list[int] = []
        for token in _HEX.finditer(self.body.rstrip("/")):
            text = token[0]
            if "g" <= text <= "z":
                cells += [0] * (ord(text) - ord("f"))
            elif text == ".":
                raise self.error(f"'.' is {unknown}, which is not supported", token.start())
            elif text[-1] in "0123456789abcdef":
                cells.append(int(text.lstrip("-"), 16))
            else:
                raise self.error(f"{shown(text)} does not belong in a puzz.link address", token.start())
            if len(cells) > count + 20 or any(cells[count:]):
                raise self.error(f"the address has more than the {count} cells that its size needs", token.start())
        return (cells + [0] * count)[:count]


def find_code(text: str, line: int) -> Code | None:
    """The game ID or address in a line."""
    if "?" in text and (link := _LINK.search(text)):
        size = int(link["rows"]), int(link["columns"])
        note = "v: marks a puzzle with variant rules, but the plain rules are used" if "v:" in link["flags"] else ""
        return Code("", link["body"].lower(), line, link.start("body") + 1, link["game"].lower(), size, note=note)
    if "%" in text and "://" in text:
        text = re.sub("%(23|2C|2F|3A)", lambda escape: chr(int(escape[1], 16)), text, flags=re.I)
    if (":" in text or "#" in text) and (game := _TATHAM.search(text)) and game[2].strip(","):
        code = Code(game[1][:-1].lower(), game[2].lower().rstrip(","), line, game.start(2) + 1)
        if game[1].endswith("#"):
            raise code.error("this ID is a random seed and holds no grid; copy the one with ':' (Game, Specific)")
        if len(code.head) > 30:
            raise code.error("the ID's size is far past the limit")
        return code
    return None
