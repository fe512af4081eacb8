"""`pysolve check`."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ..batch import cores, in_order
from ..files import write_atomically
from ..grading.api import Options, new_checker
from ..grading.intake.projects import find_submissions
from ..grading.records import CheckError, Report
from ..grading.reports import data, page, text
from ..grading.reports.wording import visible
from ..grading.runner import Checker
from . import options as shared
from .progress import Progress
from .status import BAD_INPUT, DONE, FAILED, complain

_WRITERS: dict[str, Callable[[Sequence[Report]], str]] = {
    "junit": data.junit,
    "csv": data.gradebook,
    "html": page.page,
}
_OUTPUT_FILE = click.Path(dir_okay=False, writable=True)
_MOST_LEFT_OUT = 10


def _penalties(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> dict[str, float]:
    try:
        return {kind.strip(): float(marks.replace(",", ".")) for kind, marks in (one.split("=") for one in values)}
    except ValueError:
        raise click.BadParameter("write it as KIND=MARKS, as in warnings=2") from None


_TEST_OPTIONS = {
    "suite": click.option(
        "--suite", metavar="PATH", help="Run this annotated .pl, Mooshak folder, .plt or pytest file."
    ),
    "assignment": click.option("--assignment", metavar="FILE", help="Test against this assignment.  [default: hashi]"),
    "helpers": click.option("--helpers", metavar="FOLDER", help="The handed-out files, if not beside the suite."),
    "suite_args": click.option(
        "--suite-arg", "suite_args", metavar="ARG", multiple=True, help="Add this to the suite's argv; may be repeated."
    ),
    "penalties": click.option(
        "--penalty",
        "penalties",
        metavar="KIND=MARKS",
        multiple=True,
        callback=_penalties,
        help="Declare a penalty for non_ascii or warnings; may be repeated.",
    ),
    "only": click.option(
        "--only", metavar="PREDICATE", multiple=True, help="Test only this predicate; may be repeated."
    ),
    "seed": click.option("--seed", type=int, metavar="N", help="Generate other cases.  [default: 1]"),
    "strict": click.option("--strict", is_flag=True, help="Also fail on advisory tests, warnings and non-ASCII text."),
    "timeout": shared.timeout,
}


def test_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose and limit tests. The command gets them as `options`, the keywords of `Options`."""

    @functools.wraps(command)
    def gathered(*arguments: Any, **given: Any) -> None:
        chosen = {name: given.pop(name) for name in _TEST_OPTIONS}
        command(*arguments, options=chosen, **given)

    for option in reversed(_TEST_OPTIONS.values()):
        option(gathered)
    return gathered


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@test_options
@click.option("--confine", is_flag=True, help="Run the projects in bubblewrap, as `mark` does.")
@shared.jobs
@click.option("--verbose", "-v", is_flag=True, help="With several files, print each one's full report too.")
@shared.as_json
@click.option("--junit", type=_OUTPUT_FILE, help="Also write JUnit XML.")
@click.option("--csv", type=_OUTPUT_FILE, help="Also write a gradebook.")
@click.option("--html", type=_OUTPUT_FILE, help="Also write one self-contained page.")
@click.pass_context
def check(
    context: click.Context,
    /,
    paths: tuple[str, ...],
    options: dict[str, Any],
    confine: bool,
    jobs: int | None,
    verbose: bool,
    as_json: bool,
    **outputs: str | None,
) -> None:
    """Test Prolog projects, and say what is wrong with them.

    Each FILE is a project, or a folder of them. The built-in tests are for the sixteen predicates of the
    Hashi project. Each goal has 5 seconds of processor time, or 10 with --suite. Without --confine, the
    checked code runs with your permissions.

    \b
    Examples:
      pysolve check projeto.pl
      pysolve check projeto.pl --suite testesPublicos.pl
      pysolve check submissions/ --assignment lists.py --csv marks.csv
    """
    wanted = {kind: path for kind, path in outputs.items() if path is not None}
    named = [path for path in paths if not os.path.isdir(path)]
    with contextlib.ExitStack() as cleanup:
        progress = cleanup.enter_context(Progress("checking"))
        try:
            _check_outputs(list(wanted.values()), [*named, options["suite"] or "", options["assignment"] or ""])
            checker = new_checker(Options(**options, confine=confine, projects=named))
            cleanup.callback(checker.close)
            with progress.aside():
                files = _projects(paths, checker)
        except CheckError as error:
            with progress.aside():
                complain(visible(str(error)))
            context.exit(BAD_INPUT)

        is_class = len(files) > 1 or os.path.isdir(paths[0])
        task = functools.partial(checker.check, others={Path(os.path.abspath(file)) for file in files})
        results = cleanup.enter_context(contextlib.closing(in_order(task, files, min(jobs or cores(), len(files)))))
        reports = []
        for report in results:
            reports.append(report)
            with progress.aside():
                if as_json:
                    click.echo(data.json_line(report))
                elif report.found and (verbose or not is_class):
                    click.echo(text.full_report(report, text.coloured) + ("\n" if is_class else ""))
            progress.advance(len(reports), len(reports) / len(files))
    if is_class and not as_json:
        click.echo(text.class_table(reports, text.coloured))
    context.exit(max(_write(wanted, reports), *map(_status, reports)))


def _projects(paths: Sequence[str], checker: Checker) -> list[str]:
    """The files to check. What the teacher should know goes to stderr."""
    for warning in checker.warnings:
        complain(visible(warning))
    files, left_out = find_submissions(paths, checker.is_handout)
    for reason, names in left_out.items():
        more = f" and {len(names) - _MOST_LEFT_OUT} more" if len(names) > _MOST_LEFT_OUT else ""
        complain(visible(f"left out ({reason}): {', '.join(names[:_MOST_LEFT_OUT])}{more}"))
    return files


def _check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Refuse now what would otherwise lose a long run's results, or someone's work."""
    taken = set(map(os.path.realpath, inputs))
    for path in outputs:
        target = os.path.realpath(path)
        if target in taken or target.lower().endswith((".pl", ".plt")):
            raise CheckError(f"{path}: a report needs a file of its own, and not a Prolog one")
        if os.path.isfile(path):
            try:
                open(path, "ab").close()  # on Windows, a file that is open in Excel refuses this
            except OSError as error:
                raise CheckError(f"{path}: {error.strerror}; if another program has it open, close it there") from None
        elif not os.path.exists(path) and not os.access(os.path.dirname(target), os.W_OK):
            raise CheckError(f"{path}: its folder does not exist or cannot be written to")
        taken.add(target)


def _write(wanted: Mapping[str, str], reports: Sequence[Report]) -> int:
    """Write every report that can be written, and give the exit status for that."""
    status = DONE
    for kind, path in wanted.items():
        try:
            write_atomically(path, _WRITERS[kind](reports))
        except OSError as error:
            complain(error)
            status = BAD_INPUT
    return status


def _status(report: Report) -> int:
    if not report.found:
        complain(visible(f"{report.file}: {report.errors[0].message}"))
        return BAD_INPUT
    return DONE if report.passed else FAILED
