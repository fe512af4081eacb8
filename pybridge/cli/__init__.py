"""The `pysolve` command. Each subcommand's module is imported only when it is asked for."""

from __future__ import annotations

import errno
import importlib
import io
import os
import signal
import sys
from typing import Any

import click

from .. import __version__
from ..puzzles import kind_names
from ..puzzles.kind import kind_named
from .status import INTERRUPTED, UNAVAILABLE, complain, status_of

# Each is defined in the module of its name. There is one more for each kind of puzzle.
_COMMANDS = (
    *("solve", "rush01", "play", "web", "count", "verify", "hint", "explain", "generate"),
    *("check", "mark", "report", "assignment", "query", "why", "doctor"),
)

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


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
        except MemoryError:
            complain("out of memory")
            ctx.exit(UNAVAILABLE)
        except Exception as error:
            if _is_closed_pipe(error):  # the reader, such as `head`, has had enough
                _discard_output()
                ctx.exit()
            if (status := status_of(error)) is None:
                raise
            complain(error)
            ctx.exit(status)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports a closed pipe as EINVAL. It says the same of a bad file name, but then it names the file."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _discard_output() -> None:
    """Python flushes stdout as it exits, which would fail or block if nobody reads it any more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _exit_on_signal(number: int, _frame: object) -> None:
    """Leave by an exception, as after Ctrl-C, so that `with` blocks remove their scratch files."""
    # A closing terminal and the `timeout` command both signal twice. The repeat must not cut the clean-up short.
    for each in _ENDING_SIGNALS:
        signal.signal(each, lambda _number, _frame: None)
    _discard_output()
    sys.exit(128 + number)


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
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` asks for SIGHUP to stay ignored
            signal.signal(number, _exit_on_signal)
    # On Windows, click would otherwise expand `%%`, `$PATH`, `~` and `*` inside a Prolog goal or a puzzle.
    pysolve(prog_name="pysolve", windows_expand_args=False)
