"""Sudoku."""

from .. import latin, squares
from ..kind import Kind, Playing
from . import drawing, formats, terms

KIND = Kind(
    name="sudoku",
    title="Sudoku",
    summary="Fill the grid so that each row, column and box holds 1 to N once.",
    example="..3.4......1.2..",
    sample="sudoku.txt",
    sizes=formats.SIZES,
    usual_size=9,
    layout=formats.LAYOUT,
    from_grid=formats.from_grid,
    from_code=formats.from_code,
    write=formats.write,
    read_answer=formats.read_answer,
    answer_from_data=latin.answer_from_data,
    to_term=terms.to_term,
    from_term=list,
    show=drawing.show,
    scene=drawing.scene,
    facts=latin.filled_cells,
    marks=drawing.marks,
    playing=Playing(squares.square_entries, squares.filled_square),
    symmetric=True,
)
