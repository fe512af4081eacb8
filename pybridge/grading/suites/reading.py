"""Reading a course's suite, in whichever format it is."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ...engine.errors import LoadError
from ...engine.sources import from_file
from ...source.files import has_tests, named_files, read_text
from ...source.outline import outline
from ..options import PathName
from ..records import CheckError
from .annotated import read_annotated
from .listed import ListedSuite
from .mooshak import read_mooshak
from .plunit import read_plunit
from .python import read_python

_BEGIN_TESTS = re.compile(r"^[ \t]*:-\s*begin_tests\(", re.MULTILINE)


def read_suite(name: PathName, arguments: tuple[str, ...] = ()) -> ListedSuite:
    """The suite at a path. `arguments` become its `argv`."""
    path = Path(os.path.abspath(name))
    if path.is_dir():
        return read_mooshak(path, arguments)
    if not path.is_file():
        raise CheckError(f"{name}: {'not a regular file' if path.exists() else 'No such file or directory'}")
    if path.suffix.lower() == ".py":
        if arguments:
            raise CheckError(f"{name}: --suite-arg is for suites in Prolog")
        return read_python(path)
    try:
        text = from_file(path).text
    except LoadError as error:
        raise CheckError(str(error)) from None
    parts = [] if has_tests(text) else named_files(outline(text).loads, path.parent).values()  # it may only load others
    is_plunit = path.suffix.lower() == ".plt" or any(map(_BEGIN_TESTS.search, [text, *map(read_text, parts)]))
    return (read_plunit if is_plunit else read_annotated)(path, text, arguments)
