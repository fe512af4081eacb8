"""The pages of a folder of marks, in Chromium."""

import re

import pytest

from pybridge import mark
from pybridge.grading.failures import Failure
from pybridge.grading.records import Evidence, Outcome, Remark, Scheme
from pybridge.grading.records import Test as Planned
from pybridge.grading.reports.pages import class_page
from pybridge.grading.scoring import Grade

from support import pysolve
from support.classes import DOUBLE, write_all

NAME = "marca_ilhas_terminadas_entrada"
ASSIGNMENT = f"""\
from pybridge import Assignment, Var
assignment = Assignment(model="../model.pl", penalties={{"warnings": 0.5}})
assignment.predicate("{NAME}/2", examples=[[[1, 2], Var()]])
assignment.predicate("double/2", examples=[[[1], Var()]])
"""
HIDDEN = ":- begin_tests(secret).\ntest(order, D == [2,4]) :- double([1,2], D).\n:- end_tests(secret).\n"
LONG_LINE = f"{NAME}(Ilhas_Terminadas_Antigas, T) :- {'length(Ilhas_Terminadas_Antigas, T), ' * 6}\\+ the_end = T."
STUDENT = "Maria Albuquerque Vasconcelos"

# The words that Chromium has laid out over two lines, and the lines of which some part is out of sight.
BROKEN_WORDS = """() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
    const range = document.createRange();
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    const boxes = [...range.getClientRects()];
    if (new Set(boxes.map(box => box.top)).size > 1 || boxes.some(box => box.right > innerWidth)) broken.push(word[0]);
  }
  return broken;
}"""
COLUMNS_OF_CODE = """line => {
  const text = document.createTreeWalker(line, NodeFilter.SHOW_TEXT).nextNode(), range = document.createRange();
  range.setStart(text, 0);
  range.setEnd(text, 1);
  return line.getBoundingClientRect().width / range.getBoundingClientRect().width;
}"""


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    files = {"c/model.pl": DOUBLE + f"{NAME}(Xs, T) :- sum_list(Xs, T).", "c/public/a.py": ASSIGNMENT}
    mine = "double(Xs, Ds) :- findall(D, (member(X, Xs), D is 2 * X), Rs), reverse(Rs, Ds).\n"
    mine += f"{LONG_LINE}\nspare(Unused).\n"
    files |= {"c/secret/h.plt": HIDDEN, f"class/{STUDENT}.pl": mine, "class/Rui.pl": files["c/model.pl"]}
    folder = write_all(tmp_path_factory.mktemp("pages"), files)
    tests = {"assignment": folder / "c/public/a.py", "hidden": folder / "c/secret/h.plt"}
    list(mark(folder / "class", output=folder / "out", manual={"style": 1}, confine=False, **tests))
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (680, "print")])
def test_on_a_phone_and_on_paper_all_is_readable_and_whole(term, page, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto((term / f"out/{STUDENT}.html").as_uri())
    assert LONG_LINE in page.inner_text("body")
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.locator("pre span", has_text="the_end").last.evaluate(COLUMNS_OF_CODE) > 44
    page.goto((term / "out/index.html").as_uri())
    assert page.locator("#students td", has_text="-0.5").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert not {NAME, *STUDENT.split()} & set(page.evaluate(BROKEN_WORDS))


@pytest.mark.slow
def test_a_dispute_is_settled_by_the_pages_and_one_command(term, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto((term / "out/index.html").as_uri())
    assert page.locator(".waiting a[href^=teacher]").all_inner_texts() == [STUDENT, "Rui"]
    page.locator("#students").get_by_role("link", name=STUDENT).click()
    tests, source = page.locator("#tests").bounding_box(), page.locator("#source").bounding_box()
    assert tests["x"] + tests["width"] <= source["x"] and abs(tests["y"] - source["y"]) < 1
    assert "reverse(Rs, Ds)" in page.inner_text("#source") and "[4,2]" in page.inner_text("#tests")
    assert "double/2: example 1 passed" in page.inner_text("#tests")
    assert page.inner_text("#grade") == "0.5/4"

    item = page.locator("#tests h3 code", has_text="hidden").inner_text()
    sheet = term / "out" / re.search(r"Add a row to (\S+),", page.inner_text("#tests"))[1]
    rows = sheet.read_text().replace(f"{STUDENT},style,,", f"{STUDENT},style,1,")
    sheet.write_text(rows + page.inner_text("#row").replace(",,1,Why it is added", f",{item},1,Any order will do"))
    assert pysolve("report", term / "out").returncode == 0
    page.get_by_role("link", name="What the student sees").click()
    assert page.inner_text("#grade") == "2.5/4"
    assert re.search(r"a hidden test\s+1/1, in place of 0\s+Any order will do", page.inner_text("#adjustments"))
    page.goto((term / "out/index.html").as_uri())
    assert page.locator(".waiting a[href^=teacher]").all_inner_texts() == ["Rui"]


def test_shared_failures_has_everyone_who_fails_a_predicate_or_shares_a_note(page):
    scheme = Scheme((Planned("p/1: cases", "p/1", 1),))

    def grade(number):
        failure = Failure("failed", "wrong answer", "p(X).", "X = 0", f"X = {number}") if number <= 6 else None
        label = "p/1" if number <= 12 else "q/1"
        notes = [Remark("backtracking", f"{label} misbehaves on backtracking", predicate=label)] * (number <= 13)
        notes += [Remark("unloaded", "sample/1 is in given.pl"), Remark("late", "it was late")] * (number == 14)
        return Grade(scheme, Evidence("p.pl", True, {"p/1: cases": Outcome(failure)}, notes=tuple(notes)), f"s{number}")

    grades = list(map(grade, range(1, 15)))
    page.set_content(class_page(grades, None, {one.student: "page.html" for one in grades}, []))
    articles = page.locator("#shared article").all()
    assert [(one.locator("h3").inner_text(), one.locator("a").count()) for one in articles] == [
        ("p/1: 6 students", 6),
        ("Notes on backtracking: 13 students", 13),
        ("Notes on unloaded: 1 student", 1),
    ]
    assert "sample/1 is in given.pl" in articles[2].inner_text()
