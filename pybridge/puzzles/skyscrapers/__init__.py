"""Skyscrapers. A puzzle's data is its bordered grid: the clues round the given heights."""

from .. import latin
from ..kind import Kind, Playing
from . import border, drawing, formats, playing

KIND = Kind(
    name="skyscrapers",
    title="Skyscrapers",
    summary="Heights 1 to N once in each row and column; a clue counts the buildings seen from there.",
    example="4 3 2 1 1 2 2 2 4 3 2 1 1 2 2 2",
    sample="skyscrapers.txt",
    sizes=range(2, 10),
    usual_size=5,
    layout=formats.LAYOUT,
    from_grid=formats.from_grid,
    from_code=formats.from_code,
    write=latin.write_rows,
    read_answer=formats.read_answer,
    answer_from_data=latin.answer_from_data,
    to_term=border.to_term,
    from_term=border.from_term,
    show=drawing.show,
    scene=drawing.scene,
    facts=drawing.facts,
    marks=drawing.marks,
    playing=Playing(playing.entries, playing.answer),
    reading_flags={"clockwise": "A clue list runs clockwise from the top left, as on Codewars."},
    clue_position=border.clue_position,
    second_reading=formats.second_reading,
)
