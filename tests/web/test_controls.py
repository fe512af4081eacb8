"""The keys, the dialog for a new puzzle, and what stays in sight on a phone, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

SUDOKU = "..3.4......1.2.."
XY_CHAIN = "182...6..3.91.75285.7.2.31.7.1..68434.8..1.656.54..1...16.34.5.273915486.54....31"

# Whether the centre of each element is on the screen, inside the board's window.
IN_SIGHT = """(elements) => elements.map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return document.getElementById("viewport").contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


@pytest.mark.slow
def test_a_value_that_is_half_typed_comes_before_what_follows(join, page, server):
    page.clock.install()
    player = join(page, server)
    player.paste("sudoku", json.dumps([[0] * 16] * 16))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)  # the wait for a second digit never ends
    player.write(1, 1, "7")
    for take_back in (lambda: player.keys("Control+z"), lambda: player.press("Undo")):
        player.write(1, 2, "1")
        take_back()
        assert player.entries("sudoku") == [[[1, 1], 7]]
    player.write(1, 2, "1")
    player.press("5")
    player.write(1, 3, "1")
    player.reload()
    assert player.entries("sudoku") == [[[1, 1], 7], [[1, 2], 5], [[1, 3], 1]]


@pytest.mark.slow
def test_space_toggles_marks_after_a_reload(player):
    player.paste("sudoku", SUDOKU)
    player.write(1, 1, "2")
    player.finds(1, 1, "2")
    player.reload()
    player.keys(" ", "1")
    assert player.entries("sudoku") == [[[1, 1], 2]]
    expect(player.button("Pencil marks")).to_have_attribute("aria-pressed", "true")


@pytest.mark.slow
def test_space_toggles_marks_after_a_click_but_presses_a_button_reached_by_tab(player):
    player.paste("sudoku", SUDOKU)
    player.write(1, 1, "2", "ArrowRight", "1")
    player.press("Undo")
    player.keys(" ", "4")
    assert player.entries("sudoku") == [[[1, 1], 2]]
    player.finds(1, 2, "empty, pencil marks 4")
    player.button("Undo").focus()
    player.keys(" ")
    player.finds(1, 2, "empty")


@pytest.mark.slow
def test_space_turns_a_tower_after_a_reload_or_a_click(player):
    player.paste("towers", "nT./.n.")
    player.reload()
    player.keys(" ", " ", " ")
    assert player.entries("towers") == [[[1, 2], 3]]
    player.press("Undo")
    player.keys(" ")
    assert player.entries("towers") == [[[1, 2], 3]]


@pytest.mark.slow
@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    ("chosen", "text", "caption"),
    [
        ("hashi", "nT..\n.n#.\n..nT\n...n", "Tower defence · 4 × 4"),
        ("hashi", XY_CHAIN, "Sudoku · 9 × 9"),
        ("sudoku", "https://puzz.link/p?hashi/5/5/4g2i3h23k3g1g3g4g3", "Hashi · 5 × 5"),
        ("towers", "4 3 2 1 1 2 2 2 4 3 2 1 1 2 2 2", "Skyscrapers · 4 × 4"),
    ],
)
def test_a_puzzle_of_another_kind_opens_as_that_kind(player, chosen, text, caption):
    player.paste(chosen, text)
    expect(player.page.locator("#caption")).to_have_text(caption)
    title = caption.partition(" · ")[0]
    expect(player.button(title)).to_have_attribute("aria-current", "true")
    expect(player.page.locator("#note")).to_contain_text(f"opened as {title}")
    expect(player.page.locator("#note")).not_to_contain_text("pysolve")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("1..1...........", "has 16, or another size squared"),
        ("1 7 0 0\n0 0 0 0\n0 0 0 0\n0 0 3 0", "If this is Hashi, choose that under Kind"),
    ],
)
def test_a_mistyped_puzzle_is_not_opened_as_another_kind(player, text, ending):
    player.offer("sudoku", text)
    status = player.page.locator("#chooser-status.bad")
    expect(status).to_be_visible()
    assert status.inner_text().endswith(ending) and "pysolve" not in status.inner_text()


def test_the_dialog_offers_only_the_levels_that_a_kind_has(player):
    player.press("New puzzle")
    levels = player.page.locator("#level option")
    player.page.locator("#kind").select_option("sudoku")
    expect(levels).to_have_text(["Easy", "Medium", "Tricky", "Hard"])
    player.page.locator("#level").select_option("tricky")
    player.page.locator("#kind").select_option("towers")
    expect(levels).to_have_text(["Easy", "Medium", "Hard"])
    expect(player.page.locator("#level")).to_have_value("easy")


@pytest.mark.slow
def test_the_columns_follow_the_rows_only_until_they_are_chosen(player):
    player.press("New puzzle")
    for menu, choice in (("#kind", "towers"), ("#level", "easy"), ("#size", "6")):
        player.page.locator(menu).select_option(choice)
    expect(player.page.locator("#columns")).to_have_value("6")
    player.page.locator("#columns").select_option("10")
    player.page.locator("#size").select_option("8")
    player.press("Generate")
    expect(player.page.locator("#caption")).to_contain_text("8 × 10")


@pytest.mark.slow
def test_a_bad_number_that_is_folded_away_gets_a_message(player):
    player.press("New puzzle")
    player.open_reading_options()
    player.page.get_by_label("Which puzzle").fill("0")
    player.page.get_by_text("Reading options", exact=True).click()
    player.press("Close")
    player.offer("sudoku", SUDOKU)
    expect(player.page.locator("#chooser-status")).to_contain_text("Which puzzle must be a whole number")
    player.page.get_by_label("Which puzzle").fill("1")


@pytest.fixture(params=[(360, 640), (667, 375)], ids=["upright", "sideways"])
def phone(request, join, browser, server):
    size = dict(zip(("width", "height"), request.param))
    with browser.new_page(viewport=size, has_touch=True, is_mobile=True) as page:
        yield join(page, server)


@pytest.mark.sweep(every=2)
def test_on_a_phone_the_rulers_and_a_hints_cells_stay_in_sight(phone):
    grid = [[0] * 20 for _ in range(20)]
    grid[19][0] = grid[19][19] = 2
    phone.paste("hashi", json.dumps(grid))
    for _ in range(3):
        phone.page.get_by_label("Zoom in").tap()
    phone.page.locator("#viewport").evaluate("viewport => viewport.scrollTo(10000, 10000)")
    phone.page.locator("#viewport").evaluate("viewport => viewport.scrollIntoView({ block: 'nearest' })")
    last = phone.page.locator(".ruler", has_text="20")
    assert last.evaluate_all(IN_SIGHT) == [True, True]
    assert phone.page.locator(".ruler", has_text="10").evaluate_all(IN_SIGHT) == [False, False]

    phone.press("Hint", "Which technique?", "Show the move")
    phone.sees("The move")
    assert phone.page.locator(".highlight").evaluate_all(IN_SIGHT) == [True, True]


@pytest.mark.slow
def test_on_a_phone_a_long_hint_leaves_its_cells_in_sight(phone):
    phone.paste("sudoku", XY_CHAIN)
    phone.press("Hint", "Which technique?", "Show the move")
    phone.sees("XY-chain")
    seen = phone.page.locator(".highlight, .ruler").evaluate_all(IN_SIGHT)
    assert len(seen) > 20 and all(seen)
    expect(phone.button("Next")).to_be_in_viewport(ratio=1)
    assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
