"""How a Futoshiki is written. Copy this to pybridge/puzzles/futoshiki/__init__.py, and rules.pl to prolog/futoshiki/.

That is enough to solve, count and verify it, with `--with` and from Python too:

$ pysolve futoshiki ".<.<./...../...../v..../....."
1 2 3
3 1 2
2 3 1
$ pysolve count futoshiki ".<.<./...../...../...../....."
2
$ pysolve verify futoshiki ".<.<./...../...../v..../....." "[[1,2,3], [2,3,1], [3,1,2]]"
the answer breaks the rule [3,1]<[2,1]
"""

from pybridge.formats.blocks import Options, take_square
from pybridge.formats.grid import Grid
from pybridge.formats.layout import Layout
from pybridge.formats.rows import Alphabet
from pybridge.puzzles.kind import Kind

SYMBOLS = Alphabet(cells="0123456789.<>^v", blanks=".0", lookalikes="", comments=("#",), numeric=False)


def from_grid(grid: Grid, options: Options) -> list[list[int | str]]:
    grid.shape(17)  # refuses a ragged or larger grid
    rows = [[str(cell).replace(".", "0") for cell in row] for row in grid.cells]
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]


KIND = Kind(
    name="futoshiki",
    title="Futoshiki",
    summary="Each row and column holds 1 to N once, and every sign holds.",
    example=".<.<./...../...../v..../.....",
    layout=Layout(SYMBOLS, take_square, limit=17),
    from_grid=from_grid,
)
