"""What many tests need: the installed command, and the outside data."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PYSOLVE = str(Path(sys.executable).with_name("pysolve"))


def shared(name):
    """A file of the outside data, which lies beside the checkout. Without it the test is skipped."""
    if not (SHARED / name).exists():
        pytest.skip(f"no shared/{name} beside the checkout")
    return SHARED / name


def pysolve(*arguments, input=None, env=None, **options):
    """Run the command as a user would."""
    if input is None:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        [PYSOLVE, *map(str, arguments)],
        input=input,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
