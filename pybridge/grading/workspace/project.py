"""Loading the work to be checked, and accounting for all that happens meanwhile. Nothing else loads it."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import LoadError, LoadMessage, PrologError
from ...engine.forking import ForkingProlog
from ...engine.sources import MAX_BYTES, prolog_path
from ...engine.terms import Term
from ...paths import PROLOG
from ...source.tokens import line_without_full_stop
from ..records import Remark, clipped
from .confinement import Confinement
from .loads import LoadPolicy
from .sandbox import Sandbox, fault
from .scratch import Scratch
from .submission import Submission
from .table import FileTable
from .text import SourceText

_MOST_MESSAGES = 20
_PRINTING = (
    r"\b(?:write(?:ln|q|f|_term|_canonical)?|print(?:_term|_message)?|portray_clause|put_char|tab)\("
    r"|\bformat\((?!\s*(?:atom|string|codes|chars)\()|\b(?:nl|listing)\b"
)


class Setting(NamedTuple):
    """What holds for every project of a run."""

    files: FileTable
    timeout: float
    modules: tuple[str, ...]  # the files of prolog/checker/ that the suite needs
    confinement: Confinement | None
    replace_damaged: bool = False  # whether pysolve's copy of a hand-out stands in for one that does not load


class Project(NamedTuple):
    """Work that has been loaded, perhaps with errors. No test can run unless it `is_loaded` to the end."""

    submission: Submission
    setting: Setting
    source: SourceText
    sandbox: Sandbox
    policy: LoadPolicy
    is_loaded: bool
    errors: tuple[Remark, ...]
    notes: tuple[Remark, ...]
    printed_while_loading: str


@contextlib.contextmanager
def open_project(
    submission: Submission, setting: Setting, session: type[ForkingProlog] = ForkingProlog, *damage: LoadMessage
) -> Iterator[Project]:
    """Load a student's work in a sandbox. `damage` has the errors in hand-outs that an earlier try met."""
    if submission.project == setting.files.suite:  # its text is loaded later, as the suite
        submission = submission._replace(text="")
    source = SourceText(read_project(submission.project) if submission.text is None else submission.text.encode())
    table, scratch, damaged = setting.files, Scratch(), {Path(error.file).stem for error in damage}
    policy = LoadPolicy(submission, table, scratch, setting.confinement is not None, damaged)
    policy.stage()
    hidden = [PROLOG, Path(tempfile.gettempdir()), *table.folders, *table.secrets, *submission.others]
    hidden = [place for place in hidden if place != submission.project]
    is_shared = any(place.is_relative_to(submission.home) for place in hidden)
    readable = [submission.project, *policy.sources(), *policy.own.named.values()] if is_shared else [submission.home]
    launcher = setting.confinement and setting.confinement.launcher(scratch, readable, hidden)

    with Sandbox(setting.timeout, scratch, launcher, session) as sandbox:
        sandbox.use(policy.decide, *setting.modules)
        sandbox.handouts = table.predicates_handed_out()
        messages, is_loaded, printed = _load(sandbox, submission, table, policy)
        replaceable = set(table.spares) - damaged - {submission.project.stem} if setting.replace_damaged else ()
        errors = [one for one in messages if one.severity == "error" and Path(one.file).stem in replaceable]
        if not errors:
            faults, remarks = _account_for(messages, submission.project, table, source, scratch)
            words = "That file is damaged, so pysolve's own copy was used"
            notes = (*(Remark("helper", f"{_placed(error, None)}. {words}") for error in damage), *remarks)
            yield Project(submission, setting, source, sandbox, policy, is_loaded, faults, notes, printed)
            return
    with open_project(submission, setting, session, *damage, errors[0]) as project:
        yield project


def read_project(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # a pipe could be read only once, and might never end
        raise OSError("not a regular file")
    with open(path, "rb") as file:
        return file.read(MAX_BYTES)


def _load(
    sandbox: Sandbox, submission: Submission, table: FileTable, policy: LoadPolicy
) -> tuple[list[LoadMessage], bool, str]:
    """What Prolog said, whether it got to the end, and what the student's files printed."""
    project, printed = prolog_path(submission.project), ""
    messages = sandbox.set_up("pysolve_program", "start_checking", project, prolog_path(sandbox.scratch.root))
    version = sandbox.prolog.call("pysolve_program:checker_version")
    try:
        if table.first:  # a file in the scratch folder asks for them, as the suite's would
            asking, directive = sandbox.scratch.work / table.suite.name, f":- {Term('consult', list(table.first))}."
            messages += sandbox.set_up("pysolve_files", "load_text", f"{prolog_path(asking)} (start)", directive)
        for file in policy.sources():
            if file == submission.project and submission.text is not None:
                messages += sandbox.set_up("pysolve_files", "load_text", project, submission.text)
            elif file not in policy.own_loaded:
                messages += sandbox.load(file)
                printed += sandbox.printed_while_loading
        if sandbox.prolog.call("pysolve_program:checker_version") != version:
            return [*messages, LoadMessage("error", project, None, "it changes the checker's own code")], False, printed
        return messages, not (sandbox.watchdog and sandbox.watchdog.look()), printed
    except LoadError as error:
        return messages + error.messages, False, printed
    except PrologError as error:
        cause = f"loading did not finish: {fault(error)[1]}"
        return [*messages, LoadMessage("error", project, None, cause)], False, printed


def _account_for(
    messages: list[LoadMessage], project: Path, table: FileTable, source: SourceText, scratch: Scratch
) -> tuple[tuple[Remark, ...], list[Remark]]:
    """The errors and the notes. A fault in a teacher's file, or a warning in a copy of one, is not the student's."""
    errors, notes, warnings = [], [], []
    for message in messages:
        file = Path(message.file)
        if scratch.holds(file):
            notes += [Remark("suite", f"in a helper: {_placed(message, project)}")] * (message.severity == "error")
        elif message.severity == "error":
            errors.append(load_error(message, project, source))
        elif (file.stem == project.stem or file.stem not in table.spares) and not _replaces_first(message, table):
            warnings.append(message)
    if len(errors) > _MOST_MESSAGES:
        errors[_MOST_MESSAGES:] = [Remark("load", f"and {len(errors) - _MOST_MESSAGES} more errors")]
    offences = filter(None, [source.non_ascii(), _warnings_remark(warnings, project)])
    return tuple(errors), [*notes[:_MOST_MESSAGES], *offences]


def _replaces_first(warning: LoadMessage, table: FileTable) -> bool:
    """Whether it says only that the project redefines a predicate of a hand-out that it never asked for."""
    is_redefinition = isinstance(warning.term, Term) and warning.term.name == "redefined_procedure"
    return is_redefinition and any(f"/{Path(name).stem}." in warning.text for name in table.first)


def load_error(error: LoadMessage, project: Path, source: SourceText) -> Remark:
    if error.file != prolog_path(project):
        return Remark("load", _placed(error, project))
    lines: tuple[int, ...] = (error.line,) if error.line else ()
    if not lines and isinstance(error.term, Term) and error.term.name == "halt":
        lines = source.lines_with(r"\bhalt\b")  # an initialization goal runs when no line is being read
    if error.line and "Syntax error" in error.text and (line := line_without_full_stop(source.text, error.line)):
        return Remark("load", f"a full stop may be missing on line {line} ({clipped(error.text, 500)})", (line,))
    return Remark("load", clipped(error.text, 500), lines)


def _warnings_remark(warnings: list[LoadMessage], project: Path) -> Remark | None:
    if not warnings:
        return None
    lines = sorted({warning.line for warning in warnings if warning.line and warning.file == prolog_path(project)})
    listed = [_placed(warning, project) for warning in warnings[:_MOST_MESSAGES]]
    if len(warnings) > _MOST_MESSAGES:
        listed.append(f"and {len(warnings) - _MOST_MESSAGES} more")
    return Remark("warnings", "\n".join(["the file loads with warnings", *listed]), tuple(lines))


def _placed(message: LoadMessage, project: Path | None) -> str:
    file = "" if project and message.file == prolog_path(project) else Path(message.file).name
    place = ", ".join(filter(None, [file, f"line {message.line}" if message.line else ""]))
    return ": ".join(filter(None, [place, clipped(message.text, 500)]))


def printing_note(project: Project, when: str, sample: str) -> Remark:
    first_line = clipped(sample.strip().partition("\n")[0], 60) or "blank space"
    message = f"it prints {when} ({first_line}); extra printing fails any test that compares the output"
    return Remark("printing", message, project.source.lines_with(_PRINTING))


def loading_notes(project: Project) -> Iterator[Remark]:
    """What the student should know about the way that their file loaded."""
    if project.printed_while_loading:
        yield printing_note(project, "while it loads", project.printed_while_loading)
    if project.sandbox.prolog.holds("pysolve_program:output_is_diverted"):
        message = "after loading, its output still goes to a file, so no test sees it; look for tell/1 without told/0"
        yield Remark("output", message, project.source.lines_with(r"\b(?:tell|set_output)\("))
