"""SVG, and the page of steps in a real browser."""

from xml.etree import ElementTree

import pytest

from pybridge import explain, generate, solve

from oracles import ORACLES
from support import ROOT, pysolve


def elements(svg, name, **attributes):
    found = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}" + name)
    return [one for one in found if all(one.get(key.replace("_", "-")) == value for key, value in attributes.items())]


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
