"""Waiting for a worker's reply and its output at once, so that output arrives live and before the reply."""

from __future__ import annotations

import contextlib
import os
import queue
import select
import sys
import threading

from .worker import HEADER

REPLY, STDOUT, STDERR = range(3)
_CHUNK = 1 << 16


class PolledPipes:
    """Reads three pipes with poll(2). An empty chunk from REPLY means that the worker is gone."""

    marker = ""

    def __init__(self, descriptors: list[int]) -> None:
        self._channels = {descriptor: channel for channel, descriptor in enumerate(descriptors)}
        self._poll = select.poll()
        for descriptor in descriptors:
            self._poll.register(descriptor, select.POLLIN)

    def read(self, wait: float) -> list[tuple[int, bytes]]:
        """What is there within `wait` seconds.

        A pipe holds at most one chunk, and REPLY is polled first, so all the output that was written
        before a reply is read no later than the reply's first byte.
        """
        chunks = []
        for descriptor, _ in self._poll.poll(wait * 1000):
            data = os.read(descriptor, _CHUNK)
            if not data:
                self._poll.unregister(descriptor)
            chunks.append((self._channels[descriptor], data))
        return chunks

    def close(self) -> None:
        while self._channels:
            os.close(self._channels.popitem()[0])


class ThreadedPipes:
    """The same for Windows, which cannot poll pipes: a thread reads each one.

    The worker writes a marker to both outputs before each reply. A reply is held back until they are seen.
    """

    def __init__(self, descriptors: list[int]) -> None:
        self.marker = "\x01" + os.urandom(8).hex()
        self._chunks: queue.Queue[tuple[int, bytes]] = queue.Queue(maxsize=8)
        self._markers = {STDOUT: threading.Semaphore(0), STDERR: threading.Semaphore(0)}
        self._closed = False
        readers = (self._pump_replies, self._pump_output, self._pump_output)
        for channel, (reader, descriptor) in enumerate(zip(readers, descriptors)):
            threading.Thread(target=reader, args=(channel, descriptor), daemon=True).start()

    def read(self, wait: float) -> list[tuple[int, bytes]]:
        try:
            return [self._chunks.get(timeout=wait)]
        except queue.Empty:
            return []

    def close(self) -> None:
        self._closed = True

    def _put(self, channel: int, data: bytes) -> None:
        while not self._closed:
            with contextlib.suppress(queue.Full):
                return self._chunks.put((channel, data), timeout=0.1)
        return None

    def _pump_replies(self, channel: int, descriptor: int) -> None:
        with open(descriptor, "rb") as pipe:
            while len(header := pipe.read(HEADER.size)) == HEADER.size:
                body = pipe.read(HEADER.unpack(header)[-1])
                for seen in self._markers.values():
                    seen.acquire()
                self._put(channel, header + body)
        self._put(channel, b"")

    def _pump_output(self, channel: int, descriptor: int) -> None:
        marker, held = self.marker.encode(), b""
        while data := os.read(descriptor, _CHUNK):
            *finished, rest = (held + data).split(marker)
            for part in finished:
                self._put(channel, part)
                self._markers[channel].release()
            # A marker may be cut in two by the end of a chunk.
            cut = rest.rfind(marker[:1])
            held = rest[cut:] if cut >= 0 and marker.startswith(rest[cut:]) else b""
            self._put(channel, rest[: len(rest) - len(held)])
        os.close(descriptor)
        self._markers[channel].release()


def open_pipes(descriptors: list[int]) -> PolledPipes | ThreadedPipes:
    return PolledPipes(descriptors) if hasattr(select, "poll") else ThreadedPipes(descriptors)


def holds_data(descriptor: int) -> bool:
    """Whether there is something to read in a pipe. On Windows, ask only once its writer has ended."""
    if sys.platform == "win32":
        return bool(os.read(descriptor, 1))
    import fcntl
    import termios

    return any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))
