"""No move is lost: by a second tab, a restart, a new puzzle, a reload or a damaged record.

The page of commit 335a1f2 wrote `released.json`: what it stored after a few moves in each kind of puzzle, and what
its cells were called when it opened each game again, after undoing every move, and after redoing every move.
"""

import contextlib
import itertools
import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import wait_until
from support.serving import Server

SUDOKU = "..3.4......1.2.."
BLANK = "1" + "." * 15
RELEASED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


@pytest.fixture
def context(browser):
    """A browser of its own, whose tabs share one storage."""
    with browser.new_context() as opened:
        yield opened


def earlier_games(player):
    player.press("Earlier games")
    return player.page.locator("#earlier-games li")


def resume(player, text):
    earlier_games(player).filter(has_text=text).get_by_role("button", name="Resume").click()
    player.wait()


def test_two_tabs_follow_each_other(join, context, server):
    one = join(context.new_page(), server)
    one.paste("sudoku", BLANK)
    other = join(context.new_page(), server)
    one.page.bring_to_front()  # Chromium draws a tab in the background only once a second
    for row, column, key in ((1, 2, "2"), (1, 3, "3"), (1, 4, "4"), (2, 1, "3"), (2, 2, "4")):
        one.write(row, column, key)
    one.wait()
    other.page.bring_to_front()
    other.write(4, 4, "1")
    other.wait()
    one.reload()
    assert one.grid(4) == other.grid(4) == [[1, 2, 3, 4], [3, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]]
    one.page.bring_to_front()
    one.press("Undo")
    other.finds(4, 4, "empty")

    one.paste("sudoku", SUDOKU)
    other.finds(1, 3, "given 3")
    expect(other.page.locator("#note")).to_contain_text("Another tab has opened this puzzle")
    other.page.bring_to_front()
    resume(other, "5 moves")
    one.finds(2, 2, "4")

    other.press("Hashi")  # each tab keeps to its own kind
    other.wait()
    one.reload()
    one.finds(2, 2, "4")


@pytest.mark.slow
def test_moves_that_wait_for_the_server_in_two_tabs_all_land(join, context, server):
    one = join(context.new_page(), server)
    one.paste("sudoku", BLANK)
    other = join(context.new_page(), server)
    held = []
    one.page.route("**/api/play", lambda route: held.append(route), times=1)
    one.write(2, 1, "2")
    other.write(3, 1, "3", "ArrowDown", "4")
    wait_until(lambda: one.page.title() and held)  # Playwright hears of the request only while it is being called
    held[0].continue_()
    one.wait()
    other.wait()
    assert other.entries("sudoku") == [[[2, 1], 2], [[3, 1], 3], [[4, 1], 4]]
    one.finds(4, 1, "4")


@pytest.mark.slow
def test_moves_that_wait_for_the_server_outlast_a_reload(join, page, server):
    player = join(page, server)
    player.paste("hashi", "[[2,0,3],[0,0,0],[0,0,1]]")
    held = []
    page.route("**/api/play", lambda route: held.append(route), times=1)
    player.keys("Shift+ArrowRight", "Shift+ArrowRight")
    wait_until(lambda: page.title() and held)  # or else a request after the reload would be the one that is held
    for _ in range(2):  # they are made once
        player.reload()
        assert player.entries("hashi") == [[[1, 1], [1, 3], 2]]


@pytest.mark.slow
def test_a_restart_keeps_the_moves_made_from_a_position_in_the_file(join, context, tmp_path):
    file = tmp_path / "game.txt"
    file.write_text("2---3\n     \n    1\n")
    with Server("hashi", file) as first:
        player = join(context.new_page(), first)
        player.write(1, 1, "Escape", "Shift+ArrowRight")
        played = player.entries("hashi")
        assert played == [[[1, 1], [1, 3], 2]]
    player.press("Undo")
    notice = player.page.get_by_role("alert")
    expect(notice).to_be_visible()
    said = notice.inner_text()
    with Server("hashi", file, port=first.port):
        player.reload()
        assert player.entries("hashi") == played
        assert f"pysolve web --port {first.port}" in said
        player.paste("hashi", "[[1,0,1]]")
        player.keys("Shift+ArrowRight")
        player.sees("Solved!")
    with Server("hashi", file, port=first.port) as third:
        player.reload()  # this tab goes on with its newer puzzle
        player.sees("Solved!")
        opened = join(context.new_page(), third)  # the tab that the command opens has the file's, with its moves
        assert opened.entries("hashi") == played
    file.write_text("2   3\n    |\n    1\n")
    with Server("hashi", file, port=first.port):
        opened.reload()
        assert opened.entries("hashi") == [[[1, 3], [3, 3], 1]]
        resume(opened, "1 move")
        assert opened.entries("hashi") == played


@pytest.mark.slow
def test_a_game_that_a_new_puzzle_replaces_can_be_got_back(join, page, server):
    player = join(page, server)
    player.paste("sudoku", SUDOKU)
    player.write(1, 1, "2", "ArrowRight", "Shift+Digit1", "1", "Control+z")
    for text in (BLANK, "2" + BLANK[1:]) * 2:
        player.paste("sudoku", text)
    player.reload()
    expect(earlier_games(player)).to_have_count(3)  # the same game is kept once
    player.press("Close")
    resume(player, "2 moves")
    player.finds(1, 1, "2")
    player.finds(1, 2, "empty, pencil marks 1")
    player.press("Redo")
    player.finds(1, 2, "1")
    expect(earlier_games(player)).to_contain_text(["No moves", "No moves"])


@pytest.mark.slow
def test_only_solved_and_unplayed_games_are_dropped_unasked(join, page, server):
    player = join(page, server)
    player.paste("hashi", "[[2,0,2]]")
    player.keys("Shift+ArrowRight")
    for blanks in range(1, 13):
        player.paste("hashi", json.dumps([[1, *[0] * blanks, 1]]))
        player.keys(*["Shift+ArrowRight"] * (blanks % 2))
    games = earlier_games(player)
    expect(games).to_have_count(11)
    delete = games.filter(has_text="1 move").get_by_role("button", name="Delete")
    delete.click()  # Playwright answers no to the question
    expect(games).to_have_count(11)
    page.once("dialog", lambda question: question.accept())
    delete.click()
    expect(games).to_have_count(10)


@pytest.mark.slow
def test_a_game_is_not_replaced_when_there_is_no_room_to_keep_it(join, page, server):
    player = join(page, server)
    player.paste("sudoku", SUDOKU)
    player.write(1, 1, "2")
    player.wait()
    page.evaluate("""() => {
        for (let size = 2 ** 23; size > 1; size /= 2) try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }""")
    player.paste("sudoku", BLANK)
    player.sees("storage is full")
    player.reload()
    assert player.grid(4)[0] == [2, 0, 3, 0]


@pytest.mark.slow
def test_a_browser_that_refuses_storage_still_plays(join, browser, server, tmp_path):
    (tmp_path / "Default").mkdir()
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(blocked))
    program = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"].split()[0]
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=program) as strict:
        player = join(strict.new_page(), server)
        player.paste("sudoku", SUDOKU)
        player.write(1, 1, "2")
        player.finds(1, 1, "2")
        expect(player.page.locator("#note")).to_contain_text("switched off")


def change(*entries):
    return {"removed": {"values": [], "marks": []}, "added": {"values": entries, "marks": []}}


@pytest.mark.sweep
@pytest.mark.parametrize(
    "damage",
    [
        {"done": None},
        {"done": [{}]},
        {"undone": [change(None)]},
        {"undone": [change({"where": [[9, 9]], "value": 1})]},
        {"level": {}},
        {"position": {"values": [{"where": [[9, 9]], "value": 1}], "marks": []}},
        {"puzzle": {"kind": "hashi", "rows": [[1, 1]]}},
    ],
    ids=json.dumps,
)
def test_a_damaged_game_is_set_aside(player, damage):
    player.paste("sudoku", SUDOKU)
    record = json.dumps(player.stored("game.sudoku") | damage)
    before = player.page.evaluate("localStorage.getItem('pysolve.game.sudoku.unread')")
    player.page.evaluate("record => localStorage.setItem('pysolve.game.sudoku', record)", record)
    player.reload()
    expect(player.page.locator("#note")).to_contain_text("has been set aside")
    assert player.page.evaluate("localStorage.getItem('pysolve.game.sudoku.unread')") == record
    assert before is None or before in player.page.evaluate("Object.values(localStorage)")
    player.keys("1")
    assert [value for _, value in player.entries("sudoku")] == [1]


@pytest.mark.slow
def test_a_history_that_breaks_the_rules_is_not_damage(player):
    player.paste("hashi", "1===1")
    player.press("Restart")
    player.wait()
    player.reload()
    player.press("Undo")
    assert player.entries("hashi") == [[[1, 1], [1, 3], 2]]


@pytest.mark.slow
def test_the_games_of_the_last_release_open_whole(join, browser, server):
    def contents(names):
        """Which rules count as broken is no part of a saved game."""
        return [name for name in (name.removesuffix(", breaks a rule") for name in names) if not name.endswith("empty")]

    def to_the_end(name):
        while player.button(name).get_attribute("aria-disabled") == "false":
            player.press(name)
            player.wait()
        return contents(player.names())

    items = [{"name": name, "value": value} for name, value in RELEASED["storage"].items()]
    state = {"origins": [{"origin": server.address.rstrip("/"), "localStorage": items}]}
    with browser.new_page(storage_state=state) as page:
        player = join(page, server)
        expect(page.locator("#caption")).to_contain_text("Tower defence")
        player.paste("towers", "nT./.n.")  # such a game can be got back, too
        resume(player, "2 moves")
        for title, shown in RELEASED["shown"].items():
            player.press(title)
            assert contents(player.names()) == contents(shown["opened"])
            expect(page.locator("#caption")).to_have_text(shown["caption"])
            assert to_the_end("Undo") == contents(shown["all undone"])
            assert to_the_end("Redo") == contents(shown["all redone"])
        for name in ("game.sudoku", "game.towers"):
            assert player.stored(name)["puzzle"] == json.loads(RELEASED["storage"][f"pysolve.{name}"])["puzzle"]


@pytest.mark.slow
def test_no_move_is_lost_among_undos_reloads_tabs_and_restarts(join, context, tmp_path):
    """The test keeps the grids that Undo and Redo go through, and in the end walks through all of them."""
    rng = random.Random(1)
    file = tmp_path / "game.txt"
    file.write_text("pzprv3\nsudoku\n4\n1 . . .\n" + ". . . .\n" * 3 + ". 2 . .\n" + ". . . .\n" * 3)
    grids, now = [[[1, 2, 0, 0], [0] * 4, [0] * 4, [0] * 4]], 0
    deeds = ["move"] * 36 + ["undo"] * 10 + ["redo"] * 6 + ["reload"] * 8 + ["restart"] * 3
    rng.shuffle(deeds)
    with contextlib.ExitStack() as running:
        server = running.enter_context(Server("sudoku", file))
        tabs = [join(context.new_page(), server) for _ in range(2)]
        tab = tabs[0]
        for deed in deeds:
            if rng.random() < 0.4:
                tab.wait()  # for the order of the moves to be known; within one tab, nothing waits for the server
                tab = tabs[1 - tabs.index(tab)]
            if deed == "move":
                row, column = divmod(rng.randrange(1, 16), 4)
                grid = [list(values) for values in grids[now]]
                grid[row][column] = rng.choice([value for value in range(1, 5) if value != grid[row][column]])
                grids[now + 1 :], now = [grid], now + 1
                tab.spot(row + 1, column + 1).focus()
                tab.keys(str(grid[row][column]))
            elif deed == "undo":
                now = max(now - 1, 0)
                tab.keys("Control+z")
            elif deed == "redo":
                now = min(now + 1, len(grids) - 1)
                tab.keys("Control+y")
            elif deed == "reload":
                tab.reload()
                assert tab.grid(4) == grids[now]
            else:
                tab.wait()
                running.close()
                running.enter_context(Server("sudoku", file, port=server.port))
                rng.choice(tabs).reload()
        tab.keys(*["Control+y"] * len(grids))
        for grid in reversed(grids):
            assert tab.grid(4) == grid
            tab.keys("Control+z")
        assert len(grids) > 20
        for row, column in itertools.product(range(2, 5), range(1, 5)):
            tabs[1 - tabs.index(tab)].finds(row, column, "empty")
