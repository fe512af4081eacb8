"""Which of a student's files is their project."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...source.files import has_tests, read_text
from ...source.outline import Indicator, Outline, outline
from ..planning.plan import Plan
from ..planning.roles import files_loaded
from ..records import Remark, clipped
from ..suites.listed import named
from ..workspace.table import Role
from .gathering import Work
from .names import natural_order, readable

# Students also save Prolog as `project.pl.txt`, `project.pro`, `project.pl (1)` or plain `project`.
_MAY_BE_PROLOG = re.compile(r".*\.(pl|pro|prolog|swi|txt|text)( ?\(\d+\))?[ .]*|[^.]*", re.IGNORECASE | re.DOTALL)
_NAMED_AS_PROLOG = re.compile(r"\.(pl|pro|prolog|swi)\b", re.IGNORECASE)
_MOST_REFUSALS = 8
_LARGEST_TEXT = 2**20


def choose(work: Work, plan: Plan, patterns: Sequence[str] = ()) -> tuple[list[Path], list[Remark]]:
    """The project, then any files that further patterns name, and notes. Or else no file, and errors that say why."""
    remarks = [Remark("refused", clipped(refusal, 400)) for refusal in work.refusals[:_MOST_REFUSALS]]
    if len(work.refusals) > _MOST_REFUSALS:
        remarks.append(Remark("refused", f"and {len(work.refusals) - _MOST_REFUSALS} more were refused"))
    files = work.files()
    matching = [[path for path in files if _matches(work.shown(path), pattern)] for pattern in patterns]
    read = {*filter(_may_be_prolog, [*files, *work.links()])}.union(*matching)
    program = _Program({path: outline(read_text(path)) for path in sorted(read)}, plan)
    # A file that is not named as Prolog is a project only if it proves to be one.
    possible = [one for one in files if one in read and (program.written([one]) or _NAMED_AS_PROLOG.search(one.name))]
    candidates = [path for path in (matching[0] if patterns else possible) if not is_handout(path, plan)]
    if program.written([path for path in candidates if path != work.typed]):
        candidates = [path for path in candidates if path != work.typed]
    if not candidates:
        unmatched = patterns[0] if patterns and not matching[0] else None
        return [], remarks or [Remark("file", _why_none(work, files, unmatched))]

    project, *equals = program.best(candidates)
    parts = [path for path in files if path != project and any(path in more for more in matching[1:])]
    used = [*files_loaded(project, program.outlines), *parts, *program.expected]
    left = [
        path for path in possible if program.written([path]) and not program.written([path]) & program.written(used)
    ]
    notes = []
    if rivals := [path for path in equals if path not in used + left or path.name == project.name]:
        verb = "defines" if len(rivals) == 1 else "define"
        notes.append(
            f"{work.shown(project)} was marked; {_listed(work, rivals)} {verb} as many of the tested predicates"
        )
    if left:
        notes.append(f"{work.shown(project)} does not load {_listed(work, left)}; a second --file adds a file")
    if project == work.typed:
        notes.append("no file defines a tested predicate, so the text that was typed in was marked")
    remarks += [Remark("choice", note) for note in notes] + [Remark("late", "it was handed in late")] * work.is_late
    return [project, *parts], remarks


class _Program:
    """A student's Prolog files. The `expected` ones are those that the suite loads by name."""

    def __init__(self, outlines: Mapping[Path, Outline], plan: Plan) -> None:
        self.outlines, self._table = outlines, plan.setting.files
        self.expected = [path for name in self._table.suite_loads for path in _meant_by(name, list(outlines))]

    def written(self, files: Sequence[Path], stubs: bool = False) -> frozenset[Indicator]:
        """The tested predicates that these files define."""
        found = [self.outlines[path] for path in files]
        return self._table.wanted & {one for each in found for one in each.defined if stubs or one not in each.stubs}

    def best(self, candidates: Sequence[Path]) -> list[Path]:
        """Those that define or load most of the tested predicates, and among equals define most, in order."""
        # A file that the suite loads by name is the one that a course would mark, and not another version of it.
        taken = self.written([path for path in candidates if path in self.expected])
        candidates = [path for path in candidates if path in self.expected or not self.written([path]) & taken]
        loaded = {path: files_loaded(path, self.outlines) for path in candidates}
        counts = {
            path: [len(self.written(files, stubs)) for files in (loaded[path], [path]) for stubs in (False, True)]
            for path in candidates
        }
        most = max(counts.values())
        best = [path for path in candidates if counts[path] == most]
        parts = {part for path in best for part in loaded[path][1:]}

        def preference(path: Path) -> tuple[object, ...]:
            is_usual = path in self.expected or path.stem in self._table.project_names
            nearest = len(path.parts), len(path.name), natural_order(path.as_posix())
            return path.suffix.lower() != ".pl", not is_usual, path in parts, nearest

        return sorted(best, key=preference)


def _meant_by(name: str, files: Sequence[Path]) -> list[Path]:
    """The files that a load of this name could mean: those in the folder that it names, or else in any."""
    namesakes = [path for path in files if Path(name).name in (path.name, path.stem) and path.suffix == ".pl"]
    return [path for path in namesakes if path.parent.name == Path(name).parent.name] or namesakes


def is_handout(path: Path, plan: Plan) -> bool:
    """Whether a file among the students' work is a copy of some tests or of a hand-out, and no more than that."""
    table, text = plan.setting.files, read_text(path)
    namesake = table.find(path.name) or table.spares.get(path.stem.lower())
    is_copy = namesake and namesake.role is Role.HANDOUT
    is_suite = has_tests(text) or plan.course.suite_names.fullmatch(path.stem)
    return bool(is_copy or is_suite) and table.wanted.isdisjoint(outline(text).defined)


def _may_be_prolog(path: Path) -> bool:
    """A large file that is not named as Prolog is data or a log, and reading it would only take time."""
    if not _MAY_BE_PROLOG.fullmatch(path.name):
        return False
    return bool(_NAMED_AS_PROLOG.search(path.name)) or path.stat().st_size <= _LARGEST_TEXT


def _matches(shown: str, pattern: str) -> bool:
    """A pattern with a slash also names the folders that the file is in. Capitals do not count."""
    wanted = readable(pattern).casefold().removeprefix("./").split("/")
    parts = shown.casefold().split("/")[-len(wanted) :]
    return len(parts) == len(wanted) and all(
        part == one or fnmatch.fnmatchcase(part, one) for part, one in zip(parts, wanted)
    )


def _why_none(work: Work, files: Sequence[Path], unmatched: str | None) -> str:
    if not files:
        return "nothing to mark: the submission is empty"
    if unmatched is not None:
        return f"nothing to mark: no file matches {unmatched}; there is only {_listed(work, files)}"
    return f"nothing to mark: there is no Prolog file of the student's own, only {_listed(work, files)}"


def _listed(work: Work, paths: Sequence[Path]) -> str:
    return named(sorted(map(work.shown, paths), key=natural_order))
