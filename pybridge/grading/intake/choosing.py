"""Which of a student's files is their project."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from ..records import Remark, clipped
from ..runner import Checker
from ..workspace.outline import Indicator, names_in, read_text
from .gathering import Work
from .names import natural_order, readable

# Students also save Prolog as `projeto.pl.txt`, `projeto.pro`, `projeto.pl (1)` or plain `projeto`.
_MAY_BE_PROLOG = re.compile(r".*\.(pl|pro|prolog|swi|txt|text)( ?\(\d+\))?[ .]*|[^.]*", re.IGNORECASE | re.DOTALL)
_NAMED_AS_PROLOG = re.compile(r"\.(pl|pro|prolog|swi)\b", re.IGNORECASE)
_LOADING = re.compile(r"^[ \t]*:- *(?:\[|consult|ensure_loaded|include|use_module|reexport).*", re.MULTILINE)
_MOST_NAMED = 8
_LARGEST_TEXT = 2**20


class Choice(NamedTuple):
    """A project and the notes that go with it, or else no project and the errors that say why."""

    project: Path | None
    remarks: list[Remark]


def choose(work: Work, checker: Checker, pattern: str | None = None) -> Choice:
    """The file that defines most of the tested predicates, among those that match `pattern` if there is one."""
    refusals = [Remark("refused", clipped(refusal, 400)) for refusal in work.refusals[:_MOST_NAMED]]
    if len(work.refusals) > _MOST_NAMED:
        refusals.append(Remark("refused", f"and {len(work.refusals) - _MOST_NAMED} more were refused"))
    files = work.files()
    if pattern is None:
        possible = [path for path in files if _may_be_prolog(path)]
    else:
        possible = [path for path in files if _matches(work.shown(path), pattern)]
    handouts = [path for path in possible if checker.is_handout(path)]
    tested = {path: checker.tested_in(path) for path in possible if path not in handouts}
    counts = {path: len(predicates) for path, predicates in tested.items()}
    if not any(counts.values()) and not any(map(_is_pl, counts)):
        # A project may be a handed-out file that the student filled in, and so look like a copy of it.
        counts |= {path: count for path in handouts if (count := len(checker.tested_in(path)))}
    # A file that is not named as Prolog is a project only if it proves to be one.
    candidates = [path for path, count in counts.items() if count or pattern or _NAMED_AS_PROLOG.search(path.name)]
    if any(counts[path] for path in candidates if path != work.typed):
        candidates = [path for path in candidates if path != work.typed]
    if not candidates:
        return Choice(None, refusals or [Remark("file", _why_none(work, files, handouts, pattern))])

    most = max(counts[path] for path in candidates)
    if len(candidates) > 1:
        # In a program of several files, the one that loads the others may define little itself.
        reached = {path: _with_loaded(path, tested) for path in candidates if path in tested}
        if max(reached.values(), default=0) > most:
            counts, most = counts | reached, max(reached.values())
    project, *rivals = _by_preference([path for path in candidates if counts[path] == most])
    notes = refusals
    if rivals:
        define = "defines" if len(rivals) == 1 else "define"
        message = f"{work.shown(project)} was marked; {_listed(work, rivals)} {define} as many of the tested predicates"
        notes.append(Remark("choice", message))
    if project == work.typed:
        notes.append(Remark("choice", "no file defines a tested predicate, so the text typed into Moodle was marked"))
    return Choice(project, notes)


def _loaded_by(path: Path) -> set[str]:
    """The stems of the files that a file's directives load."""
    return {PurePath(name).stem for directive in _LOADING.findall(read_text(path)) for name in names_in(directive)}


def _with_loaded(path: Path, tested: Mapping[Path, set[Indicator]]) -> int:
    """How many tested predicates a file defines, together with the files that it loads."""
    files, pending = {path}, [path]
    while pending:
        stems = _loaded_by(pending.pop())
        new = {other for other in tested if other.stem in stems} - files
        files |= new
        pending += new
    return len(set().union(*(tested[file] for file in files)))


def _by_preference(equals: Sequence[Path]) -> list[Path]:
    """Of the parts of one program, the part that loads the others must come first."""
    if len(equals) == 1:
        return list(equals)
    named_by: dict[str, set[Path]] = {}
    for path in equals:
        for stem in _loaded_by(path):
            named_by.setdefault(stem, set()).add(path)

    def preference(path: Path) -> tuple[object, ...]:
        is_loaded = bool(named_by.get(path.stem, set()) - {path})
        return not _is_pl(path), is_loaded, len(path.parts), len(path.name), natural_order(path.as_posix())

    return sorted(equals, key=preference)


def _may_be_prolog(path: Path) -> bool:
    """A large file that is not named as Prolog is data or a log, and reading it would only take time."""
    if not _MAY_BE_PROLOG.fullmatch(path.name):
        return False
    return bool(_NAMED_AS_PROLOG.search(path.name)) or path.stat().st_size <= _LARGEST_TEXT


def _is_pl(path: Path) -> bool:
    return path.suffix.lower() == ".pl"


def _matches(shown: str, pattern: str) -> bool:
    """A pattern with a slash also names the folders that the file is in. Capitals do not count."""
    wanted = readable(pattern).casefold().removeprefix("./").split("/")
    parts = shown.casefold().split("/")[-len(wanted) :]
    return len(parts) == len(wanted) and all(
        part == one or fnmatch.fnmatchcase(part, one) for part, one in zip(parts, wanted)
    )


def _why_none(work: Work, files: Sequence[Path], handouts: Sequence[Path], pattern: str | None) -> str:
    if not files:
        return "nothing to mark: the submission is empty"
    if pattern is not None and not handouts:
        return f"nothing to mark: no file matches {pattern}; there is only {_listed(work, files)}"
    return f"nothing to mark: there is no Prolog file of the student's own, only {_listed(work, files)}"


def _listed(work: Work, paths: Sequence[Path]) -> str:
    names = sorted(map(work.shown, paths), key=natural_order)
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
