"""Running one plan's tests on a project. `check`, `mark` and the pytest plugin all come here."""

from __future__ import annotations

import contextlib
import functools
import pickle
import tempfile
import weakref
from collections.abc import Callable, Collection
from pathlib import Path

from ..engine.errors import PrologError, PrologNotFound
from ..engine.installation import cache_folder
from .diagnosis import explaining
from .options import Course, Options
from .planning.plan import Plan, make_plan, refuse_all_free
from .records import UNEXPECTED, CheckError, Evidence, Remark, clipped
from .suites.assignment.cases import Cases
from .suites.assignment.evidence import examine
from .suites.assignment.exported import ExportedAssignment, with_failing_goals
from .suites.assignment.suite import AssignmentSuite
from .workspace.confinement import INSTEAD, Confinement, set_up_confinement
from .workspace.project import Project, open_project, read_project
from .workspace.sandbox import Sandbox, fault, is_cancelled
from .workspace.submission import EMPTY, Submission
from .workspace.tidying import tidy


class Runner:
    """It owns all that is alive during a run. Threads may share one, and it can be sent to another process."""

    def __init__(self, plan: Plan, cleanup: contextlib.ExitStack | None = None) -> None:
        self.plan, self.warnings = plan, list(plan.warnings)
        cleanup = cleanup or contextlib.ExitStack()
        self._finalizer = weakref.finalize(self, cleanup.close)
        self._cases: Cases | None = None
        if isinstance(plan.suite, AssignmentSuite) and plan.scheme.tests:
            assignment = plan.suite.assignment
            model = Submission.of(assignment.model_file)._replace(text=assignment.model_text)
            self._cases = Cases(plan.suite, cleanup.enter_context(open_project(model, plan.setting)))

    @classmethod
    def start(
        cls, options: Options, course: Course, students: Collection[Path] = (), *, validate: bool = True
    ) -> Runner:
        """Raises `CheckError` for a fault of the teacher's. Without `validate`, cases are made only when needed."""
        with contextlib.ExitStack() as cleanup:
            owned = cleanup.enter_context(contextlib.ExitStack())
            confinement, warnings = confine(options, owned)
            runner = cls(make_plan(options, course, confinement, students), owned)
            runner.warnings[:0] = warnings
            if validate:
                runner.validate()
            cleanup.pop_all()
        return runner

    def validate(self) -> None:
        """Make all the cases now, so that a fault of the teacher's is found before anyone is tested."""
        refuse_all_free(self.plan)
        for predicate in self._cases.suite.predicates if self._cases else ():
            self.warnings += self.cases.make_all(predicate)

    def close(self) -> None:
        """End its processes and remove its files, as garbage collection and the end of Python also do."""
        self._finalizer()

    def __reduce__(self) -> tuple[Callable[[bytes], Runner], tuple[bytes]]:
        return _received, (self._pickled_plan,)

    @functools.cached_property
    def _pickled_plan(self) -> bytes:
        return pickle.dumps(self.plan)

    @property
    def cases(self) -> Cases:
        assert self._cases, "only an assignment has cases"
        return self._cases

    def run(self, submission: Submission, name: str) -> Evidence:
        """The evidence on a project, which calls it `name`. No fault of the project's is raised."""
        try:
            read_project(submission.project)
        except OSError as error:
            return Evidence(name, found=False, errors=(Remark("file", error.strerror or str(error)),))
        return self.contained(name, lambda: self._run(submission, name))

    def contained(self, name: str, find: Callable[[], Evidence]) -> Evidence:
        """Whatever one submission makes go wrong costs that student alone."""
        try:
            return find()
        except Exception as error:
            if isinstance(error, CheckError) or is_cancelled(error):
                raise
            with open_project(EMPTY, self.plan.setting):  # if the machine is at fault, this raises too
                words = clipped(f"marking stopped at an unexpected error: {type(error).__name__}: {error}", 300)
            return tidy(Evidence(name, found=bool(name), errors=(Remark(UNEXPECTED, words),)), [])

    def _run(self, submission: Submission, name: str) -> Evidence:
        with open_project(submission, self.plan.setting) as project:
            try:
                found = self._test(project) if project.is_loaded else Evidence(name)
            except PrologError as error:
                found = Evidence(name, errors=(Remark("check", f"the tests could not go on: {fault(error)[1]}"),))
            errors, policy = [*project.errors, *found.errors], project.policy
            if (watchdog := project.sandbox.watchdog) and watchdog.breach:
                errors.insert(0, Remark("limit", f"{watchdog.breach}, which is over the limit; {INSTEAD}"))
            if self.plan.scheme.tests and not found.outcomes and not errors:
                errors.append(Remark("check", "no test ran"))
            has_failed = bool(errors) or any(outcome.failure for outcome in found.outcomes.values())
            notes = [*project.notes, *found.notes, *policy.remarks(has_failed, announce_spares=not self._has_spares)]
        evidence = Evidence(name, True, found.outcomes, tuple(errors), tuple(notes), tuple(policy.teachers_loaded))
        return tidy(evidence, [submission.project.parent, submission.home, *self.plan.setting.files.folders])

    def _test(self, project: Project) -> Evidence:
        suite = self.plan.suite
        if not self.plan.scheme.tests:
            return Evidence("")
        if not isinstance(suite, AssignmentSuite):
            return suite.run(project, self.plan.scheme)
        found = examine(project, self.cases)
        return with_failing_goals(found, self.cases) if isinstance(suite.assignment, ExportedAssignment) else found

    @property
    def _has_spares(self) -> bool:
        return bool(self._cases and self._cases.assignment.spares)


def confine(options: Options, cleanup: contextlib.ExitStack) -> tuple[Confinement | None, list[str]]:
    """The confinement of a run, which lasts until `cleanup` is closed, and a warning if it cannot be had."""
    if options.confine is False:
        return None, []
    _fill_cache(cache_folder())
    try:
        return set_up_confinement(Path(cleanup.enter_context(tempfile.TemporaryDirectory()))), []
    except PrologNotFound as error:
        if options.confine:
            raise
        return None, [f"the project runs unconfined: {error}"]


@functools.lru_cache(4)
def _received(plan: bytes) -> Runner:
    """An executor's tasks share one runner in each process, so that expected answers are worked out once there."""
    return Runner(pickle.loads(plan))


@functools.cache
def _fill_cache(_folder: Path | None) -> None:
    """A confined worker cannot add to the cache, so one that is not confined compiles our own files first.

    The argument only keys `functools.cache`, so that each cache folder is filled once.
    """
    with Sandbox(60) as sandbox:
        sandbox.use(lambda *_: None, "units", "scripts", *AssignmentSuite.modules, *explaining.MODULES)
