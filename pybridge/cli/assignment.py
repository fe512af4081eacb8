"""`pysolve assignment`."""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

import click

from ..batch import cores
from ..courses import BUILT_IN
from ..escaping import visible
from ..files import write_atomically
from ..grading.authoring import audit as auditing
from ..grading.authoring import export as exporting
from ..grading.authoring.starter import starter
from ..grading.options import Options
from ..grading.records import CheckError
from ..grading.reports.text import table
from ..grading.reports.wording import counted
from ..grading.runner import Runner
from ..outputs import refuse_to_overwrite
from . import options
from .check import say, teachers_faults
from .progress import Progress
from .status import DONE, FAILED

_seed = click.option("--seed", type=int, metavar="N", help="Generate other cases.  [default: 1]")


@click.group()
def assignment() -> None:
    """Start, audit and export an assignment: a model answer with generators of cases.

    \b
    Example:
      pysolve assignment new model.pl
    """


def _runner(name: str, seed: int | None) -> contextlib.closing[Runner]:
    """Only the teacher's own code runs, so nothing is confined."""
    return contextlib.closing(
        Runner.start(Options(assignment=name, seed=seed, confine=False), BUILT_IN, validate=False)
    )


@assignment.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default="assignment.py", show_default=True
)
def new(model: Path, output: Path) -> None:
    """Write a commented starter file from a model answer's predicates."""
    with teachers_faults():
        if output.exists():
            raise CheckError(f"{output} exists already; remove it, or name another file with -o")
        write_atomically(output, starter(Path(os.path.abspath(model)), Path(os.path.abspath(output))))
    click.echo(f"Wrote {output}. Edit its generators, then run: pysolve assignment audit {output}")


@assignment.command()
@click.argument("file", metavar="ASSIGNMENT")
@_seed
@options.jobs
def audit(file: str, seed: int | None, jobs: int | None) -> None:
    """Say how good the tests are: the model's clauses that they use, and the faults in it that they miss."""
    with teachers_faults(), Progress("auditing") as progress, _runner(file, seed) as runner:
        found = auditing.audit(runner, jobs or cores(), progress.advance)
    rows = [
        (predicate.label, str(cases), str(succeeding), "") for predicate, (cases, succeeding) in found.counts.items()
    ]
    lines = [table([("Predicate", "Cases", "Succeed", ""), *rows])]
    if found.clauses:
        lines += ["", f"The cases use {found.clauses - len(found.unused)} of the model's {found.clauses} clauses."]
        lines += [f"  line {clause.line} is unused: {' '.join(clause.source.split())}" for clause in found.unused]
        caught = found.mutants - len(found.survivors)
        lines += ["", f"They catch {caught} of {counted(found.mutants, 'mutant')} of the model."]
    if found.survivors:
        lines.append("Those that survive either change no answer, or need a case that is not there:")
        for mutant in found.survivors:
            lines += [f"  line {mutant.line}: {mutant.before}", f"  {'->':>{len(str(mutant.line)) + 6}} {mutant.after}"]
    for title, items in (("Remarks", found.remarks), ("Problems", found.problems)):
        lines += ["", title, *(f"  {item}" for item in items)] if items else []
    click.echo(visible("\n".join(lines), keep="\n"))
    sys.exit(DONE if found.passed else FAILED)


@assignment.command()
@click.argument("file", metavar="ASSIGNMENT")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), required=True, metavar="FILE.plt")
@_seed
def export(file: str, output: Path, seed: int | None) -> None:
    """Write the cases and their expected answers as a plunit suite, which needs neither pysolve nor the model."""
    with teachers_faults(), _runner(file, seed) as runner:
        suite = runner.cases.suite
        refuse_to_overwrite(output, [*suite.files, *suite.first], own_mark=exporting.OWN_MARK)
        for predicate in suite.predicates:
            runner.cases.make_all(predicate)
        exported = exporting.export(runner.cases, output.name)
    write_atomically(output, exported.text)
    for item in exported.left_out:
        say(f"left out {item}")
    click.echo(f"Wrote {counted(exported.tests, 'test')} with {counted(exported.cases, 'case')} to {output}.")
