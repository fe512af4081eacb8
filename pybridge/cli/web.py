"""`pysolve web`."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import socket
import sys
import threading
import webbrowser

import click

from ..engine import pool
from ..formats.blocks import Options
from ..puzzles import kind_names
from ..puzzles.kind import Kind, kind_named
from ..puzzles.solvers import KindSolver
from . import inputs
from .status import UNAVAILABLE, complain

# A browser keeps saved games apart for each port, so the page stays on the same one when it can.
USUAL_PORT = 8642


@click.command(short_help="Play any of the puzzles in a browser, with hints.")
@click.argument(
    "kind",
    required=False,
    type=click.Choice(kind_names(), case_sensitive=False),
    metavar="[KIND",
    callback=lambda _context, _parameter, name: name and kind_named(name),
)
@click.argument("puzzle", required=False, metavar="PUZZLE]", shell_complete=inputs.complete_files)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Listen on this port; 0 picks a free one. The default is {USUAL_PORT}, if that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@inputs.reading_options()
def web(kind: Kind | None, puzzle: str | None, port: int | None, no_browser: bool, reading: Options) -> None:
    """Serve a page on which to play, with Prolog as judge and tutor. It runs until Ctrl-C.

    The page opens with PUZZLE, if there is one: a file, - for stdin, or text. Only this computer can reach it.

    \b
    Example:
      pysolve web hashi "[[2,0,3],[0,0,0],[0,0,1]]"
    """
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn"))):
        complain('the page needs the "web" extra: pip install "pysolve-prolog[web]"')
        sys.exit(UNAVAILABLE)
    if kind is not None and puzzle is None:
        raise click.UsageError("KIND needs a PUZZLE after it; with neither, you choose on the page")
    pool.warm_up()

    from ..web.actions import Opening
    from ..web.server import HOST, serve

    opening = None
    if kind is not None and puzzle is not None:
        opening = Opening.of(inputs.the_puzzle(KindSolver(kind, reading, None), puzzle))
    with _listener(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        click.echo(address)
        click.echo("Open that address to play. Ctrl-C stops the server.", err=True)
        if not no_browser:
            # A text browser does not return until it is closed, and it needs the server meanwhile.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener, opening)


def _listener(port: int | None) -> socket.socket:
    from ..web.server import listen

    if port is None:
        with contextlib.suppress(OSError):
            return listen(USUAL_PORT)
        complain(f"port {USUAL_PORT} is taken, so the page is on another, without the games that were saved there")
        return listen(0)
    try:
        return listen(port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise OSError(f"cannot listen on port {port}: {cause}; --port 0 picks a free one") from None
