"""Tower defence (Defesa com Torres)."""

from ...engine.terms import String
from ..kind import Data, Kind, Playing
from . import drawing, formats, playing


def _plain(rows: list[String]) -> Data:
    return [str(row) for row in rows]


KIND = Kind(
    name="towers",
    title="tower defence",
    summary="Aim each tower's two cannons so that every attacker is hit and no tower is.",
    example="nT./.n.",
    sample="towers.txt",
    sizes=range(3, 41),
    usual_size=8,
    clue_demand="be hit safely",
    layout=formats.LAYOUT,
    from_grid=formats.from_grid,
    from_code=formats.from_code,
    write=formats.write,
    read_answer=formats.read_answer,
    answer_from_data=formats.answer_from_data,
    to_term=lambda rows: [String(row) for row in rows],
    from_term=_plain,
    solution_from_term=_plain,
    show=drawing.show,
    scene=drawing.scene,
    facts=drawing.facts,
    marks=drawing.marks,
    playing=Playing(playing.entries, playing.answer),
    oblong=True,
)
