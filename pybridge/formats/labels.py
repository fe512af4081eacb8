"""Column labels above a grid, and row labels beside it."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence

from .blocks import Options
from .layout import Layout
from .rows import Row, block_length, fields_of, split_cells, usual_width

_NUMBERED = re.compile(r"((?:[A-Za-z]{1,8}[ ._]?)?)([0-9]{1,4})")
_FIRST_LABEL = re.compile(r"(?<![^\s\"',;|])(?:[^\d\s\"',;|]{0,8}[01]|[aA])(?![^\s\"',;|])")
_FIRST_FIELD = re.compile(r" *\|? *\"?((?:(?i:row|linha) )?[^\s,;|\":)]*)\"?(?:[:)]? *[,;\t]|[:)]| |(?=\|))")
# Sudoku players often leave out the I, which looks like a 1.
_ALPHABETS = (string.ascii_uppercase, string.ascii_uppercase.replace("I", ""))
# A line of fewer numbers than this that counts up may well be cells.
_CONVINCING = 5


def column_labels(text: str) -> list[str]:
    """The labels in a line such as `A B C`, `,0,1,2` or `id,V1,V2`. There are none if it is any other line."""
    if not _FIRST_LABEL.search(text, 0, 80):
        return []
    words = fields_of(text.strip(" \t,;").removeprefix('"",'))
    for corner in range(3):  # a corner such as `Unnamed: 0` is two words
        if _counts_up(words[corner:]) and (corner == 0 or not words[0].isdigit()):
            return words[corner:]
    return []


def _counts_up(labels: Sequence[str]) -> bool:
    return len(labels) >= 2 and all(_is_label(label, at, labels[0]) for at, label in enumerate(labels))


def _is_label(label: str, index: int, first: str) -> bool:
    """Whether the label is right for this index, in a sequence that starts with `first`."""
    if first in ("a", "A"):
        return any(label.upper() == alphabet[index : index + 1] for alphabet in _ALPHABETS) and bool(label)
    start, this = _NUMBERED.fullmatch(first), _NUMBERED.fullmatch(label)
    if not start or not this or start[1] != this[1]:
        return False
    return int(start[2]) <= 1 and int(this[2]) == int(start[2]) + index


def remove_labels(rows: list[Row], layout: Layout, options: Options) -> None:
    """Take any labels off the first grid of these rows. Where they could also be cells, leave a note."""
    wanted = options.get("labels")
    if wanted is False:
        return
    first = rows[0]
    top = column_labels(first.text) or (list(first.cells) if first.is_packed and _counts_up(first.cells) else [])
    if height := _height_under_corner(rows, top, layout, wanted):
        where, labels = "row and column", [*top, _first_field(rows[1])]
    elif top and _are_labels(top, _height_under(rows, len(top), layout), layout, wanted):
        where, labels = "row", top
    else:
        where, labels = "column", _row_labels(rows, 0)
        height = len(labels)
        if not labels or not _are_labels(labels, usual_width(_unlabelled(rows[:height], layout)), layout, wanted):
            _note_a_doubt(rows, layout)
            return
    if where != "column":
        del rows[0]
    rows[:height] = _unlabelled(rows[:height], layout)
    certain = wanted or not all(map(layout.alphabet.is_cell, labels)) or (layout.square and where == "row and column")
    note = "" if certain else f"the numbers in the first {where} are read as labels; --no-labels makes them cells"
    rows[:1] = [row._replace(gap="title", note=note or row.note) for row in rows[:1]]


def _height_under_corner(rows: Sequence[Row], top: list[str], layout: Layout, wanted: bool | None) -> int:
    """How many rows the grid has, if it has labels both above and beside it, and else 0."""
    corner = "".join(fields_of(rows[0].text)[:1]) if rows[0].cells else "?"
    if len(rows) < 3 or (corner and not top):
        return 0
    if top and corner == top[0] and len(rows[0].cells) >= usual_width(rows[1:4]):
        return 0  # a line of labels with no corner is one cell shorter than the rows
    side = _row_labels(rows, 1)
    height = len(side) or block_length(rows, 1)
    width = usual_width(_unlabelled(rows[1 : height + 1], layout))
    if width != (len(top) or len(rows[0].cells) - 1) or (layout.square and width != height):
        return 0
    # Letters cannot be cells. Nor would a sheet leave its corner empty and write the next blank as 0.
    surely = [
        len(labels) > 2 and (not layout.alphabet.is_cell(labels[0]) or (labels[0] == "0" and not corner))
        for labels in (top, side)
    ]
    if not (top and side):
        return height if any(surely) else 0
    fewest = 4 if layout.square else 2
    if corner not in ("", top[0]):
        fewest = max(fewest, 3) if corner[:2].isalpha() else _CONVINCING
    return height if wanted or any(surely) or width >= fewest else 0


def _height_under(rows: Sequence[Row], width: int, layout: Layout) -> int:
    """How many rows of this width are under the first one. A square may have gaps in it, between its boxes."""
    if len(rows) < 2 or usual_width(rows[1:4]) != width:
        return 0
    if layout.square and len(rows) > width:
        ends_there = len(rows) == width + 1 or (rows[width + 1].gap and not rows[width].gap)
        return width if ends_there else 0
    return block_length(rows, 1)


def _are_labels(labels: list[str], across: int, layout: Layout, wanted: bool | None) -> bool:
    """Whether a line of the grid that counts up is labels, when `across` more lines run alongside it."""
    could_be_cells = all(map(layout.alphabet.is_cell, labels))
    if layout.square and len(labels) > 9 and all(len(label) == 1 for label in labels):
        could_be_cells = True  # a large square may hold letters
    if not could_be_cells or (wanted and across):
        return True
    return len(labels) >= _CONVINCING and (across == len(labels) if layout.square else across > 1)


def _note_a_doubt(rows: list[Row], layout: Layout) -> None:
    """A small square with one line too many is left as it is, even if that line counts up."""
    if layout.square or len(rows[0].cells) > _CONVINCING:
        return
    block = rows[: block_length(rows[: _CONVINCING + 1])]
    for where, lines in (("row", [row.cells for row in block]), ("column", list(zip(*(row.cells for row in block))))):
        if len(lines) > 3 and len(lines) == len(lines[0]) + 1 and _counts_up(lines[0]):
            note = f"the first {where} is read as cells, though it counts up; --labels makes it labels"
            rows[0] = rows[0]._replace(note=note)


def _row_labels(rows: Sequence[Row], start: int) -> list[str]:
    """The labels beside the rows from `start`, if they count up all the way to a gap."""
    labels: list[str] = []
    for at in range(start, len(rows)):
        label = _first_field(rows[at])
        if not _is_label(label, len(labels), labels[0] if labels else label):
            return labels if rows[at].gap and len(labels) > 1 else []
        labels.append(label)
    return labels if len(labels) > 1 else []


def _first_field(row: Row) -> str:
    found = _FIRST_FIELD.match(row.text)
    return found[1] if found else ""


def _unlabelled(rows: Sequence[Row], layout: Layout) -> list[Row]:
    result = []
    for row in rows:
        found = _FIRST_FIELD.match(row.text)
        end = found.end() if found else 0
        text = row.text[end:]
        result.append(row._replace(cells=split_cells(text, layout.alphabet), text=text, shift=row.shift + end))
    return result
