"""How large a request may be, and how long it may take."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from ..batch import Cancellation
from .requests import Json

MAX_BYTES = 2_000_000
UPLOAD_SECONDS = 5.0
QUICK_SECONDS = 20.0
SEARCH_SECONDS = 60.0
GENERATE_SECONDS = 180.0

_WATCH_SECONDS = 0.1  # how often we look whether running work is still wanted


async def read_json(request: Request) -> Json:
    # A form on another site cannot send this content type.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "the request must be application/json")
    try:
        data = json.loads(await asyncio.wait_for(_body(request), UPLOAD_SECONDS))
    except (asyncio.TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the request did not arrive whole") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise HTTPException(400, "the request is not a JSON object")
    return data


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise HTTPException(413, f"the request is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    return bytes(body)


async def run(work: Callable[[], Json], request: Request, seconds: float, is_stopping: Callable[[], bool]) -> Json:
    """Do `work` on a thread of its own, which borrows its own Prolog, so that it holds up no other request.

    That Prolog is ended when the time is up, when the browser no longer waits, or when the server stops.
    """
    cancellation = Cancellation()
    deadline = time.monotonic() + seconds
    running = asyncio.ensure_future(run_in_threadpool(cancellation.run, work))
    while True:
        await asyncio.wait([running], timeout=_WATCH_SECONDS)
        if running.done():
            return running.result()
        if time.monotonic() > deadline:
            reason = f"Prolog did not finish within the limit of {seconds:g} seconds"
            break
        if is_stopping() or await request.is_disconnected():
            reason = "the work was stopped"
            break
    running.cancel()
    await asyncio.to_thread(cancellation.cancel)
    raise HTTPException(503, reason)
