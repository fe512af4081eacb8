"""What each line is: a row, a line of labels, or text that cannot be a row.

A line is judged twice. `classify` looks at it alone, and calls it a row if it is mostly cells. `runs_of_rows` then
compares every other line with the rows next to it. One that has their shape is a row too, however damaged, so that
its fault is reported and the rest of the grid is never solved without it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .grid import writes_blanks
from .labels import column_labels
from .layout import Layout
from .rows import (
    DECIMAL,
    MISSING,
    SEPARATORS,
    Alphabet,
    Gap,
    Row,
    fields_of,
    filled_columns,
    size_in,
    split_cells,
    words_of,
)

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
    """What a line seems to be, judged by itself."""
    alphabet = layout.alphabet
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
    prose = [word for word in words if _is_prose(word, alphabet)]
    if not prose or len(words) == 1:
        share = sum(map(characters.count, like_cells)) / max(1, len(characters))
        return share > (0.7 if prose and _LETTERS.match(characters) else 0.5)
    share = sum(not word.strip(like_cells) for word in words) / len(words)
    return share >= 0.8 and not (prose[0] == words[0] and len(words[0]) > 3)


def _is_prose(word: str, alphabet: Alphabet) -> bool:
    return any(letters.strip(alphabet.cells + alphabet.lookalikes) for letters in _LETTERS.findall(word))


def ends_the_grid(line: Line, above: Line, alphabet: Alphabet) -> bool:
    """Whether the line is a title that cannot be one more row like the one above it."""
    return line.role == "title" and above.role == "row" and not (above.uncut or _as_row_like(above.row, line, alphabet))


def runs_of_rows(lines: list[Line], layout: Layout) -> list[list[Row]]:
    """The rows among these lines, in the runs that titles leave."""
    unsettled = [at for at, line in enumerate(lines) if line.role in ("rule", "comment", "title") or line.uncut]
    # A line that turns out to be a row may show that its neighbour is one too, so we go down and then up.
    for at in unsettled + unsettled[::-1]:
        lines[at] = _settled(lines, at, layout)
    runs: list[list[Row]] = [[]]
    gap: Gap = "title"
    note = ""
    for role, row, _ in lines:
        if role in ("title", "labels"):
            if row.note and runs[-1]:
                runs[-1][-1] = runs[-1][-1]._replace(note=row.note)
            runs.append([])
        if role == "row" or role == "labels":
            runs[-1].append(row._replace(gap=gap or row.gap, note=note or row.note) if gap or note else row)
            gap, note = "", ""
        elif role == "comment" and row.gap == "empty line":
            runs.append([])  # a comment that stands over a new block is its title
            gap = "title"
        elif role == gap == "rule":
            gap = "empty line"  # one frame has closed, and another opens
        elif gap != "title":
            gap, note = role, row.note
        else:
            note = row.note
    return [run for run in runs if run]


def _settled(lines: Sequence[Line], at: int, layout: Layout) -> Line:
    """The line at this index, now judged by the rows above and below it."""
    role, row, uncut = line = lines[at]
    if role == "labels" or (role == "row" and not uncut):
        return line
    # The nearest row may be a size line, and then the one after it is the better model of the grid.
    sides = [list(itertools.islice(_rows_from(lines, at, step), 2)) for step in (-1, 1)]
    models = [side[-1] if size_in(side[0].text) else side[0] for side in sides if side]
    if role == "row" and all(row.cells[-1:]) and any(len(model.cells) == len(row.cells) for model in models):
        return line  # the row is whole without its comment
    shaped = next(filter(None, (_as_row_like(model, line, layout.alphabet) for model in models)), None)
    if shaped is None or (role == "rule" and not any(map(layout.alphabet.is_cell, shaped.cells))):
        return line
    as_row, cells = Line("row", shaped), shaped.cells
    if role == "row":
        return as_row  # the comment mark stands in the place of a cell

    above, below = (list(itertools.islice(_rows_from(lines, at, step), 2 * layout.limit + 4)) for step in (-1, 1))
    if layout.square and len(above) % len(cells) == len(below) % len(cells) == 0:
        return line  # the squares are complete without it
    if "" in list(cells) and writes_blanks(above + below, layout.alphabet):
        return line  # a row of this grid would have no empty cells
    if role == "rule":
        underlines = at > 0 and lines[at - 1].role == "title" and len(lines[at - 1].row.text) == len(row.text)
        is_row: bool | None = not underlines and _is_row_of_dashes(cells, above + below, layout)
    else:
        is_row = _is_damaged_row(as_row.row, above, below, layout)
    if is_row is None and not layout.square:
        note = f"line {row.line} has the shape of a row, but is read as a title; an empty line under it would say so"
        return line._replace(row=row._replace(note=note))
    return as_row if is_row else line


def _is_row_of_dashes(cells: Sequence[str], others: Sequence[Row], layout: Layout) -> bool:
    """Whether a line that looks like a rule is a row: its dashes may be blanks, and its `+` a slip."""
    bad = [cell for cell in cells if not layout.alphabet.is_cell(cell)]
    dashes_are_blanks = any("-" in row.cells for row in others)
    if bad:
        return len(bad) == 1 and (dashes_are_blanks or "-" not in cells)
    return dashes_are_blanks and (not layout.square or len(others) + 1 == len(cells))


def _is_damaged_row(row: Row, above: Sequence[Row], below: Sequence[Row], layout: Layout) -> bool | None:
    """Whether a title or a comment with the shape of the grid is one of its rows. None means that both fit."""
    alphabet, cells = layout.alphabet, list(row.cells)
    has_labels = all(other.cells and not alphabet.is_cell(other.cells[0]) for other in [*above[:1], *below[:1]])
    bad = [cell for cell in cells if not alphabet.is_cell(cell)]
    if has_labels and len(bad) == 2 and cells[0].isdigit():
        return True
    good = [cell for cell in cells if cell and alphabet.is_cell(cell)]
    has_words = any(_is_prose(cell, alphabet) for cell in bad)
    is_comment = row.text.lstrip(' \t"').startswith(alphabet.comments)
    if is_comment and (has_words or len(bad) > 1 or (not above and _is_commented_out(cells[0], alphabet))):
        return False
    if len(good) > len(bad):
        return True
    if len(bad) > 1:
        return False
    touches_above, touches_below = bool(above) and not row.gap, bool(below) and not below[0].gap
    is_number = cells[0] in ("#", "%") and len(cells) == 2 and cells[1].strip(alphabet.blanks) != ""  # as in `# 1`
    if is_number:
        return (touches_above and touches_below) or None
    if len(bad[0]) == 1 or (len(cells) > 1 and not has_words):
        return True
    if not (touches_above or touches_below):
        return False
    # What is left is one word and little else, such as `Hashi,,,` or `Puzzle 1`.
    columns, word, others = filled_columns([*above, *below]), cells.index(bad[0]), len(above) + len(below)
    looks_like_a_title = word <= columns.start and not any(cells[word + 2 :])
    completes_a_square = len(cells) > 2 and others != len(columns) and others + 1 in (len(columns), len(cells))
    return None if looks_like_a_title and not completes_a_square else True


def _rows_from(lines: Sequence[Line], start: int, step: int) -> Iterator[Row]:
    """The rows above a line, if `step` is -1, or below it, as far as the next text. Rules are passed over."""
    rules = 0
    for at in range(start + step, len(lines) if step > 0 else -1, step):
        rules = rules + 1 if lines[at].role == "rule" else 0
        if lines[at].role == "row":
            yield lines[at].row
        elif not 0 < rules < 3:
            return


def _as_row_like(model: Row, line: Line, alphabet: Alphabet) -> Row | None:
    """The line as a row of the model's shape, if it can be one. Its first comment mark may be a damaged cell."""
    whole = line.uncut or line.row.text
    marks = [found.start() for found in re.finditer("|".join(alphabet.comments), whole[:5000])]
    for text in (whole, *(whole[:end] for end in marks[:2] if end)):
        if (cells := _in_shape_of(model, text, alphabet)) is not None:
            return line.row._replace(cells=cells, text=text)
    return None


def _in_shape_of(model: Row, text: str, alphabet: Alphabet) -> Sequence[str] | None:
    """The line's cells, if it is written as the model row is and has as many."""
    fields = fields_of(text)
    if not model.is_packed:
        return fields if len(fields) == len(model.cells) > 0 else None
    if len(fields) != len(fields_of(model.text)):
        return None
    characters = "".join(fields)
    if len(characters) == len(model.cells):
        return characters
    # A word may stand in the place of one packed cell.
    cells = re.findall(f"[{re.escape(alphabet.cells)}]|[^{re.escape(alphabet.cells)}]+", characters)
    return cells if len(cells) == len(model.cells) > len(characters) - 8 else None


def _is_commented_out(first_cell: str, alphabet: Alphabet) -> bool:
    """Whether this is a comment mark in front of a whole cell, as in `#2 0 3`."""
    rest = first_cell.lstrip("".join(alphabet.comments))
    return bool(rest) and alphabet.is_cell(rest)
