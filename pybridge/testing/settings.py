"""Which files and which time limit a test asks for."""

from __future__ import annotations

import os
from pathlib import Path

import pytest

MARKERS = ("prolog", "prolog_file")
DEFAULT_TIMEOUT = 10.0


def option_files(config: pytest.Config) -> list[Path]:
    return [_absolute(config.invocation_params.dir, name) for name in config.getoption("prolog_file")]


def refuse_students_settings(config: pytest.Config) -> None:
    """pytest looks for its settings before it knows our options, so it takes the file after one for a test's path.

    It may then find settings of the student's beside that file, which could drop any test.
    """
    settings = config.inipath
    if settings is None or config.getoption("inifilename") or not _configures_pytest(settings):
        return
    start = config.invocation_params.dir
    tests = [_absolute(start, argument.partition("::")[0]) for argument in config.getoption("file_or_dir")]
    if not any(path.is_relative_to(settings.parent) for path in [start, *tests]):
        for path in option_files(config):
            if path.is_relative_to(settings.parent):
                raise pytest.UsageError(
                    f"pytest took its settings from {settings}, which lies with the file to test."
                    f" Write the option with an equals sign: --prolog-file={path}"
                )


def _configures_pytest(path: Path) -> bool:
    """pytest also settles on a `pyproject.toml` that says nothing about it."""
    return "pytest" in path.name or b"pytest" in path.read_bytes()


def marked_names(item: pytest.Item) -> list[str]:
    """The files that a test's markers name, outermost first."""
    return [_checked(name) for marker in _markers(item) for name in marker.args]


def files_for(item: pytest.Item) -> tuple[Path, ...]:
    """The markers' files, outermost first, and then the options'. An option replaces a file of its name."""
    chosen = option_files(item.config)
    replaced = {path.stem for path in chosen}
    marked = [_find(name, item) for name in marked_names(item) if Path(name).stem not in replaced]
    return tuple(dict.fromkeys(marked + chosen))


def timeout_for(item: pytest.Item) -> float | None:
    """The limit that a marker or the option gives, if any does."""
    timeout: float | None = item.config.getoption("prolog_timeout")
    for marker in _markers(item):
        if unknown := set(marker.kwargs) - {"timeout"}:
            pytest.fail(f"the {marker.name} marker takes files and timeout=, not {min(unknown)}=", pytrace=False)
        timeout = marker.kwargs.get("timeout") or timeout
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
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
