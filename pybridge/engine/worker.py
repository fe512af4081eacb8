"""The process that holds SWI-Prolog. `link.py` runs this file as a script and is its only client.

It imports nothing from pybridge, so that it starts quickly and without site-packages.
"""

from __future__ import annotations

import _thread
import os
import signal
import struct
import sys
import types
from collections.abc import Callable

# A request is one line: its kind, a serial number of SERIAL_WIDTH digits, and its text. AGAIN asks for another
# answer from the iterator that has just sent one. LATE_RESULT is a callback's result for a goal that has to stop.
# A line that ends in CANCEL was cut short by Ctrl-C, and is skipped.
CALL, AGAIN, RESULT, LATE_RESULT, FORK, BACK, SYNC = b"C", b"A", b"R", b"L", b"F", b"B", b"S"
SERIAL_WIDTH, CANCEL = 10, b"\0\n"
# A message from the worker is this header and then its body. The header holds the message's kind, its number,
# how many callbacks are waiting for their results, and the body's length.
HEADER = struct.Struct("<cIII")
DONE, CALLBACK, REFUSED, BUSY = b"D", b"K", b"X", b"W"

_CVT_STRING, _BUF_DISCARDABLE = 0x0002, 0
# A shorter request cannot hold a text that is nested too deep for Prolog's reader.
_LONG_REQUEST = 2000


class Engine:
    """SWI-Prolog, through its C interface. A term is an integer, which is its handle."""

    def __init__(self, pyswip_folder: str, options: list[str]) -> None:
        # `import pyswip` would start Prolog with the user's init.pl. Its core alone starts nothing.
        package = sys.modules["pyswip"] = types.ModuleType("pyswip")
        package.__path__ = [pyswip_folder]
        import pyswip.core as core  # it also passes on the names of ctypes

        self.core = core
        if not core.PL_initialise(len(options), options):
            raise SystemExit("SWI-Prolog did not initialise")
        # Prolog's signal handling lets an interrupt wake `sleep/1`, but its crash handler can hang.
        self._crash_action = core.create_string_buffer(256)  # room for any system's `struct sigaction`
        self._sigaction = core.CDLL(None).sigaction if os.name == "posix" else lambda *_: 0
        self._sigaction(signal.SIGSEGV, None, self._crash_action)
        for name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.SIG_DFL)
        if hasattr(signal, "SIGXFSZ"):  # a file that is too large is an error, like a full disk
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        # pyswip does not bind these two, which take a length and so do not stop at the first NUL. They are
        # called for every message, so they keep the GIL, and what they need is made in advance.
        library = core.PyDLL(core._lib._name, handle=core._lib._handle)
        self._get_text, self._unify_text = library.PL_get_nchars, library.PL_unify_chars
        self._get_text.argtypes = [core.term_t, core.c_void_p, core.c_void_p, core.c_uint]
        self._unify_text.argtypes = [core.term_t, core.c_int, core.c_size_t, core.c_char_p]
        self._length, self._text = core.c_size_t(), core.POINTER(core.c_char)()
        flags = _CVT_STRING | _BUF_DISCARDABLE | core.REP_UTF8
        self._get_text_arguments = (core.byref(self._length), core.byref(self._text), flags)
        self._predicates: list[object] = []  # Prolog holds only their addresses

    def guard_c_stack(self, guarded: bool) -> None:
        """Prolog's crash handler is also what turns an overflow of the C stack into an error."""
        if guarded:
            self._sigaction(signal.SIGSEGV, self._crash_action, None)
        else:
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)

    def define(self, name: str, arity: int, function: Callable[..., bool]) -> None:
        """Make a function a predicate of the module pybridge_worker."""
        core = self.core
        predicate = core.CFUNCTYPE(core.c_size_t, *[core.term_t] * arity)(function)
        self._predicates.append(predicate)
        core.PL_register_foreign_in_module("pybridge_worker", name, arity, predicate, core.PL_FA_NOTRACE)

    def call(self, module: str, name: str, *atoms: str, quietly: bool = False) -> bool:
        """Whether the predicate succeeds. An exception is printed, unless `quietly`."""
        core = self.core
        frame = core.PL_open_foreign_frame()
        terms = core.PL_new_term_refs(len(atoms) + 1)
        for index, atom in enumerate(atoms):
            core.PL_put_chars(terms + index, core.PL_ATOM | core.REP_UTF8, -1, atom.encode())
        flags = core.PL_Q_CATCH_EXCEPTION if quietly else core.PL_Q_NORMAL
        succeeded = core.PL_call_predicate(None, flags, core.PL_predicate(name, len(atoms), module), terms)
        core.PL_discard_foreign_frame(frame)
        return bool(succeeded)

    def get_string(self, term: int) -> bytes:
        if not self._get_text(term, *self._get_text_arguments):
            return b""
        return bytes(self._text[: self._length.value])

    def unify_string(self, term: int, text: bytes) -> bool:
        return bool(self._unify_text(term, self.core.PL_STRING | self.core.REP_UTF8, len(text), text))

    def interrupt(self) -> bool:
        """Called on a thread other than Prolog's own. False if the goal cannot stop until a library has loaded."""
        if self.core.PL_thread_attach_engine(None) <= 0:
            return True
        can_stop = self.call("pybridge_interrupts", "interrupt")
        self.core._lib.PL_thread_destroy_engine()
        return can_stop


class Worker:
    """The pipes to the session. Prolog runs the loop, in `prolog/bridge/server.pl`, and calls these methods."""

    engine: Engine

    def __init__(self, requests: int, replies: int, changes: int, marker: bytes) -> None:
        self.requests = os.fdopen(requests, "rb", buffering=1 << 16)
        self.unread = b""  # a request that `reply_and_go_on` has read and left
        self.replies = replies
        self.changes = changes
        self.marker = marker
        self.main_thread = _thread.get_ident()
        self.sending = _thread.allocate_lock()
        self.serial = b""  # of the request that Prolog is working on, if any
        self.interrupted_serial: bytes | None = None
        self.is_long = False  # whether the latest call, or the result of one of its callbacks, was
        self.depth = 0  # how many callbacks are waiting for their results
        self.number = 0  # of the latest message
        self.waiting_callback: bytes | None = None  # the latest message, if it was a callback
        self.child_control: int | None = None
        self.signal_back: int | None = None

    def attach(self, engine: Engine) -> None:
        self.engine = engine
        engine.define("receive", 1, self.receive)
        engine.define("reply", 1, self.reply)
        engine.define("reply_and_go_on", 1, self.reply_and_go_on)
        engine.define("callback", 1, self.callback)
        engine.define("interrupted", 0, lambda: self.serial == self.interrupted_serial)
        engine.define("changed", 0, lambda: os.write(self.changes, b"!") > 0)

    def run(self) -> None:
        self.hand_over(DONE)
        while True:
            self.engine.call("pybridge_server", "serve", quietly=True)
            self.depth = 0
            self.hand_over(REFUSED)

    def receive(self, term: int) -> bool:
        """Wait for a request that is meant for Prolog."""
        while line := self.unread or self.requests.readline():
            self.unread = b""
            if line.endswith(CANCEL):
                continue
            kind, serial, text = line[:1], line[1 : 1 + SERIAL_WIDTH], line[1 + SERIAL_WIDTH : -1]
            if kind == SYNC:
                self.repeat(text)
            elif kind == FORK:
                self.fork()
            elif kind == BACK and self.signal_back is not None:
                os.write(self.signal_back, BACK)
                os._exit(0)
            else:
                self.serial = serial
                if kind in (RESULT, LATE_RESULT):
                    self.depth -= 1
                if kind == LATE_RESULT:
                    self.interrupted_serial = serial
                is_long = len(text) > _LONG_REQUEST or (self.is_long and kind != CALL)
                if is_long != self.is_long:
                    self.is_long = is_long
                    self.engine.guard_c_stack(is_long)
                return self.engine.unify_string(term, text)
        return self.engine.unify_string(term, b"quit")

    def reply(self, term: int) -> bool:
        if self.serial:  # a request gets one reply
            self.hand_over(DONE, self.engine.get_string(term))
        return True

    def reply_and_go_on(self, term: int) -> bool:
        """Send an iterator's answer, and say whether the next request is for another. This saves parsing it."""
        self.reply(term)
        line = self.requests.readline()
        if line[:1] == AGAIN and not line.endswith(CANCEL):
            self.serial = line[1 : 1 + SERIAL_WIDTH]
            return True
        self.unread = line
        return False

    def callback(self, term: int) -> bool:
        if _thread.get_ident() != self.main_thread:
            return False
        self.depth += 1
        self.hand_over(CALLBACK, self.engine.get_string(term))
        return True

    def hand_over(self, kind: bytes, body: bytes = b"") -> None:
        """Send a message after which it is the session's turn."""
        self.serial = b""
        self.number = (self.number + 1) % 2**32
        self.waiting_callback = body if kind == CALLBACK else None
        self.send(kind, body)

    def repeat(self, token: bytes) -> None:
        """Tell a session that has lost its place where we are: after the token comes the latest message again."""
        self.send(SYNC, token)
        self.send(DONE if self.waiting_callback is None else CALLBACK, self.waiting_callback or b"")

    def send(self, kind: bytes, body: bytes = b"") -> None:
        with self.sending:
            if self.marker:
                os.write(1, self.marker)
                os.write(2, self.marker)
            message = HEADER.pack(kind, self.number, self.depth, len(body)) + body
            while message:
                message = message[os.write(self.replies, message) :]

    def watch(self, control: int) -> None:
        """Pass on interrupts. When the client is gone, end this process and all that it started."""
        while serial := os.read(control, SERIAL_WIDTH):
            if (child := self.child_control) is not None:
                os.write(child, serial)
                continue
            self.interrupted_serial = serial
            if serial == self.serial:
                # On a thread of its own, so that a stuck Prolog cannot hold up this loop.
                _thread.start_new_thread(self.interrupt, ())
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    def interrupt(self) -> None:
        if not self.engine.interrupt():
            self.send(BUSY)

    def fork(self) -> None:
        """Let a copy of this process serve until it is told to go back. If it dies, so does this one."""
        # Any thread but this one and the watcher might hold a lock that the copy needs.
        if sys.platform != "linux" or len(os.listdir("/proc/self/task")) > 2:
            self.hand_over(REFUSED)
            return
        control, child_control = os.pipe()
        back, signal_back = os.pipe()
        self.child_control = child_control
        if (child := os.fork()) == 0:
            os.close(child_control)
            os.close(back)
            self.child_control, self.signal_back = None, signal_back
            _thread.start_new_thread(self.watch, (control,))
            self.hand_over(DONE)
            return
        os.close(signal_back)
        if came_back := os.read(back, 1):
            self.child_control = None
            self.hand_over(DONE)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not came_back:
            os._exit(status if status >= 0 else 128 - status)
        for descriptor in (control, child_control, back):
            os.close(descriptor)


def _inherited(handle: str) -> int:
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(int(handle), os.O_BINARY)
    else:
        descriptor = int(handle)
    os.set_inheritable(descriptor, False)
    return descriptor


def _limit_memory(limit: int) -> None:
    if limit and sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, limit),
            (resource.RLIMIT_FSIZE, limit),
            (resource.RLIMIT_CORE, 0),
        ):
            current = resource.getrlimit(kind)[0]
            if current == resource.RLIM_INFINITY or most < current:
                resource.setrlimit(kind, (most, most))


def main() -> None:
    requests, replies, control, changes, marker, pyswip, bridge, cache, stack_limit, memory_limit = sys.argv[1:]
    worker = Worker(_inherited(requests), _inherited(replies), _inherited(changes), marker.encode())
    _thread.start_new_thread(worker.watch, (_inherited(control),))
    _limit_memory(int(memory_limit))
    options = ["pysolve", "-q", "--no-tty", "-f", "none", "--no-packs"]
    options += [f"--stack-limit={stack_limit}", f"--home={os.environ['SWI_HOME_DIR']}"]
    engine = Engine(pyswip, options)
    worker.attach(engine)
    started = (
        engine.call("pybridge_boot", "use_module", os.path.join(bridge, "cache.pl"))
        and (not cache or engine.call("pybridge_cache", "use_cache", cache))
        and engine.call("pybridge_boot", "use_module", os.path.join(bridge, "main.pl"))
        and engine.call("pybridge_server", "start")
    )
    if started:
        worker.run()
    os._exit(1)


if __name__ == "__main__":
    main()
