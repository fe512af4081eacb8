"""What is said once, at the end of a run: the warnings from loading, and the coverage."""

from __future__ import annotations

import collections
import os
from pathlib import Path
from typing import Any

import pytest


class Summary:
    """A plugin. Under xdist each worker has one, and sends what it found to the controller's."""

    def __init__(self, config: pytest.Config) -> None:
        self.warnings: list[str] = []
        # A clause is its file, its line, and a text that tells it from others on that line.
        self.clauses: set[tuple[str, int, str]] = set()
        self.entered: set[tuple[str, int, str]] = set()
        self.files: set[str] = set()
        getattr(config, "workeroutput", {})["prolog"] = vars(self)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if found := getattr(node, "workeroutput", {}).get("prolog"):  # a worker that crashed sends nothing
            self.warnings += found["warnings"]
            self.clauses |= found["clauses"]
            self.entered |= found["entered"]
            self.files |= found["files"]

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        if self.warnings and not config.getoption("disable_warnings"):
            terminalreporter.section("Prolog warnings", yellow=True)
            terminalreporter.line("\n".join(dict.fromkeys(self.warnings)))
        if config.getoption("prolog_cov"):
            terminalreporter.section("Prolog coverage")
            terminalreporter.line("\n".join(self._coverage(config.invocation_params.dir)) or "no file was loaded")

    def _coverage(self, folder: Path) -> list[str]:
        names = {
            file: os.path.relpath(file, folder) if Path(file).is_relative_to(folder) else file for file in self.files
        }
        totals = collections.Counter(file for file, _, _ in self.clauses)
        width, rows = max(map(len, names.values()), default=0), []
        for file, name in sorted(names.items()):
            missed = sorted(line for place, line, _ in self.clauses - self.entered if place == file)
            # Rounded down, so that 100% means every clause.
            percent = 100 * (totals[file] - len(missed)) // totals[file] if missed else 100
            rows.append(f"{name:<{width}}  {percent:>3}%  {', '.join(map(str, dict.fromkeys(missed)))}".rstrip())
        return rows


SUMMARY = pytest.StashKey[Summary]()
