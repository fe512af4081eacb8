"""The puzzle of a user's program: any data, in which each blank is a variable."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import Any

from ..engine.boards import blanks, is_array
from ..engine.errors import ConversionError
from ..engine.terms import Term, Var
from ..formats.errors import PuzzleError, shown
from ..formats.grid import Grid

# The values of the goal's variables, by name. A puzzle that is given without a name is "Puzzle".
Board = dict[str, Any]

MAX_SIZE = 2000
BLANK_TEXTS = ("_", ".", "")


def board_from_data(data: Any, marks: tuple[Any, ...]) -> Board:
    """The board of nested lists, an array, a DataFrame, a dict or a term. A cell equal to one of `marks` is blank."""
    try:
        if not isinstance(data, Mapping):
            return unnamed_board(_with_variables(data, is_board=True), marks)
        board = {}
        for key, value in data.items():
            name = _variable_name(key)
            if name in board:
                raise PuzzleError(f"{name} is given twice")
            board[name] = with_blanks(_with_variables(value, is_board=name == "Puzzle"), marks)
        return board
    except ConversionError as error:
        raise PuzzleError(str(error)) from None


def unnamed_board(puzzle: Any, marks: tuple[Any, ...]) -> Board:
    """Rows with blanks among their cells are a grid, so they must be of one length. Lists of clues need not be."""
    puzzle = with_blanks(puzzle, marks)
    if _cell_depth(puzzle) == 2 and any(isinstance(cell, Var) for row in puzzle for cell in row):
        try:
            Grid(puzzle).shape(MAX_SIZE)
        except PuzzleError as error:
            raise PuzzleError(f'{error.cause}; if that is meant, give the rows by name, as "Puzzle"') from None
    return {"Puzzle": puzzle}


def with_blanks(value: Any, marks: tuple[Any, ...]) -> Any:
    """The value with a new variable for each cell that equals one of `marks`.

    A list that stands beside other cells is one cell, so the 0 in Kakuro's clue `[0, 16]` is never a blank.
    """

    def replace(item: Any, depth: int) -> Any:
        if depth > 0:
            return [replace(part, depth - 1) for part in item]
        # In Python False equals 0, but in Prolog it is an atom.
        is_blank = item in marks and isinstance(item, bool) == isinstance(marks[marks.index(item)], bool)
        return Var() if is_blank else item

    return replace(value, _cell_depth(value)) if isinstance(value, list) else value


def _cell_depth(value: Any) -> int:
    """How many levels of lists there are above the first item that is not a list. It is 2 for a grid."""
    depth, level = 0, [value]
    while level and all(isinstance(item, list) for item in level):
        depth, level = depth + 1, list(itertools.chain.from_iterable(level))
    return depth


def _with_variables(value: Any, *, is_board: bool) -> Any:
    """The value as plain data, with a variable for None and NaN. Only a board's rows may be tuples."""
    if is_board and (isinstance(value, list | tuple) or is_array(value)):
        return blanks(value)
    return blanks([[value]])[0][0]


def _variable_name(key: Any) -> str:
    if not (isinstance(key, str) and key.isidentifier()):
        raise PuzzleError(f"{shown(key)} is not the name of a variable")
    return key[0].upper() + key[1:]


def is_grid(value: Any) -> bool:
    """Whether it is a list of rows of one length, none of them empty."""
    is_rows = isinstance(value, list) and all(isinstance(row, list) and row for row in value)
    return is_rows and len(set(map(len, value))) == 1


def place_name(name: str, path: list[int]) -> str:
    """A place in the value of a variable. `path` holds a row and a column, an item's number, or nothing."""
    if len(path) == 1:
        return f"item {path[0]} of {name}"
    return f"cell ({path[0]},{path[1]}) of {name}" if path else name


def holds_blank(value: Any) -> bool:
    parts = value.args if isinstance(value, Term) else value if isinstance(value, list | tuple) else ()
    return isinstance(value, Var) or any(map(holds_blank, parts))
