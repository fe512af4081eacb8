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

# Every message is this header (what, serial number, length) and then that many bytes.
HEADER = struct.Struct("<cII")
CALL, FORK, BACK, DONE, REFUSED = b"C", b"F", b"B", b"D", b"R"

_CVT_STRING, _BUF_DISCARDABLE = 0x0002, 0


class Engine:
    """SWI-Prolog, running `prolog/bridge/server.pl`."""

    def __init__(self, pyswip_folder: str, options: list[str]) -> None:
        # `import pyswip` would start Prolog with the user's init.pl. Its core alone starts nothing.
        package = sys.modules["pyswip"] = types.ModuleType("pyswip")
        package.__path__ = [pyswip_folder]
        # It imports these only to search for Prolog, which is found already. They would double its import time.
        for name in ("glob", "subprocess", "ctypes.util"):
            unused = sys.modules[name] = types.ModuleType(name)
            vars(unused).update(Popen=None, PIPE=None, find_library=None)
        import pyswip.core as core  # it also passes on the names of ctypes

        self.core = core
        if not core.PL_initialise(len(options), options):
            raise SystemExit("SWI-Prolog did not initialise")
        # Prolog's signal handling lets an interrupt wake `sleep/1`, but its crash handler can hang.
        for name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.SIG_DFL)
        if hasattr(signal, "SIGXFSZ"):  # a file that is too large is an error, like a full disk
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        self._serve = core.PL_predicate("serve", 3, "pybridge_server")
        self._flags = core.PL_Q_CATCH_EXCEPTION
        self._text_type = core.PL_STRING | core.REP_UTF8
        # pyswip binds only PL_get_chars, which stops at the first NUL.
        self._get_text = core._lib.PL_get_nchars
        self._get_text.argtypes = [core.term_t, core.c_void_p, core.c_void_p, core.c_uint]

    def call(self, module: str, name: str, *arguments: str | int) -> bool:
        core = self.core
        frame = core.PL_open_foreign_frame()
        terms = core.PL_new_term_refs(len(arguments) + 1)
        for index, argument in enumerate(arguments):
            if isinstance(argument, int):
                core.PL_put_integer(terms + index, argument)
            else:
                core.PL_put_chars(terms + index, core.PL_ATOM | core.REP_UTF8, -1, argument.encode())
        predicate = core.PL_predicate(name, len(arguments), module)
        succeeded = core.PL_call_predicate(None, core.PL_Q_NORMAL, predicate, terms)
        core.PL_discard_foreign_frame(frame)
        return bool(succeeded)

    def serve(self, serial: int, request: bytes) -> bytes | None:
        """The reply, or None when an exception got past the server, as `abort/0` does."""
        core = self.core
        frame = core.PL_open_foreign_frame()
        terms = core.PL_new_term_refs(3)
        length, address = core.c_size_t(), core.c_void_p()
        reply = None
        # Prolog keeps the buffer of each converted text until it is released.
        mark = core.buf_mark_t()
        core.PL_mark_string_buffers(core.byref(mark))
        core.PL_put_integer(terms, serial)
        if (
            core.PL_put_chars(terms + 1, self._text_type, len(request), request)
            and core.PL_call_predicate(None, self._flags, self._serve, terms)
            and self._get_text(
                terms + 2,
                core.byref(length),
                core.byref(address),
                _CVT_STRING | _BUF_DISCARDABLE | core.REP_UTF8,
            )
        ):
            reply = core.string_at(address, length.value)
        core.PL_release_string_buffers_from_mark(mark)
        core.PL_discard_foreign_frame(frame)
        return reply

    def interrupt(self, serial: int) -> None:
        """Called on a thread other than Prolog's own."""
        if self.core.PL_thread_attach_engine(None) > 0:
            self.call("pybridge_server", "interrupt", serial)
            self.core._lib.PL_thread_destroy_engine()


class Worker:
    def __init__(self, requests: int, replies: int, marker: bytes) -> None:
        self.requests = requests
        self.replies = replies
        self.marker = marker
        self.engine: Engine | None = None
        self.child_control: int | None = None
        self.signal_back: int | None = None

    def watch(self, control: int) -> None:
        """Pass on interrupts. When the client is gone, end this process and all that it started."""
        while message := os.read(control, HEADER.size):
            if (child := self.child_control) is not None:
                os.write(child, message)
            elif self.engine:
                # On a thread of its own, so that a stuck Prolog cannot hold up this loop.
                _thread.start_new_thread(self.engine.interrupt, (HEADER.unpack(message)[1],))
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    def run(self, engine: Engine) -> None:
        self.engine = engine
        self.reply(DONE, 0)
        with open(self.requests, "rb") as requests:
            while len(header := requests.read(HEADER.size)) == HEADER.size:
                what, serial, length = HEADER.unpack(header)
                if what == CALL:
                    answer = engine.serve(serial, requests.read(length))
                    self.reply(REFUSED if answer is None else DONE, serial, answer or b"")
                elif what == FORK:
                    self.fork(serial)
                elif self.signal_back is not None:
                    os.write(self.signal_back, header)
                    os._exit(0)

    def reply(self, what: bytes, serial: int, body: bytes = b"") -> None:
        if self.marker:
            os.write(1, self.marker)
            os.write(2, self.marker)
        message = HEADER.pack(what, serial, len(body)) + body
        while message:
            message = message[os.write(self.replies, message) :]

    def fork(self, serial: int) -> None:
        """Let a copy of this process serve until it is told to go back. If it dies, so does this one."""
        # Any thread but this one and the watcher might hold a lock that the copy needs.
        if sys.platform != "linux" or len(os.listdir("/proc/self/task")) > 2:
            self.reply(REFUSED, serial)
            return
        control, child_control = os.pipe()
        back, signal_back = os.pipe()
        self.child_control = child_control
        if (child := os.fork()) == 0:
            os.close(child_control)
            os.close(back)
            self.child_control, self.signal_back = None, signal_back
            _thread.start_new_thread(self.watch, (control,))
            self.reply(DONE, serial)
            return
        os.close(signal_back)
        if header := os.read(back, HEADER.size):
            self.child_control = None
            self.reply(DONE, HEADER.unpack(header)[1])
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not header:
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
    requests, replies, control, marker, pyswip, bridge, cache, stack_limit, memory_limit = sys.argv[1:]
    worker = Worker(_inherited(requests), _inherited(replies), marker.encode())
    _thread.start_new_thread(worker.watch, (_inherited(control),))
    _limit_memory(int(memory_limit))
    options = ["pysolve", "-q", "--no-tty", "-f", "none", "--no-packs"]
    options += [f"--stack-limit={stack_limit}", f"--home={os.environ['SWI_HOME_DIR']}"]
    engine = Engine(pyswip, options)
    started = (
        engine.call("pybridge_boot", "use_module", os.path.join(bridge, "cache.pl"))
        and (not cache or engine.call("pybridge_cache", "use_cache", cache))
        and engine.call("pybridge_boot", "use_module", os.path.join(bridge, "server.pl"))
        and engine.call("pybridge_server", "start")
    )
    if started:
        worker.run(engine)
    os._exit(0 if started else 1)


if __name__ == "__main__":
    main()
