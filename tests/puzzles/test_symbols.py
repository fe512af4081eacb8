"""A Sudoku in letters is spoken of, and drawn, in those letters."""

import random
import re

import pytest
from test_techniques import EVERY_DEDUCTION, SUDOKU_TECHNIQUES, planted_marks

from pybridge import Term, explain, generate, hint, solve, verify
from pybridge.puzzles.steps import step_from_term

from support import ROOT, json_lines, pysolve

HEX, LETTERS = "0123456789ABCDEF", "ABCDEFGHIJKLMNOP"
each_alphabet = pytest.mark.parametrize("symbols", [HEX, LETTERS])


@pytest.fixture(scope="module")
def rows():
    return list(generate("sudoku", 16, difficulty="easy", seed=1))


def lettered(rows, symbols):
    return "\n".join("".join(symbols[value - 1] if value else "." for value in row) for row in rows)


@each_alphabet
def test_a_hint_names_the_symbol_and_its_json_has_the_number(rows, symbols):
    text = lettered(rows, symbols)
    (step,) = json_lines(pysolve("hint", "sudoku", text, "--json"))[0]["steps"]
    (value,) = step["changes"][0]["values"]
    assert hint("sudoku", rows).steps[0].reason.startswith(f"{value} fits only at")
    assert pysolve("hint", "sudoku", text).stdout.startswith(f"1. hidden single: {symbols[value - 1]} fits only at")


@each_alphabet
def test_conflicts_mistakes_and_complaints_name_the_symbol(rows, symbols):
    blank, given = rows[0].index(0), next(value for value in rows[0] if value)
    repeated = [[given if column == blank else value for column, value in enumerate(rows[0])], *rows[1:]]
    text, wrong, symbol = lettered(rows, symbols), lettered(repeated, symbols), symbols[given - 1]
    assert [clue.text.split()[1] for clue in explain("sudoku", wrong).conflict] == [symbol, symbol]
    assert f"repeats {symbol}," in hint("sudoku", text, wrong).headline()
    assert f"repeats {symbol}," in pysolve("sudoku", wrong).stderr
    assert any(f"row 1 repeats {symbol}," in complaint for complaint in verify("sudoku", text, wrong))


def test_the_places_where_two_solutions_differ_have_the_symbols(rows):
    printed = pysolve("explain", "sudoku", re.sub("[AB]", ".", lettered(solve("sudoku", rows), LETTERS))).stdout
    differences = printed.partition("two of them differ at")[2]
    assert re.search(r"\): (A or B|B or A)", differences) and not re.search(r": \d", differences)


def test_the_pictures_of_the_steps_have_no_numbers_but_the_rulers(rows):
    page = explain("sudoku", lettered(rows, LETTERS), limit=3).html().replace("\\u003c", "<").replace("\\u003e", ">")
    labels = re.findall(r"<text [^>]*>(\w+)<", re.sub(r'<g id="rulers">.*?</g>', "", page, flags=re.DOTALL))
    assert set(labels) == set(LETTERS)


@pytest.mark.slow
def test_every_technique_writes_its_values_as_symbols(session):
    session.consult(ROOT / "prolog/core/explain.pl")
    session.consult(text=EVERY_DEDUCTION)
    used, back = set(), str.maketrans("αβγδεζηθι", "123456789")
    for seed in range(30):
        goal = Term(":", "user", Term("every_deduction", "sudoku", planted_marks(random.Random(seed))[0], []))
        plain, greek = (session.call("core_words:with_symbols", list(s), goal) for s in ("", "αβγδεζηθι"))
        for before, step in zip(map(step_from_term, plain), map(step_from_term, greek), strict=True):
            places = r"\(\d,\d\)|(?:row|column|box)s? \d(?:(?:,| and) \d)*|\d+ more"
            assert not re.search(r"\d", re.sub(places, "", step.reason)), step.reason
            assert step.reason.translate(back) == before.reason
            used.add(step.rule)
        if used == SUDOKU_TECHNIQUES:
            break
    assert used == SUDOKU_TECHNIQUES
