"""Starting a Prolog worker inside bubblewrap, where it sees only the files that it needs."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from ...engine import worker
from ...engine.errors import PrologNotFound
from ...engine.installation import cache_folder, find_installation
from ...engine.link import Launcher, pyswip_folder
from ...paths import PROLOG
from .scratch import Scratch

# No network, no other process in sight, no privileges, no terminal, and no life beyond ours.
_POLICY = ("--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent")
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_KEPT_VARIABLES = ("SWI_HOME_DIR", "LIBSWIPL_PATH", "LC_ALL")


class Confinement(NamedTuple):
    """One serves a whole run. Make it with `set_up_confinement`."""

    program: str
    cache: Path  # what a worker sees in place of pysolve's cache

    def launcher(self, scratch: Scratch, readable: Iterable[Path], hidden: Iterable[Path]) -> Launcher:
        """The worker may write in `scratch` and read `readable`. `hidden` is covered if it lies in either."""
        mounts = _mounts([*_needed(), *readable], [*_packages(), *hidden])
        if cache := cache_folder():
            mounts += ["--ro-bind", str(self.cache), str(cache)]
        mounts += ["--bind", str(scratch.root), str(scratch.root), "--chdir", str(scratch.work)]
        mounts += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"]

        def launch(command: list[str], environment: dict[str, str]) -> tuple[list[str], dict[str, str]]:
            kept = {name: environment[name] for name in _KEPT_VARIABLES}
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
    return Confinement(program, folder)


def end_strays(launched: int) -> bool:
    """End everything that runs inside, if there is more than the worker. `launched` is bubblewrap's process."""
    try:
        # Bubblewrap's only child is the first process inside, and sees a /proc that lists them all.
        first = _first_inside(launched)
        if sum(name.isdigit() for name in os.listdir(f"/proc/{first.pid}/root/proc")) <= 2:
            return False
        # When the first process ends, the kernel ends the others before it reports that.
        first.kill()
        first.wait(10)
    except (OSError, IndexError, psutil.Error):
        pass
    return True


@functools.lru_cache(256)
def _first_inside(launched: int) -> psutil.Process:
    return psutil.Process(launched).children()[0]


def _bubblewrap() -> str:
    instead = "or pass --no-confine to run the students' code with your own permissions"
    if sys.platform != "linux":
        raise PrologNotFound(f"confinement needs Linux and bubblewrap. Use a Linux machine, {instead}")
    program = shutil.which("bwrap")
    if program is None:
        raise PrologNotFound(f"confinement needs bubblewrap. Install it (sudo apt-get install bubblewrap), {instead}")
    command = [program, *_POLICY, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"]
    trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if trial.returncode:
        cause = " ".join(trial.stderr.split()) or f"status {trial.returncode}"
        raise PrologNotFound(f"bubblewrap cannot confine here ({cause}). Allow it user namespaces, {instead}")
    return program


def _needed() -> list[Path]:
    """The system's libraries, Python, SWI-Prolog, and the parts of pysolve that a worker runs."""
    home, library = find_installation()
    python = Path(os.path.realpath(sys.executable))
    return [
        *map(Path, _SYSTEM),
        python,
        python.parent.parent / "pyvenv.cfg",
        *(Path(sys.base_prefix, name) for name in ("lib", "lib64")),
        home,
        library.parent,
        *(folder for folder in home.parents[:1] if folder.name == "lib"),  # conda keeps Prolog's libraries there
        Path(pyswip_folder()),
        Path(worker.__file__).parent,
        PROLOG / "bridge",
        PROLOG / "checker",
    ]


def _packages() -> list[Path]:
    """The places where Python packages lie, since any copy of pysolve holds a model answer."""
    return [PROLOG, *map(Path, site.getsitepackages([sys.prefix, sys.base_prefix, "/usr", "/usr/local"]))]


def _mounts(readable: Sequence[Path], hidden: Sequence[Path]) -> list[str]:
    """Arguments for bubblewrap. A later mount covers an earlier one, so the shallowest come first."""
    shown = {path: path.resolve() for path in readable if path.exists()}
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
