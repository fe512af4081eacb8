"""`adjustments.csv`: the teacher's manual marks, replaced scores and comments. pysolve only ever adds rows to it."""

from __future__ import annotations

import codecs
import contextlib
import difflib
import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..decoding import normalise
from .intake.names import folded
from .records import PENALTY_KINDS, Adjustment, CheckError, Scheme, clipped
from .reports.sheets import csv_text, for_excel, text_cell
from .reports.wording import figure, number
from .spreadsheets import SEPARATORS, Row, rows_of, text_of

COLUMNS = ("student", "item", "marks", "comment")
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][-+]?0?[0-9])?")
_OTHER_SPACE = re.compile(r"[^\S\n\t]")  # such as a no-break space, which a page would spell out


class _Entry(NamedTuple):
    line: int
    student: str
    item: str
    marks: str
    comment: str


class Sheet:
    """The file as it is now, which may be absent. Raises `CheckError`, with the line, for what cannot be read."""

    def __init__(self, path: Path) -> None:
        self._path, self._data = path, path.read_bytes() if path.exists() else b""
        self._text = text_of(path, self._data, "save it as CSV")
        self._separator, self._header = self._find_header() if self._text.strip() else (",", Row(0, list(COLUMNS)))
        self._titles = [folded(title) for title in self._header.cells]
        rows = rows_of(path, self._text, self._separator, typed=True)
        self._entries = [self._entry(row) for row in rows if row.line != self._header.line]

    def adjustments(
        self, schemes: Mapping[str, Scheme], former: Mapping[str, str], warn: Callable[[str], object]
    ) -> dict[str, tuple[Adjustment, ...]]:
        """Those of each student in `schemes`. `former` has the present name of each student who had another."""
        students, found = _Names([*schemes, *former]), dict.fromkeys(schemes, tuple[Adjustment, ...]())
        lines: dict[tuple[str, str], int] = {}
        for entry in (entry for entry in self._entries if entry.marks or entry.comment):
            if entry.line < self._header.line and not students.find(entry.student):
                continue  # a title; a student's row gets there when a spreadsheet sorts the header with the rest
            typed = students.find(entry.student) or self._unknown(entry, "student", entry.student, schemes)
            student = former.get(typed, typed)
            if student != typed:
                warn(f"{self._path}, line {entry.line}: {typed} is taken for {student}, who had that name before")
            scheme = schemes[student]
            items = (*scheme.manual, *scheme.columns, *PENALTY_KINDS)
            item = entry.item and (_names(items).find(entry.item) or self._unknown(entry, "item", entry.item, items))
            if item and (first := lines.setdefault((student, item), entry.line)) != entry.line:
                self._refuse(entry.line, f"{student} has a row for {item} already, on line {first}")
            marks = self._marks(entry, item, scheme) if entry.marks else None
            found[student] += (Adjustment(item, marks, entry.comment),)
        return found

    def completed(self, students: Collection[str], former: Mapping[str, str], manual: Collection[str]) -> bytes | None:
        """The file with a row for each student and manual item, in its own form. None if it lacks nothing."""
        names, items = _Names([*students, *former]), _Names(manual)
        typed = [(names.find(entry.student) or "", items.find(entry.item)) for entry in self._entries]
        present = {(former.get(student, student), item) for student, item in typed}
        wanted = [{"student": student, "item": item} for student in students for item in manual]
        missing = [cells for cells in wanted if (cells["student"], cells["item"]) not in present]
        rows = [[text_cell(cells.get(title, "")) for title in self._titles] for cells in missing]
        if not self._text.strip():
            return for_excel(csv_text([COLUMNS, *rows])).encode(errors="backslashreplace")
        if not rows:
            return None
        line_end = next(iter(re.findall(r"\r\n|\r|\n", self._text)), "\r\n")
        more = line_end * (not self._text.endswith(("\n", "\r"))) + csv_text(rows, self._separator, line_end)
        return self._extended(more)

    def _extended(self, more: str) -> bytes:
        """The file keeps its encoding, unless a new name does not fit in that."""
        is_undecided = self._data.isascii() and not more.isascii()  # Excel would then need a byte order mark
        for encoding in () if is_undecided else ("utf-8", "utf-16-le", "utf-16-be", "cp1252"):
            with contextlib.suppress(UnicodeEncodeError):
                if self._data.removesuffix(self._text.encode(encoding)) in (b"", "\ufeff".encode(encoding, "ignore")):
                    return self._data + more.encode(encoding)
        return codecs.BOM_UTF8 + (self._text + more).encode(errors="backslashreplace")

    def _find_header(self) -> tuple[str, Row]:
        """A title may stand above it, and the teacher may have moved the columns or added some."""
        for separator in SEPARATORS:
            for row in rows_of(self._path, self._text, separator, strict=False, typed=True):
                titles = [folded(cell) for cell in row.cells]
                if set(COLUMNS) <= set(titles):
                    if repeated := [title for title in COLUMNS if titles.count(title) > 1]:
                        self._refuse(row.line, f"there are two columns called {repeated[0]}")
                    return separator, row
        raise CheckError(f"{self._path}, line 1: the first row must name the columns {','.join(COLUMNS)}")

    def _entry(self, row: Row) -> _Entry:
        cells = dict(zip(self._titles, map(_tidied, row.cells)))
        entry = _Entry(row.line, *(cells.get(title, "") for title in COLUMNS))
        advice = f'put "quotation marks" round marks or a comment with "{self._separator}" in it'
        unheaded = [cell for at, cell in enumerate(row.cells) if not "".join(self._titles[at : at + 1])]
        if row.line > self._header.line and any(map(str.strip, unheaded)):
            self._refuse(row.line, f"it has more cells than there are columns; {advice}")
        if self._separator == "," and re.fullmatch(r"[-+]?[0-9]+,[0-9]+", joined := f"{entry.marks},{entry.comment}"):
            self._refuse(row.line, f"{joined} fills two cells; {advice}")
        return entry

    def _marks(self, entry: _Entry, item: str, scheme: Scheme) -> Fraction:
        text = unicodedata.normalize("NFKC", entry.marks).removeprefix("'").replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(text):
            self._refuse(entry.line, f"the marks are {clipped(entry.marks, 40)!r}, which is not a number")
        marks, most = Fraction(text.replace(",", ".")), scheme.manual.get(item, scheme.columns.get(item))
        if most is not None and marks > most and marks in (Fraction(figure(most)), Fraction(str(number(most)))):
            return most  # as the pages and the gradebook round it
        if most is not None and not 0 <= marks <= most:
            self._refuse(entry.line, f"the marks for {item} are from 0 to {number(most)}, not {entry.marks}")
        if item and marks < 0:
            self._refuse(entry.line, f"the penalty for {item} is the marks to take off, 0 or more, not {entry.marks}")
        return marks

    def _unknown(self, entry: _Entry, kind: str, name: str, known: Collection[str]) -> NoReturn:
        if not name:
            self._refuse(entry.line, "this row has no student")
        nearest = difflib.get_close_matches(name, known, n=1)
        usual = "; an item is a --manual name, a column of marks.csv or a penalty's kind" * (kind == "item")
        hint = f"; did you mean {nearest[0]}?" if nearest else usual
        self._refuse(entry.line, f"there is no {kind} {clipped(name, 100)}{hint}")

    def _refuse(self, line: int, cause: str) -> NoReturn:
        raise CheckError(f"{self._path}, line {line}: {cause}")


class _Names:
    """Finds the one name that a cell can mean, as pysolve wrote it, a person typed it or a spreadsheet saved it."""

    def __init__(self, names: Collection[str]) -> None:
        self._exact = {text_cell(name): name for name in names} | {name: name for name in names}
        self._loose: dict[str, set[str]] = {}
        for spelling, name in self._exact.items():
            self._loose.setdefault(_loosely(spelling), set()).add(name)

    def find(self, cell: str) -> str | None:
        alike = self._loose.get(_loosely(cell), set())
        return self._exact.get(cell) or (next(iter(alike)) if len(alike) == 1 else None)


_names = functools.lru_cache(8)(_Names)


def _tidied(cell: str) -> str:
    return unicodedata.normalize("NFC", _OTHER_SPACE.sub(" ", normalise(cell))).strip()


def _loosely(name: str) -> str:
    """Without capitals, accents, repeated spaces, or the zeros that a spreadsheet drops from the start of a number."""
    words = " ".join(folded(name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    return words.lstrip("0") if words.isdigit() else words
