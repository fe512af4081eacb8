"""Judging a line by the rows next to it.

A line that seemed to be a title, a comment or a rule is a row after all if it has the shape of its neighbours.
However damaged it is, its fault is then reported, and the rest of the grid is never solved without it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from .grid import writes_blanks
from .layout import Layout
from .lines import Line, is_prose
from .rows import Alphabet, Gap, Row, fields_of, filled_columns, size_in, words_of

_Verdict = Literal["row", "text", "either"]


def runs_of_rows(lines: list[Line], layout: Layout) -> list[list[Row]]:
    """The rows among these lines, in the runs that titles leave. Each row records what stands before it."""
    unsettled = [at for at, line in enumerate(lines) if line.role in ("rule", "comment", "title") or line.uncut]
    # A line that turns out to be a row may show that its neighbour is one too, so we go down and then up.
    for at in unsettled + unsettled[::-1]:
        lines[at] = _settled(lines, at, layout)

    runs: list[list[Row]] = [[]]
    gap: Gap = "title"
    note = ""
    for role, row, _ in lines:
        if row.note and role != "row":  # a doubt about a title is told with the grids on both sides of it
            runs[-1][-1:] = [last._replace(note=row.note) for last in runs[-1][-1:]]
            note = row.note
        if role in ("title", "labels") or (role == "comment" and row.gap == "empty line"):
            runs.append([])
            gap = "title"
        if role == "row" or role == "labels":
            runs[-1].append(row._replace(gap=gap or row.gap, note=note or row.note) if gap or note else row)
            gap, note = "", ""
        elif role == gap == "rule":
            gap = "empty line"  # one frame has closed, and another opens
        elif gap != "title":
            gap = role
    return [run for run in runs if run]


def ends_the_grid(line: Line, above: Line, alphabet: Alphabet) -> bool:
    """Whether the line is a title that cannot be one more row like the one above it."""
    if line.role != "title" or above.role != "row" or above.uncut:
        return False
    return _as_row_like(above.row, line, alphabet) is None


def _settled(lines: Sequence[Line], at: int, layout: Layout) -> Line:
    line = lines[at]
    if line.role == "labels" or (line.role == "row" and not line.uncut):
        return line
    # The nearest row may be a size line, and then the one after it is the better model of the grid.
    sides = [list(itertools.islice(_rows_from(lines, at, step), 2)) for step in (-1, 1)]
    models = [side[-1] if size_in(side[0].text) else side[0] for side in sides if side]
    row = next(filter(None, (_as_row_like(model, line, layout.alphabet) for model in models)), None)
    if row is None:
        return line
    if line.role == "row":
        # If the row is not whole without its comment, the comment mark stands in the place of a cell.
        is_whole = all(line.row.cells[-1:]) and any(len(model.cells) == len(line.row.cells) for model in models)
        return line if is_whole else Line("row", row)

    above, below = (list(itertools.islice(_rows_from(lines, at, step), 2 * layout.limit + 4)) for step in (-1, 1))
    width = min((len(model.cells) for model in models), key=lambda width: abs(width - len(row.cells))) or 1
    if layout.square and len(above) % width == len(below) % width == 0:
        return line  # the squares are complete without it
    if line.role == "rule":
        underlines = at > 0 and lines[at - 1].role == "title" and len(lines[at - 1].row.text) == len(row.text)
        return Line("row", row) if not underlines and _is_row_of_dashes(row, above + below, layout) else line
    verdict = "row" if len(row.cells) > width else _judge_text(row, above, below, layout.alphabet)
    if verdict == "either" and not layout.square:
        note = f"line {row.line} has the shape of a row, but is read as a title; an empty line beside it would say so"
        return line._replace(row=line.row._replace(note=note))
    return Line("row", row) if verdict == "row" else line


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
    """The line as a row of the model's shape, or as a whole such row with words added."""
    whole = line.uncut or line.row.text
    # The first comment mark may be a damaged cell, with a true comment after it.
    marks = [found.start() for found in re.finditer("|".join(alphabet.comments), whole[:5000])]
    for text in (whole, *(whole[:end] for end in marks[:2] if end)):
        if cells := _cells_like(model, text, alphabet):
            return line.row._replace(cells=cells, text=text)
    if line.role == "title" and _holds_a_whole_row(model, line.row.text, alphabet):
        words = words_of(line.row.text)
        return line.row._replace(cells=[*words[0], *words[1:]] if model.is_packed else words)
    return None


def _cells_like(model: Row, text: str, alphabet: Alphabet) -> Sequence[str] | None:
    """The text's cells, if it is written as the model row is and has as many."""
    width, fields = len(model.cells), fields_of(text)
    if not model.is_packed:
        if len(fields) == width:
            return fields
        # One cell of a sheet may hold several words. So may a title, but that has nothing far to its right.
        fields = [field.strip(' "') for field in re.split("[,;\t]", text)]
        return fields if len(fields) == width and any(fields[2:]) else None
    if len(fields) != len(fields_of(model.text)):
        return None
    characters = "".join(fields)
    if len(characters) == width:
        return characters
    # A short word may stand in the place of one packed cell.
    cell = re.escape(alphabet.cells)
    cells = re.findall(f"[{cell}]|[^{cell}]+", characters) if width < len(characters) < width + 8 else []
    return cells if len(cells) == width else None


def _holds_a_whole_row(model: Row, text: str, alphabet: Alphabet) -> bool:
    """Whether the text is like `2 0 0 3 first row`. Very few cells in a row may be part of a title."""
    width, words = len(model.cells), words_of(text)
    if model.is_packed:
        return width > 4 and len(words) > 1 and len(words[0]) == width and alphabet.is_cell(words[0])
    runs = [len(list(run)) for are_cells, run in itertools.groupby(words, alphabet.is_cell) if are_cells]
    return width > 2 and max(runs, default=0) >= width


def _is_row_of_dashes(row: Row, others: Sequence[Row], layout: Layout) -> bool:
    """Whether a line that looks like a rule is a row: its dashes may be blanks, and its `+` a slip."""
    bad = [cell for cell in row.cells if not layout.alphabet.is_cell(cell)]
    dashes_are_blanks = any("-" in other.cells for other in others)
    if bad:
        return len(bad) == 1 < len(row.cells) and (dashes_are_blanks or "-" not in row.cells)
    return dashes_are_blanks and (not layout.square or len(others) + 1 == len(row.cells))


def _judge_text(row: Row, above: Sequence[Row], below: Sequence[Row], alphabet: Alphabet) -> _Verdict:
    """Whether a title or a comment that has the shape of the grid is one of its rows."""
    cells = list(row.cells)
    if "" in cells and writes_blanks([*above, *below], alphabet):
        return "text"  # a row of this grid would have no empty cells
    if not alphabet.numeric and all("".join(each.cells[:1]).isdigit() for each in [row, *above[:1], *below[:1]]):
        cells = cells[1:] or cells  # it is the row's label
    bad = [cell for cell in cells if not alphabet.is_cell(cell)]
    has_words = any(is_prose(cell, alphabet) for cell in bad)
    if row.text.lstrip(' \t"').startswith(alphabet.comments):
        rest = cells[0].lstrip("".join(alphabet.comments))
        is_commented_out = rest and alphabet.is_cell(rest) and not above  # as in `#2 0 3`
        if has_words or len(bad) > 1 or is_commented_out:
            return "text"
    if sum(map(bool, cells)) > 2 * len(bad):
        return "row"  # most of what is written in it is cells
    if len(bad) != 1:
        return "text"

    touches = [bool(above) and not row.gap, bool(below) and not below[0].gap]
    if len(cells) == 2 and cells[0] in ("#", "%") and cells[1].strip(alphabet.blanks):  # as in `# 1`
        return "row" if all(touches) and len(above[0].cells) == len(below[0].cells) else "either"
    if len(bad[0]) == 1 or (len(cells) > 1 and not has_words):
        return "row"
    if not any(touches):
        return "text"
    return _judge_one_word(cells, cells.index(bad[0]), above, below)


def _judge_one_word(cells: list[str], word: int, above: Sequence[Row], below: Sequence[Row]) -> _Verdict:
    """A line such as `Hashi,,,` or `Puzzle 1`, whose one word is the cell at this index."""
    columns, others = filled_columns([*above, *below]), len(above) + len(below)
    if word > columns.start or any(cells[word + 2 :]):
        return "row"  # a title starts at the left, and at most a number follows it
    square_without_it = others == len(columns) and not (above and below)
    square_with_it = len(cells) > 2 and others + 1 in (len(columns), len(cells))
    return "row" if square_with_it and not square_without_it else "either"
