"""Reading archives that nobody has checked: nothing is written outside a given folder, or past a limit."""

from __future__ import annotations

import contextlib
import errno
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .names import is_clutter, readable

# The first two limits are for all of one student's archives together.
MOST_MEGABYTES = 100
MOST_ENTRIES = 5000
MOST_NESTED_ARCHIVES = 4
MOST_NESTED_FOLDERS = 30
MOST_BYTES = MOST_MEGABYTES * 2**20

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar\.(gz|bz2|xz)|rar|7z)$", re.IGNORECASE)
ENCRYPTED = "it is encrypted with a password"

_MOST_NAMESAKES = 50
_TOO_LARGE = f"it unpacks to more than {MOST_MEGABYTES} MB"
_OTHER_FORMATS = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z"}
# These are faults of the marker's machine, which must stop the run and not cost a student their marks.
_MACHINE_FAULTS = ("ENOSPC", "EDQUOT", "EFBIG", "EMFILE", "ENFILE", "ENOMEM", "EIO", "EROFS")
_PASSWORD_FLAG, _UTF8_FLAG, _UNICODE_PATH_FIELD = 0x1, 0x800, 0x7075


class Refused(Exception):
    """Why some of a student's work is not opened. The message goes on from the name of that work and a colon."""


class Member(NamedTuple):
    """An entry of an archive."""

    parts: tuple[str, ...]  # its path, without any `..`
    is_folder: bool
    size: int
    danger: str  # why its archive must be refused, if it must
    read: Callable[[], Iterator[bytes]]


@dataclass
class Allowance:
    """What one student's archives may still unpack to."""

    size: int = MOST_BYTES
    entries: int = MOST_ENTRIES


def unpack(archive: Path, folder: Path, allowance: Allowance) -> None:
    """Unpack a zip or tar archive, whichever its content says that it is."""
    with refusing_faults():
        with archive.open("rb") as file:
            start = file.read(8)
        for signature, name in _OTHER_FORMATS.items():
            if start.startswith(signature):
                raise Refused(f"it is a {name} archive, and only zip and tar archives are opened")
        if start.startswith(b"PK"):
            with zipfile.ZipFile(archive) as zipped:
                extract(zip_members(zipped), folder, allowance)
        else:
            with tarfile.open(archive, encoding="utf-8", tarinfo=_TarEntry) as tarred:
                extract((_tar_member(tarred, entry) for entry in tarred), folder, allowance)


def extract(members: Iterable[Member], folder: Path, allowance: Allowance) -> None:
    """Write the members into `folder`, once all of them are known to be harmless and within the limits."""
    accepted: list[Member] = []
    size = 0
    for member in members:
        accepted.append(member)
        size += member.size
        if member.danger:
            raise Refused(member.danger)
        if len(member.parts) > MOST_NESTED_FOLDERS:
            raise Refused(f"its folders are more than {MOST_NESTED_FOLDERS} deep")
        if len(accepted) > allowance.entries:
            raise Refused(f"it holds more than {MOST_ENTRIES:,} files")
        if size > allowance.size:
            raise Refused(_TOO_LARGE)
    allowance.entries -= len(accepted)
    allowance.size -= size
    for member in accepted:
        if member.parts and not member.is_folder and not any(map(is_clutter, member.parts)):
            with new_file(folder.joinpath(*member.parts)).open("wb") as file:
                file.writelines(member.read())


def new_file(wanted: Path) -> Path:
    """Make the folder for a file, and give `wanted`, or a numbered name if something has that one already."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    path, copy = wanted, 1
    while path.exists() or path.is_symlink():
        copy += 1
        if copy > _MOST_NAMESAKES:
            raise Refused(f"it holds more than {_MOST_NAMESAKES} files with one name")
        path = wanted.with_name(f"{wanted.stem} ({copy}){wanted.suffix}")
    return path


@contextlib.contextmanager
def refusing_faults() -> Iterator[None]:
    """Turn what goes wrong because of a student's files into `Refused`."""
    try:
        yield
    except NotImplementedError:
        raise Refused("it is compressed by an unusual method, such as Deflate64") from None
    except Refused:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            if errno.errorcode.get(error.errno or 0) in _MACHINE_FAULTS:
                raise
            raise Refused(f"it cannot be read or copied ({error.strerror})") from None
        raise Refused("it is damaged, or is not really an archive") from None


def zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in archive.infolist():
        name = _zip_name(entry)
        danger = ""
        if stat.S_ISLNK(entry.external_attr >> 16):
            danger = f"{name} is a link"
        elif entry.flag_bits & _PASSWORD_FLAG:
            danger = ENCRYPTED
        yield _member(name, name.endswith(("/", "\\")), entry.file_size, danger, partial(_read_zip, archive, entry))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Without the flag for UTF-8, macOS and Linux write UTF-8 all the same, and Windows its DOS code page."""
    if entry.flag_bits & _UTF8_FLAG:
        return entry.orig_filename
    raw, fields = entry.orig_filename.encode("cp437"), entry.extra
    while len(fields) >= 4:  # some programs add the true name in a field of its own, after a checksum of the other
        kind, size = struct.unpack_from("<HH", fields)
        if kind == _UNICODE_PATH_FIELD and fields[4:9] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return fields[9 : 4 + size].decode(errors="replace")
        fields = fields[4 + size :]
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp850")  # it has the accented letters of cp437 in the same places, and more of them


def _read_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """zipfile stops at the size that the entry declares, so a false size cannot get past the limit."""
    with archive.open(entry) as file:
        assert isinstance(file, zipfile.ZipExtFile)
        step = 2**16
        if entry.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            # With these methods zipfile expands all that it reads at once, and a few bytes can become megabytes.
            step = file.MIN_READ_SIZE = 32
        yield from iter(partial(file.read1, step), b"")


class _TarEntry(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile reads a long name or an extended header into memory, however large that says it is."""
        if self.size > (MOST_BYTES if self.isfile() else 2**20):
            raise Refused(_TOO_LARGE)
        entry: tarfile.TarInfo = super()._proc_member(archive)  # type: ignore[misc]
        return entry


def _tar_member(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> Member:
    def read() -> Iterator[bytes]:
        file = archive.extractfile(entry)
        assert file is not None
        return iter(partial(file.read, 2**16), b"")

    name = readable(entry.name)
    danger = ""
    if entry.issym() or entry.islnk():
        danger = f"{name} is a link"
    elif not (entry.isfile() or entry.isdir()) or entry.size < 0:
        danger = f"{name} is not an ordinary file"
    return _member(name, entry.isdir(), entry.size, danger, read)


def _member(name: str, is_folder: bool, size: int, danger: str, read: Callable[[], Iterator[bytes]]) -> Member:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    # On Windows, a part that starts like `C:` would start a new path.
    if ".." in parts or name.startswith(("/", "\\")) or any(re.match("[A-Za-z]:", part) for part in parts):
        danger = f"the path {name} leads out of its folder"
    return Member(tuple(part for part in parts if part not in ("", ".", "..")), is_folder, size, danger, read)
