"""Puzzles in the forms that sites, forums, programs and spreadsheets give them."""

import io
import json
import pickle
import random
import shutil
import subprocess
import zipfile

import pytest

from pybridge import PuzzleError, count, read_puzzles, solve, verify
from pybridge.puzzles.kind import kind_named
from pybridge.puzzles.reading import entries, one_position
from pybridge.render.terminal import Look

from oracles import ORACLES, skyscrapers, sudoku
from support import ROOT, json_lines, pysolve, python

SAMPLES = {kind: list(next(read_puzzles(kind, ROOT / f"puzzles_publicos/{kind}.txt"))) for kind in ORACLES}
SUDOKU = SAMPLES["sudoku"]
LINE = "".join(str(value) for row in SUDOKU for value in row)
SMALL = [[0, 1, 0, 0], [0, 0, 0, 2], [3, 0, 0, 0], [0, 0, 3, 0]]
DIGITS_FIRST, FROM_ZERO, LETTERS = "123456789ABCDEFGHIJKLMNOP", "0123456789ABCDEFGHIJKLMNO", "ABCDEFGHIJKLMNOPQRSTUVWXY"


def entry(kind, text, **options):
    (found,) = entries(kind_named(kind), text, options)
    return found


def read(kind, text, **options):
    (puzzle,) = read_puzzles(kind, text, **options)
    return puzzle


def written(rows, between=" ", cell=str):
    return "".join(between.join(map(cell, row)) + "\n" for row in rows)


def with_blanks(size, share=0.3):
    rng = random.Random(size)
    return [[value * (rng.random() > share) for value in row] for row in sudoku.full_grid(size, rng)]


def lettered(rows, symbols, between="", blank="."):
    return written(rows, between, lambda value: symbols[value - 1] if value else blank)


@pytest.mark.parametrize("size", [16, 25])
@pytest.mark.parametrize("symbols", [DIGITS_FIRST, FROM_ZERO, LETTERS, LETTERS.lower()])
def test_letters(size, symbols):
    rows = with_blanks(size)
    texts = [lettered(rows, symbols, between) for between in ("", " ", ",")]
    texts += [lettered(rows, symbols, ",", ""), lettered(rows, symbols, "", "-"), texts[0].replace("\n", "")]
    texts += [] if "0" in symbols else [lettered(rows, symbols, "", "0")]
    for text in texts:
        found = entry("sudoku", "A large Sudoku\n" + text)
        assert (found.puzzle, found.puzzle.details.symbols, found.note) == (rows, symbols[:size], ""), text
        assert read("sudoku", found.puzzle.text()).details == found.puzzle.details


@pytest.mark.parametrize("symbols", [DIGITS_FIRST, FROM_ZERO, LETTERS])
def test_the_answer_is_printed_in_the_puzzles_letters(symbols):
    rows = with_blanks(16)
    text = lettered(rows, symbols)
    printed = pysolve("sudoku", input=text).stdout
    lines = [line.replace("|", "").split() for line in printed.splitlines() if "|" in line]
    answer = [[symbols.index(cell) + 1 for cell in line] for line in lines]
    assert sudoku.is_solution(rows, answer)
    assert verify("sudoku", text, printed) == []
    assert f">{symbols[15]}<" in solve("sudoku", text).svg()


def test_two_alphabets_that_fit_are_named():
    rows = [[value * (value != 16) for value in row] for row in with_blanks(16)]
    text = lettered(rows, DIGITS_FIRST)
    assert entry("sudoku", text).puzzle == rows and "--alphabet 0" in entry("sudoku", text).note
    settled = entry("sudoku", text, alphabet="0")
    assert (settled.puzzle, settled.note) == ([[value and value + 1 for value in row] for row in rows], "")
    result = pysolve("sudoku", "--alphabet", "0", input=text)
    assert ("0" in result.stdout, "G" in result.stdout, result.stderr) == (True, False, "")


def test_a_letter_outside_the_alphabet_is_named():
    text = lettered(with_blanks(16), DIGITS_FIRST)
    with pytest.raises(PuzzleError, match="line 1, column 3: 'Z'"):
        read("sudoku", text[:2] + "Z" + text[3:])


FORUM = """
.-----------.-----------.
| 12   123  | 1234 1234 |
| 1234 1234 | 1234 1234 |
:-----------+-----------:
| 1234 1234 | 1234 1234 |
| 1234 1234 | 1234 1234 |
'-----------'-----------'
"""


def test_candidates_are_constraints():
    # An empty grid has 288 solutions, with 12 pairs for its first two cells. Four of those keep to the marks.
    assert count("sudoku", FORUM) == 288 * 4 // 12
    puzzle = read("sudoku", FORUM)
    assert puzzle.details.candidates[:2] == (((1, 1), (1, 2)), ((1, 2), (1, 2, 3)))
    assert read("sudoku", puzzle.text()).details == pickle.loads(pickle.dumps(puzzle)).details == puzzle.details
    assert count("sudoku", puzzle) == 96
    assert verify("sudoku", FORUM, "3412\n1234\n2143\n4321") != []


def test_the_forms_of_candidates():
    marks = [[str(value or "123456789") for value in row] for row in SUDOKU]
    marks[0][1] = "378"
    places = "".join(digit if digit in cell else "." for row in marks for cell in row for digit in "123456789")
    for text in (written(marks), written(marks, ","), " ".join(written(marks).split()), places):
        puzzle = read("sudoku", text)
        assert puzzle == SUDOKU
        assert puzzle.details.candidates[:2] == (((1, 2), (3, 7, 8)), ((1, 3), tuple(range(1, 10))))
    with pytest.raises(PuzzleError, match="column 10: '5'"):
        read("sudoku", places[:9] + "5" + places[10:])
    with pytest.raises(PuzzleError, match="line 1, column 3: '3778'"):
        read("sudoku", written(marks).replace("378", "3778"))


def test_a_players_digits_are_a_position():
    sdx = read("sudoku", "u2 1 34 34\n34 34 u1 2\n3 24 24 14\n14 24 3 14")
    hodoku = read("sudoku", f":0000:x:4+3{LINE[2:]}:613 713::")
    state = read("sudoku", "[Puzzle]\n.1..\n...2\n3...\n..3.\n[State]\n21..\n..12\n3...\n..3.")
    assert (sdx, hodoku, state) == (SMALL, SUDOKU, SMALL)
    assert sdx.details.position == state.details.position == [[2, 1, 0, 0], [0, 0, 1, 2], *SMALL[2:]]
    assert hodoku.details.position[0][:3] == [4, 3, 0]
    assert hodoku.details.candidates == (((1, 3), (1, 2, 3, 4, 5, 8, 9)),)
    position = one_position(kind_named("sudoku"), read("sudoku", written(SMALL)), "u2 1 34 34\n" + written(SMALL[1:]))
    assert position.answer[0] == [2, 1, 0, 0]


def tatham_save(game, parameters, description):
    fields = {"SAVEFILE": "Simon Tatham's Portable Puzzle Collection", "VERSION": "1", "GAME": game}
    fields |= {"PARAMS": "9x9", "CPARAMS": parameters, "SEED": "1" * 40, "DESC": description, "MOVE": "R1,1,2"}
    return "".join(f"{key:8}:{len(value)}:{value}\r\n" for key, value in fields.items())


SKY_CLUES = [0] * 5 + [1, 3, 0, 0, 4, 0, 0, 0, 0, 3, 0]
SKY = skyscrapers.bordered(SKY_CLUES)
SKY_WITH_GIVEN = skyscrapers.bordered(SKY_CLUES, [[0, 0, 2, 0], *[[0] * 4] * 3])
COLLECTION = "4 4 4\n- - - -\n- 1 3 -\n- 4 - -\n- - 3 -\n- - 2 -\n" + "- - - -\n" * 3


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("sudoku", LINE.replace("0", "x"), SUDOKU),
        ("sudoku", LINE.replace("0", "*") + " hard", SUDOKU),
        ("sudoku", written(SUDOKU, "").replace("0", "X"), SUDOKU),
        ("sudoku", written(SUDOKU).replace("0", "*"), SUDOKU),
        ("sudoku", "  1 2 3 4 5 6 7 8 9\n" + written([[name, *row] for name, row in zip("ABCDEFGHJ", SUDOKU)]), SUDOKU),
        ("sudoku", "   123456789\n" + written([[f"r{at} ", *row] for at, row in enumerate(SUDOKU, 1)], ""), SUDOKU),
        ("sudoku", written([[f"{at}:", *row] for at, row in enumerate(SUDOKU, 1)]), SUDOKU),
        ("sudoku", written([range(9), *SUDOKU], ","), SUDOKU),
        ("sudoku", written(SUDOKU, " ", "{:.18e}".format), SUDOKU),
        ("sudoku", f"https://example.org/sudoku.htm?bd={LINE}", SUDOKU),
        ("sudoku", f"See https://example.org/play?level=3&s={LINE.replace('0', '.')}&lang=en#top", SUDOKU),
        ("sudoku", f":0000:x:{LINE.replace('0', '.')}:::", SUDOKU),
        ("sudoku", "https://puzz.link/p?sudoku_edit/4/4/g1k23k3g", SMALL),
        ("sudoku", "pzprv3\nsudoku\n4\n" + written(SMALL).replace("0", ".") + ". . . .\n" * 4, SMALL),
        ("sudoku", tatham_save("Solo", "2x2", "a1e2_3e3a"), SMALL),
        ("hashi", "https://puzz.link/p?bridges/3/1/1g1", [[1, 0, 1]]),
        ("hashi", "https://puzz.link/p?type=editor&hashi_play/3/1/1g1", [[1, 0, 1]]),
        ("hashi", 'pzprv3.1\nhashikake\n1\n3\n1 . 1 \n0 0 \nhistory:{\n "type": "pzpr"\n}\n', [[1, 0, 1]]),
        ("hashi", tatham_save("Bridges", "3x1i30e10m2d0", "1a1"), [[1, 0, 1]]),
        ("skyscrapers", "https://puzz.link/p?skyscraper/4/4/k13h4j3g", SKY),
        ("skyscrapers", tatham_save("Towers", "4de", "/////1/3///4/////3/,b2m"), SKY_WITH_GIVEN),
        ("skyscrapers", COLLECTION, SKY_WITH_GIVEN),
        ("skyscrapers", COLLECTION.replace(" ", ","), SKY_WITH_GIVEN),
        ("skyscrapers", COLLECTION.replace("\n", "\n\n"), SKY_WITH_GIVEN),
        ("skyscrapers", "3 3 3\n" + "- 1 -\n" * 4 + "- - -\n" * 3, skyscrapers.bordered([0, 1, 0] * 4)),
        ("skyscrapers", "3 3 3\n" + "- 1 -\n" * 3, skyscrapers.bordered([3, 3, 3] + [0, 1, 0] * 3)),
        ("skyscrapers", "1 2 3 4 5 6 7 8\n" * 4, skyscrapers.bordered([1, 2, 3, 4, 5, 6, 7, 8] * 4)),
        (
            "skyscrapers",
            "pzprv3/skyscrapers/4/4/. . . . . . /. . . q2 . . /4 1 . . . . /. . . . . 3 /. . . . . . /. . 1 3 . . /",
            SKY_WITH_GIVEN,
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_published_form(kind, text, expected):
    assert read(kind, text) == expected
    assert list(read_puzzles(kind, f"{text}\n\n{text}")) == [expected] * 2


@pytest.mark.parametrize(
    "kind, text, words",
    [
        ("skyscrapers", COLLECTION.replace("4 4 4", "4 4 4 D"), "diagonals"),
        ("skyscrapers", COLLECTION.replace("4 4 4", "4 4 3"), "parks"),
        ("skyscrapers", COLLECTION.removesuffix("- - - -\n"), "there are 3"),
        ("skyscrapers", COLLECTION.replace("- - 2 -", "- - 7 -"), "line 6, column 5: 7 is out of range"),
        ("hashi", tatham_save("Net", "3x1", "1a1"), "'net' puzzle, not Hashi"),
        ("hashi", tatham_save("Bridges", "3x1m2", "1a1").replace("3:1a1", "3:1a"), "DESC should be 3"),
        ("hashi", "pzprv3\nhashikake\n2\n3\n1 . 1\n", "ends after 1 rows"),
        ("hashi", "pzprv3\nhashikake\n1\n3\n1 . -\n", "line 5, column 5: '-' is an island with no number"),
        ("sudoku", f"https://example.org/?bd={LINE[:80]}", "80 cells"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_form_that_is_refused_by_name(kind, text, words):
    assert words in str(entry(kind, text).puzzle)


def test_an_argument_with_letters_is_not_taken_for_a_missing_file():
    assert pysolve("count", "sudoku", "xx3x4xxxxxx1x2xx").stdout == "1\n"
    assert "no such file" in pysolve("count", "sudoku", "puzzles/the_hardest_ones").stderr


def test_a_pzprv3_file_keeps_the_players_moves():
    hashi = read("hashi", "pzprv3/hashikake/2/3/2 . 3 /. . 1 /2 2 /0 0 /0 0 1 /")
    assert hashi.details.position == [[[1, 1], [1, 3], 2], [[1, 3], [2, 3], 1]]
    grid = read("sudoku", "pzprv3\nsudoku\n4\n" + written(SMALL).replace("0", ".") + "2 . .[1,2] +\n" + ". . . .\n" * 3)
    assert grid.details.position == [[2, 1, 0, 0], *SMALL[1:]]


@pytest.mark.parametrize("kind, game, size", [("sudoku", "solo", "3x2"), ("hashi", "bridges", "7x7m2")])
def test_a_file_that_tathams_own_program_saved(kind, game, size, tmp_path):
    program = shutil.which(f"sgt-{game}") or shutil.which(f"/usr/games/sgt-{game}")
    if program is None:
        pytest.skip("sgt-puzzles is not installed")
    subprocess.run([program, "--generate", "1", "--save", "game", f"{size}#1"], cwd=tmp_path, check=True)
    assert count(kind, tmp_path / "game0") == 1


TALL = """
. 2 | . . | 6 .
. . | 4 . | . .
4 . | . . | 5 .
----+-----+----
. 1 | . . | . 6
. . | . 3 | . .
. 6 | . . | 2 .
"""


def test_drawn_boxes_may_be_taller_than_wide():
    puzzle = read("sudoku", "3x2:a2b6c4c4c5b1c6c3c6b2a")
    assert read("sudoku", TALL) == puzzle
    assert read("sudoku", TALL).details.box == read("sudoku", puzzle.text()).details.box == puzzle.details.box == (3, 2)
    solution = solve("sudoku", TALL)
    # Turned on its side, it is a Sudoku with the usual boxes.
    assert sudoku.is_solution(*([list(column) for column in zip(*rows)] for rows in (puzzle, solution)))
    assert [len(line.split("|")) for line in solution.text().splitlines()] == [3, 3, 3, 1, 3, 3, 3]
    assert read("sudoku", written(puzzle)).details.box is None


@pytest.mark.parametrize("ascii", [False, True])
def test_a_printed_hashi_answer_reads_as_its_puzzle_and_position(ascii):
    show, rng = kind_named("hashi").show, random.Random(1)
    puzzles = [SAMPLES["hashi"], [[2, 0, 2], [2, 0, 2]], *(ORACLES["hashi"].random_puzzle(rng) for _ in range(60))]
    # A drawing cannot show water round its edge if it is only one cell wide.
    solved = [(puzzle, solve("hashi", puzzle)) for puzzle in puzzles if min(len(puzzle), len(puzzle[0])) > 1]
    solved = [(puzzle, solution) for puzzle, solution in solved if solution]
    assert len(solved) > 10
    for puzzle, solution in solved:
        text = show(puzzle, solution, Look(ascii=ascii))
        assert read("hashi", text) == puzzle, text
        assert sorted(read("hashi", text).details.position) == sorted(solution), text


def test_the_courses_drawing_with_an_empty_row():
    text = " 2  =  3 \n         \n 1  -  1 \n"
    assert read("hashi", text) == [[2, 0, 3], [0, 0, 0], [1, 0, 1]]


def workbook(rows):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Other").append([1, 1])
    book.active = 1
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("kind", ORACLES)
def test_the_first_sheet_of_a_workbook(kind, tmp_path):
    rows = [[None if cell in (0, ".") else cell for cell in row] for row in SAMPLES[kind]]
    (tmp_path / "p.xlsx").write_bytes(workbook([["My puzzle"], *rows]))
    assert read(kind, tmp_path / "p.xlsx") == SAMPLES[kind]


def test_a_workbook_on_the_command_line(tmp_path):
    (tmp_path / "p.xlsx").write_bytes(workbook([[2.0, 0, 2]]))
    assert json_lines(pysolve("hashi", "--json", tmp_path / "p.xlsx"))[0]["solution"] == [[[1, 1], [1, 3], 2]]
    code = "import sys; sys.modules['openpyxl'] = None; from pybridge.__main__ import main; main()"
    result = python(code, "hashi", tmp_path / "p.xlsx")
    assert result.returncode == 2 and "pysolve-prolog[xlsx]" in result.stderr


def test_bad_workbooks(tmp_path):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 10_000_000)
    for data, words in [
        (workbook([["#N/A", 0, 3], [0, 0, 0], [1, 0, 1]]), "line 1, column 1: '#N/A'"),
        (workbook([[2, 0, 3], [0, 0, "=1+0"]]), "line 2, column 3: this formula has no saved result"),
        (workbook([[2, 0, 2]])[:-200], "damaged"),
        (bomb.getvalue(), "limit of 4 MB"),
    ]:
        (tmp_path / "p.xlsx").write_bytes(data)
        with pytest.raises(PuzzleError, match=words):
            read("hashi", tmp_path / "p.xlsx")


@pytest.mark.parametrize("kind", ORACLES)
def test_what_pandas_writes(kind):
    import pandas

    frame = pandas.DataFrame([list(row) for row in SAMPLES[kind]])
    sparse = frame.mask(frame == 0)
    for text in (frame.to_csv(), sparse.to_csv(), sparse.to_csv(na_rep="NA"), frame.to_string(), sparse.to_string()):
        assert read(kind, text) == SAMPLES[kind], text
    assert read(kind, frame.to_csv(index=False)) == read(kind, frame.to_csv(header=False)) == SAMPLES[kind]
    assert read(kind, json.dumps(frame.to_numpy().tolist())) == SAMPLES[kind]
