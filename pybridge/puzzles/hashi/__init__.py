"""Hashi."""

from ..kind import Kind, Playing, View
from . import answers, drawing, formats, playing, state

KIND = Kind(
    name="hashi",
    title="Hashi",
    summary="Join all islands by straight bridges: as many as each number, two at most per pair, none crossing.",
    example="[[2,0,3],[0,0,0],[0,0,1]]",
    sample="hashi.txt",
    public="puzzles_publicos.pl",
    sizes=range(3, 51),
    usual_size=7,
    layout=formats.LAYOUT,
    from_grid=formats.from_grid,
    from_code=formats.from_code,
    write=formats.write,
    read_answer=answers.read_answer,
    answer_from_data=answers.answer_from_data,
    to_term=list,
    from_term=list,
    show=drawing.show,
    scene=drawing.scene,
    facts=drawing.facts,
    marks=drawing.marks,
    playing=Playing(playing.entries, playing.answer),
    oblong=True,
    views={"state": View("Print the course's final state, as junta_pontes/5 builds it.", state.final_state)},
    replay=state.replay,
)
