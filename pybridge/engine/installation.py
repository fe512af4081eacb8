"""Finding SWI-Prolog, and checking its paths before pyswip loads them: a wrong one aborts the process."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from .errors import PrologNotFound

OLDEST_VERSION = (9, 0, 0)
_USUAL_FOLDERS = (
    "/opt/homebrew/bin",
    # The bundle for macOS is swipl-win.app from version 10.1.8.
    *(
        os.path.expanduser(f"{folder}/{bundle}/Contents/MacOS")
        for folder in ("/Applications", "~/Applications")
        for bundle in ("SWI-Prolog.app", "swipl-win.app")
    ),
    os.path.expandvars(r"%ProgramFiles%\swipl\bin"),
)


class Installation(NamedTuple):
    home: Path
    library: Path


def find_installation() -> Installation:
    """The SWI-Prolog named by SWI_HOME_DIR and LIBSWIPL_PATH, or else the one that `swipl` runs."""
    get = os.environ.get
    return _find(get("SWI_HOME_DIR"), get("LIBSWIPL_PATH"), get("PATH", ""))


@functools.cache
def _find(home: str | None, library: str | None, search_path: str) -> Installation:
    if home and not _is_home(home):
        raise PrologNotFound(f"SWI_HOME_DIR is {home}, which is not an SWI-Prolog home; unset or correct it")
    if library and not os.path.isfile(library):
        raise PrologNotFound(f"LIBSWIPL_PATH is {library}, which is not a file; unset or correct it")
    if home and library:
        return Installation(Path(home), Path(library))
    folders = os.pathsep.join([search_path, os.path.dirname(sys.executable), *_USUAL_FOLDERS])
    program = shutil.which("swipl", path=folders)
    if program is None:
        raise PrologNotFound(f"SWI-Prolog was not found. Install it with: {install_command()}")
    found = _remembered(program)
    return Installation(Path(home or found.home), Path(library or found.library))


def _remembered(program: str) -> Installation:
    """What `_ask` said last time, while the program is the same file and the paths are still there."""
    folder, details = cache_folder(), os.stat(program)
    if folder is None:
        return _ask(program)
    note = folder / f"swipl-{details.st_ino}-{details.st_size}-{details.st_mtime_ns}.paths"
    with contextlib.suppress(OSError, ValueError):
        named, home, library = os.fsdecode(note.read_bytes()).split("\n")
        if named == program and _is_home(home) and os.path.isfile(library):
            return Installation(Path(home), Path(library))
    found = _ask(program)
    with contextlib.suppress(OSError):
        note.write_bytes(os.fsencode(f"{program}\n{found.home}\n{found.library}"))
    return found


def _is_home(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in ("boot.prc", "boot64.prc"))


def _ask(program: str) -> Installation:
    def unusable(cause: str) -> PrologNotFound:
        return PrologNotFound(f"{program} {cause}. Install SWI-Prolog with: {install_command()}")

    try:
        command = [program, "--dump-runtime-variables"]
        report = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=20)
        facts = dict(re.findall(r'^(\w+)="(.*)";$', report.stdout, re.MULTILINE))
        home, number = Path(facts["PLBASE"]), int(facts["PLVERSION"])
    except (OSError, subprocess.TimeoutExpired, KeyError, ValueError):
        raise unusable("does not run") from None
    version = (number // 10000, number // 100 % 100, number % 100)
    if version < OLDEST_VERSION:
        raise unusable(f"is version {'.'.join(map(str, version))}, and 9.0 or later is needed")
    if not _is_home(str(home)):
        raise PrologNotFound(
            f"{program} gives {home} as its home, which is not one; set SWI_HOME_DIR and LIBSWIPL_PATH"
        )
    libraries = [
        Path(facts.get("PLLIBSWIPL", "")),
        *Path(facts.get("PLLIBDIR", home)).glob("libswipl.[sd]*"),
        home / "bin" / "libswipl.dll",
        *home.parent.glob("Frameworks/libswipl*.dylib"),
    ]
    for library in libraries:
        if library.is_file():
            return Installation(home, library)
    raise unusable("has no shared library, which pyswip needs")


def install_command() -> str:
    """How to get SWI-Prolog on this system."""
    if sys.platform == "darwin":
        return "brew install swi-prolog"
    if sys.platform == "win32":
        return "winget install SWI-Prolog.SWI-Prolog"
    for marker, command in (
        ("/etc/debian_version", "sudo apt-get install swi-prolog-nox"),
        ("/etc/fedora-release", "sudo dnf install pl"),
        ("/etc/arch-release", "sudo pacman -S swi-prolog"),
    ):
        if os.path.exists(marker):
            return command
    return "conda install -c conda-forge swi-prolog"


def cache_folder() -> Path | None:
    """Where compiled Prolog is kept, or None when there is no such place. It is safe to delete."""
    import platformdirs

    usual = platformdirs.user_cache_dir("pysolve", appauthor=False)
    folder = Path(os.environ.get("PYSOLVE_CACHE_DIR") or usual).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder
