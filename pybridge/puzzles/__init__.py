"""The puzzles. Each is a package here that fills one `Kind`, and a folder of the same name in `prolog/`."""

import functools
import os


@functools.cache
def kind_names() -> tuple[str, ...]:
    folder = os.path.dirname(__file__)
    return tuple(sorted(name for name in os.listdir(folder) if os.path.isfile(f"{folder}/{name}/__init__.py")))
