"""Loading the file to be checked, and accounting for all that happens meanwhile. Nothing else loads one."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import LoadError, LoadMessage, PrologError
from ...engine.forking import ForkingProlog
from ...engine.link import Launcher
from ...engine.sources import MAX_BYTES, spelled
from ...engine.terms import Term
from ..records import Remark, Report, clipped
from .confinement import Confinement
from .layout import Layout, staged_path
from .sandbox import Sandbox, fault
from .scratch import Scratch
from .source import SourceText

_MOST_MESSAGES = 20


@dataclasses.dataclass(frozen=True)
class Rules:
    """What holds for every project of a run."""

    timeout: float
    modules: tuple[str, ...] = ()  # the files of prolog/checker/ that the suite needs
    penalties: Mapping[str, Fraction] = dataclasses.field(default_factory=dict)
    replace_damaged: bool = False  # whether a spare stands in for a helper of its name that does not load
    announce_spares: bool = True
    confinement: Confinement | None = None


class Project(NamedTuple):
    """A file that has loaded, perhaps with errors."""

    layout: Layout
    rules: Rules
    source: SourceText
    sandbox: Sandbox
    printed_while_loading: str


@contextlib.contextmanager
def open_project(
    layout: Layout, rules: Rules, report: Report, session: type[ForkingProlog] = ForkingProlog
) -> Iterator[Project | None]:
    """Load a project, and add its errors, penalties and notes to the report. None if no test can run."""
    try:
        source = SourceText(read_project(layout.project) if layout.text is None else layout.text.encode())
    except OSError as error:
        report.found = False
        report.errors.append(Remark("file", error.strerror or str(error)))
        yield None
        return

    def confine(scratch: Scratch) -> Launcher:
        assert rules.confinement
        return rules.confinement.launcher(scratch, layout.readable, layout.hidden)

    with Sandbox(rules.timeout, confine if rules.confinement else None, session) as sandbox:
        messages, finished = _load(sandbox, layout, rules)
        damage = _damaged_helper(messages, layout) if rules.replace_damaged else None
        if damage is None:
            _account_for(messages, layout, rules, source, sandbox, report)
            yield Project(layout, rules, source, sandbox, sandbox.printed_while_loading) if finished else None
            return
        words = f"{_placed(damage, layout)}. That file is damaged, so pysolve's own copy was used"
    report.notes.append(Remark("helper", words))
    with open_project(_with_spare(layout, Path(damage.file).stem), rules, report, session) as project:
        yield project


def read_project(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # a pipe could be read only once, and might never end
        raise OSError("not a regular file")
    with open(path, "rb") as file:
        return file.read(MAX_BYTES)


def _load(sandbox: Sandbox, layout: Layout, rules: Rules) -> tuple[list[LoadMessage], bool]:
    """What Prolog said, and whether it got to the end."""
    facts = layout.stage(sandbox.scratch)
    sandbox.use("files", "program", *rules.modules)
    messages: list[LoadMessage] = []
    try:
        sandbox.load(text=f":- pysolve_files:{Term('know', facts)}, pysolve_program:start_checking.")
        for name in layout.first:
            messages += sandbox.set_up("user", "consult", spelled(staged_path(name, sandbox.scratch)))
        for file in layout.earlier:
            messages += sandbox.load(file)
        if layout.text is None:
            return messages + sandbox.load(layout.project), True
        return messages + sandbox.set_up("pysolve_files", "load_text", spelled(layout.project), layout.text), True
    except LoadError as error:
        return messages + error.messages, False
    except PrologError as error:
        cause = f"loading did not finish: {fault(error)[1]}"
        return [*messages, LoadMessage("error", spelled(layout.project), None, cause)], False


def _damaged_helper(messages: list[LoadMessage], layout: Layout) -> LoadMessage | None:
    """The first error in a copy of a helper that a spare could replace."""
    errors = (message for message in messages if message.severity == "error")
    replaceable = set(layout.spares) - {layout.project.stem}
    return next((error for error in errors if Path(error.file).stem in replaceable), None)


def _with_spare(layout: Layout, stem: str) -> Layout:
    """The layout in which the spare of this name is the teacher's helper."""
    name = next((name for name in layout.helpers if Path(name).stem == stem), f"{stem}.pl")
    spares = {other: path for other, path in layout.spares.items() if other != stem}
    return dataclasses.replace(layout, helpers={**layout.helpers, name: layout.spares[stem]}, spares=spares)


def _account_for(
    messages: list[LoadMessage], layout: Layout, rules: Rules, source: SourceText, sandbox: Sandbox, report: Report
) -> None:
    """A fault in one of the teacher's files, or a warning in a copy of one, is not the student's."""
    handed_out = {*layout.spares, *(Path(name).stem for name in layout.helpers)} - {layout.project.stem}
    errors, warnings = [], []
    for message in messages:
        is_teachers = sandbox.scratch.root in Path(message.file).parents
        if message.severity == "error" and is_teachers:
            report.notes.append(Remark("suite", f"in a helper: {_placed(message, layout)}"))
        elif message.severity == "error":
            errors.append(message)
        elif not is_teachers and Path(message.file).stem not in handed_out and not _replaces_first(message, layout):
            warnings.append(message)

    report.errors += [_load_error(error, layout, source) for error in errors[:_MOST_MESSAGES]]
    if len(errors) > _MOST_MESSAGES:
        report.errors.append(Remark("load", f"and {len(errors) - _MOST_MESSAGES} more errors"))
    for remark in filter(None, [source.non_ascii(), _warnings_remark(warnings, layout)]):
        if marks := rules.penalties.get(remark.kind):
            report.penalties.append(dataclasses.replace(remark, marks=marks))
        else:
            report.notes.append(remark)
    report.notes += layout.notes


def _replaces_first(warning: LoadMessage, layout: Layout) -> bool:
    """Whether it says only that the project redefines a predicate of a helper that it never asked for."""
    is_redefinition = isinstance(warning.term, Term) and warning.term.name == "redefined_procedure"
    return is_redefinition and any(f"/{name}:" in warning.text for name in layout.first)


def _load_error(error: LoadMessage, layout: Layout, source: SourceText) -> Remark:
    if error.file != spelled(layout.project):
        return Remark("load", _placed(error, layout))
    lines: tuple[int, ...] = (error.line,) if error.line else ()
    if not lines and isinstance(error.term, Term) and error.term.name == "halt":
        lines = source.halting_lines()  # an initialization goal runs when no line is being read
    return Remark("load", clipped(error.text, 500), lines)


def _warnings_remark(warnings: list[LoadMessage], layout: Layout) -> Remark | None:
    if not warnings:
        return None
    lines = sorted({warning.line for warning in warnings if warning.line and warning.file == spelled(layout.project)})
    listed = [_placed(warning, layout) for warning in warnings[:_MOST_MESSAGES]]
    if len(warnings) > _MOST_MESSAGES:
        listed.append(f"and {len(warnings) - _MOST_MESSAGES} more")
    return Remark("warnings", "\n".join(["the file loads with warnings", *listed]), tuple(lines))


def _placed(message: LoadMessage, layout: Layout) -> str:
    file = "" if message.file == spelled(layout.project) else Path(message.file).name
    place = ", ".join(filter(None, [file, f"line {message.line}" if message.line else ""]))
    return ": ".join(filter(None, [place, clipped(message.text, 500)]))


def printing_note(project: Project, when: str, sample: str) -> Remark:
    first_line = clipped(sample.strip().partition("\n")[0], 60) or "blank space"
    message = f"it prints {when} ({first_line}); extra printing fails any test that compares the output"
    return Remark("printing", message, project.source.printing_lines())


def loading_notes(project: Project) -> Iterator[Remark]:
    """What the student should know about the way that their file loaded. Ask once the suite has loaded too."""
    prolog, layout = project.sandbox.prolog, project.layout
    if project.printed_while_loading:
        yield printing_note(project, "while it loads", project.printed_while_loading)
    if prolog.holds("pysolve_program:output_is_diverted"):
        message = "after loading, its output still goes to a file, so no test sees it; look for tell/1 without told/0"
        yield Remark("output", message, project.source.diverting_lines())
    for kind, stem in dict.fromkeys(map(tuple, prolog.call("pysolve_files:used_files"))):
        if kind == "spare" and project.rules.announce_spares:
            yield Remark("helper", f"neither the teacher nor the project has {stem}.pl, so pysolve's copy was used")
        elif kind == "stand_in":
            yield Remark("suite", f"the suite loads {stem}, which is not there, so it got the project instead")
        elif kind == "helper" and stem in layout.differing:
            yield Remark("helper", f"your {stem}.pl differs from the teacher's, and the teacher's was used")
