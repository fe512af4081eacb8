"""The files around one project: which it may load, which it may not, and which are put in its scratch folder."""

from __future__ import annotations

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from ...engine.sources import spelled
from ...engine.terms import Term
from ..records import Remark
from .scratch import Scratch


@dataclass
class Layout:
    """`handouts.py` fills one, and `prolog/checker/files.pl` acts on it whenever a file is loaded."""

    project: Path
    text: str | None = None  # loaded in place of the file's own content
    earlier: list[Path] = field(default_factory=list)  # further files of the student's, to load before it
    helpers: dict[str, Path] = field(default_factory=dict)  # the teacher's, by the path at which each is staged
    first: list[str] = field(default_factory=list)  # the helpers that are loaded before the project
    data: dict[str, Path] = field(default_factory=dict)  # the other files to stage
    spares: dict[str, Path] = field(default_factory=dict)  # pysolve's copies of helpers, by their stem
    copies: dict[str, Path] = field(default_factory=dict)  # the student's copies of helpers that the suite names
    modules: set[Path] = field(default_factory=set)  # those of the above that are modules
    solutions: set[str] = field(default_factory=set)  # the stems under which the suite loads the project
    suite: Path | None = None
    barred: dict[Path, str] = field(default_factory=dict)  # what the project may not load, and why
    readable: list[Path] = field(default_factory=list)  # the student's own files, for confinement
    hidden: list[Path] = field(default_factory=list)  # what confinement must cover, wherever it lies
    differing: set[str] = field(default_factory=set)  # the stems of helpers of which the student has another version
    notes: list[Remark] = field(default_factory=list)

    def stage(self, scratch: Scratch) -> list[Term]:
        """Copy the chosen files to the scratch folder, and describe everything as facts for `files.pl`."""
        facts = [
            Term("project", spelled(self.project)),
            Term("home", spelled(self.project.parent)),
            Term("scratch", spelled(scratch.root)),
        ]
        for name, source in self.data.items():
            _copy(source, staged_path(name, scratch))
        sources = [("helper", name, source) for name, source in self.helpers.items()]
        sources += [("spare", f"../spare/{stem}.pl", source) for stem, source in self.spares.items()]
        for kind, name, source in sources:
            target = staged_path(name, scratch)
            _copy(source, target)
            facts.append(Term(kind, spelled(target.stem), spelled(target)))
            if source in self.modules:
                facts.append(Term("module_file", spelled(target)))
        facts += [Term("copy", spelled(stem), spelled(path)) for stem, path in self.copies.items()]
        facts += [Term("module_file", spelled(path)) for path in self.copies.values() if path in self.modules]
        facts += [Term("solution", spelled(stem)) for stem in sorted(self.solutions)]
        facts += [Term("barred", spelled(path), why) for path, why in self.barred.items()]
        if self.suite:
            facts += [Term("suite", spelled(name)) for name in (self.suite, self.suite.stem)]
        return facts


def staged_path(name: str, scratch: Scratch) -> Path:
    """Where a file is staged: at its path from the folder that goals run in, if that stays in the scratch folder."""
    target = (scratch.work / name).resolve()
    return target if scratch.root in target.parents else scratch.work / Path(name).name


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
