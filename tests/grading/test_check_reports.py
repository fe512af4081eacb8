"""Each form of report, from results that are made by hand."""

import csv
import io
import json
import pickle
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from pybridge.grading.records import Clause, Failure, Remark, Report, Result
from pybridge.grading.reports import data, page, text

SUSPECTS = (Clause(9, "runs([X|Xs], R) :-\r\n\tcount(X, Xs, R). % <b>\x1b"), Clause(2, "runs([], [])."))


def sample(seconds=0.25, **changes):
    wrong = Failure("failed", "wrong answer", goal="runs([a], R).", suspects=SUSPECTS)
    caused = Failure("error", "raised an error", caused_by="runs/2", suspects=())
    parts = {
        "tests": [
            Result("runs 1", "runs/2", "example", Fraction(1, 3), None, seconds),
            Result("runs 2", "runs/2", "generated", Fraction(2, 3), wrong, 2 * seconds),
            Result("pack 1", "pack/2", "generated", Fraction(1), caused),
            Result("last", "", "suite", Fraction(1), Failure("timeout", "too slow")),
        ],
        "penalties": [Remark("warnings", "the file loads with warnings", (4,), Fraction(1, 2))],
        "notes": [Remark("backtracking", "more answers", predicate="runs/2", case=wrong)],
        "skipped": ["later", "much later"],
    }
    return Report("p.pl", Fraction(3), **parts | changes)


def test_lines_are_in_the_json_whenever_they_were_looked_for():
    tests = json.loads(data.json_line(sample()))["tests"]
    assert [test.get("lines") for test in tests] == [None, [9, 2], [], None]
    assert tests[1]["clauses"] == [clause.source for clause in SUSPECTS]


def test_the_json_does_not_depend_on_times():
    assert data.json_line(sample(seconds=1)) == data.json_line(sample(seconds=2))


def test_a_record_is_the_json_with_attributes_at_every_depth():
    record = pickle.loads(pickle.dumps(data.as_record(sample())))
    assert record == json.loads(data.json_line(sample()))
    assert (record.score, record.skipped, record.penalties[0].marks) == (0.3333, ["later", "much later"], 0.5)
    assert (record.tests[2].caused_by, record.notes[0].case.lines) == ("runs/2", [9, 2])
    assert "max_score" in dir(record)
    with pytest.raises(AttributeError, match="no 'message'"):
        _ = record.tests[0].message


def test_the_text_shows_clauses_skipped_tests_and_part_marks():
    shown = text.full_report(sample())
    assert "  Total   0.33/3  2 tests skipped\n" in shown
    assert "because of runs/2" in shown
    assert "pack/2: raised" not in shown
    assert (
        "    look at    9 | runs([X|Xs], R) :-\n"
        "              10 |     count(X, Xs, R). % <b>\\x1b\n"
        "               2 | runs([], []).\n"
    ) in shown
    assert "  -0.5  line 4: the file loads" in shown
    assert text.class_table([sample()]).splitlines()[1].split()[:3] == ["p.pl", "0.33/3", "-0.5"]
    assert next(csv.DictReader(io.StringIO(data.gradebook([sample()]))))["penalty"] == "0.5"


def test_junit_has_times_and_skipped_cases():
    root = ElementTree.fromstring(data.junit([sample(), sample()]))
    counts = ("tests", "failures", "errors", "skipped", "time")
    assert [root.get(count) for count in counts] == ["12", "2", "4", "4", "1.500"]
    assert [case.get("time") for case in root[0].iter("testcase")][:2] == ["0.250", "0.500"]
    assert [case.get("name") for case in root[0].findall("testcase[skipped]")] == ["later", "much later"]


@pytest.mark.parametrize("strict", [False, True])
def test_junit_fails_a_strict_check_for_an_undeclared_penalty(strict):
    report = sample(strict=strict, tests=sample().tests[:1], penalties=[], notes=[Remark("non_ascii", "an accent")])
    assert ElementTree.fromstring(data.junit([report])).get("failures") == str(int(strict))


def test_the_page_shows_clauses_as_text(browser):
    with browser.new_page(viewport={"width": 360, "height": 640}) as tab:
        tab.set_content(page.page([sample()]))
        assert "10 |     count(X, Xs, R). % <b>\\x1b\n" in tab.locator("pre").first.inner_text()
        assert tab.locator("summary").inner_text() == "Total 0.33/3 2 tests skipped"
        assert tab.locator("#summary td").nth(2).inner_text() == "-0.5"
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
