"""A Starlette service that answers from factors.pl: /factors/84 gives {"Factors":[2,2,3,7]}.

A request that takes over five seconds gets status 504, and one whose client goes away is cancelled.
Run it in this folder, in one process or in several:

    uvicorn service:app
    gunicorn --preload --workers 2 --worker-class uvicorn_worker.UvicornWorker service:app
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pybridge import AsyncProlog, PrologTimeout


@contextlib.asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[dict[str, AsyncProlog]]:
    async with AsyncProlog(timeout=5) as prolog:
        await prolog.consult("factors.pl")
        yield {"prolog": prolog}


async def client_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def factors(request: Request) -> Response:
    asking = asyncio.create_task(request.state.prolog.once("factors(N, Factors)", N=request.path_params["n"]))
    watching = asyncio.create_task(client_gone(request))
    try:
        await asyncio.wait([asking, watching], return_when=asyncio.FIRST_COMPLETED)
        return JSONResponse(asking.result().as_json()) if asking.done() else Response(status_code=499)
    except PrologTimeout as error:
        return JSONResponse({"error": str(error)}, status_code=504)
    finally:
        asking.cancel()
        watching.cancel()


app = Starlette(routes=[Route("/factors/{n:int}", factors)], lifespan=lifespan)
