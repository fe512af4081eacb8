"""Puzzles as people write them down, and input that is bad."""

import contextlib
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge import PuzzleError, read_puzzles, solve, verify
from pybridge.puzzles.kind import kind_named
from pybridge.puzzles.reading import entries

from oracles import ORACLES, skyscrapers, sudoku
from support import ROOT, how_many

SAMPLES = {kind: list(next(read_puzzles(kind, ROOT / f"puzzles_publicos/{kind}.txt"))) for kind in ORACLES}
SUDOKU = SAMPLES["sudoku"]
LINE = "".join(str(value) for row in SUDOKU for value in row)
PACKED = [LINE[at : at + 9] for at in range(0, 81, 9)]
CLUES = [4, 3, 2, 1, 1, 2, 2, 2, 4, 3, 2, 1, 1, 2, 2, 2]


def read(kind, text, **options):
    return list(read_puzzles(kind, text, **options))


def written(puzzle, between=" ", blank=None, end="\n"):
    def cell(value):
        return blank if blank is not None and value in (0, ".") else str(value)

    return "".join(between.join(map(cell, row)) + end for row in puzzle)


VARIATIONS = {
    "spaced": written,
    "packed": lambda p: written(p, ""),
    "dots": lambda p: written(p, blank="."),
    "crlf": lambda p: written(p, end="\r\n"),
    "cr": lambda p: written(p, end="\r"),
    "bom": lambda p: "\ufeff" + written(p),
    "tabs": lambda p: written(p, "\t"),
    "no-break spaces": lambda p: written(p, "\xa0"),
    "commas": lambda p: written(p, ", "),
    "semicolons": lambda p: written(p, ";"),
    "trailing separator": lambda p: written(p, ",", end=",\n"),
    "quoted": lambda p: '"' + written(p, '","', end='"\n"')[:-1],
    "empty cells": lambda p: written(p, ",", blank=""),
    "empty cells, tabs": lambda p: written(p, "\t", blank=""),
    "empty cells, title": lambda p: "My puzzle" + ";" * (len(p[0]) - 1) + "\n" + written(p, ";", blank=""),
    "sheet with margins": lambda p: "Título,,,\n,,,\n," + written(p, ",", end=",\n,") + ",,\n",
    "table": lambda p: "| " + written(p, " | ", blank=" ", end=" |\n| ")[:-2],
    "trailing spaces": lambda p: written(p, end="  \n"),
    "indented": lambda p: "  " + written(p, end="\n  "),
    "empty lines round": lambda p: "\n\n" + written(p) + "\n \n",
    "double spaced": lambda p: written(p, end="\n\n"),
    "no final newline": lambda p: written(p).rstrip(),
    "upper case": lambda p: written(p, "").upper(),
    "titles": lambda p: "Puzzle 12 of 2026-12-25\n# level 3\n% by the teacher\n2026-12-25\n" + written(p) + "The end\n",
    "odd titles": lambda p: "No. 5\nEx 1\n[1] First\n(2 stars, easy)\n" + written(p),
    "json": json.dumps,
    "json, indented": lambda p: json.dumps(p, indent=2),
    "json object": lambda p: json.dumps({"puzzle": p}),
    "python": lambda p: f"grid = {p!r}  # mine\n",
    "prolog": lambda p: f"% data\n/* 1 2\n 3 4 */\n:- halt.\npuzzle(1,\n  {p!r}).\n".replace("], ", "], % row\n   "),
}


@pytest.mark.parametrize("variation", VARIATIONS)
@pytest.mark.parametrize("kind", ORACLES)
def test_everyday_variations(kind, variation):
    assert read(kind, VARIATIONS[variation](SAMPLES[kind])) == [SAMPLES[kind]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "p").write_bytes(("Lógica – nº 1\r\n" + written(SUDOKU, "\xa0")).encode(encoding))
    assert read("sudoku", tmp_path / "p") == [SUDOKU]


@pytest.mark.parametrize("between", ["\n", "Next one\n", "\n\n# two\n"])
@pytest.mark.parametrize("kind", ORACLES)
def test_several_puzzles_in_a_file(kind, between):
    text = kind_named(kind).write(SAMPLES[kind]) + "\n"
    assert read(kind, between.join([text] * 3)) == [SAMPLES[kind]] * 3


def boxed():
    rows = ["|" + "|".join(row[at : at + 3] for at in (0, 3, 6)).replace("0", ".") + "|" for row in PACKED]
    rule = "|---+---+---|"
    return "\n".join([" *-----------*", *rows[:3], rule, *rows[3:6], rule, *rows[6:], " *-----------*", "Givens: 25"])


SMALL = [[0, 1, 0, 0], [0, 0, 0, 2], [3, 0, 0, 0], [0, 0, 3, 0]]
BIG = sudoku.full_grid(16, random.Random(0))


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("hashi", "3x2m2:2a1b1", [[[2, 0, 1], [0, 0, 1]]]),
        ("hashi", "Game ID: 3X2M2:2A1B1", [[[2, 0, 1], [0, 0, 1]]]),
        ("hashi", "https://example.org/bridges.html#3x1i30e10m2d0%3A1a1", [[[1, 0, 1]]]),
        ("hashi", "https://puzz.link/p?hashi/3/3/1g2k1", [[[1, 0, 2], [0, 0, 0], [0, 0, 1]]]),
        ("hashi", "https://puzz.link/p?hashikake/3/2/1g1", [[[1, 0, 1], [0, 0, 0]]]),
        ("hashi", "2 4 3\r\n 2  0  0  1 \r\n 1  0  0  0 \r\n" * 2, [[[2, 0, 0, 1], [1, 0, 0, 0]]] * 2),
        ("hashi", "3 3 4\n2 0 2\n0 0 0\n2 0 2", [[[2, 0, 2], [0, 0, 0], [2, 0, 2]]]),
        ("hashi", "1 x 3\n\n2 - 2", [[[2, 0, 2]]]),
        ("hashi", "2 2\n2 2", [[[2, 2], [2, 2]]]),
        ("hashi", "202 000 1_1", [[[2, 0, 2], [0, 0, 0], [1, 0, 1]]]),
        ("hashi", "2 0 2\n\n3 0 3", [[[2, 0, 2]], [[3, 0, 3]]]),
        ("hashi", "[[1,1]], [[2,2]]\n[[[1,1]], [[2,2]]]", [[[1, 1]], [[2, 2]]] * 2),
        ("hashi", "array([[2 0 2]\n       [0 0 0]])", [[[2, 0, 2], [0, 0, 0]]]),
        ("hashi", written(SAMPLES["hashi"][:3]) + "\n" + written(SAMPLES["hashi"][3:]), [SAMPLES["hashi"]]),
        ("sudoku", f"# set\n{LINE.replace('0', '.')}  ER=9.1 the first\n{LINE} # 2\n", [SUDOKU] * 2),
        ("sudoku", "#A Me\n#D 12 puzzles\n#B 01-02-2026\n[Puzzle]\n" + "\n".join(PACKED), [SUDOKU]),
        ("sudoku", boxed(), [SUDOKU]),
        ("sudoku", ("Grid 01\n" + "\n".join(PACKED) + "\n") * 2, [SUDOKU] * 2),
        ("sudoku", "\n".join(PACKED * 2), [SUDOKU] * 2),
        ("sudoku", "\n\n".join(written(SUDOKU[at : at + 3]) for at in (0, 3, 6)), [SUDOKU]),
        ("sudoku", f"quizzes,solutions\n{LINE},{'1' * 81}\n", [SUDOKU]),
        ("sudoku", f'id;solution;puzzle\n7;"{"1" * 81}";"{LINE}"\n', [SUDOKU]),
        ("sudoku", (" ".join(LINE) + "\n") * 90, [SUDOKU] * 90),
        ("sudoku", "9 9\n" + written(SUDOKU), [SUDOKU]),
        ("sudoku", written([[float(value) for value in row] for row in SUDOKU], ","), [SUDOKU]),
        ("sudoku", "16 16\n" + written(BIG), [BIG]),
        ("sudoku", written([[0] * 16] * 16), [[[0] * 16] * 16]),
        ("sudoku", ".1.....23.....3.\n.1.....23.....3. easy", [SMALL] * 2),
        ("sudoku", "2x2:a1e2_3e3a", [SMALL]),
        ("sudoku", "https://puzz.link/p?sudoku/4/4/g1k23k3g", [SMALL]),
        ("sudoku", "https://puzz.link/p?sudoku/16/16/-10", [[[16] + [0] * 15] + [[0] * 16] * 15]),
        ("skyscrapers", f"{written([CLUES])}{CLUES}\n{tuple(CLUES)}\n", [skyscrapers.bordered(CLUES)] * 3),
        ("skyscrapers", written([CLUES], ""), [skyscrapers.bordered(CLUES)]),
        ("skyscrapers", "4 3 2 1\n1 2 2 2\n4 3 2 1\n1 2 2 2", [skyscrapers.bordered(CLUES)]),
        ("skyscrapers", "  2 1\n2 . . 1\n1 2 . 2\n  1 2", [[[0, 2, 1, 0], [2, 0, 0, 1], [1, 2, 0, 2], [0, 1, 2, 0]]]),
        ("skyscrapers", "2:/1////2//,c1", [skyscrapers.bordered([0, 1, 0, 0, 0, 2, 0, 0], [[0, 0], [0, 1]])]),
        (
            "skyscrapers",
            "https://puzz.link/p?skyscrapers/4/4/k13h4j3g",
            [skyscrapers.bordered([0] * 5 + [1, 3, 0, 0, 4, 0, 0, 0, 0, 3, 0])],
        ),
        ("towers", "# My map\n2 3\n###\n#Tn", [["###", "#Tn"]]),
        ("towers", "1 1\nT\n1 2\nnT", [["T"], ["nT"]]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_formats(kind, text, expected):
    assert read(kind, text) == expected


def test_the_course_file():
    assert read("hashi", ROOT / "puzzles_publicos/puzzles_publicos.pl")[1] == SAMPLES["hashi"]


def test_options_settle_what_is_in_doubt():
    assert read("skyscrapers", "4 3 2 1 1 2 2 2 2 2 2 1 1 2 3 4", clockwise=True) == [skyscrapers.bordered(CLUES)]
    assert [len(read("hashi", "2 2\n1 1\n1 1", size_line=choice)[0]) for choice in (True, False)] == [2, 3]
    assert [len(read("hashi", "101\n\n202\n\n101", empty_lines=choice)) for choice in ("split", "ignore")] == [3, 1]


@pytest.mark.parametrize(
    "kind, text, line, column, words",
    [
        ("hashi", "2 0 0 2\n0 0 0\n2 0 0 2", 2, 6, "row 2 has 3 cells"),
        ("hashi", "Title\n2 O 0 3 0 2 0\n0 0 0 0 0 0 0", 2, 3, "letter O"),
        ("hashi", "2 0 2\n# 0 0\n2 0 2", 2, 1, "'#'"),
        ("hashi", "2002\nOOOO\n2002", 2, 1, "letter O"),
        ("hashi", "2 0 2\n0 abc 0\n2 0 2", 2, 3, "'abc'"),
        ("hashi", "[[2,0,2],\n [0,9,0]]", 2, 5, "9 is out of range"),
        ("hashi", "2 0 10", 1, 5, "10 is out of range"),
        ("hashi", "[[2,-1,2]]", 1, 5, "'-1'"),
        ("hashi", "[[2,1.5]]", 1, 5, "'1.5'"),
        ("hashi", "[[2,0,2],[0,0]]", 1, 14, "row 2 has 2 cells"),
        ("hashi", "[[2,0,2]", 1, 1, "never closed"),
        ("hashi", "[[2,,2]]", 1, 5, "missing"),
        ("hashi", "[[2,2]] 4", 1, 9, "follows the list"),
        ("hashi", "[" * 100_000, 1, 4, "nested"),
        ("hashi", "3 4\n2002\n0000", 1, 1, "size line says 3 x 4, but the grid is 2 x 4"),
        ("hashi", "1 4 3\n2 0 0 2", 1, 1, "3 filled cells"),
        ("hashi", "2 2\n1 1\n1 1", 1, 1, "--size-line"),
        ("hashi", "101\n\n202\n\n101", 2, 1, "--empty-lines"),
        ("hashi", "3x1m4:2a2", 1, 1, "m4"),
        ("hashi", "3x1m2L:2a2", 1, 1, "L forbids loops"),
        ("hashi", "3x1m2:2a", 1, 9, "2 cells"),
        ("hashi", "99999x99999m2:a", 1, 1, "limit"),
        ("hashi", "https://puzz.link/p?hashi/3/1/1g.", 1, 33, "island with no number"),
        ("hashi", "1 " * 201, 1, 1, "limit is 200 x 200"),
        ("hashi", "1\n" * 20_000, 1, 1, "limit"),
        ("hashi", "2 0\x00 2", 1, 4, "binary"),
        ("hashi", written(SUDOKU), 4, None, "try pysolve sudoku"),
        ("sudoku", LINE[:80], 1, 81, "80 cells"),
        ("sudoku", LINE[:40] + "x" + LINE[41:], 1, 41, "'x'"),
        ("sudoku", "\n".join(PACKED[:8]), 8, 1, "8 rows of 9"),
        ("sudoku", "1234\n0000\n0050\n0000", 3, 3, "5 is out of range"),
        ("sudoku", written(SAMPLES["hashi"]), 1, 1, "try pysolve hashi"),
        ("sudoku", "3x3#123456", 1, 1, "seed"),
        ("sudoku", "2x2x:p", 1, 1, "diagonal"),
        ("sudoku", written([[0] * 36] * 36), 1, 1, "limit is 25"),
        ("skyscrapers", "4 3 2", 1, 1, "has 3"),
        ("skyscrapers", "1 2 2 1 1 2 3 1", 1, 13, "3 is out of range"),
        ("skyscrapers", "0 " * 68, 1, 1, "limit"),
        ("skyscrapers", "3x1m2:2a2", 1, 1, "not start the ID"),
        ("towers", "2 3\n.n.\n.x.", 3, 2, "'x' is not T"),
        ("towers", "3 3\n.n.\n.T.", 1, 1, "size line says"),
        ("towers", ".n.\n.T\n...", 2, 3, "row 2 has 2"),
        ("towers", "." * 2001, 1, 1, "limit is 2000"),
        pytest.param("towers", "words\n" * 30_000, 20_001, 1, "hold no puzzle", marks=pytest.mark.slow),
        ("towers", "", None, None, "empty"),
        ("towers", "Just words", None, None, "no tower defence puzzle"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_text_gets_its_place_and_cause(kind, text, line, column, words):
    with pytest.raises(PuzzleError) as caught:
        read(kind, text)
    assert words in str(caught.value) and "\n" not in str(caught.value)
    assert caught.value.line == line and column in (None, caught.value.column)


@pytest.mark.parametrize(
    "kind, data, words",
    [
        ("hashi", [[1, 0], [1]], "row 2 has 1"),
        ("hashi", [[1, True]], "row 1, column 2"),
        ("hashi", [[1, 1.5]], "a blank is 0"),
        ("hashi", [[1, -1]], "out of range"),
        ("hashi", [[1, 10**9000]], "huge"),
        ("hashi", [[1], 2], "row 2 is 2"),
        ("hashi", [], "empty"),
        ("hashi", [[]], "empty"),
        ("sudoku", None, "NoneType"),
        ("skyscrapers", [], "empty"),
        ("towers", [[1, 2]], "1 is not T"),
        ("towers", Path("absent.txt"), "absent.txt: No such file"),
        ("hashi", str(ROOT / "puzzles_publicos/hashi.txt"), "pass Path"),
        ("hashi", "[[1,1]]\n[[2,2]]", "several"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_data(kind, data, words):
    with pytest.raises(PuzzleError, match=words):
        solve(kind, data)


@pytest.mark.parametrize("bad", ["[[1,\n", "1 0 x 0\n0 0 0 0\n", "3x1m9:1a1\n", '{"puzzle": 3}\n'])
def test_a_bad_puzzle_costs_only_itself(bad):
    found = [entry.puzzle for entry in entries(kind_named("hashi"), f"[[1,1]]\n{bad}[[2,2]]\n", {})]
    assert (found[0], type(found[1]), found[2:]) == ([[1, 1]], PuzzleError, [[[2, 2]]])


@pytest.mark.parametrize("kind", ORACLES)
def test_round_trips(kind):
    puzzles = [ORACLES[kind].random_puzzle(random.Random(seed)) for seed in range(400)]
    texts = [kind_named(kind).write(puzzle) for puzzle in puzzles]
    assert [read(kind, text)[0] for text in texts] == puzzles
    assert read(kind, "\n".join(map(json.dumps, puzzles))) == puzzles


FRAGMENTS = [
    *"0129.,;\t \n\n[]()#%-|\"'{}:/?xTnO_",
    "\n\n",
    "3 3\n",
    "2x2:",
    "4:/",
    "?hashi/2/2/",
    "/*",
    "９",
    "²",
    "9" * 30,
]


@settings(max_examples=how_many(150, 400))
@given(
    st.sampled_from(list(ORACLES)),
    st.sampled_from(list(VARIATIONS)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(FRAGMENTS)), max_size=6),
)
def test_damaged_text_gives_a_puzzle_or_a_message(kind, variation, edits):
    text = VARIATIONS[variation](SAMPLES[kind])
    for share, length, fragment in edits:
        at = int(share * len(text))
        text = text[:at] + fragment + text[at + length :]
    found = [entry.puzzle for entry in entries(kind_named(kind), text, {})]
    assert found
    for puzzle in found:
        assert isinstance(puzzle, PuzzleError) or read(kind, json.dumps(puzzle)) == [puzzle]
    with contextlib.suppress(PuzzleError):
        verify(kind, SAMPLES[kind], text)
