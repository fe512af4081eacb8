"""Starting a Prolog worker inside bubblewrap, where it sees only the files that it needs."""

from __future__ import annotations

import _ctypes
import contextlib
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine import worker
from ...engine.errors import PrologNotFound
from ...engine.installation import cache_folder, find_installation
from ...engine.link import Launcher, pyswip_folder
from ...paths import PROLOG
from .scratch import Scratch

# No network, no other process in sight, no privileges, no terminal, and no life beyond ours.
_POLICY = ("--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent")
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_KEPT_VARIABLES = ("SWI_HOME_DIR", "LIBSWIPL_PATH", "LC_ALL", "LD_LIBRARY_PATH")
_APPARMOR = "kernel.apparmor_restrict_unprivileged_userns"
INSTEAD = "pass --no-confine to run the code with your own permissions"


class Confinement(NamedTuple):
    """One serves a whole run. Make it with `set_up_confinement`."""

    program: str
    needed: tuple[Path, ...]  # what a worker cannot start without
    cache: Path  # what a worker sees in place of pysolve's cache

    def launcher(self, scratch: Scratch, readable: Iterable[Path], hidden: Iterable[Path]) -> Launcher:
        """The worker may write in `scratch` and read `readable`. `hidden` is covered if it lies in either."""
        # /dev comes first, since the scratch folder or the project may lie in /dev/shm.
        mounts = ["--proc", "/proc", "--dev", "/dev", *_mounts([*self.needed, *readable], [*_packages(), *hidden])]
        if cache := cache_folder():
            mounts += ["--ro-bind", str(self.cache), str(cache)]
        mounts += ["--bind", str(scratch.root), str(scratch.root), "--chdir", str(scratch.work)]
        mounts += ["--remount-ro", "/dev", "--remount-ro", "/"]

        def launch(command: list[str], environment: dict[str, str]) -> tuple[list[str], dict[str, str]]:
            kept = {name: environment[name] for name in _KEPT_VARIABLES if name in environment}
            own = dict.fromkeys(("HOME", "TMP", "TMPDIR"), str(scratch.temporary))
            confined = [self.program, *_POLICY, *mounts, "--", os.path.realpath(command[0]), *command[1:]]
            return confined, {**kept, **own, "PATH": "/usr/bin:/bin"}

        return launch


def set_up_confinement(folder: Path) -> Confinement:
    """Raises `PrologNotFound` where bubblewrap cannot be used.

    Workers start faster from the compiled files of the cache. Those are copied to the empty `folder`, but for
    the ones that were compiled from the course's model answer.
    """
    program, cache = _bubblewrap(), cache_folder()
    models = tuple(f"{file.name}-" for file in (PROLOG / "course").glob("*.pl"))
    for file in cache.glob("*.qlf*") if cache else ():
        if not file.name.startswith(models):
            with contextlib.suppress(OSError):  # another process may be writing it
                shutil.copyfile(file, folder / file.name)
    return Confinement(program, tuple(_needed()), folder)


def _bubblewrap() -> str:
    if sys.platform != "linux":
        raise PrologNotFound(f"confinement needs Linux and bubblewrap. Use a Linux machine, or {INSTEAD}")
    program = shutil.which("bwrap")
    if program is None:
        raise PrologNotFound(f"confinement needs bubblewrap. Run sudo apt-get install bubblewrap, or {INSTEAD}")
    command = [program, *_POLICY, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"]
    trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if trial.returncode:
        cause = " ".join(trial.stderr.split()) or f"status {trial.returncode}"
        remedy = f"Allow it user namespaces (on Ubuntu 24.04: sudo sysctl -w {_APPARMOR}=0)"
        raise PrologNotFound(f"confinement failed: bubblewrap says {cause}. {remedy}, or {INSTEAD}")
    return program


def _needed() -> list[Path]:
    """The system's libraries, Python, SWI-Prolog, and the parts of pysolve that a worker runs."""
    home, library = find_installation()
    python, ctypes_module = Path(os.path.realpath(sys.executable)), getattr(_ctypes, "__file__", None)
    return [
        *map(Path, _SYSTEM),
        python,
        python.parent.parent / "pyvenv.cfg",
        *(Path(sys.base_prefix, name) for name in ("lib", "lib64")),
        home,
        library.parent,
        *_libraries([python, library, *home.glob("lib/**/*.so"), *map(Path, filter(None, [ctypes_module]))]),
        Path(pyswip_folder()),
        Path(worker.__file__).parent,
        PROLOG / "bridge",
        PROLOG / "checker",
        PROLOG / "why",
    ]


def _libraries(programs: Sequence[Path]) -> set[Path]:
    """The shared libraries that these need. Homebrew, Nix and conda keep each under a prefix of its own."""
    # ldd is slow, and the programs of the system need only its own libraries.
    others = _outside_system(programs)
    if not others or not shutil.which("ldd"):
        return set()
    listing = subprocess.run(["ldd", *others], capture_output=True).stdout
    return _outside_system(Path(os.fsdecode(name)) for name in re.findall(rb"\s(/.*?) \(0x", listing))


def _outside_system(paths: Iterable[Path]) -> set[Path]:
    return {path for path in paths if not any(map(path.is_relative_to, _SYSTEM))}


def _packages() -> list[Path]:
    """The places where Python packages lie, since any copy of pysolve holds a model answer."""
    return [PROLOG, *map(Path, site.getsitepackages([sys.prefix, sys.base_prefix, "/usr", "/usr/local"]))]


def _mounts(readable: Sequence[Path], hidden: Sequence[Path]) -> list[str]:
    """Arguments for bubblewrap. A later mount covers an earlier one, so the shallowest come first."""

    def is_link_in_sight(path: Path) -> bool:
        nearest = next((folder for folder in path.parents if folder in readable or folder in hidden), None)
        return path.is_symlink() and nearest in readable and nearest not in hidden

    # Nothing can be mounted on a link. One that is there already needs only its target.
    shown = {path.resolve() if is_link_in_sight(path) else path: path.resolve() for path in readable if path.exists()}
    steps = [(path, ["--ro-bind", str(real), str(path)]) for path, real in shown.items()]
    covers = []
    for secret in {path.resolve() for path in hidden if path.exists()}:
        # One folder may be seen under two names, as /lib and /usr/lib are.
        for place in {path / secret.relative_to(real) for path, real in shown.items() if real in secret.parents}:
            if secret.is_dir():
                steps.append((place, ["--tmpfs", str(place)]))
                covers.append(place)
            else:
                steps.append((place, ["--ro-bind", os.devnull, str(place)]))
    steps.sort(key=lambda step: len(step[0].parts))
    return [argument for _, arguments in steps for argument in arguments] + [
        argument for place in covers if place not in shown for argument in ("--remount-ro", str(place))
    ]
