"""Finding the teacher's files, and making the table of what each one is."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ...source.files import has_prolog_suffix, has_tests, named_files, read_text
from ...source.outline import Outline, outline
from ...source.tokens import names_in
from ..records import CheckError
from ..suites.assignment.suite import AssignmentSuite
from ..suites.suite import Suite, Usage
from ..workspace.table import FileTable, HiddenFolder, Role, TeacherFile
from .roles import files_loaded, judge, needs_of


class OtherSet(NamedTuple):
    """What the plan of one set of tests must know of the other. With a single set, that is nothing."""

    hidden: HiddenFolder | None = None  # for the visible set
    is_hidden: bool = False
    visible: FileTable | None = None  # for the hidden set, whose projects may load what students were given


def make_table(
    suite: Suite,
    helpers: Path | None,
    spares: Sequence[Path],
    project_names: Sequence[str],
    students: Collection[Path],
    other: OtherSet,
) -> tuple[FileTable, Usage]:
    """The table, and what the suite uses once its further files of tests are counted.

    The files in `students`, and in the folders there, have no say in what is made of any other file.
    """
    declared = set(suite.first) if isinstance(suite, AssignmentSuite) else set()
    models = suite.files[1:] if isinstance(suite, AssignmentSuite) else ()
    names = {**{path: path.name for path in (*declared, *models)}, **_candidates(suite, helpers)}
    folders = (*filter(None, [helpers]), *suite.folders)
    beside = _beside(suite, helpers, names) if other.is_hidden else {}
    if other.is_hidden:  # its own version of a hand-out takes the place of the one that students have
        theirs = {file.path: file.name for file in other.visible.files if file.is_given} if other.visible else {}
        names = beside | {path: name for path, name in (theirs | names).items() if name not in beside.values()}
        folders = tuple(dict.fromkeys([suite.folders[0], *folders, *(other.visible.folders if other.visible else ())]))
    texts = {path: text for path in [*names, *spares] if (text := _text(path)) is not None}
    outlines = {path: outline(text) for path, text in texts.items()}
    names = {path: name for path, name in names.items() if path in texts}

    usage = suite.usage._replace(loads=(*(path.name for path in suite.first), *suite.usage.loads))
    loaded = files_loaded(suite.path, {suite.path: Outline(loads=usage.loads)} | {one: outlines[one] for one in names})
    hidden = {path for path in names if other.hidden and other.hidden.holds(path)}
    names = {path: name for path, name in names.items() if path in loaded or path not in hidden}
    for part in (path for path in loaded[1:] if has_tests(texts[path])):
        usage = usage.joined(Usage.of(texts[part]))

    given = frozenset().union(*(outlines[path].defined for path in (*spares, *declared)))
    solutions = [path for path in names if path in models or path.stem in project_names]
    teachers = [path for path in names if path in loaded or not {path, path.parent} & set(students)]
    listed = [path for path in teachers if helpers and path.is_relative_to(helpers)]

    def roles_among(paths: Collection[Path]) -> dict[Path, Role]:
        return judge({path: outlines[path] for path in paths}, usage, given, solutions)

    # Where a class lies beside the suite, the hand-outs lie among the students' files.
    handouts_among_all = {path: role for path, role in roles_among(names).items() if role == Role.HANDOUT}
    roles = handouts_among_all | roles_among(teachers) | roles_among(listed)

    tested = frozenset().union(*needs_of(usage, [outlines[path] for path in teachers]))

    def entry(path: Path, name: str, role: Role) -> TeacherFile:
        found, is_listed = outlines[path], path in listed
        role = Role.DOUBTFUL if path.suffix == ".qlf" else role  # there is no telling what a compiled file holds
        if has_tests(texts[path]) and (role is Role.HANDOUT or tested.isdisjoint(found.defined)):
            role = Role.HANDOUT if is_listed or path in loaded else Role.TESTS
        elif path in declared or path in spares or (is_listed and role is Role.DOUBTFUL):
            role = Role.HANDOUT
        elif helpers and not is_listed and (role is Role.DOUBTFUL or (role is Role.HANDOUT and path not in beside)):
            role = Role.UNLISTED
        # A starter with no clauses holds no answer, and the suite may need its directives.
        is_harmless = role is Role.STARTER and not (found.defined or found.is_module) and (is_listed or not helpers)
        is_given = role is Role.HANDOUT or is_harmless
        spelled = names_in(texts[path]) if is_given else frozenset()
        traits = found.is_module, has_tests(texts[path]), frozenset(found.defined), spelled
        return TeacherFile(name, path, role, is_given, *traits)

    files = tuple(entry(path, name, roles[path]) for path, name in names.items() if path in roles)
    files = _without_hidden(files, hidden, suite)
    handouts = [outlines[file.path] for file in files if file.is_given and file.path in teachers]
    # Students may be asked for their own version of a library's predicate.
    called = tested.union(*usage.needs, *(one.needs(tested & set(one.defined)) - one.library for one in handouts))
    for helper in declared:
        if tested.intersection(outlines[helper].defined):
            raise CheckError(f"{suite.path}: the helper {helper.name} defines a predicate that is tested")
    _refuse_comparison(suite, {path: texts[path] for path in loaded[1:] if roles[path] is Role.SOLUTION})
    table = FileTable(
        suite=suite.path,
        files=files,
        spares={path.stem: entry(path, path.name, Role.HANDOUT) for path in spares},
        folders=folders,
        helpers=None if helpers in suite.folders else helpers,
        secrets=(*suite.files, *([other.hidden.path, *other.hidden.files] if other.hidden else [])),
        wanted=called.difference(*(one.defined for one in handouts)),
        suite_names=usage.names,
        suite_loads=tuple(dict.fromkeys(usage.loads)),
        project_names=tuple(project_names),
        first=tuple(path.name for path in suite.first),
        hidden=other.hidden,
    )
    return table, usage


def _beside(suite: Suite, helpers: Path | None, names: Mapping[Path, str]) -> dict[Path, str]:
    """Those of the files that lie in the suite's own folder, and not in a folder of helpers inside it."""
    folder = suite.folders[0]
    own = {path: name for path, name in names.items() if path.is_relative_to(folder)}
    return {
        path: name
        for path, name in own.items()
        if not (helpers and folder in helpers.parents and helpers in path.parents)
    }


def _without_hidden(files: Sequence[TeacherFile], hidden: Collection[Path], suite: Suite) -> tuple[TeacherFile, ...]:
    """The suite loads these hidden files. It can do without a solution, or a file that it has another copy of."""
    others = {file.path.name for file in files if file.path not in hidden}
    needed = [file for file in files if file.path in hidden and (file.is_given or file.role is Role.TESTS)]
    for file in needed:
        if file.path.name not in others:
            raise CheckError(
                f"{suite.path.name} loads {file.name}, which lies with the hidden tests and so is not handed out;"
                " put a copy in a folder of its own, and pass that as --helpers"
            )
    return tuple(file for file in files if file not in needed)


def _candidates(suite: Suite, helpers: Path | None) -> dict[Path, str]:
    """The teacher's Prolog files, nearest first, each with its path from the folder that goals run in."""
    found = {path: os.path.relpath(path, helpers) for path in sorted(helpers.rglob("[!.]*"))} if helpers else {}
    found = {path: name for path, name in found.items() if has_prolog_suffix(path)}
    pending = [(suite.usage, suite.folders[0])]
    for usage, start in pending:
        for folder in (start, *suite.folders):  # a course may run its tests from the parent folder
            named = {name: path for name, path in named_files(usage.names, folder).items() if has_prolog_suffix(path)}
            for name, path in (named_files(usage.loads, folder) | named).items():
                if path not in found and path not in suite.files:
                    found[path] = os.path.relpath(path, suite.folders[0]) if folder == start else name
                    pending.append((Usage(loads=outline(_text(path) or "").loads), path.parent))
    for folder in suite.folders:
        for path in sorted(filter(has_prolog_suffix, folder.glob("[!.]*"))):
            found.setdefault(path, path.name)
    return {path: name for path, name in found.items() if path not in suite.files}


def _text(path: Path) -> str | None:
    with contextlib.suppress(OSError):
        return read_text(path) if path.is_file() else None
    return None


def _refuse_comparison(suite: Suite, solutions: Mapping[Path, str]) -> None:
    """The suite gets the project in a solution's place, so it would hold the project against itself."""
    code = _text(suite.path) or ""
    for path, text in solutions.items():
        module = re.search(r"^:-\s*module\((\w+)", text, re.MULTILINE)
        for name in re.findall(rf"\b{module[1]}:(\w+)\(", code) if module else ():
            if re.search(rf"(?<![\w:]){name}\(", code):
                raise CheckError(
                    f"{suite.path}: it compares {name} with that of {path.name}, but a solution is never loaded"
                    " beside a project; use it as the model of an --assignment instead"
                )
