"""Which files and which time limit a test asks for."""

from __future__ import annotations

import os
from pathlib import Path

import pytest

MARKERS = ("prolog", "prolog_file")


def option_files(config: pytest.Config) -> list[Path]:
    return [_absolute(config.invocation_params.dir, name) for name in config.getoption("prolog_file")]


def files_for(item: pytest.Item) -> tuple[Path, ...]:
    """The markers' files, outermost first, and then the options'. An option replaces a file of its name."""
    chosen = option_files(item.config)
    replaced = {path.stem for path in chosen}
    names = [name for marker in _markers(item) for name in marker.args]
    marked = [_find(name, item) for name in names if Path(_checked(name)).stem not in replaced]
    return tuple(dict.fromkeys(marked + chosen))


def timeout_for(item: pytest.Item) -> float:
    timeout: float = item.config.getoption("prolog_timeout")
    for marker in _markers(item):
        if unknown := set(marker.kwargs) - {"timeout"}:
            pytest.fail(f"the {marker.name} marker takes files and timeout=, not {min(unknown)}=", pytrace=False)
        timeout = marker.kwargs.get("timeout") or timeout
        if not (isinstance(timeout, int | float) and timeout > 0):
            pytest.fail(f"timeout is a positive number of seconds, not {timeout!r}", pytrace=False)
    return timeout


def _markers(item: pytest.Item) -> list[pytest.Mark]:
    return [marker for marker in reversed(list(item.iter_markers())) if marker.name in MARKERS]


def _checked(name: object) -> str:
    if not isinstance(name, str | os.PathLike):
        pytest.fail(f"the prolog marker takes file names, not {name!r}", pytrace=False)
    return os.fsdecode(name)


def _find(name: str, item: pytest.Item) -> Path:
    folders = list(dict.fromkeys([item.path.parent, item.config.invocation_params.dir]))
    for folder in folders:
        if (path := _absolute(folder, name)).is_file():
            return path
    pytest.fail(f"{name}: no such Prolog file in {' or '.join(map(str, folders))}", pytrace=False)


def _absolute(folder: Path, name: str) -> Path:
    """As in Prolog, `.pl` may be left off."""
    path = Path(os.path.abspath(folder / os.path.expanduser(name)))
    longer = Path(f"{path}.pl")
    return longer if not path.is_file() and longer.is_file() else path
