"""The files in which Simon Tatham's games and puzz.link save a puzzle."""

from __future__ import annotations

import re

from .blocks import Options
from .codes import Code
from .cursor import Cursor
from .errors import PuzzleError
from .layout import Layout
from .rows import Row

# Each line is `KEY:length:value`, and the key is padded to eight characters.
_SAVE_LINE = re.compile(r" *([A-Z]{4,8}) *:(\d{1,9}):([^\n]*)\n*")
_MOST_SAVE_LINES = 100_000
_SAVE_STARTS = ("SAVEFILE", "VERSION", "GAME", "PARAMS", "CPARAMS")
# The version, the game, one or two sizes, and then rows. Some programs write `/` for each line end.
_PZPR = re.compile(r" *pzprv3[.\d]* *[\n/] *(\w+) *[\n/] *(\d{1,9}) *(?:[\n/]|\Z)(?: *(\d{1,9}) *(?:[\n/]|\Z))?", re.I)
_PZPR_END = re.compile(r"\n *(?:\n|pzprv3)")
_MOST_PZPR_CHARACTERS = 1_000_000


def read_tatham(cursor: Cursor, _layout: Layout, _options: Options) -> list[Code] | None:
    """A saved game. Its `CPARAMS` and `DESC` make the game ID."""
    found = _SAVE_LINE.match(cursor.text, cursor.offset)
    if not found or found[1] not in _SAVE_STARTS:
        return None
    start, fields = cursor.line, dict[str, re.Match[str]]()
    while found and not (found[1] in _SAVE_STARTS and found[1] in fields):
        if cursor.line > start + _MOST_SAVE_LINES:
            cursor.move_to(len(cursor.text))
            raise PuzzleError(f"this saved game is longer than the limit of {_MOST_SAVE_LINES:,} lines", start, 1)
        fields[found[1]] = found
        cursor.move_to(found.start())
        found = _SAVE_LINE.match(cursor.text, found.end())
    parameters, description = fields.get("CPARAMS") or fields.get("PARAMS"), fields.get("DESC")
    if not parameters or not description:
        raise PuzzleError(f"this saved game has no {'DESC' if parameters else 'CPARAMS'} line", start, 1)
    for field in (parameters, description):
        if len(field[3].rstrip()) != int(field[2]):
            cause = f"{field[1]} should be {field[2]} characters long, but it has {len(field[3].rstrip())}"
            raise cursor.error(cause, field.start(3))
    game = fields["GAME"][3].strip().lower() if "GAME" in fields else ""
    head, body = parameters[3].rstrip().lower()[:100], description[3].rstrip().lower()
    return [Code(head, body, *cursor.place(description.start(3)), game)]


def read_pzpr(cursor: Cursor, layout: Layout, _options: Options) -> list[Code] | None:
    """A pzprv3 file: the puzzle's cells, and then what the player has entered."""
    head = _PZPR.match(cursor.text, cursor.offset)
    if not head:
        return None
    line, size = cursor.line, (int(head[2]), int(head[3] or head[2]))
    following = _PZPR_END.search(cursor.text, head.end() - 1)
    end = following.start() if following else len(cursor.text)
    rows: list[Row] = []
    for found in re.finditer(r"[^\n/]+", cursor.text[head.end() : min(end, head.end() + _MOST_PZPR_CHARACTERS)]):
        if len(rows) > 3 * layout.limit:
            break
        cursor.move_to(head.end() + found.start())
        rows.append(Row(found[0].split(), cursor.line, found[0], cursor.column - 1))
    cursor.move_to(end)
    return [Code("", "", line, 1, head[1].lower(), size, rows or [Row((), line, "")])]
