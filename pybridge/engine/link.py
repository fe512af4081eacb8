"""One worker process, seen from outside: start it, talk to it, stop it."""

from __future__ import annotations

import codecs
import contextlib
import importlib.util
import os
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from typing import Any

from ..paths import PROLOG
from . import worker
from .errors import PrologNotFound
from .installation import cache_folder, find_installation, install_command
from .pipes import REPLY, STDERR, STDOUT, open_pipes
from .worker import HEADER

# Takes STDOUT or STDERR, and text that Prolog printed there.
Sink = Callable[[int, str], None]
# Takes the worker's command and environment, and gives the ones that really start it.
Launcher = Callable[[list[str], dict[str, str]], tuple[list[str], dict[str, str]]]

# Isolated, with no site-packages, and quiet: Python's warnings would pass for Prolog's output.
_PYTHON = (sys.executable, "-I", "-S", "-Wignore")
_START_SECONDS = 60.0
_LONGEST_WAIT = 0.5


class WorkerGone(Exception):
    """The worker process has ended."""


class Link:
    """Not thread-safe, but for `kill`."""

    def __init__(
        self, stack_limit: int, memory_limit: int = 0, folder: str | None = None, launcher: Launcher | None = None
    ) -> None:
        environment, pyswip = _environment(), pyswip_folder()
        (requests_in, self._requests), (control_in, self._control) = os.pipe(), os.pipe()
        ours, theirs = zip(*(os.pipe() for _ in range(3)))
        self._pipes = open_pipes(list(ours))
        handles, passing = _passing([requests_in, theirs[REPLY], control_in])
        arguments = [*handles, self._pipes.marker, pyswip, PROLOG / "bridge", cache_folder() or ""]
        command = [*_PYTHON, worker.__file__, *map(str, [*arguments, stack_limit, memory_limit])]
        if launcher:
            command, environment = launcher(command, environment)
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=theirs[STDOUT],
                stderr=theirs[STDERR],
                cwd=folder,
                env=environment,
                **passing,
            )
        except OSError as error:
            _release(None, self._pipes, self._requests, self._control)
            raise PrologNotFound(f"the Prolog process could not be started: {error}") from None
        finally:
            for descriptor in (requests_in, control_in, *theirs):
                os.close(descriptor)
        self._close = weakref.finalize(self, _release, self._process, self._pipes, self._requests, self._control)
        self._decoders = {channel: codecs.getincrementaldecoder("utf-8")("replace") for channel in (STDOUT, STDERR)}
        self._received = bytearray()
        self._serial = 0
        self.pid = self._process.pid
        self.ready = False

    def wait_until_ready(self) -> None:
        printed: list[str] = []
        with contextlib.suppress(WorkerGone):
            self.ready = bool(self.receive(time.monotonic() + _START_SECONDS, lambda _, text: printed.append(text)))
        if not self.ready:
            lines = [line.strip() for line in "".join(printed).splitlines() if line.strip()]
            cause = lines[-1] if lines else "it gave no reason"
            raise PrologNotFound(f"SWI-Prolog did not start ({cause}). To install it: {install_command()}")

    def send(self, what: bytes, body: bytes = b"") -> None:
        self._serial = self._serial % 2_000_000_000 + 1
        message = memoryview(HEADER.pack(what, self._serial, len(body)) + body)
        try:
            while message:
                message = message[os.write(self._requests, message) :]
        except OSError:
            raise WorkerGone from None

    def receive(self, deadline: float | None, sink: Sink) -> tuple[bytes, bytearray] | None:
        """The reply to the last request, or None at the deadline. Output goes to `sink` meanwhile."""
        received = self._received
        while True:
            if len(received) >= HEADER.size:
                what, serial, length = HEADER.unpack_from(received)
                if serial != self._serial:
                    raise WorkerGone
                if len(received) >= HEADER.size + length:
                    self._received = bytearray()
                    del received[: HEADER.size]
                    return what, received
            wait = _LONGEST_WAIT if deadline is None else min(_LONGEST_WAIT, deadline - time.monotonic())
            if wait <= 0:
                return None
            chunks = self._pipes.read(wait)
            for channel, data in chunks:
                if channel == REPLY:
                    received += data
                elif data:
                    sink(channel, self._decoders[channel].decode(data))
            # A process that Prolog started may hold the pipe open after the worker has died.
            if (REPLY, b"") in chunks or (not chunks and self._process.poll() is not None):
                raise WorkerGone

    def interrupt(self) -> None:
        """Ask the worker to abandon the last request."""
        with contextlib.suppress(OSError):
            os.write(self._control, HEADER.pack(worker.CALL, self._serial, 0))

    def kill(self) -> None:
        _kill(self._process)

    def close(self) -> int:
        """Stop the worker, and return its exit status."""
        self._close()
        return self._process.returncode

    def disown(self) -> None:
        """In a forked child: let go of the worker, which belongs to the parent."""
        if self._close.detach():
            self._process.returncode = 0
            _release(None, self._pipes, self._requests, self._control)


def _release(process: subprocess.Popen[bytes] | None, pipes: Any, *descriptors: int) -> None:
    if process:
        _kill(process)
        process.wait()
    pipes.close()
    for descriptor in descriptors:
        os.close(descriptor)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()


def _passing(descriptors: list[int]) -> tuple[list[int], dict[str, Any]]:
    """What the worker calls these pipes, and the Popen options that pass them on and keep Ctrl-C away."""
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(descriptor) for descriptor in descriptors]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        return handles, {"startupinfo": startup, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return descriptors, {"pass_fds": descriptors, "start_new_session": True}


def _environment() -> dict[str, str]:
    home, library = find_installation()
    environment = {**os.environ, "SWI_HOME_DIR": str(home), "LIBSWIPL_PATH": str(library)}
    if sys.platform == "win32":
        environment["PATH"] = f"{library.parent};{environment.get('PATH', '')}"
    else:  # Prolog spells file names in the locale's encoding.
        environment["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    return environment


def pyswip_folder() -> str:
    spec = importlib.util.find_spec("pyswip")
    if spec is None or spec.origin is None:
        raise PrologNotFound("pyswip is not installed. Install it with: pip install pyswip")
    return os.path.dirname(spec.origin)
