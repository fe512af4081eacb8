"""Verdicts, Check, Hint and Solve in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from pybridge import generate, read_puzzles

from oracles import hashi, sudoku
from support import ROOT

SUDOKU = [[0, 0, 3, 0], [4, 0, 0, 0], [0, 0, 0, 1], [0, 2, 0, 0]]
[SOLUTION] = sudoku.all_solutions(SUDOKU)


@pytest.mark.slow
def test_a_broken_rule_is_marked_at_once_and_not_by_colour_alone(player):
    player.paste("sudoku", json.dumps(SUDOKU))
    player.write(1, 1, "3")
    player.sees("Row 1 repeats 3, at (1,1) and (1,3).")
    player.finds(1, 3, "given 3, breaks a rule")
    expect(player.page.locator("#alarms text")).to_have_text(["!", "!"])
    player.keys("Backspace")
    expect(player.page.locator("#alarms text")).to_have_count(0)


def test_check_names_a_wrong_entry_that_breaks_no_rule(player):
    # The sample's first row is 4 3 6 1 5 9 2 7 8.
    player.paste("sudoku", (ROOT / "puzzles_publicos/sudoku.txt").read_text())
    player.write(1, 9, "8")
    player.press("Check")
    player.sees("So far, so good")
    player.write(1, 2, "7")
    player.sees("No rule is broken")
    player.press("Check")
    player.sees("One entry is wrong")
    expect(player.message).to_contain_text(re.compile(r"\(1,2\).* 7\b| 7 .*\(1,2\)"))
    player.press("Erase it")
    assert player.entries("sudoku") == [[[1, 9], 8]]


def test_a_hint_comes_in_three_stages(player):
    player.paste("sudoku", json.dumps(SUDOKU))
    proposed = player.page.locator("#proposed text")
    player.press("Hint")
    player.sees("Where to look")
    expect(player.page.locator(".highlight")).to_have_count(4)
    assert "single" not in player.message.inner_text() and proposed.count() == 0
    player.press("Which technique?")
    player.sees("Hidden single. Some value has only one cell left")
    assert proposed.count() == 0
    player.keys("?")
    found = re.search(r"(\d) fits only at \((\d),(\d)\)", player.message.inner_text())
    value, row, column = map(int, found.groups())
    expect(proposed).to_have_text([str(value)])
    assert player.grid(4) == SUDOKU
    player.press("Play it")
    assert player.entries("sudoku") == [[[row, column], SOLUTION[row - 1][column - 1]]]


@pytest.mark.slow
def test_a_move_ends_the_hint(player):
    player.paste("sudoku", json.dumps(SUDOKU))
    player.press("Hint", "Which technique?", "Show the move")
    player.write(4, 4, str(SOLUTION[3][3]))
    player.sees("No rule is broken")
    assert player.button("Play it").count() == 0 and player.page.locator(".highlight").count() == 0
    player.press("Hint")
    player.sees("Where to look")


@pytest.mark.slow
def test_a_supposition_is_shown_link_by_link(player, server):
    puzzle = generate("towers", 6, difficulty="hard", seed=1)
    _, game = server.ask("read", kind="towers", text=puzzle.text())
    position = game["view"]["position"]
    while not (hint := server.ask("hint", puzzle=game["puzzle"], position=position)[1])["frames"][0]["chain"]:
        position = hint["after"]["position"]
    record = {"version": 1, "puzzle": game["puzzle"], "level": "hard", "position": position, "done": [], "undone": []}
    player.page.evaluate("record => localStorage.setItem('pysolve.game.towers', record)", json.dumps(record))
    player.press("Tower defence")
    player.wait()
    player.press("Hint", "Which technique?", "Show the move")
    for link in hint["frames"][0]["chain"]:
        player.sees(link["reason"][1:])
        player.press("Next")
    player.sees("contradiction")
    assert player.page.locator("#over .badge").count() > 0


@pytest.mark.slow
def test_solve_erases_a_mistake_and_steps_to_the_end(player):
    puzzle = [[2, 0, 3], [0, 0, 0], [0, 0, 1]]
    player.paste("hashi", json.dumps(puzzle))
    player.write(3, 3, "ArrowUp", "Shift+ArrowUp")
    player.sees("The 1 at (3,3) has 2 bridges")
    player.press("Solve")
    player.sees("Solved!")
    assert hashi.is_solution(puzzle, player.entries("hashi"))
    player.press("Undo")
    assert len(player.entries("hashi")) == 1


@pytest.mark.slow
def test_solve_can_be_stopped_or_skipped(player):
    empty = [[0] * 9] * 9
    player.paste("sudoku", json.dumps(empty))
    player.press("Solve")
    player.sees("Solving")
    player.press("Stop")
    player.sees("No rule is broken")
    player.press("Solve", "Skip to the end")
    player.sees("Solved!")
    assert sudoku.is_solution(empty, player.grid(9))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("kind", "text", "moves"),
    [
        ("sudoku", "1...............", [(1, 2, "4"), (4, 4, "3")]),
        ("skyscrapers", "4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0", [(1, 2, "4"), (4, 4, "3")]),
        ("hashi", "[[3,0,3],[0,0,0],[3,0,3]]", [(1, 1, "Escape", "Shift+ArrowDown", "Shift+ArrowDown")]),
        ("hashi", "[[3,0,3],[0,0,0],[3,0,3]]", [(1, 1, "Escape", "Shift+ArrowRight", "Shift+ArrowRight")]),
        ("towers", "T..../..T../....T/.T.../...T.", [(1, 1, "3"), (2, 3, "2")]),
    ],
)
def test_skipping_to_the_end_keeps_the_entries_that_are_in_a_solution(player, kind, text, moves):
    player.paste(kind, text)
    for move in moves:
        player.write(*move)
    entries = player.entries(kind)
    player.press("Solve", "Skip to the end")
    player.sees("Solved!")
    assert len(entries) == len(moves) and [entry for entry in entries if entry not in player.entries(kind)] == []


@pytest.mark.slow
def test_an_impossible_puzzle_stays_so_after_a_move(player):
    [puzzle] = read_puzzles("sudoku", ROOT / "puzzles_publicos/sudoku.txt")
    puzzle[0][1] = 7  # this is wrong, but breaks no rule
    player.paste("sudoku", json.dumps(puzzle))
    player.sees("This puzzle is impossible")
    player.write(1, 9, "8")
    player.finds(1, 9, "8")
    player.sees("No solution")
    held = []
    player.page.route("**/api/examine", lambda route: held.append(route), times=1)
    player.reload()
    player.write(1, 9, "Delete")  # before Prolog has looked at the puzzle
    player.sees("Your move")
    held[0].continue_()
    player.sees("No solution")


@pytest.mark.slow
def test_an_impossible_puzzle_shows_its_conflict(player):
    player.paste("sudoku", "1...........1...")
    player.sees("This puzzle is impossible")
    player.sees("No solution")
    expect(player.page.locator("#alarms text")).to_have_count(2)


@pytest.mark.slow
def test_a_clockwise_list_is_pointed_out_and_can_be_read(player):
    clues = "2 2 1 3 2 2 3 1 1 2 2 3 3 2 1 3"
    player.paste("skyscrapers", clues)
    player.sees("try --clockwise under Reading options")
    player.press("New puzzle")
    player.open_reading_options()
    player.page.get_by_label("A clue list runs clockwise").select_option(label="--clockwise")
    player.press("Play it", "Check")
    player.sees("So far, so good")


def test_every_style_of_a_picture_has_a_class():
    from pybridge.render import svg

    sheet = (ROOT / "pybridge/web/page/board.css").read_text()
    assert [style for style in svg._STYLES if f".{style.replace(' ', '-')} {{" not in sheet] == []
