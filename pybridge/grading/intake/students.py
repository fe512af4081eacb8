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
# The entries of Moodle's default team have no number.
_MOODLE_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>[0-9]+))?_assignsubmission_(?P<plugin>[a-z0-9]+)_?(?P<file>.*)", re.DOTALL
)
_CANVAS_ENTRY = re.compile(
    r"(?P<name>[^_]+)_(?P<late>LATE_)?(?P<number>[0-9]+)_(?:(?P<plugin>text|link)\.html|[0-9]+_(?P<file>.+))", re.DOTALL
)
_FENIX_ENTRY = re.compile(r"[0-9]+(-ist[0-9]+)+")


@dataclass
class Entry:
    """A file or a folder at the top of the class. It is either at `path`, or among the `members` of the class's zip."""

    name: str
    is_folder: bool
    path: Path | None = None
    members: list[Member] = field(default_factory=list)  # their paths start with this entry's name
    parts: dict[str, str] = field(default_factory=dict)  # those of its name, if Moodle or Canvas made that

    @property
    def owner(self) -> str:
        """The student's name, which a classmate may have too."""
        if self.parts:
            return self.parts["name"].strip() or self.parts["number"] or self.name
        if self.is_folder:
            return self.name
        double_suffix = re.search(r"\.(tar\.\w+|pl\.txt)$", self.name, re.IGNORECASE)
        return self.name[: double_suffix.start()] if double_suffix else PurePath(self.name).stem

    @property
    def file_name(self) -> str:
        """What the student called it. A flat download puts a prefix before that."""
        file = self.parts.get("file") or self.name
        return self.parts["plugin"] + file if self.parts and file.startswith(".") else file  # `..._onlinetext.html`

    @property
    def place(self) -> tuple[str, ...]:
        """Its path among the student's work. That is empty for a folder that is the whole of it."""
        return () if self.is_folder and self.file_name == self.name else (self.file_name,)

    @property
    def is_typed_text(self) -> bool:
        return self.parts.get("plugin") in ("onlinetext", "text")


@dataclass
class Student:
    name: str  # no other student has it
    participant: int | None  # their number in Moodle or Canvas
    entries: list[Entry]

    @property
    def owner(self) -> str:
        return self.entries[0].owner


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


def moodle_layout(students: Sequence[Student]) -> str:
    """What stands between `assignsubmission_file` and a file's name in a download. Empty if it is not Moodle's."""
    entries = [entry for student in students for entry in student.entries if student.participant is not None]
    entry = next((entry for entry in entries if _MOODLE_ENTRY.fullmatch(entry.name)), None)
    if entry is None:
        return ""
    return "_" if entry.parts.get("file") else "_/" if entry.name.endswith("_") else "/"


def select(students: Sequence[Student], names: Iterable[str]) -> list[Student]:
    """The students with these names. Where none has a name exactly, capitals and accents do not count."""
    chosen = set()
    for name in map(readable, names):
        found = [student.name for student in students if student.name == name] or [
            student.name
            for student in students
            if folded(name) in (folded(student.name), folded(student.owner))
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
    if len(harmless) == 1 and harmless[0].is_folder and not _is_a_students(harmless[0].name):
        [wrapper] = harmless
        inside = _top_entries(member._replace(parts=member.parts[1:]) for member in wrapper.members)
        return inside + [entry for entry in entries if entry is not wrapper]
    return entries


def _is_a_students(name: str) -> bool:
    return bool(_MOODLE_ENTRY.fullmatch(name) or _FENIX_ENTRY.fullmatch(name))


def _top_entries(members: Iterable[Member]) -> list[Entry]:
    entries: dict[tuple[str, bool], Entry] = {}
    for member in members:
        if member.parts and not is_clutter(member.parts[0]):
            key = member.parts[0], member.is_folder or len(member.parts) > 1
            entries.setdefault(key, Entry(*key)).members.append(member)
    return list(entries.values())


def _students(entries: Sequence[Entry]) -> list[Student]:
    form = _CANVAS_ENTRY if _is_from_canvas(entries) else _MOODLE_ENTRY
    by_key: dict[object, Student] = {}
    for index, entry in enumerate(entries):
        entry.parts = found.groupdict("") if (found := form.fullmatch(entry.name)) else {}
        participant = int(entry.parts["number"]) if entry.parts.get("number") else None
        key = (entry.parts["number"] or entry.owner) if entry.parts else index
        by_key.setdefault(key, Student(entry.owner, participant, [])).entries.append(entry)
    students = list(by_key.values())
    _tell_apart(students)
    return students


def _is_from_canvas(entries: Sequence[Entry]) -> bool:
    """Files such as `lab_1_100_ana.pl` have that form too. In Canvas there are several numbers, with one name each."""
    found = [match for entry in entries if (match := _CANVAS_ENTRY.fullmatch(entry.name)) and not entry.is_folder]
    people, numbers = {match.group("name", "number") for match in found}, {match["number"] for match in found}
    names = {name for name, _ in people}
    return 2 * len(found) > len(entries) and len(people) == len(numbers) and (len(names) > 1 or len(found) == 1)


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
