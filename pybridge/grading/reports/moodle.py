"""Moodle's grading worksheet: reading it, and writing it back with only the grades and the feedback changed."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from ...escaping import visible
from ..intake.names import folded
from ..records import CheckError, clipped
from ..scoring import Grade
from ..spreadsheets import SEPARATORS, Row, rows_of, text_of
from .findings import findings
from .sheets import BYTE_ORDER_MARK, csv_text
from .view import Feedback, for_student
from .wording import figure

ENGLISH_COLUMNS = ("Grade", "Maximum grade", "Feedback comments")
_LOCKED, _MODIFIED = "Grade can be changed", "Last modified (grade)"
_TEAM_WORDS = ("group", "grupo", "groupe", "gruppe", "gruppo", "groep", "team", "equipa", "equipe", "equipo")
_LINE_END = "\n"
_LONGEST_FEEDBACK = 24_000  # a cell of a spreadsheet holds 32,767 characters


class Worksheet:
    """It is read and matched with the class before any marking, so that a fault in it wastes no time."""

    def __init__(self, path: Path, columns: Sequence[str] | None = None, name: str = "") -> None:
        """Messages about its rows call it `name`, or else by its path."""
        if columns is not None and (isinstance(columns, str) or len(columns) != 3):
            raise CheckError("the worksheet's columns are three names: GRADE,MAXIMUM,FEEDBACK")
        self._path, self.columns = name or path, columns
        self._header, *self._rows = _read_rows(path)
        self._owners: dict[int, str] = {}  # the student of each row that has one, by the row's index
        self.warnings: list[str] = []
        grade, maximum, feedback = columns or ENGLISH_COLUMNS
        if self._has("Scale") and not self._has(maximum):
            raise CheckError(f"{path}: its grades are on a scale, and scales are not supported; grade with points")
        if columns is None and not self._has(_MODIFIED):
            self.warnings.append(f"{path} has no column {_MODIFIED}, so Moodle will reject it; download it again")
        self._grade, self._maximum = self._column(grade), self._column(maximum)
        self._feedback: int | None = None
        if columns is None and not self._has(feedback):
            self.warnings.append(f"{path} has no column {feedback}, so it gets only the grades")
        elif feedback:
            self._feedback = self._column(feedback)
        if len({0, self._grade, self._maximum, self._feedback}) < 4:
            raise CheckError(f"{path}: the identifier, the grade, its maximum and the feedback need a column each")

    def match(self, students: Sequence[tuple[str, int | None, str]]) -> None:
        """Find each student's row. Each comes as their name, their participant number and the name on their entry."""
        if all(participant is None for _, participant, _ in students):
            raise CheckError(
                f"{self._path} cannot be filled: no entry of the class is named as in Moodle's download,"
                " NAME_NUMBER_assignsubmission_file"
            )
        rows: dict[int | None, list[int]] = {}
        for index, row in enumerate(self._rows):
            if number := re.search(r"([0-9]{1,18})\s*$", row[0]):
                rows.setdefault(int(number[1]), []).append(index)
        team_columns = [at for at, title in enumerate(self._header) if folded(title) in _TEAM_WORDS]
        teams = {_words(row[at]) for row in self._rows for at in team_columns} - {()}
        for student, participant, name in students:
            indexes, words = rows.get(participant, []), _words(name)
            cells = [_words(cell) for index in indexes for cell in self._rows[index]]
            # Older versions give each member of a team an entry of their own, as in `Group 2-Ana Silva_7_`.
            endings = [words, *(_words(name[dash.end() :]) for dash in re.finditer(r"-(?=[^\W\d])", name))]
            named_as_team = bool(words) and words[0] in _TEAM_WORDS and not any(one in cells for one in endings)
            # A team's number may happen to be some other person's, who must not get the team's grade.
            if participant is not None and (words in teams or named_as_team):
                self.warnings.append(
                    f"{student} cannot be matched in {self._path}: it is a team, and the worksheet does not have"
                    " teams' numbers; enter its members' grades by hand"
                )
            elif not indexes:
                why = "their entry has no participant number" if participant is None else f"no row is for {participant}"
                self.warnings.append(f"{student} cannot be matched in {self._path}: {why}")
            else:
                if not any(set(words) & set(cell) for cell in cells) and any(map(str.isalpha, words)):
                    self.warnings.append(
                        f"{student} has the number {participant}, whose row in {self._path} has another name;"
                        " check that the worksheet is this assignment's"
                    )
                for index in indexes:
                    self._take(index, student)

    def _take(self, index: int, student: str) -> None:
        if self._has(_LOCKED) and folded(self._rows[index][self._column(_LOCKED)]) == "no":
            self.warnings.append(f"the row of {student} in {self._path} is left as it is: its grade cannot be changed")
        else:
            self._maximum_in(self._rows[index])
            self._owners[index] = student

    def unfilled(self) -> str:
        return csv_text([self._header, *self._rows])

    def filled(self, grades: Mapping[str, Grade]) -> str:
        """The new worksheet, in the form that Moodle writes. A row without a mark to publish stays as it is."""
        rows = [list(row) for row in self._rows]
        for index, student in self._owners.items():
            if student in grades and grades[student].is_publishable:
                rows[index][self._grade] = _scaled(grades[student], self._maximum_in(rows[index]))
                if self._feedback is not None:
                    rows[index][self._feedback] = _feedback(for_student(grades[student]))
        return BYTE_ORDER_MARK + csv_text([self._header, *rows])

    def _has(self, title: str) -> bool:
        return folded(title) in map(folded, self._header)

    def _column(self, title: str) -> int:
        titles = [folded(one) for one in self._header]
        if folded(title) not in titles:
            raise CheckError(
                f"{self._path} has no column {title}; its columns are {clipped(', '.join(self._header), 400)}."
                " Name the right ones with --moodle-columns GRADE,MAXIMUM,FEEDBACK"
            )
        return titles.index(folded(title))

    def _maximum_in(self, row: Sequence[str]) -> Decimal:
        text = row[self._maximum].strip()
        if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]+)?", text):
            raise CheckError(f"{self._path}: the maximum grade of {row[0]} is {text!r}, which is not a number")
        return Decimal(text.replace(",", "."))


def _read_rows(path: Path) -> list[list[str]]:
    """Rows of equal width. Excel may have saved the file again, with other separators and in another encoding."""
    text = text_of(path, path.read_bytes(), "give the worksheet as Moodle wrote it")
    separator = max(SEPARATORS, key=lambda one: len(next(rows_of(path, text, one, strict=False), Row(0, [])).cells))
    rows = [row.cells for row in rows_of(path, text, separator)]
    if not rows:
        raise CheckError(f"{path}: the worksheet is empty")
    width = len(rows[0])
    for row in rows:
        if any(row[width:]):
            raise CheckError(f"{path}: the row of {row[0]} has more cells than there are columns")
    return [(row + [""] * width)[:width] for row in rows]


def _words(text: str) -> tuple[str, ...]:
    """Moodle leaves some punctuation out of an entry's name, so only the letters and the digits are compared."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", folded(text).replace("'", "")))


def _scaled(grade: Grade, maximum: Decimal) -> str:
    """Moodle skips a grade above the maximum in silence, so rounding must never go past it."""
    share = grade.final / (grade.max_grade or 1)
    scaled = maximum * share.numerator / share.denominator
    return str(min(scaled.quantize(Decimal("0.01"), ROUND_HALF_UP), maximum))


def _feedback(feedback: Feedback) -> str:
    """HTML on one line. The marks and the teacher's words come first, so that they are never cut."""
    penalty = f", less a penalty of {figure(feedback.penalty)}" if feedback.penalty else ""
    lines = [f"Tests: {figure(feedback.score)} of {figure(feedback.max_score)}{penalty}."]
    if feedback.hidden:
        marks = ", ".join(f"{name} {figure(score)}/{figure(most)}" for name, score, most in feedback.hidden)
        lines.append(f"Hidden tests: {marks}.")
    for item, effect, comment in feedback.decisions:
        lines.append(f"{item}: {'. '.join(filter(None, [effect, comment]))}")
    lines += [f"Grade: {figure(feedback.final)} of {figure(feedback.max_grade)}."] * bool(feedback.decisions)
    cell = "".join(f"<p>{_escaped(visible(line, keep=_LINE_END))}</p>" for line in lines)
    for title, items in findings(feedback.visible).items():
        for index, item in enumerate(items):
            heading = f"<p><b>{title}</b></p>" if index == 0 else ""
            part = f"{heading}<pre>{_escaped(clipped(item))}</pre>"
            if len(cell) + len(part) > _LONGEST_FEEDBACK:
                return f"{cell}<p>There is more, which did not fit here.</p>"
            cell += part
    return cell


def _escaped(text: str) -> str:
    """A spreadsheet that splits cells at semicolons would take `;=1+1` for a formula, so its signs become entities."""

    def as_entities(signs: re.Match[str]) -> str:
        return "".join(sign if sign == " " else f"&#{ord(sign)};" for sign in signs[0])

    return re.sub(r"(?<=;)[ =+@-]+", as_entities, html.escape(text)).replace("\n", "<br>")
