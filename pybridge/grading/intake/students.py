"""Who is in a class, and which of its entries are each student's."""

from __future__ import annotations

import collections
import contextlib
import difflib
import os
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ..records import CheckError
from .archives import ARCHIVE_SUFFIX, ENCRYPTED, Member, Refused, refusing_faults, zip_members
from .names import folded, is_clutter, natural_order, readable

# The name ends at the first number that fits, so that a file's own name cannot pass for someone else's entry.
_MOODLE_ENTRY = re.compile(
    r"(?P<name>.*?)_(?P<participant>[0-9]+)_assignsubmission_(?P<plugin>[a-z0-9]+)_?(?P<file>.*)", re.DOTALL
)


@dataclass
class Entry:
    """A file or a folder at the top of the class. It is either at `path`, or among the `members` of the class's zip."""

    name: str
    is_folder: bool
    path: Path | None = None
    members: list[Member] = field(default_factory=list)  # their paths start with this entry's name

    @property
    def moodle(self) -> re.Match[str] | None:
        return _MOODLE_ENTRY.fullmatch(self.name)

    @property
    def owner(self) -> str:
        """The student's name, which a classmate may have too."""
        if self.moodle:
            return self.moodle["name"].strip() or self.moodle["participant"]
        if self.is_folder:
            return self.name
        double_suffix = re.search(r"\.(tar\.\w+|pl\.txt)$", self.name, re.IGNORECASE)
        return self.name[: double_suffix.start()] if double_suffix else PurePath(self.name).stem

    @property
    def file_name(self) -> str:
        """What the student called it. Moodle's flat layout puts a prefix before that."""
        if not self.moodle or not self.moodle["file"]:
            return self.name
        if self.moodle["file"].startswith("."):  # as in `..._onlinetext.html`
            return self.moodle["plugin"] + self.moodle["file"]
        return self.moodle["file"]

    @property
    def place(self) -> tuple[str, ...]:
        """Its path among the student's work. That is empty for a folder that is the whole of it."""
        return () if self.is_folder and self.file_name == self.name else (self.file_name,)

    @property
    def is_typed_text(self) -> bool:
        return bool(self.moodle and self.moodle["plugin"] == "onlinetext")


@dataclass
class Student:
    name: str  # no other student has it
    participant: int | None  # Moodle's number
    entries: list[Entry]


@contextlib.contextmanager
def open_class(path: Path, not_students: Collection[Path] = ()) -> Iterator[list[Student]]:
    """The students of a folder or a zip archive, in natural order. Their entries can be read until the block ends."""
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            entries = _folder_entries(path, not_students)
        else:
            members = list(zip_members(stack.enter_context(_open_zip(path))))
            if {member.danger for member in members if not member.is_folder} == {ENCRYPTED}:
                raise CheckError(f"{path}: {ENCRYPTED}; unpack it first")
            entries = _zip_entries(members)
        if not entries:
            raise CheckError(f"{path}: there is no student's work in it")
        yield sorted(_students(entries), key=lambda student: natural_order(student.name))


def listed_students(paths: Iterable[Path]) -> list[Student]:
    """A student for each file, folder or archive, in the order given."""
    entries = []
    for path in paths:
        if not path.exists():
            raise CheckError(f"{path}: No such file or directory")
        entries.append(Entry(readable(Path(os.path.abspath(path)).name), path.is_dir(), path.resolve()))
    return _students(entries)


def select(students: Sequence[Student], names: Iterable[str]) -> list[Student]:
    """The students with these names. Where none has a name exactly, capitals and accents do not count."""
    chosen = set()
    for name in map(readable, names):
        found = [student.name for student in students if student.name == name] or [
            student.name
            for student in students
            if folded(name) in (folded(student.name), folded(student.entries[0].owner))
            or (student.participant is not None and name == str(student.participant))
        ]
        if not found:
            nearest = difflib.get_close_matches(name, [student.name for student in students], n=1)
            raise CheckError(f"the class has no student {name}" + (f"; did you mean {nearest[0]}?" if nearest else ""))
        chosen.update(found)
    return [student for student in students if student.name in chosen]


def _folder_entries(folder: Path, not_students: Collection[Path]) -> list[Entry]:
    return [
        Entry(readable(path.name), path.is_dir(), path)
        for path in sorted(folder.resolve().iterdir())
        if not is_clutter(path.name) and path not in not_students
    ]


def _open_zip(path: Path) -> zipfile.ZipFile:
    if not path.exists():
        raise CheckError(f"{path}: No such file or directory")
    try:
        with refusing_faults():
            return zipfile.ZipFile(path)
    except Refused as refusal:
        if path.suffix.lower() == ".zip":
            raise CheckError(f"{path}: {refusal}") from None
        advice = "unpack it first" if ARCHIVE_SUFFIX.search(path.name) else "for one project, use pysolve check"
        raise CheckError(f"{path}: a class is a folder or a zip archive; {advice}") from None


def _zip_entries(members: Sequence[Member]) -> list[Entry]:
    entries = _top_entries(members)
    # A stray entry that is refused anyway must not make the whole class look like one student.
    harmless = [entry for entry in entries if not all(member.danger for member in entry.members)]
    if len(harmless) == 1 and harmless[0].is_folder and not harmless[0].moodle:
        [wrapper] = harmless
        inside = _top_entries(member._replace(parts=member.parts[1:]) for member in wrapper.members)
        return inside + [entry for entry in entries if entry is not wrapper]
    return entries


def _top_entries(members: Iterable[Member]) -> list[Entry]:
    entries: dict[tuple[str, bool], Entry] = {}
    for member in members:
        if member.parts and not is_clutter(member.parts[0]):
            key = member.parts[0], member.is_folder or len(member.parts) > 1
            entries.setdefault(key, Entry(*key)).members.append(member)
    return list(entries.values())


def _students(entries: Iterable[Entry]) -> list[Student]:
    students: list[Student] = []
    participants: dict[int, Student] = {}
    for entry in entries:
        participant = int(entry.moodle["participant"]) if entry.moodle else None
        if participant in participants:
            participants[participant].entries.append(entry)
            continue
        students.append(Student(entry.owner, participant, [entry]))
        if participant is not None:
            participants[participant] = students[-1]
    _tell_apart(students)
    return students


def _tell_apart(students: Sequence[Student]) -> None:
    """Equal names get their participant numbers, or else their suffixes, or else a count."""
    uses = collections.Counter(student.name for student in students)
    taken = {name for name, count in uses.items() if count == 1}
    for student in students:
        if uses[student.name] > 1:
            wanted = (
                student.entries[0].name if student.participant is None else f"{student.name} ({student.participant})"
            )
            student.name, copy = wanted, 1
            while student.name in taken:
                copy += 1
                student.name = f"{wanted} ({copy})"
            taken.add(student.name)
