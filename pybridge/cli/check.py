"""`pysolve check`."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence

import click

from ..checker.hashi.cases import DEFAULT_SEED, Cases
from ..checker.hashi.suite import HashiSuite
from ..checker.reports import data, page, text
from ..checker.reports.wording import visible
from ..checker.results import CheckError, Report
from ..checker.run import Suite, check_files
from ..checker.submissions import find_submissions
from ..checker.suites import read_suite
from ..files import write_atomically
from . import options
from .status import BAD_INPUT, DONE, FAILED, complain

_WRITERS: dict[str, Callable[[Sequence[Report]], str]] = {
    "junit": data.junit,
    "csv": data.gradebook,
    "html": page.page,
}
_OUTPUT_FILE = click.Path(dir_okay=False, writable=True)
_MOST_LEFT_OUT = 10


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--suite", metavar="PATH", help="Run this annotated .pl file, Mooshak folder or plunit .plt instead.")
@click.option("--only", metavar="PREDICATE", multiple=True, help="Test only this predicate; may be repeated.")
@click.option("--seed", type=int, metavar="N", help=f"Generate other cases.  [default: {DEFAULT_SEED}]")
@click.option("--strict", is_flag=True, help="Also fail on touching islands, backtracking and penalties.")
@options.timeout
@options.jobs
@click.option("--verbose", "-v", is_flag=True, help="With several files, print each one's full report too.")
@options.as_json
@click.option("--junit", type=_OUTPUT_FILE, help="Also write JUnit XML.")
@click.option("--csv", type=_OUTPUT_FILE, help="Also write a gradebook.")
@click.option("--html", type=_OUTPUT_FILE, help="Also write one self-contained page.")
@click.pass_context
def check(
    context: click.Context,
    /,
    paths: tuple[str, ...],
    suite: str | None,
    only: tuple[str, ...],
    seed: int | None,
    strict: bool,
    timeout: float | None,
    jobs: int | None,
    verbose: bool,
    as_json: bool,
    **outputs: str | None,
) -> None:
    """Test Prolog projects, and say what is wrong with them.

    Each FILE is a project, or a folder of them. The built-in tests are for the sixteen predicates of the
    Hashi project. Each goal has 5 seconds, or 10 with --suite. The checked code runs with your permissions:
    this is no security sandbox.

    \b
    Examples:
      pysolve check projeto.pl
      pysolve check projeto.pl --suite testesPublicos.pl
      pysolve check submissions/ --csv marks.csv --html report.html
    """
    if suite is not None and seed is not None:
        raise click.UsageError("--seed is for the built-in tests, and --suite replaces those")
    wanted = {kind: path for kind, path in outputs.items() if path is not None}
    try:
        tests, files = _prepare(paths, suite, only, seed)
        _check_outputs(list(wanted.values()), [*files, suite or ""])
    except CheckError as error:
        complain(visible(str(error)))
        context.exit(BAD_INPUT)

    is_class = len(files) > 1 or os.path.isdir(paths[0])
    reports = []
    results = check_files(files, tests, jobs=jobs or _cores(), strict=strict, timeout=timeout)
    with contextlib.closing(results), _progress(len(files), is_class, as_json or verbose) as advance:
        for report in results:
            reports.append(report)
            if as_json:
                click.echo(data.json_line(report))
            elif report.found and (verbose or not is_class):
                click.echo(text.full_report(report, _paint) + "\n" * is_class)
            advance(1)
    if is_class and not as_json:
        click.echo(text.class_table(reports, _paint))
    for kind, path in wanted.items():
        write_atomically(path, _WRITERS[kind](reports))
    context.exit(max(map(_status, reports)))


def _prepare(paths: Sequence[str], suite: str | None, only: Sequence[str], seed: int | None) -> tuple[Suite, list[str]]:
    theirs = None if suite is None else read_suite(suite, only, paths)
    files, left_out = find_submissions(paths, theirs.files if theirs else ())
    for reason, names in left_out.items():
        more = f" and {len(names) - _MOST_LEFT_OUT} more" if len(names) > _MOST_LEFT_OUT else ""
        complain(visible(f"left out ({reason}): {', '.join(names[:_MOST_LEFT_OUT])}{more}"))
    return theirs or HashiSuite(Cases(seed), only), files


def _check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Refuse now what would otherwise lose a long run's results, or someone's work."""
    taken = set(map(os.path.realpath, inputs))
    for path in outputs:
        target = os.path.realpath(path)
        if target in taken or target.lower().endswith((".pl", ".plt")):
            raise CheckError(f"{path}: a report needs a file of its own, and not a Prolog one")
        if not os.path.exists(path) and not os.access(os.path.dirname(target), os.W_OK):
            raise CheckError(f"{path}: its folder does not exist or cannot be written to")
        taken.add(target)


@contextlib.contextmanager
def _progress(length: int, is_class: bool, streaming: bool) -> Iterator[Callable[[int], None]]:
    hidden = not is_class or not sys.stderr.isatty() or (streaming and sys.stdout.isatty())
    with click.progressbar(length=length, label="Checking", show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _paint(words: str, good: bool) -> str:
    return words if os.environ.get("NO_COLOR") else click.style(words, fg="green" if good else "red")


def _status(report: Report) -> int:
    if not report.found:
        complain(visible(f"{report.file}: {report.errors[0].message}"))
        return BAD_INPUT
    return DONE if report.passed else FAILED
