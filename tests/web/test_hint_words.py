"""What hints and verdicts say and mark, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from pybridge import generate

from oracles import skyscrapers

pytestmark = pytest.mark.slow  # the quick tests of these words are in tests/puzzles

REST = ".7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
HEX = "0123456789ABCDEF"


def marked_cells(player):
    """Those that have the tile of a conflict."""
    corners = player.page.locator("#highlights .conflict").evaluate_all(
        "tiles => tiles.map(tile => [tile.y.baseVal.value, tile.x.baseVal.value])"
    )
    return sorted(tuple(round(length / 40 + 0.5) for length in corner) for corner in corners)


def test_the_clue_that_a_row_breaks_is_marked_and_named_alone(player):
    player.paste("skyscrapers", json.dumps(skyscrapers.bordered([0] * 10 + [0, 3, 0, 0, 0] + [0, 1, 0, 0, 0])))
    for column in range(1, 6):
        player.write(2, column, str(column))
    player.sees("Row 2 shows 5 from the left, but its clue is 3.")
    assert "right" not in player.message.inner_text() and marked_cells(player) == [(2, 0)]
    expect(player.page.get_by_label("Left of row 2")).to_have_attribute("aria-label", re.compile("breaks a rule"))


def test_two_fives_in_a_row_are_all_that_is_marked(player):
    player.paste("sudoku", "55." + REST)
    player.sees("This puzzle is impossible")
    assert marked_cells(player) == [(1, 1), (1, 2)] and player.message.locator("li").count() == 1


def test_the_clues_outside_a_conflict_are_faded(player):
    player.paste("sudoku", "531" + REST)
    player.sees("This puzzle is impossible")
    kept, faded = (player.page.locator(f"#front .{style}") for style in ("given", "ignored"))
    assert kept.count() == len(marked_cells(player)) == 31 - faded.count()
    assert "other clues are faded, and are ignored" in player.message.inner_text()
    assert len({clue.first.evaluate("text => getComputedStyle(text).fill") for clue in (kept, faded)}) == 2


def test_typing_the_symbol_that_a_hint_names_is_right(player):
    rows = generate("sudoku", 16, difficulty="easy", seed=1)
    player.paste("sudoku", "\n".join("".join(HEX[value - 1] if value else "." for value in row) for row in rows))
    player.press("Hint", "Which technique?", "Show the move")
    symbol, row, column = re.search(r"(\w+) fits only at \((\d+),(\d+)\)", player.message.inner_text()).groups()
    expect(player.page.locator("#proposed text")).to_have_text([symbol])
    assert set(player.page.locator("#front text").all_text_contents()) <= set(HEX)
    player.write(row, column, symbol)
    player.press("Check")
    player.sees("So far, so good")
    assert "as numbers" not in player.page.locator("#note").text_content()


def test_a_hashi_hint_counts_and_dots_no_room_towards_a_full_island(player):
    player.paste("hashi", "https://puzz.link/p?hashi/5/5/4g2i3h23k3g1g3g4g3")
    for number in range(1, 8):
        full = player.page.locator("#finished circle").evaluate_all(
            "discs => discs.map(disc => `(${disc.cy.baseVal.value / 40},${disc.cx.baseVal.value / 40})`)"
        )
        player.press("Hint", "Which technique?", "Show the move")
        assert len(full) > 1 or number < 5
        assert not [at for at in full if at in player.message.inner_text()]
        dotted = player.page.locator("#picture .maybe").evaluate_all(
            """lines => lines.flatMap(line => [[line.y1, line.x1], [line.y2, line.x2]])
                .map(end => `(${end.map(length => Math.round(length.baseVal.value / 40))})`)"""
        )
        assert not set(dotted) & set(full)
        player.press("Play it")
        player.wait()
    player.sees("Solved!")


def test_a_tower_map_with_several_answers_says_so(player):
    player.paste("towers", "T..\n...\n..T")
    player.press("Hint", "Which technique?", "Show the move")
    assert "The puzzle has several solutions" in player.message.inner_text()


def test_a_mistake_is_told_in_a_players_words(player):
    player.paste("hashi", "203\n000\n001")
    player.write(3, 3, "Shift+ArrowUp", "Shift+ArrowUp")
    player.press("Check")
    player.sees("One entry is wrong")
    assert "A double bridge between (1,3) and (3,3) cannot be right" in player.message.inner_text()
