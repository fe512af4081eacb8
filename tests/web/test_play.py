"""Playing in a real browser. The oracles find the moves, and judge what ends up on the page."""

import json

import pytest
from playwright.sync_api import expect

from oracles import hashi, skyscrapers, sudoku, towers
from support.serving import Server

HASHI = [[3, 0, 4, 0, 2], [0, 0, 0, 0, 0], [2, 0, 0, 0, 0], [0, 0, 0, 0, 0], [1, 0, 3, 0, 3]]
SUDOKU = [[0, 0, 3, 0], [4, 0, 0, 0], [0, 0, 0, 1], [0, 2, 0, 0]]
SKYSCRAPERS = skyscrapers.bordered([4, 3, 2, 1, 1, 2, 2, 2, 4, 3, 2, 1, 1, 2, 2, 2])
TOWERS = ["nT..", ".n#.", "..nT", "...n"]


def first_solution(oracle, puzzle):
    return next(iter(oracle.all_solutions(puzzle)))


def test_hashi_by_dragging_and_clicking(player):
    player.paste("hashi", json.dumps(HASHI))
    mouse = player.page.mouse

    def drag(start, end):
        mouse.move(*player.centre(*start))
        mouse.down()
        mouse.move(*player.centre(*end), steps=2)
        mouse.up()

    def click_both(start, end):
        player.spot(*end).click()
        player.spot(*start).click()

    def click_between(start, end):
        (x1, y1), (x2, y2) = player.centre(*start), player.centre(*end)
        mouse.click((x1 + x2) / 2, (y1 + y2) / 2)

    ways = [drag, click_both, click_between]
    for way in ways:  # one bridge, two, and none again
        way((1, 1), (1, 3))
    player.finds(1, 1, "island 3, no bridges")
    for index, (start, end, count) in enumerate(first_solution(hashi, HASHI)):
        for _ in range(count):
            ways[index % 3](start, end)
    player.sees("Solved!")
    assert hashi.is_solution(HASHI, player.entries("hashi"))
    expect(player.spot(1, 1)).to_have_accessible_name("Row 1, column 1: island 3, bridges 2 right, 1 down, complete")


def test_sudoku_by_keyboard_alone(join, page, server):
    player = join(page, server)

    def tab_to(selector):
        for _ in range(20):
            player.keys("Tab")
            if player.page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#new")
    player.keys("Enter")
    tab_to("#kind")
    player.page.keyboard.type("Su")
    tab_to("#text")
    player.page.keyboard.type("..3.4......1.2..")
    player.keys("Tab", "Enter")
    expect(player.spot(1, 1)).to_be_focused()
    for row in first_solution(sudoku, SUDOKU):
        for value in row:  # typing on a given changes nothing
            player.keys(str(value), "ArrowRight")
    player.sees("Solved!")
    assert sudoku.is_solution(SUDOKU, player.grid(4))


@pytest.mark.slow
def test_skyscrapers_by_touch_on_a_phone(join, browser, server):
    with browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True) as phone:
        player = join(phone, server)
        player.paste("skyscrapers", json.dumps(SKYSCRAPERS))
        for row, values in enumerate(first_solution(skyscrapers, SKYSCRAPERS), 1):
            for column, value in enumerate(values, 1):
                phone.touchscreen.tap(*player.centre(row, column))
                player.button(str(value)).tap()
        player.sees("Solved!")
        assert skyscrapers.is_solution(SKYSCRAPERS, player.grid(4))
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360

        # A finger that drags down from an island builds a bridge, and does not scroll the page.
        player.paste("hashi", json.dumps(HASHI))
        x, y = player.centre(1, 1)
        touch = phone.context.new_cdp_session(phone)
        for kind, points in (("touchStart", [y]), ("touchMove", [y + 30]), ("touchMove", [y + 90]), ("touchEnd", [])):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for y in points]})
        player.finds(1, 1, "island 3, bridges 1 down")


@pytest.mark.slow
def test_towers_by_turning_them(player):
    player.paste("towers", "/".join(TOWERS))
    player.finds(2, 3, "wall")
    player.finds(1, 1, "attacker")
    solution = first_solution(towers, TOWERS)
    places = towers.places(TOWERS, "T")
    for row, column in places:
        for _ in range(int(solution[row][column])):
            player.spot(row + 1, column + 1).click()
    player.sees("Solved!")
    expect(player.page.locator("#entries .ray")).to_have_count(2 * len(places))
    assert towers.is_solution(TOWERS, towers.aimed(TOWERS, [str(digit) for _, digit in player.entries("towers")]))


@pytest.mark.slow
def test_hashi_by_keyboard_and_any_answer_wins(player):
    ring = [[3, 0, 3], [0, 0, 0], [3, 0, 3]]
    player.paste("hashi", json.dumps(ring))
    player.keys("Shift+ArrowRight", "Enter", "ArrowDown", "ArrowDown", "ArrowRight", "Shift+ArrowUp", "Shift+ArrowLeft")
    answers = []
    for doubles in (("ArrowUp", "ArrowDown"), ("ArrowLeft", "ArrowRight")):
        player.write(3, 3, "Escape", f"Shift+{doubles[0]}")
        player.write(1, 1, "Escape", f"Shift+{doubles[1]}")
        player.sees("Solved!")
        answers.append(player.entries("hashi"))
        player.keys("Control+z", "Control+z")
    assert answers[0] != answers[1] and all(hashi.is_solution(ring, answer) for answer in answers)


def test_pencil_marks_undo_redo_and_a_reload(player):
    player.paste("sudoku", json.dumps(SUDOKU))
    player.write(1, 1, "Shift+Digit1", " ", "2", "4", "4", " ")
    player.finds(1, 1, "empty, pencil marks 1 2")
    player.keys("2")
    player.finds(1, 1, "2")
    expect(player.page.locator("#entries .pencil")).to_have_count(0)
    player.write(1, 2, "1")
    player.press("Undo")
    player.wait()
    player.reload()
    assert player.grid(4)[0] == [2, 0, 3, 0] and player.stored("game.sudoku")["version"] == 1
    player.press("Redo")
    player.finds(1, 2, "1")
    player.write(1, 1, "Delete")
    expect(player.page.locator("#entries .pencil")).to_have_text(["1", "2"])
    player.press("Restart")
    assert player.grid(4) == SUDOKU
    player.press("Undo", "Hashi")  # each kind has a game of its own
    expect(player.page.locator("#caption")).to_contain_text("Hashi")
    player.press("Sudoku")
    player.finds(1, 2, "1")


@pytest.mark.slow
def test_large_values_as_numbers_and_as_letters(player):
    player.paste("sudoku", json.dumps([[0] * 12] * 12))
    player.write(1, 1, "1", "2", "ArrowRight", "1", "ArrowRight", "1", "0", "ArrowRight", "9")
    player.finds(1, 4, "9")
    assert player.grid(12)[0][:5] == [12, 1, 10, 9, 0]
    player.paste("sudoku", "\n".join(["ABCDEFGHIJKL", *["." * 12] * 11]))
    player.write(2, 1, "l")
    player.finds(2, 1, "L")
    player.reload()
    player.finds(1, 3, "given C")
    assert player.entries("sudoku") == [[[2, 1], 12]]


def test_generating(player):
    player.press("New puzzle")
    for menu, choice in (("#kind", "towers"), ("#size", "5"), ("#columns", "7"), ("#level", "easy")):
        player.page.locator(menu).select_option(choice)
    player.press("Generate")
    expect(player.page.locator("#caption")).to_have_text("Tower defence · 5 × 7 · easy")
    assert len(list(towers.all_solutions(player.stored("game.towers")["puzzle"]["rows"]))) == 1


@pytest.mark.slow
def test_opening_a_file_with_several_puzzles(player, tmp_path):
    file = tmp_path / "two.txt"
    file.write_text("2===3\r\n    |\r\n    1\r\n\r\nSecond\r\n1 0 0 1\r\n", encoding="utf-16")
    player.press("New puzzle")
    player.page.locator("#kind").select_option("hashi")
    player.page.locator("#file").set_input_files(file)
    expect(player.page.locator("#note")).to_contain_text("puzzle 1 of several")
    player.sees("Solved!")  # the drawing's bridges are the position
    player.press("New puzzle")
    player.open_reading_options()
    player.page.get_by_label("Which puzzle").fill("2")
    player.page.locator("#file").set_input_files(file)
    expect(player.page.locator("#caption")).to_have_text("Hashi · 1 × 4")


@pytest.mark.slow
def test_bad_text_gets_the_readers_message_and_stays_text(player):
    player.offer("hashi", "2 0 2\n0 0 0\n1 <b> 1")
    expect(player.page.locator("#chooser-status")).to_have_text(
        "Line 3, column 3: '<b>' is neither a number nor a blank"
    )
    assert player.page.locator("b").count() == 0
    expect(player.page.get_by_label("Paste a grid")).to_have_value("2 0 2\n0 0 0\n1 <b> 1")


@pytest.mark.slow
def test_the_commands_puzzle_and_the_server_going_away(join, page):
    arguments = ("sudoku", "..3.4......1.2..")
    with Server(*arguments) as first:
        player = join(page, first)
        player.write(1, 1, "2")
        player.finds(1, 1, "2")
    player.write(1, 2, "1")
    expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
    assert player.grid(4)[0] == [2, 0, 3, 0]
    with Server(*arguments, port=first.port):
        expect(page.get_by_role("alert")).to_be_hidden()
        player.write(1, 2, "1")
        player.wait()
        player.reload()
        assert player.grid(4)[0] == [2, 1, 3, 0]
        player.paste("sudoku", "1...............")
        player.reload()  # the command's puzzle does not come back
        player.finds(1, 1, "given 1")


@pytest.mark.slow
@pytest.mark.parametrize("record", ['{"version": 2}', '{"version": 1, "puzzle": 3}', "{"])
def test_a_saved_game_that_cannot_be_read_is_set_aside(player, record):
    player.page.evaluate("record => localStorage.setItem('pysolve.game.hashi', record)", record)
    player.press("Hashi")
    player.wait()
    expect(player.page.locator("#note")).to_contain_text("has been set aside")
    assert player.page.evaluate("localStorage.getItem('pysolve.game.hashi.unread')") == record


@pytest.mark.slow
def test_every_control_has_a_name_and_nothing_comes_from_elsewhere(player, server):
    addresses = []
    player.page.on("request", lambda request: addresses.append(request.url))
    player.reload()
    for kind, text in (("skyscrapers", "2 1 0 0 2 0 0 0"), ("towers", "nT./.n.")):
        player.paste(kind, text)
        tree = player.page.locator("body").aria_snapshot()
        player.press("New puzzle")
        player.open_reading_options()
        tree += "\n" + player.page.locator("#chooser").aria_snapshot()
        player.press("Close")
        roles = ("button", "combobox", "textbox", "spinbutton")
        controls = [line for line in tree.splitlines() if line.lstrip(" -'").startswith(roles)]
        assert len(controls) > 25 and [line for line in controls if '"' not in line] == []
    assert len(addresses) > 10 and all(address.startswith(server.address) for address in addresses)
