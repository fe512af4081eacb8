"""`pysolve mark`."""

from __future__ import annotations

import contextlib
import csv
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from ..courses import BUILT_IN
from ..escaping import visible
from ..grading.marking import Marking
from ..grading.options import Options
from ..grading.reports.json_records import json_line
from ..grading.reports.text import class_table
from ..grading.scoring import Grade
from ..grading.store import CLASS_PAGE
from ..render.terminal import look_for
from . import options as shared
from .check import named_marks, say, teachers_faults, test_options
from .progress import Progress


def _names(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    """A name that has a comma in it can be given in double quotes."""
    return None if text is None else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))


moodle_option = click.option(
    "--moodle", metavar="WORKSHEET.csv", help="Also fill this grading worksheet, as FOLDER/moodle.csv."
)
columns_option = click.option(
    "--moodle-columns",
    metavar="GRADE,MAXIMUM,FEEDBACK",
    callback=_names,
    help="Those columns' names, if not in English.",
)


@click.command()
@click.argument("students", metavar="CLASS")
@click.option("--output", "-o", metavar="FOLDER", help="Write the gradebook, the results and the pages here.")
@test_options
@click.option("--file", metavar="PATTERN", multiple=True, help="Take the file whose name matches; repeat to add files.")
@click.option("--student", metavar="NAME", multiple=True, help="Mark only this one, and keep the others' results.")
@click.option(
    "--manual",
    metavar="NAME=MARKS",
    multiple=True,
    callback=named_marks("NAME=MARKS, as in style=4"),
    help="Declare marks that you give in FOLDER/adjustments.csv; may be repeated.",
)
@moodle_option
@columns_option
@click.option("--no-confine", is_flag=True, help="Let students' code run with all your permissions.")
@shared.jobs
@shared.as_json
def mark(
    students: str,
    output: str | None,
    options: dict[str, Any],
    file: tuple[str, ...],
    student: tuple[str, ...],
    manual: dict[str, float],
    moodle: str | None,
    moodle_columns: list[str] | None,
    no_confine: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Mark a whole class, with a feedback page for each student.

    CLASS is a folder or a zip archive, such as Moodle's download. Each file, folder or archive at its top is one
    student, whose project is their file that defines or loads most of the tested predicates. The code runs confined.

    \b
    Examples:
      pysolve mark submissions/ -o marks
      pysolve mark download.zip --suite tests.plt -o marks --moodle worksheet.csv
      pysolve mark download.zip --suite public/tests.plt --hidden secret/tests.plt --manual style=4 -o marks
      pysolve mark download.zip --suite tests.plt -o marks --student "Ana Silva"
    """
    progress = Progress("Marking")

    def warn(message: str) -> None:
        with progress.aside():
            say(message)

    with teachers_faults(), progress:
        marking = Marking(
            students,
            Options(**options, confine=not no_confine),
            BUILT_IN,
            warn=warn,
            patterns=file,
            chosen=student,
            manual=manual,
            output=output,
            moodle=moodle,
            moodle_columns=moodle_columns,
        )
        with progress.aside():
            click.echo(
                "\n".join(visible(f"{heading}: {words}") for heading, words in marking.summary.lines.items()), err=True
            )
        with contextlib.closing(marking.results(jobs)) as grades:
            for count, grade in enumerate(grades, 1):
                progress.advance(count, count / len(marking.students))
                if as_json:
                    with progress.aside():
                        click.echo(json_line(grade))
    if not as_json:
        print_class(marking.grades, output)


def print_class(grades: Sequence[Grade], folder: str | None) -> None:
    click.echo(class_table(grades, look_for(sys.stdout)))
    if folder is not None:
        click.echo(visible(f"The class's page is {os.path.join(folder, CLASS_PAGE)}"))
