"""Text that could be misread: no line with the shape of a grid is dropped, and a doubt is said aloud."""

import json
import random
import re

import pytest

from pybridge import PuzzleError, read_puzzles, solve
from pybridge.puzzles.kind import kind_named
from pybridge.puzzles.reading import entries

from oracles import ORACLES, skyscrapers, sudoku
from support import ROOT, how_many, pysolve

SAMPLES = {kind: list(next(read_puzzles(kind, ROOT / f"puzzles_publicos/{kind}.txt"))) for kind in ORACLES}
HASHI = [[2, 0, 3], [0, 0, 0], [0, 0, 1]]
FOUR_ISLANDS = [[3, 0, 3], [0, 0, 0], [1, 0, 1]]
SMALL = [[0, 1, 0, 0], [0, 0, 0, 2], [3, 0, 0, 0], [0, 0, 3, 0]]
SIDES = skyscrapers.bordered([2, 0, 0, 0, 0, 0, 3, 0, 0, 0, 1, 0])


def found(kind, text, **options):
    """The entries of a text in which ` / ` parts the lines."""
    return list(entries(kind_named(kind), text.replace(" / ", "\n"), options))


def the_entry(kind, text, **options):
    (entry,) = found(kind, text, **options)
    return entry


@pytest.mark.parametrize(
    "kind, text, puzzle",
    [
        ("hashi", "3,NA,3 / ,, / 1,,1", FOUR_ISLANDS),
        ("hashi", "3 NaN 3 / nan None NA / 1 <NA> 1", FOUR_ISLANDS),
        ("hashi", "[[3.0, nan, 3.0], [nan, None, null], [1.0, NaN, 1.0]]", FOUR_ISLANDS),
        ("hashi", "2.0,0.0,3.0 / 0.0,0.0,0.0 / 0.0,0.0,1.0", HASHI),
        ("hashi", "2.0,,3.0 / ,, / ,,1.0", HASHI),
        ("hashi", "2,0;0,0;3,0 / 0,0;0,0;0,0 / 0,0;0,0;1,0", HASHI),
        ("hashi", "2.0e+00 0.0e+00 3.0e+00 / 0.00 0.00 0.00 / 0.0 0.0 1.000000000000000000e+00", HASHI),
        ("hashi", "2.0 0.0 2.0", [[2, 0, 2]]),
        ("hashi", "2-3 / --- / --1", HASHI),
        ("hashi", "2002-1-1 / 0-0-0-0-", [[2, 0, 0, 2, 0, 1, 0, 1], [0] * 8]),
        ("hashi", "| 2 | 0 | 3 | / |---|---|---| / | 0 | 0 | 1 |", [[2, 0, 3], [0, 0, 1]]),
        ("hashi", '"","V1","V2","V3" / "1",2,0,3 / "2",0,0,0 / "3",0,0,1', HASHI),
        ("hashi", "id,c1,c2,c3 / 7,2,0,3 / 9,0,0,0 / 4,0,0,1", HASHI),
        ("hashi", "  A B C / 1 2 0 3 / 2 0 0 0 / 3 0 0 1", HASHI),
        ("hashi", "a 203 / b 000 / c 001", HASHI),
        ("hashi", "Hashi 3 x 3 / # 2 0 3 / #2 0 3 / 2 0 3 # 1 / 0 0 0 % / 0 0 1 / The end", HASHI),
        ("hashi", "[problem] / 2 - 3 / - - - / - - 1 / [solution] / 2 a 3 / - - 1 / - - 1 / [moves] / 1,1;", HASHI),
        ("hashi", "2 0 3 / 0 0 0 / 0 0 1 / [solution] / 2=3 / ..| / ..1", HASHI),
        ("sudoku", "[Puzzle] / .1.. / ...2 / 3... / ..3. / [State] / 21.. / ...2 / 3... / ..3.", SMALL),
        ("sudoku", "Put 1 2 3 4 in each row / . 1 . . / . . . 2 / 3 . . . / . . 3 .", SMALL),
        ("sudoku", "Sudoku 4 x 4 / . 1 . . / . . . 2 / # lower half / 3 . . . / . . 3 .", SMALL),
        ("sudoku", "   1 2   3 4 /  / 1  . 1 | . . / 2  . . | . 2 /    ----+---- / 3  3 . | . . / 4  . . | 3 .", SMALL),
        ("skyscrapers", "left = [3,0,0] / right = [0,1,0] / top = [2,0,0] / bottom = [0,0,0]", SIDES),
        ("skyscrapers", "3 0 0 # left / 0 1 0 # right / 2 0 0 # top / 0 0 0 # bottom", SIDES),
        ("skyscrapers", "[[3,0,0], % left /  [0,1,0], % right /  [2,0,0], % top /  [0,0,0]] % bottom", SIDES),
        ("skyscrapers", "Left: / 3 - - / Top (left to right): / 2 - - / Bottom: / - - - / Right: / - 1 -", SIDES),
        ("skyscrapers", json.dumps({"left": [3, 0, 0], "right": [0, 1, 0], "up": [2, 0, 0], "down": [0] * 3}), SIDES),
        ("skyscrapers", "# read from left to right / 2 0 0 / 0 0 0 / 3 0 0 / 0 1 0", SIDES),
        ("towers", "  1 2 3 / A n T . / B . n .", ["nT.", ".n."]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_it_is_read_with_no_doubt(kind, text, puzzle):
    entry = the_entry(kind, text)
    assert (entry.puzzle, entry.note) == (puzzle, "")


@pytest.mark.parametrize(
    "kind, text, line, column, words",
    [
        ("hashi", "#N/A,0,3 / 0,0,0 / 1,0,1", 1, 1, "'#N/A'"),
        ("hashi", "#REF!,, / ,, / 1,,1", 1, 1, "'#REF!'"),
        ("hashi", "2,,#DIV/0! / ,, / 1,,1", 1, 4, "'#DIV/0!'"),
        ("hashi", "2;0;3 / 0;0;0 / #NOME?;#NOME?;#NOME?", 3, 1, "'#NOME?'"),
        ("hashi", "2,,# / ,, / 1,,1", 1, 4, "'#'"),
        ("hashi", "two 0 3 / 0 0 0 / 1 0 1", 1, 1, "'two'"),
        ("hashi", "about 2,0,3 / 0,0,0 / 1,0,1", 1, 1, "'about 2'"),
        ("hashi", "2 0 3 / 0 0 0 / 1 0 1 is the last row", 3, 7, "'is'"),
        ("hashi", "two 0 3 / one 0 0 / 1 0 1", 1, 1, "'two'"),
        ("hashi", "# 0 3 / 0 0 0 / 1 0 1", 1, 1, "'#'"),
        ("hashi", "2,,3 / ,, / ,one,", 3, 2, "'one'"),
        ("hashi", "100,, / ,, / 1,,1", 1, 1, "100 is out of range"),
        ("hashi", "2 . 2 / . + . / 2 . 2", 2, 3, "'+'"),
        ("hashi", "3═══3 / ║ · · / 1 · 1 / · · ║", 4, 5, "not part of a bridge"),
        ("sudoku", "#N/A,1,0,0 / 0,0,0,2 / 3,0,0,0 / 0,0,3,0", 1, 1, "'#N/A'"),
        ("sudoku", "0 1 0 0 / 0 0 0 2 / 3 0 12 0 / 0 0 3 0", 3, 5, "12 is out of range"),
        ("sudoku", "." * 64 + " " + "." * 16, 1, 65, "' '"),
        ("sudoku", "#" + "." * 80, 1, 1, "'#'"),
        ("sudoku", "9j:a1a6_4d7b2c5a6e1a5a5e6_8_3g4_9_8e1a4a9e2a6c9b3d9_1a4a,dca__f__c", 1, 1, "jigsaw"),
        ("skyscrapers", "Puzzle 1,,,, / ,,,, / ,3,,, / 3,,,, / ,,,, / ,,,, / ,,,,", 2, 1, "top clues could be"),
        ("skyscrapers", "left: 3 0 0 / rigth: 0 1 0 / top: 2 0 0 / bottom: 0 0 0", 1, 1, "none as right"),
        ("skyscrapers", "0 " * 68, 1, 1, "68 clues make the puzzle 17 x 17, and the limit is 16 x 16"),
        ("skyscrapers", ("0 " * 19 + "\n") * 19, 1, 1, "is 17 x 17, and the limit is 16 x 16"),
        ("skyscrapers", ("0 " * 20 + "\n") * 20, 1, 1, "is 18 x 18, and the limit is 16 x 16"),
        ("towers", "#N/A,T,. / .,n,.", 1, 1, "'#N/A'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_it_is_one_error_that_names_the_place(kind, text, line, column, words):
    error = the_entry(kind, text).puzzle
    assert isinstance(error, PuzzleError) and words in str(error)
    assert (error.line, error.column) == (line, column)


@pytest.mark.parametrize(
    "kind, text, puzzle, words",
    [
        ("hashi", ",0,1,2 / 0,2,0,3 / 1,0,0,0 / 2,0,0,1", HASHI, "--no-labels"),
        ("hashi", ",0,1,2 / 4,2,0,3 / 7,0,0,0 / 9,0,0,1", HASHI, "--no-labels"),
        ("hashi", "   0  1  2 / 0  2  0  3 / 1  0  0  0 / 2  0  0  1", HASHI, "--no-labels"),
        ("hashi", "0,1,2 / 2,0,3 / 0,0,0 / 0,0,1", [[0, 1, 2], *HASHI], "--labels"),
        ("hashi", "0,1,2,3,4 / 2,0,0,0,2 / 0,0,0,0,0", [[2, 0, 0, 0, 2], [0] * 5], "--no-labels"),
        ("hashi", "Hashi,, / 2,,3 / ,, / ,,1", HASHI, "line 1 has the shape of a row"),
        ("hashi", "2 0 3 / 0 0 0 / 0 0 1 / Solution: / 2=3 / ..| / ..1", HASHI, "solution that follows"),
        ("sudoku", "https://puzz.link/p?sudoku/v:/4/4/g1k23k3g", SMALL, "variant rules"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_doubt_gets_a_note(kind, text, puzzle, words):
    entry = the_entry(kind, text)
    assert entry.puzzle == puzzle and words in entry.note


def test_an_empty_line_that_may_cut_a_wide_map_gets_a_note():
    top, bottom = found("towers", ".n..T..n. / .T..n.... /  / .n..#..n. / ....n..T.")
    assert (len(top.puzzle), len(bottom.puzzle)) == (2, 2) and "--empty-lines ignore" in top.note


def test_the_labels_option_settles_the_doubt():
    entry = the_entry("hashi", "0,1,2 / 2,0,3 / 0,0,0 / 0,0,1", labels=True)
    assert (entry.puzzle, entry.line, entry.note) == (HASHI, 2, "")
    text = ",0,1,2\n0,2,0,3\n1,0,0,0\n2,0,0,1"
    assert len(the_entry("hashi", text, labels=False).puzzle) == 4
    results = [pysolve("hashi", "--json", *option, input=text) for option in ([], ["--no-labels"])]
    assert [json.loads(result.stdout)["status"] for result in results] == ["solved", "unsolvable"]
    assert "line 2: the numbers in the first row and column are read as labels" in results[0].stderr


def test_a_spacer_row_is_passed_over_when_only_one_grid_fits():
    assert the_entry("skyscrapers", "Puzzle 1,,,, / ,,,, / ,2,,, / 3,,,, / ,,,,1 / ,,,, / ,,2,,").puzzle == (
        skyscrapers.bordered([2, 0, 0, 0, 2, 0, 3, 0, 0, 0, 1, 0])
    )
    sheet = "0,,,,0 / ,3,,, / 3,,,, / ,,,, / 0,,,,0"
    assert the_entry("skyscrapers", f"Puzzle 1,,,, / ,,,, / {sheet}").puzzle == the_entry("skyscrapers", sheet).puzzle


def test_a_solution_section_costs_no_puzzle():
    text = "[[1,1]] / [solution] / 1-1 / [[2,2]] / [solution] / 2=2 /  / [[1,0,1]]"
    assert [entry.puzzle for entry in found("hashi", text)] == [[[1, 1]], [[2, 2]], [[1, 0, 1]]]


def test_a_sudoku_that_starts_at_b2_is_not_a_ten_by_ten():
    rows = [[0] * 10, *([0, *row] for row in SAMPLES["sudoku"])]
    assert (
        the_entry("sudoku", "\n".join(",".join(str(cell or "") for cell in row) for row in rows)).puzzle
        == (SAMPLES["sudoku"])
    )


@pytest.mark.parametrize("across, down", [("═", "│"), ("=", "|")])
def test_drawn_bridges_are_a_position(across, down):
    puzzle = the_entry("hashi", f"3{across * 3}3 / · · {down} / 1 · 1").puzzle
    assert puzzle == FOUR_ISLANDS
    assert puzzle.details.position == [[[1, 1], [1, 3], 2], [[1, 3], [3, 3], 1]]
    assert len(solve("hashi", puzzle)) == 3


def lines(cells, between, before="", after=""):
    return "".join(before + between.join(row) + after + "\n" for row in cells)


def with_labels(cells):
    return lines([["", *map(str, range(len(cells[0])))], *([str(at), *row] for at, row in enumerate(cells))], ",")


# Each layout's blank, and how it writes rows of cells.
LAYOUTS = {
    "spaced": ("0", lambda cells: lines(cells, " ")),
    "dots": (".", lambda cells: lines(cells, " ")),
    "dashes": ("-", lambda cells: lines(cells, " ")),
    "packed": (".", lambda cells: lines(cells, "")),
    "commas": ("0", lambda cells: lines(cells, ",")),
    "empty cells": ("", lambda cells: lines(cells, ",")),
    "semicolons, title": ("", lambda cells: "My puzzle" + ";" * (len(cells[0]) - 1) + "\n" + lines(cells, ";")),
    "tabs": ("0", lambda cells: lines(cells, "\t")),
    "quoted": ("0", lambda cells: lines(cells, '","', '"', '"')),
    "table": (".", lambda cells: lines(cells, " | ", "| ", " |")),
    "title and footer": ("0", lambda cells: "Puzzle 12\n# by the teacher\n" + lines(cells, " ") + "The end\n"),
    "comments": ("0", lambda cells: lines(cells, " ", after="  % a row")),
    "double spaced": ("0", lambda cells: lines(cells, " ", after="\n")),
    "labels": ("0", with_labels),
    "list": ("0", lambda cells: "[" + lines(cells, ", ", "[", "],")[:-2] + "]"),
    "one line": (".", lambda cells: "".join(map("".join, cells))),
}
DAMAGE = [
    *"O?x*#%@+=!&~$^<>:/\\{}[]()éZa",
    "//",
    "abc",
    "N/A",
    "#N/A",
    "#REF!",
    "#VALUE!",
    "1.5",
    "-1",
    "3a",
    "or so",
    "99",
    "??",
]


def random_grid(kind, rng):
    """A puzzle that is at least three cells each way, with something in its first and last rows."""
    while True:
        puzzle = SAMPLES[kind] if rng.random() < 0.2 else ORACLES[kind].random_puzzle(rng)
        if kind == "sudoku" and rng.random() < 0.5:
            puzzle = [
                [cell * (rng.random() < 0.4) for cell in row] for row in sudoku.full_grid(rng.choice([6, 9]), rng)
            ]
        if min(len(puzzle), len(puzzle[0])) >= 3 and all(set(puzzle[at]) - {0, "."} for at in (0, -1)):
            return puzzle


def damaged_texts(kind, layout, rng):
    """A puzzle, and its text with one damaged cell in each row in turn."""
    blank, write = LAYOUTS[layout]
    if kind == "towers":
        blank = blank and "."
    puzzle = random_grid(kind, rng)
    cells = [[blank if cell in (0, ".") else str(cell) for cell in row] for row in puzzle]
    if kind == "towers" and layout == "list":
        cells = [[f'"{cell}"' for cell in row] for row in cells]
    if [entry.puzzle for entry in entries(kind_named(kind), write(cells), {})] != [puzzle]:
        return  # the layout is ambiguous for this puzzle even without damage
    if layout == "double spaced" and len(cells) == 3:
        return  # three lines may as well be three puzzles
    # A closing bracket in a list is no damaged cell: it ends the list.
    damage = [text for text in DAMAGE if not (layout == "list" and text == "]")]
    if layout not in ("commas", "tabs", "quoted"):
        damage.remove("or so")  # elsewhere two words are not one cell
    for row in range(len(cells)):
        damaged = [list(written) for written in cells]
        damaged[row][rng.choice([0, -1, rng.randrange(len(cells[0]))])] = rng.choice(damage)
        yield puzzle, write(damaged)


def differences(puzzle, other):
    """How many cells differ. Grids of different sizes differ everywhere."""
    if [len(row) for row in puzzle] != [len(row) for row in other]:
        return len(puzzle) * len(puzzle[0])
    return sum(ours != theirs for rows in zip(puzzle, other) for ours, theirs in zip(*rows))


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    "kind, layout",
    [(kind, layout) for kind in ORACLES for layout in LAYOUTS if layout != "one line" or kind == "sudoku"],
)
def test_one_damaged_cell_never_gives_a_smaller_or_shifted_grid(kind, layout):
    rng = random.Random(f"{kind} {layout}")
    cases = [case for _ in range(how_many(4, 12)) for case in damaged_texts(kind, layout, rng)]
    assert len(cases) > 10
    for puzzle, text in cases:
        read = list(entries(kind_named(kind), text, {}))
        # A word that is alone at the start of a sheet's row cannot be told from a title, and is noted as one.
        could_be_title = re.search(r"^(abc|N/A)[,;]", text, re.MULTILINE)
        assert read
        for entry in read:
            if not isinstance(entry.puzzle, PuzzleError) and not (could_be_title and "read as a title" in entry.note):
                assert differences(puzzle, entry.puzzle) <= 1, text
