"""`pysolve check`."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ..batch import cores, in_order
from ..courses import BUILT_IN
from ..escaping import visible
from ..files import write_atomically
from ..grading.grader import Grader
from ..grading.intake.projects import find_projects
from ..grading.options import Options
from ..grading.records import CheckError
from ..grading.reports import text
from ..grading.reports.json_records import json_line
from ..grading.reports.junit import junit
from ..grading.reports.pages import check_page
from ..grading.reports.sheets import gradebook
from ..grading.scoring import Grade
from ..grading.suites.listed import named
from ..grading.workspace.submission import Submission
from ..outputs import OverwriteError, refuse_to_overwrite
from ..render.terminal import look_for
from . import options as shared
from .progress import Progress
from .status import BAD_INPUT, DONE, FAILED, complain

_WRITERS = {"junit": junit, "csv": gradebook, "html": check_page}
_OUTPUT_FILE = click.Path(dir_okay=False, writable=True)


def say(message: str) -> None:
    """Put a line on stderr. It may hold names and text of a student's choosing."""
    complain(visible(message))


@contextlib.contextmanager
def teachers_faults() -> Iterator[None]:
    try:
        yield
    except (CheckError, OverwriteError) as error:
        say(str(error))
        sys.exit(BAD_INPUT)


def named_marks(form: str) -> Callable[[click.Context, click.Parameter, Sequence[str]], dict[str, float]]:
    """The callback of an option whose values are a name and its marks. `form` tells a user how to write one."""

    def read(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> dict[str, float]:
        try:
            return {name.strip(): float(marks.replace(",", ".")) for name, marks in (one.split("=") for one in values)}
        except ValueError:
            raise click.BadParameter(f"write it as {form}") from None

    return read


_TEST_OPTIONS = {
    "suite": click.option(
        "--suite", metavar="PATH", help="Run this annotated .pl, Mooshak folder, .plt or pytest file."
    ),
    "assignment": click.option("--assignment", metavar="FILE", help="Test against this assignment.  [default: hashi]"),
    "hidden": click.option("--hidden", metavar="PATH", help="Add these tests, of which students see only the marks."),
    "helpers": click.option("--helpers", metavar="FOLDER", help="The files that students may load, and no others."),
    "suite_args": click.option(
        "--suite-arg", "suite_args", metavar="ARG", multiple=True, help="Add this to the suite's argv; may be repeated."
    ),
    "penalties": click.option(
        "--penalty",
        "penalties",
        metavar="KIND=MARKS",
        multiple=True,
        callback=named_marks("KIND=MARKS, as in warnings=2"),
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
@click.option("--confine/--no-confine", default=None, help="Insist on confinement, or run with all your permissions.")
@shared.jobs
@click.option("--verbose", "-v", is_flag=True, help="With several files, print each one's full report too.")
@shared.as_json
@click.option("--junit", type=_OUTPUT_FILE, help="Also write JUnit XML.")
@click.option("--csv", type=_OUTPUT_FILE, help="Also write a gradebook.")
@click.option("--html", type=_OUTPUT_FILE, help="Also write one self-contained page.")
def check(
    paths: tuple[str, ...],
    options: dict[str, Any],
    confine: bool | None,
    jobs: int | None,
    verbose: bool,
    as_json: bool,
    **outputs: str | None,
) -> None:
    """Test Prolog projects, and say what is wrong with them.

    Each FILE is a project, or a folder of them. The built-in tests are for the sixteen predicates of the
    Hashi project. Each goal has 5 seconds of processor time, or 10 with --suite. The code runs confined.

    \b
    Examples:
      pysolve check projeto.pl
      pysolve check projeto.pl --suite testesPublicos.pl
      pysolve check submissions/ --assignment lists.py --csv marks.csv
    """
    wanted = {kind: path for kind, path in outputs.items() if path is not None}
    is_class, look, grades = len(paths) > 1 or os.path.isdir(paths[0]), look_for(sys.stdout), []
    with teachers_faults(), Progress("checking") as progress, contextlib.ExitStack() as cleanup:
        chosen = Options(**options, confine=True if confine is None and is_class else confine)
        _check_outputs(list(wanted.values()), [*map(Path, paths), *map(Path, chosen.paths)])
        grader = Grader(chosen, BUILT_IN, [Submission.of(path).project for path in paths])
        cleanup.callback(grader.close)
        files, left_out = find_projects(paths, grader.plan)
        _check_outputs(list(wanted.values()), [path for plan in grader.plans for path in plan.inputs])
        with progress.aside():
            for warning in grader.warnings + [f"left out ({why}): {named(names)}" for why, names in left_out.items()]:
                say(warning)
        others = frozenset(Submission.of(file).project for file in files)

        def graded(file: str) -> Grade:
            return Grade(grader.scheme, grader.run(Submission.of(file)._replace(others=others), file))

        for grade in cleanup.enter_context(
            contextlib.closing(in_order(graded, files, min(jobs or cores(), len(files))))
        ):
            grades.append(grade)
            with progress.aside():
                if as_json:
                    click.echo(json_line(grade))
                elif grade.evidence.found and (verbose or not is_class):
                    click.echo(text.full_report(grade, look) + ("\n" if is_class else ""))
            progress.advance(len(grades), len(grades) / len(files))
    if is_class and not as_json:
        click.echo(text.class_table(grades, look))
    sys.exit(max(_write(wanted, grades), *map(_status, grades)))


def _check_outputs(outputs: Sequence[str], inputs: Sequence[Path]) -> None:
    """Refuse now what would otherwise lose a long run's results, or someone's work."""
    taken = set()
    for path in outputs:
        refuse_to_overwrite(Path(path), inputs)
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


def _write(wanted: Mapping[str, str], grades: Sequence[Grade]) -> int:
    """Write every report that can be written, and give the exit status for that."""
    status = DONE
    for kind, path in wanted.items():
        try:
            write_atomically(path, _WRITERS[kind](grades))
        except OSError as error:
            complain(error)
            status = BAD_INPUT
    return status


def _status(grade: Grade) -> int:
    if not grade.evidence.found:
        say(f"{grade.evidence.file}: {grade.errors[0].message}")
        return BAD_INPUT
    return DONE if grade.passed else FAILED
