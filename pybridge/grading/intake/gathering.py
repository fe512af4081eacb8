"""Copying one student's work to a folder that holds nothing else, with their archives unpacked."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...decoding import decode
from . import archives
from .archives import Allowance, Refused
from .names import is_clutter, readable
from .students import Entry, Student

_TYPED_TEXT_FILE = "online text.txt"
_LONGEST_TYPED_TEXT = 2**21


@dataclass
class Work:
    """All that one student handed in."""

    home: Path
    refusals: list[str] = field(default_factory=list)  # what is not in `home`, and why
    typed: Path | None = None  # the file in `home` that holds what they typed in
    is_late: bool = False

    def files(self) -> list[Path]:
        found = (Path(folder, name) for folder, _, names in os.walk(self.home) for name in names)
        return sorted(path for path in found if not path.is_symlink())

    def links(self) -> list[Path]:
        """The other names by which their files may be loaded."""
        return [path for path in self.home.rglob("*") if path.is_symlink() and path.is_file()]

    def shown(self, path: Path) -> str:
        """The name of a file as the student knows it."""
        return readable(path.relative_to(self.home).as_posix())


def gather(student: Student, home: Path) -> Work:
    """Fill the new folder `home`. What cannot be opened safely is left out, with a reason."""
    home.mkdir()
    gatherer = _Gatherer(Work(home, is_late=any(entry.parts.get("late") for entry in student.entries)), Allowance())
    for entry in student.entries:
        if not entry.is_typed_text:
            gatherer.take(entry)
    gatherer.open_archives()
    for entry in student.entries:
        if entry.is_typed_text:
            gatherer.take_typed_text(entry)
    return gatherer.work


class _Gatherer:
    def __init__(self, work: Work, allowance: Allowance) -> None:
        self.work = work
        self._allowance = allowance
        self._links: list[tuple[Path, Path]] = []

    def take(self, entry: Entry) -> None:
        copy = self.work.home.joinpath(*entry.place)
        with self._noting_refusal(entry.file_name):
            if entry.path is None:
                self._extract(entry)
            elif entry.is_folder and not entry.path.is_symlink():
                self._copy_folder(entry.path, copy)
            else:
                _copy_file(entry.path, copy)
        # Canvas numbers a file that was sent again. Other files still load it by its own name.
        if "late" in entry.parts and (stem := re.sub(r"-[0-9]+$", "", copy.stem)) not in ("", copy.stem):
            self._links.append((copy.with_stem(stem), copy))

    def open_archives(self) -> None:
        """Put a folder of the same name in the place of each archive, and then of each archive that it held."""
        for depth in range(1, archives.MOST_NESTED_ARCHIVES + 2):
            for path in self.work.files():
                if archives.ARCHIVE_SUFFIX.search(path.name):
                    self._open_archive(path, depth)
        # Links are made last, so that nothing is ever written through one.
        for link, target in self._links:
            with contextlib.suppress(OSError):  # Windows may not allow links
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.relpath(target, link.parent))

    def take_typed_text(self, entry: Entry) -> None:
        """The text comes as HTML. As plain text it can be marked, if that is where the code is."""
        inner = _Gatherer(Work(self.work.home.with_name(f"{self.work.home.name}-typed")), self._allowance)
        inner.take(entry)
        for path in inner.work.files():
            if path.suffix.lower() in (".html", ".htm", ".txt", "") and path.stat().st_size <= _LONGEST_TYPED_TEXT:
                self.work.typed = archives.new_file(self.work.home / _TYPED_TEXT_FILE)
                self.work.typed.write_text(_plain_text(decode(path.read_bytes())), encoding="utf-8")
                break
        self.work.refusals += inner.work.refusals
        shutil.rmtree(inner.work.home, ignore_errors=True)

    def _extract(self, entry: Entry) -> None:
        members = [member._replace(parts=entry.place + member.parts[1:]) for member in entry.members]
        before = set(self.work.files())
        try:
            archives.extract(members, self.work.home, self._allowance)
        except BaseException:  # a damaged entry may be half written, and must not be marked like that
            for path in set(self.work.files()) - before:
                path.unlink()
            raise

    def _copy_folder(self, top: Path, new_top: Path) -> None:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            with self._noting_refusal(readable(folder.relative_to(top.parent).as_posix())):
                if len(folder.relative_to(top).parts) >= archives.MOST_NESTED_FOLDERS:
                    raise Refused(f"it lies more than {archives.MOST_NESTED_FOLDERS} folders deep")
                for path in sorted(folder.iterdir()):
                    if is_clutter(path.name):
                        continue
                    if path.is_symlink() or not path.is_dir():
                        self._copy_from_folder(path, top, new_top)
                    else:
                        waiting.append(path)

    def _copy_from_folder(self, path: Path, top: Path, new_top: Path) -> None:
        copy = new_top / path.relative_to(top)
        with self._noting_refusal(self.work.shown(copy)):
            if not path.is_symlink():
                _copy_file(path, copy)
            elif (target := Path(os.path.realpath(path))).is_relative_to(top):
                self._links.append((copy, new_top / target.relative_to(top)))
            else:
                raise Refused("it is a link that leads out of the student's folder")

    def _open_archive(self, path: Path, depth: int) -> None:
        packed = path.replace(self.work.home.with_name(f"{self.work.home.name}-archive"))
        with self._noting_refusal(self.work.shown(path)):
            try:
                if depth > archives.MOST_NESTED_ARCHIVES:
                    raise Refused(f"archives are nested more than {archives.MOST_NESTED_ARCHIVES} deep")
                archives.unpack(packed, path, self._allowance)
            except Refused:
                shutil.rmtree(path, ignore_errors=True)
                raise
            finally:
                packed.unlink()

    @contextlib.contextmanager
    def _noting_refusal(self, name: str) -> Iterator[None]:
        try:
            with archives.refusing_faults():
                yield
        except Refused as refusal:
            self.work.refusals.append(f"{name} was refused: {refusal}")


def _copy_file(path: Path, copy: Path) -> None:
    if path.is_symlink():
        raise Refused("it is a link, and links are not followed")
    if not path.is_file():
        raise Refused("it is not an ordinary file")
    if path.stat().st_size > archives.MOST_BYTES:
        raise Refused(f"it is larger than {archives.MOST_MEGABYTES} MB")
    shutil.copyfile(path, archives.new_file(copy))


def _plain_text(html: str) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for element in page.find_all(["br", "p", "div", "pre", "li"]):
        element.append("\n")
    return page.get_text().replace("\xa0", " ")
