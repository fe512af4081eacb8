"""`pysolve mark`."""

from __future__ import annotations

import contextlib
import csv
import json
import os
from typing import Any

import click

from ..grading.api import Options
from ..grading.marking import Marking
from ..grading.records import CheckError
from ..grading.reports.exports import class_table
from ..grading.reports.text import coloured
from ..grading.reports.wording import visible
from ..grading.store import CLASS_PAGE
from . import options as shared
from .check import test_options
from .progress import Progress
from .status import BAD_INPUT, complain


@click.command()
@click.argument("students", metavar="CLASS")
@click.option("--output", "-o", metavar="FOLDER", help="Write the gradebook, the results and the pages here.")
@test_options
@click.option("--file", metavar="PATTERN", help="Take each student's file whose name matches.")
@click.option("--student", metavar="NAME", multiple=True, help="Mark only this one, and keep the others' results.")
@click.option("--moodle", metavar="WORKSHEET.csv", help="Also fill this grading worksheet, as FOLDER/moodle.csv.")
@click.option("--moodle-columns", metavar="GRADE,MAXIMUM,FEEDBACK", help="Those columns' names, if not in English.")
@click.option("--no-confine", is_flag=True, help="Let students' code run with all your permissions.")
@shared.jobs
@shared.as_json
@click.pass_context
def mark(
    context: click.Context,
    /,
    students: str,
    output: str | None,
    options: dict[str, Any],
    file: str | None,
    student: tuple[str, ...],
    moodle: str | None,
    moodle_columns: str | None,
    no_confine: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Mark a whole class, with a feedback page for each student.

    CLASS is a folder or a zip archive, such as Moodle's download. Each file, folder or archive at its top is one
    student, whose project is their file that defines most of the tested predicates. The code runs confined.

    \b
    Examples:
      pysolve mark submissions/ -o marks
      pysolve mark download.zip --suite tests.plt -o marks --moodle worksheet.csv
      pysolve mark download.zip --suite tests.plt -o marks --student "Ana Silva"
    """
    progress = Progress("Marking")

    def warn(message: str) -> None:
        with progress.aside():
            complain(visible(message))

    try:
        with progress:
            marking = Marking(
                students,
                Options(**options, confine=not no_confine),
                warn=warn,
                file=file,
                student=student,
                output=output,
                moodle=moodle,
                moodle_columns=None if moodle_columns is None else _names_in(moodle_columns),
            )
            with contextlib.closing(marking.results(jobs)) as records:
                for count, record in enumerate(records, 1):
                    progress.advance(count, count / len(marking.students))
                    if as_json:
                        with progress.aside():
                            click.echo(json.dumps(record))
    except CheckError as error:
        complain(visible(str(error)))
        context.exit(BAD_INPUT)
    if not as_json:
        click.echo(class_table(marking.overview, coloured))
        if output is not None:
            click.echo(visible(f"The class's page is {os.path.join(output, CLASS_PAGE)}"))


def _names_in(text: str) -> list[str]:
    """A name that has a comma in it can be given in double quotes."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
