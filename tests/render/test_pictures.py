"""SVG, and the page of steps in a real browser."""

import itertools
import re
import shutil
import subprocess

import pytest

from pybridge import explain, generate, solve

from oracles import ORACLES, sudoku
from support import ROOT, elements, json_lines, pysolve


def test_givens_are_bold_and_the_rest_is_filled():
    puzzle = generate("sudoku", 9, seed=1)
    svg = solve("sudoku", puzzle)._repr_svg_()
    assert [int(text.text) for text in elements(svg, "text", font_weight="bold")] == [
        v for row in puzzle for v in row if v
    ]
    assert len(elements(svg, "text")) == 81 > len(elements(puzzle._repr_svg_(), "text"))


def test_bridges_and_lines_of_fire():
    assert len(elements(solve("hashi", "203\n001").svg(), "line", stroke_width="2.5")) == 3
    rays = elements(solve("towers", ["#nT", "..n"]).svg(), "line", stroke_width="3")
    assert {(ray.get("x2"), ray.get("y2")) for ray in rays} == {("60", "40"), ("120", "100")}


def test_files_from_the_command(tmp_path):
    assert pysolve("skyscrapers", "2 2 1 3 3 2 2 1 2 1 3 2 3 2 1 2", "-o", tmp_path / "why.svg").returncode == 1
    assert len(elements((tmp_path / "why.svg").read_text(), "rect", fill="#ffb3ad")) == 2
    pysolve("generate", "hashi", "--size", 5, "--number", 3, "-o", tmp_path / "sheet.svg")
    assert len(elements((tmp_path / "sheet.svg").read_text(), "g")) == 3
    assert pysolve("hashi", "-o", tmp_path / "x.png").returncode == 2


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize("kind", ORACLES)
def test_the_page_steps_both_ways(page, tmp_path, kind):
    sample = ROOT / f"puzzles_publicos/{kind}.txt"
    steps = explain(kind, sample).steps
    pysolve("explain", kind, sample, "-o", tmp_path / "steps.html")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((tmp_path / "steps.html").as_uri())
    start = page.inner_html("#known")
    assert page.is_disabled("#back")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert page.text_content("#reason") == steps[1].reason
    assert page.locator("#highlights rect").count() == len(steps[1].cells)
    page.click("#back")
    assert page.text_content("#reason") == steps[0].reason and page.inner_html("#known") != start
    page.keyboard.press("End")
    assert page.is_disabled("#next")
    page.keyboard.press("ArrowLeft")
    assert page.text_content("#reason") == steps[-2].reason
    page.keyboard.press("Home")
    assert page.inner_html("#known") == start and (len(requests), errors) == (1, [])


# What the page shows in each cell: the large value, or the small candidates. And what it draws over them.
READ_THE_PAGE = """() => {
    const texts = (parent, test) => [...parent.querySelectorAll("text")].filter(test).map((one) => +one.textContent);
    const isLarge = (text) => text.getAttribute("font-size") > 15;
    const cells = [...document.querySelectorAll("#known g")].map((group) =>
        [group.dataset.at, [texts(group, isLarge), texts(group, (text) => !isLarge(text))]]);
    const count = (selector) => document.querySelectorAll(selector).length;
    return [Object.fromEntries(cells), count("#under circle, #under rect"), count("#under line"), count("#over line")];
}"""


@pytest.mark.slow
def test_the_page_of_a_hard_sudoku_agrees_with_each_sentence(page):
    text = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."
    found = explain("sudoku", text)
    page.set_content(found.html())
    assert page.locator("#rulers text").all_text_contents() == list("123456789" * 2)
    givens = {(index // 9, index % 9): int(value) for index, value in enumerate(text) if value != "."}
    peers = {
        at: {cell for unit in sudoku.units(9) if at in unit for cell in unit}
        for at in itertools.product(range(9), repeat=2)
    }
    marks = {at: set(range(1, 10)) - {givens.get(cell) for cell in peers[at]} for at in peers if at not in givens}
    placed = set()
    for step in found.steps:
        for ((row, column),), values in step.changes:
            at = (row - 1, column - 1)
            if step.rule in ("hidden_single", "naked_single", "guess"):
                placed.add(at)
                marks |= {cell: marks[cell] - set(values) for cell in peers[at] & marks.keys()}
            marks[at] = set(values)
        page.keyboard.press("ArrowRight")
        cells, candidates, links, struck = page.evaluate(READ_THE_PAGE)
        expected = {at: [sorted(marks[at]), []] if at in placed else [[], sorted(marks[at])] for at in marks}
        assert cells == {f"{row + 1},{column + 1}": shown for (row, column), shown in expected.items()}, step
        assert (candidates, links) == (len(step.candidates), len(step.links))
        assert bool(struck) != step.places
    assert any(step.links for step in found.steps)


@pytest.mark.slow
def test_a_link_of_a_chain_shows_the_board_at_that_point(page):
    found = explain(
        "sudoku", "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..", limit=3
    )
    number, step = next((number, step) for number, step in enumerate(found.steps, 1) if step.chain)
    (((row, column),), values) = step.chain[0].changes[0]
    page.set_content(found.html())
    for _ in range(number):
        page.click("#next")
    assert page.locator("#chain li").all_text_contents() == [link.reason for link in step.chain]
    for expected in ([list(values), []], [[], list(step.changes[0].values)]):
        page.click("#chain li:first-child button")
        assert page.evaluate(READ_THE_PAGE)[0][f"{row},{column}"] == expected


def printed_sheets(page, path, **paper):
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext on PATH")
    page.pdf(path=path, **paper)
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, text=True, check=True).stdout
    return text.split("\f")[:-1]


@pytest.mark.slow
@pytest.mark.parametrize("kind, size, number", [("sudoku", "9", 7), ("sudoku", "16", 2), ("hashi", "30x6", 7)])
def test_a_booklet_prints_with_no_grid_cut_and_no_empty_sheet(page, tmp_path, kind, size, number):
    booklet = tmp_path / "booklet.html"
    options = ["--size", size, "--number", number, "--difficulty", "easy", "--seed", 1]
    made = pysolve("generate", kind, *options, "--json", "-o", booklet)
    page.goto(booklet.as_uri())
    assert page.locator("svg").count() == 2 * number and len(json_lines(made)) == number
    digits = {
        figure.locator("b").text_content(): len("".join(figure.locator("text").all_text_contents()))
        for figure in page.locator("figure").all()
    }
    assert list(digits) == [f"{word} {index + 1}" for word in ("Puzzle", "Solution") for index in range(number)]
    for paper, landscape in itertools.product(("A4", "Letter", "A5"), (False, True)):
        sheets = printed_sheets(page, tmp_path / "booklet.pdf", format=paper, landscape=landscape)
        # Each sheet has a caption, and all the digits of the grids that it names, and no others.
        for sheet in sheets:
            captions = re.findall(r"(?:Puzzle|Solution) \d", sheet)
            grids = re.sub(r"(?:Puzzle|Solution) \d|holds\s1\sto\s\d+", "", sheet)
            assert captions, (paper, landscape)
            assert len(re.findall(r"\d", grids)) == sum(digits[caption] for caption in captions), (paper, landscape)
        assert len(sheets) > 1


@pytest.mark.parametrize("kind, size", [("sudoku", 9), ("sudoku", 6), ("skyscrapers", 5)])
def test_a_booklet_states_its_rule_with_the_real_numbers(tmp_path, kind, size):
    pysolve("generate", kind, "--size", size, "--difficulty", "easy", "-o", tmp_path / "booklet.html")
    assert f" 1 to {size} once" in (tmp_path / "booklet.html").read_text()


@pytest.mark.slow
def test_two_large_sudoku_and_their_solutions_take_three_sheets_of_landscape_paper(page, tmp_path):
    pysolve("generate", "sudoku", "--size", 16, "--number", 2, "--difficulty", "easy", "-o", tmp_path / "booklet.html")
    page.goto((tmp_path / "booklet.html").as_uri())
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, landscape=True))) == 3
