"""Listening on this computer only, and serving until Ctrl-C."""

from __future__ import annotations

import socket

import uvicorn

from .actions import Opening
from .app import make_app

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Port 0 picks a free one. A browser may connect at once, and is answered when `serve` starts."""
    listener = socket.create_server((HOST, port))
    # Without this, the system holds back each small reply for about 40 ms (Nagle's algorithm).
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(listener: socket.socket, opening: Opening | None) -> None:
    app = make_app(listener.getsockname()[1], opening, is_stopping=lambda: server.should_exit)
    config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
    server: uvicorn.Server = uvicorn.Server(config)
    server.run([listener])
