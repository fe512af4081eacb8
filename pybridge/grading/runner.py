"""One run of the checker: a suite, made ready once, and any number of projects checked against it."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import tempfile
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from ..engine.errors import PrologError
from ..paths import PROLOG
from .planning.handouts import Handouts
from .planning.teacher_files import TeacherFiles
from .records import CheckError, Remark, Report
from .suites.suite import Openers, Outcome, Suite
from .workspace.confinement import set_up_confinement
from .workspace.layout import Layout
from .workspace.outline import Indicator
from .workspace.project import Project, Rules, open_project
from .workspace.sandbox import Sandbox, contained, fault
from .workspace.tidying import tidy


class Checker:
    """Threads may share one. Making it raises `CheckError` for a fault of the teacher's.

    `helpers` is the folder of handed-out files, and `spares` are pysolve's copies of some, by their stem.
    `projects` are those known in advance, which are never taken for a teacher's files.
    """

    def __init__(
        self,
        suite: Suite,
        rules: Rules,
        *,
        only: Sequence[str] = (),
        helpers: Path | None = None,
        spares: Mapping[str, Path] | None = None,
        projects: Collection[Path] = (),
        strict: bool = False,
        confine: bool = False,
    ) -> None:
        self.suite, self.rules, self.strict, self._helpers = suite, rules, strict, helpers
        cleanup = contextlib.ExitStack()
        self._finalizer = weakref.finalize(self, cleanup.close)
        try:
            cleanup.callback(suite.close)
            if confine:
                self._confine(Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="pysolve-"))))
            self._handouts = Handouts(TeacherFiles(suite, helpers, spares or {}), projects, self._trial)
            suite.settle(Openers(self._open_empty, self._open_file), only)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End its processes and remove its files, as garbage collection and the end of Python also do."""
        self._finalizer()

    @property
    def warnings(self) -> list[str]:
        """What the teacher should know about the suite."""
        return list(dict.fromkeys(self.suite.warnings))

    @property
    def max_score(self) -> Fraction:
        return self.suite.max_score

    def tested_in(self, path: Path) -> set[Indicator]:
        """The tested predicates that a file defines. It is read, and never run."""
        return self._handouts.tested_in(path)

    def is_handout(self, path: Path) -> bool:
        """Whether a file among the students' work is a copy of the suite or of a helper."""
        return self._handouts.is_handout(Path(os.path.abspath(path)))

    def check(
        self,
        path: str | os.PathLike[str],
        *,
        name: str | None = None,
        home: Path | None = None,
        hidden: Sequence[Path] = (),
        others: Collection[Path] = (),
    ) -> Report:
        """The report on a project, which calls it `name`. No fault of the project's is raised.

        `home` is the student's own folder, by default the project's. `others` are the run's projects, and
        `hidden` the places that hold other people's work.
        """
        report = Report(os.fsdecode(path) if name is None else name, self.max_score, self.strict)
        try:
            with open_project(self.layout(Path(path), home, hidden, others), self.rules, report) as project:
                if project:
                    self.suite.run(project, report)
        except PrologError as error:
            report.errors.append(Remark("check", f"the tests could not go on: {fault(error)[1]}"))
        if not report.tests and not report.errors:
            report.errors.append(Remark("check", "no test ran"))
        own = Path(os.path.abspath(path)).parent
        tidy(report, [own, home or own, *self.suite.folders[:1], *filter(None, [self._helpers]), PROLOG.parent])
        return report

    def layout(
        self, path: Path, home: Path | None = None, hidden: Sequence[Path] = (), others: Collection[Path] = ()
    ) -> Layout:
        """The files that a project may have around it."""
        path, home = Path(os.path.abspath(path)), Path(os.path.abspath(home or path.parent))
        hidden = [Path(os.path.abspath(place)) for place in hidden]
        return self._handouts.for_project(path, home, others, hidden, self.rules.confinement is not None)

    def _open_file(self, path: Path, report: Report) -> contextlib.AbstractContextManager[Project | None]:
        return open_project(self.layout(path), self.rules, report)

    def _confine(self, folder: Path) -> None:
        # A confined worker cannot add to the cache, so one that is not confined compiles our own files first.
        with Sandbox(self.rules.timeout) as sandbox:
            sandbox.use("files", "program", *self.rules.modules)
        self.rules = dataclasses.replace(self.rules, confinement=set_up_confinement(folder))

    @contextlib.contextmanager
    def _open_empty(self) -> Iterator[Project]:
        report = Report("", Fraction(0))
        with open_project(self._handouts.for_empty_project(), self.rules, report) as project:
            faults = [remark.message for remark in report.errors + report.notes]
            if project is None:
                raise CheckError(f"{self.suite.path}: its helpers do not load: {faults[0]}")
            self.suite.warnings += faults
            yield project

    def _trial(self, layout: Layout) -> Iterator[tuple[str, Outcome]]:
        with contained(), open_project(layout, self.rules, Report("", Fraction(0))) as project:
            if project:
                yield from self.suite.trial(project)
