"""Keeping other web sites out.

Any site that the player visits can make the browser send requests to 127.0.0.1. The browser then names that site
in the Origin header, or in the Host header if the site has pointed its own name here (DNS rebinding).
"""

from __future__ import annotations

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    # The page may load nothing from elsewhere, run no inline script, and be framed by no other page.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # After an upgrade, the browser must not mix old scripts with new ones.
    "Cache-Control": "no-cache",
}


class OwnOriginOnly:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [f"{name}:{port}" for name in _NAMES]
        if port == 80:  # browsers leave out the default port
            self._hosts += _NAMES

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if self._is_own(Headers(scope=scope)):
            await self._app(scope, receive, send_with_headers)
        else:
            refusal = PlainTextResponse(f"pysolve answers only its own page, at http://{self._hosts[0]}/", 403)
            await refusal(scope, receive, send_with_headers)

    def _is_own(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        return host in self._hosts and headers.get("origin") in (None, f"http://{host}")
