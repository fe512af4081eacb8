"""`pysolve doctor`."""

from __future__ import annotations

import importlib.metadata
import os
import platform

import click

from .. import __version__
from ..engine.errors import PrologNotFound
from ..engine.installation import cache_folder, find_installation, install_command
from ..engine.session import Prolog

_LIBRARIES = ("clpfd", "plunit", "time")


@click.command(short_help="Report the SWI-Prolog found, or how to get one.")
def doctor() -> None:
    """Report the SWI-Prolog that pysolve finds, or how to get one.

    \b
    Example:
      pysolve doctor
    """
    click.echo(f"pysolve     {__version__}")
    click.echo(f"Python      {platform.python_version()} on {platform.system()}")
    click.echo(f"pyswip      {importlib.metadata.version('pyswip')}")
    home, library = find_installation()
    with Prolog(timeout=30) as prolog:
        version = prolog.call("current_prolog_flag", "version_data").args[:3]
        missing = [name for name in _LIBRARIES if not prolog.once("exists_source(library(Name))", Name=name)]
    cache = cache_folder()
    click.echo(f"SWI-Prolog  {'.'.join(map(str, version))}\n  home      {home}\n  library   {library}")
    click.echo(f"cache       {cache if cache and os.access(cache, os.W_OK) else 'not writable, so starts are slower'}")
    if missing:
        raise PrologNotFound(f"this SWI-Prolog lacks {', '.join(missing)}. Install all of it: {install_command()}")
