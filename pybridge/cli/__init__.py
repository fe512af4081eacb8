"""The `pysolve` command. Each subcommand's module is imported only when it is asked for."""

from __future__ import annotations

import importlib
import io
import os
import sys
from typing import Any

import click

from .. import __version__
from ..puzzles import kind_names
from ..puzzles.kind import kind_named
from .status import INTERRUPTED, UNAVAILABLE, complain, status_of

# Each is defined in the module of its name. There is one more for each kind of puzzle.
_COMMANDS = ("rush01", "play", "count", "verify", "explain", "generate", "check", "query", "doctor")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*kind_names(), *_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = getattr(importlib.import_module(f".{cmd_name}", __name__), cmd_name)
            return command
        if cmd_name in kind_names():
            from .solve import command_for

            return command_for(kind_named(cmd_name))
        return None

    def invoke(self, ctx: click.Context) -> Any:
        """Turn every fault into one line and an exit status."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except (KeyboardInterrupt, click.Abort):
            complain("interrupted")
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit()
        except MemoryError:
            complain("out of memory")
            ctx.exit(UNAVAILABLE)
        except Exception as error:
            if (status := status_of(error)) is None:
                raise
            complain(error)
            ctx.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="pysolve")
def pysolve() -> None:
    """Solve logic puzzles in Prolog, run Prolog goals, and check Prolog work.

    \b
    Example:
      pysolve hashi --public 2
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    pysolve(prog_name="pysolve")
