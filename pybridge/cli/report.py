"""`pysolve report`."""

from __future__ import annotations

from pathlib import Path

import click

from ..grading.marking import write_again
from ..grading.reports.json_records import json_line
from . import options as shared
from .check import say, teachers_faults
from .mark import columns_option, moodle_option, print_class


@click.command()
@click.argument("folder")
@moodle_option
@columns_option
@shared.as_json
def report(folder: str, moodle: str | None, moodle_columns: list[str] | None, as_json: bool) -> None:
    """Write a folder of marks again, with the marks and comments in its adjustments.csv.

    FOLDER is the -o of `pysolve mark`. No test runs, and the submissions are not needed.

    \b
    Example:
      pysolve report marks --moodle worksheet.csv
    """
    with teachers_faults():
        grades = write_again(Path(folder), moodle, moodle_columns, say)
    if as_json:
        click.echo("\n".join(map(json_line, grades)))
    else:
        print_class(grades, folder)
