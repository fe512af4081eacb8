"""The server's addresses: the page's files, and one under /api/ for each action."""

from __future__ import annotations

import functools
import json
import mimetypes
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..engine.errors import PrologError
from ..formats.errors import PuzzleError
from ..game.state import Refused
from . import actions, limits
from .origin import OwnOriginOnly
from .requests import Json

_PAGE = Path(__file__).with_name("page")


def make_app(port: int, opening: actions.Opening | None, is_stopping: Callable[[], bool]) -> Starlette:
    # Windows' registry may call a script plain text, and a browser would then refuse to run it.
    mimetypes.add_type("text/javascript", ".js")

    def route(name: str, action: Callable[[Json], Json], seconds: float) -> Route:
        async def handle(request: Request) -> Response:
            work = functools.partial(action, await limits.read_json(request))
            return _reply(await limits.run(work, request, seconds, is_stopping))

        return Route(f"/api/{name}", handle, methods=["POST"])

    return Starlette(
        routes=[
            route("start", lambda _request: actions.start(opening), limits.QUICK_SECONDS),
            route("read", actions.read, limits.QUICK_SECONDS),
            route("resume", actions.resume, limits.QUICK_SECONDS),
            route("play", actions.play, limits.QUICK_SECONDS),
            route("hint", actions.hint, limits.SEARCH_SECONDS),
            route("examine", actions.examine, limits.SEARCH_SECONDS),
            route("finish", actions.finish, limits.SEARCH_SECONDS),
            route("generate", actions.generate, limits.GENERATE_SECONDS),
            Mount("/", StaticFiles(directory=_PAGE, html=True)),
        ],
        middleware=[Middleware(OwnOriginOnly, port=port)],
        exception_handlers=dict.fromkeys([HTTPException, PuzzleError, Refused, PrologError], _report),
    )


def _report(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _reply({"error": error.detail}, error.status_code)
    is_bad_input = isinstance(error, PuzzleError | Refused)
    return _reply({"error": str(error)}, 400 if is_bad_input else 500)


def _reply(data: Json, status: int = 200) -> Response:
    # `json.dumps` escapes all but ASCII, so a message can quote any text at all.
    return Response(json.dumps(data), status, media_type="application/json")
