"""Reading a CSV file that a spreadsheet may have saved, with any separator and in any encoding."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..decoding import decode_exactly
from .records import CheckError

SEPARATORS = ",;\t"


class Row(NamedTuple):
    line: int  # the one on which it starts
    cells: list[str]


def text_of(path: Path, data: bytes, advice: str) -> str:
    """`advice` says what to do about a workbook."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CheckError(f"{path}: this is not a CSV file; {advice}")
    text = decode_exactly(data)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold all that a student typed
    return text


def rows_of(path: Path, text: str, separator: str, *, strict: bool = True, typed: bool = False) -> Iterator[Row]:
    """The rows that are not empty. In a `typed` file, spaces may follow a separator."""
    stream = io.StringIO(re.sub(r"\Asep=.(?=[\r\n])", "", text), newline="")
    reader, line = csv.reader(stream, delimiter=separator, strict=strict, skipinitialspace=typed), 1
    try:
        for cells in reader:
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise CheckError(
            f"{path}, line {line}: this CSV file is damaged ({error}); check its quotation marks"
        ) from None
