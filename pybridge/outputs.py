"""The check that a command makes on each of its outputs, before it does any work."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

_PROLOG_SUFFIXES = {".pl", ".pro", ".prolog", ".plt"}


class OverwriteError(ValueError):
    """Writing an output would destroy a file of the user's."""


def refuse_to_overwrite(output: Path, inputs: Iterable[Path], *, own_mark: str | None = None) -> None:
    """Raise `OverwriteError` if `output` is one of the inputs, or a Prolog program that pysolve did not write.

    Links are followed. A Prolog file that starts with the text `own_mark` is one that pysolve wrote.
    """
    if not output.is_file():
        return
    if any(_is_same_file(output, given) for given in inputs):
        raise OverwriteError(f"{output} is an input of this command, so it is not overwritten; choose another name")
    is_prolog = {output.suffix.lower(), output.resolve().suffix.lower()} & _PROLOG_SUFFIXES
    if is_prolog and not (own_mark and _starts_with(output, own_mark)):
        raise OverwriteError(f"{output} is a Prolog program, so it is not overwritten; choose another name")


def _is_same_file(output: Path, given: Path) -> bool:
    try:
        return output.samefile(given)
    except (OSError, ValueError):  # the input is missing, or is text that cannot be a file's name
        return False


def _starts_with(path: Path, text: str) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(len(text)) == text
