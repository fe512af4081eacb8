"""One worker process, seen from outside: start it, talk to it, stop it."""

from __future__ import annotations

import codecs
import contextlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from typing import Any

from ..paths import PROLOG
from . import worker
from .errors import PrologNotFound, PrologResourceError
from .installation import cache_folder, find_installation, install_command
from .output import Sink, discard, forward
from .pipes import REPLY, STDERR, STDOUT, holds_data, open_pipes
from .terms import Term
from .worker import HEADER

# Takes the worker's command and environment, and gives the ones that really start it.
Launcher = Callable[[list[str], dict[str, str]], tuple[list[str], dict[str, str]]]

# Isolated, with no site-packages, and quiet: Python's warnings would pass for Prolog's output.
_PYTHON_OPTIONS = ("-I", "-S", "-Wignore")
_START_SECONDS = 60.0
_LONGEST_WAIT = 0.5
# How long a worker that is closed has for its at_halt and clean-up handlers.
QUIT_SECONDS = 5.0


# A message from the worker: its kind and its body.
Message = tuple[bytes, bytearray]


class WorkerGone(Exception):
    """The worker process has ended."""


class Link:
    """Not thread-safe, but for `kill`.

    Without a `folder` of its own, the worker works in Python's. A `graceful` one that is left to the garbage
    collector, or to the end of Python, is asked to halt before it is killed.
    """

    def __init__(
        self,
        stack_limit: int,
        memory_limit: int = 0,
        folder: str | None = None,
        launcher: Launcher | None = None,
        graceful: bool = False,
    ) -> None:
        python, environment, pyswip = _python(), _environment(), pyswip_folder()
        (requests_in, self._requests), (control_in, self._control) = os.pipe(), os.pipe()
        self._changes, changes_out = os.pipe()
        ours, theirs = zip(*(os.pipe() for _ in range(3)))
        self._pipes = open_pipes(list(ours))
        handles, passing = _passing([requests_in, theirs[REPLY], control_in, changes_out])
        arguments = [*handles, self._pipes.marker, pyswip, PROLOG / "bridge", cache_folder() or ""]
        command = [python, *_PYTHON_OPTIONS, worker.__file__, *map(str, [*arguments, stack_limit, memory_limit])]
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
            _release(None, self._pipes, self._requests, self._control, self._changes)
            raise PrologNotFound(f"the Prolog process could not be started: {error}") from None
        finally:
            for descriptor in (requests_in, control_in, changes_out, *theirs):
                os.close(descriptor)
        self._held = (self._pipes, self._requests, self._control, self._changes)
        self._close: weakref.finalize[..., Link] = weakref.finalize(self, _release, self._process, *self._held)
        self._decoders = {channel: codecs.getincrementaldecoder("utf-8")("replace") for channel in (STDOUT, STDERR)}
        self._received = bytearray()
        # Python needs many times a message's size to decode it, so a cap on the worker's memory caps that too.
        self._largest_message = memory_limit // 64 if memory_limit else 8 * stack_limit
        self._serial = 0
        self._token = b""
        self.pid = self._process.pid
        self.graceful = graceful
        self.follows_python = folder is None
        self.folder = current_folder()  # Python's folder, when the worker was last told
        # Once the worker is closed or disowned: whether it had reported a change. It does so with a byte on a pipe
        # of its own, which nobody reads, so neither Ctrl-C nor a fork can lose it.
        self.had_changes = True
        self.ready = False
        self.in_flight = False  # whether a message from the worker is due
        self.number = 0  # of its latest message
        self.depth = 0  # how many callbacks were waiting for their results then
        self.bytes_heard = 0  # in messages, since it started

    def wait_until_ready(self) -> None:
        printed: list[str] = []
        with contextlib.suppress(WorkerGone):
            self.ready = bool(self.receive(time.monotonic() + _START_SECONDS, lambda _, text: printed.append(text)))
        if not self.ready:
            lines = [line.strip() for line in "".join(printed).splitlines() if line.strip()]
            cause = lines[-1] if lines else "it gave no reason"
            raise PrologNotFound(f"SWI-Prolog did not start ({cause}). To install it: {install_command()}")
        if self.graceful:
            self._close.detach()
            self._close = weakref.finalize(self, _quit, self._process, *self._held)

    def send(self, kind: bytes, body: bytes = b"") -> None:
        self.in_flight = True
        self._serial += 1
        self._write(b"%b%010d%b\n" % (kind, self._serial, body))

    def receive(self, deadline: float | None, sink: Sink) -> Message | None:
        """The worker's next message, or None at the deadline. Output goes to `sink` meanwhile."""
        received = self._received
        while True:
            if len(received) >= HEADER.size:
                kind, number, depth, length = HEADER.unpack_from(received)
                if length > self._largest_message:
                    size = f"{self._largest_message // 2**20:,} MB"
                    raise PrologResourceError(
                        f"the answer is larger than {size}", Term("resource_error", "answer_size")
                    )
                if len(received) >= (end := HEADER.size + length):
                    body = received[HEADER.size : end]
                    del received[:end]
                    if kind == worker.BUSY:
                        continue
                    self.number, self.depth, self.in_flight = number, depth, False
                    return kind, body
            if not self._read(deadline, sink):
                return None

    def ask_to_repeat(self) -> None:
        """Ask the worker to send its latest message again, once it is not running a goal.

        Ctrl-C may strike between any two steps of Python, so a request may be half written, and bytes that were
        read may be lost. A random token marks the place in the stream from which both sides agree again.
        """
        self.check_open()
        self.in_flight = True
        self._token = os.urandom(8).hex().encode()
        self._write(b"%b%b%010d%b\n" % (worker.CANCEL, worker.SYNC, 0, self._token))

    def receive_repeat(self, deadline: float) -> Message | None:
        """The message that `ask_to_repeat` asked for, or None at the deadline."""
        received = self._received
        while self._token:
            if (start := received.find(self._token)) >= 0:
                del received[: start + len(self._token)]
                self._token = b""
                break
            del received[: -len(self._token)]
            if not self._read(deadline, discard):
                return None
        return self.receive(deadline, discard)

    def check_open(self) -> None:
        """Raise if the pipes are closed: their numbers may belong to other files by now."""
        if not self._close.alive:
            raise WorkerGone

    def interrupt(self) -> None:
        """Ask the worker to abandon the last request."""
        with contextlib.suppress(OSError):
            os.write(self._control, b"%010d" % self._serial)

    def _write(self, line: bytes) -> None:
        try:
            written = os.write(self._requests, line)
            while written < len(line):
                written += os.write(self._requests, memoryview(line)[written:])
        except OSError as error:
            if error.errno is None:  # raised by a signal handler, as a TimeoutError may be
                raise
            raise WorkerGone from None

    def _read(self, deadline: float | None, sink: Sink) -> bool:
        """Take what the worker has sent, or wait a little for it. False once the deadline has passed."""
        wait = _LONGEST_WAIT if deadline is None else min(_LONGEST_WAIT, deadline - time.monotonic())
        if wait <= 0:
            return False
        chunks = self._pipes.read(wait)
        # A process that Prolog started may hold the pipe open after the worker has died.
        gone = not chunks and self._process.poll() is not None
        for channel, data in chunks:
            if channel == REPLY:
                self._received += data
                self.bytes_heard += len(data)
                gone = not data
            elif data:
                sink(channel, self._decoders[channel].decode(data))
        if gone:
            raise WorkerGone
        return True

    def kill(self) -> None:
        _kill(self._process)

    def close(self) -> int:
        """Stop the worker, and return its exit status."""
        if self._close.detach():
            try:
                _kill(self._process)
                self._process.wait()
                self.had_changes = holds_data(self._changes)
            finally:
                _release(self._process, *self._held)
        return self._process.returncode

    def disown(self) -> int:
        """In a forked child: let go of the worker, which belongs to the parent and so has no status here."""
        if self._close.detach():
            self._process.returncode = 0
            self.had_changes = holds_data(self._changes)
            _release(None, *self._held)
        return 0


def current_folder() -> str | None:
    """Python's working directory, or None if it has been removed."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def _quit(process: subprocess.Popen[bytes], pipes: Any, requests: int, *others: int) -> None:
    """The end of its requests tells the worker to halt. Show what it prints meanwhile."""
    os.close(requests)
    deadline = time.monotonic() + QUIT_SECONDS
    try:
        # Another thread may still be reading the pipes, and Python's own streams may be closed.
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            while process.returncode is None and time.monotonic() < deadline:
                chunks = pipes.read(0.05)
                for channel, data in chunks:
                    if data and channel != REPLY:
                        forward(channel, data.decode(errors="replace"))
                if (REPLY, b"") in chunks or (not chunks and process.poll() is not None):
                    break
    finally:
        _release(process, pipes, *others)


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


def _python() -> str:
    """The Python that runs the worker. A frozen program's `sys.executable` is that program itself."""
    if not getattr(sys, "frozen", False):
        return sys.executable
    python = shutil.which(os.environ.get("PYSOLVE_PYTHON", ""))
    if python is None or os.path.samefile(python, sys.executable):
        raise PrologNotFound(
            "a frozen program needs a Python to run Prolog in; set PYSOLVE_PYTHON to the path of Python 3.10 or later"
        )
    if not os.path.isfile(worker.__file__) or not os.path.isfile(os.path.join(pyswip_folder(), "core.py")):
        raise PrologNotFound(
            "this frozen program lacks the files that run Prolog; "
            "build it with --collect-all pybridge --collect-all pyswip"
        )
    return python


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
