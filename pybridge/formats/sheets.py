"""The first sheet of an .xlsx file, as the CSV that a spreadsheet would save."""

from __future__ import annotations

import io
import itertools
import warnings
import zipfile
from typing import Any

from .errors import PuzzleError

MAX_UNPACKED = 4_000_000
MAX_CELLS = 1_000_000


def first_sheet_as_csv(data: bytes) -> str:
    try:
        _check_unpacked_size(data)
        rows = _values(data, computed=False)
        if any(map(_is_formula, itertools.chain.from_iterable(rows))):
            rows = _computed_values(data, rows)
    except ImportError:
        raise PuzzleError("reading .xlsx needs openpyxl: pip install 'pysolve-prolog[xlsx]', or save as CSV") from None
    except PuzzleError:
        raise
    except Exception as error:  # a damaged file makes openpyxl raise nearly anything
        raise PuzzleError(f"this .xlsx file is damaged ({type(error).__name__}); save it again, or as CSV") from None
    return "".join(",".join(map(_field, row)) + "\n" for row in rows)


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
    if size > MAX_UNPACKED:
        raise PuzzleError(f"unpacked, this workbook is over the limit of {MAX_UNPACKED // 1_000_000} MB; save as CSV")


def _values(data: bytes, computed: bool) -> list[tuple[Any, ...]]:
    """A cell with a formula gives its saved result if `computed`, and else the formula."""
    import openpyxl

    rows: list[tuple[Any, ...]] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about styles and extensions, which we do not read
        sheet: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed).worksheets[0]
        # The size that the file states counts for the empty cells at the edge of a grid, but it may be wrong.
        height, width = sheet.max_row or 0, sheet.max_column or 0
        if height * width > MAX_CELLS:
            height = width = 0
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=True):
            width = max(width, len(row))
            rows.append(tuple(row))
            if len(rows) * max(width, 10) > MAX_CELLS:
                raise PuzzleError(f"the sheet is larger than the limit of {MAX_CELLS:,} cells", len(rows))
    return [row + (None,) * (width - len(row)) for row in rows + [()] * (height - len(rows))]


def _is_formula(value: Any) -> bool:
    return (isinstance(value, str) and value.startswith("=")) or type(value).__name__.endswith("Formula")


def _computed_values(data: bytes, formulas: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The results of the formulas. Only a spreadsheet saves those, and taking them for blanks would lose clues."""
    rows = _values(data, computed=True)
    pairs = [
        (line, column, result)
        for line, (written, results) in enumerate(zip(formulas, rows), 1)
        for column, (cell, result) in enumerate(zip(written, results), 1)
        if _is_formula(cell)
    ]
    if all(result is None for _, _, result in pairs):
        raise PuzzleError("this formula has no saved result; open the file in a spreadsheet and save it", *pairs[0][:2])
    return rows


def _field(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
