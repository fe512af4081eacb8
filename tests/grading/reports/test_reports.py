"""Each form of report, from results that are made by hand."""

import csv
import io
import json
import pickle
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from pybridge.grading import records
from pybridge.grading.failures import Failure
from pybridge.grading.records import Evidence, Outcome, Remark, Scheme
from pybridge.grading.reports import text
from pybridge.grading.reports.json_records import as_record, json_line
from pybridge.grading.reports.junit import junit
from pybridge.grading.reports.pages import check_page
from pybridge.grading.reports.sheets import gradebook
from pybridge.grading.scoring import Grade
from pybridge.source.tokens import Clause

SUSPECTS = (Clause(9, "runs([X|Xs], R) :-\r\n\tcount(X, Xs, R). % <b>\x1b"), Clause(2, "runs([], [])."))


def sample(seconds=0.25):
    wrong = Failure("failed", "wrong answer", goal="runs([a], R).", suspects=SUSPECTS)
    caused = Failure("error", "raised an error", caused_by="runs/2", suspects=())
    outcomes = {
        records.Test("runs 1", "runs/2", Fraction(1, 3), "example"): Outcome(seconds=seconds),
        records.Test("runs 2", "runs/2", Fraction(2, 3), "generated"): Outcome(wrong, seconds=2 * seconds),
        records.Test("pack 1", "pack/2", Fraction(1), "generated"): Outcome(caused),
        records.Test("last", "", Fraction(1)): Outcome(Failure("timeout", "too slow")),
    }
    notes = (
        Remark("warnings", "the file loads with warnings", (4,)),
        Remark("backtracking", "more answers", predicate="runs/2", case=wrong),
    )
    scheme = Scheme(tuple(outcomes), ("later", "much later"), {"warnings": Fraction(1, 2)})
    return Grade(scheme, Evidence("p.pl", True, {test.name: one for test, one in outcomes.items()}, notes=notes))


def test_lines_are_in_the_json_whenever_they_were_looked_for():
    tests = json.loads(json_line(sample()))["tests"]
    assert [test.get("lines") for test in tests] == [None, [9, 2], [], None]
    assert tests[1]["clauses"] == [clause.source for clause in SUSPECTS]


def test_the_json_does_not_depend_on_times():
    assert json_line(sample(seconds=1)) == json_line(sample(seconds=2))


def test_a_record_is_the_json_with_attributes_at_every_depth():
    record = pickle.loads(pickle.dumps(as_record(sample())))
    assert record == json.loads(json_line(sample()))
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
        "    look at   p.pl:9: runs([X|Xs], R) :-\n"
        "                    count(X, Xs, R). % <b>\\x1b\n"
        "              p.pl:2: runs([], []).\n"
    ) in shown
    assert "  -0.5  line 4: the file loads" in shown
    assert text.class_table([sample()]).splitlines()[1].split()[:3] == ["p.pl", "0.33/3", "-0.5"]
    assert next(csv.DictReader(io.StringIO(gradebook([sample()]))))["penalty"] == "0.5"


def test_junit_has_times_and_skipped_cases():
    root = ElementTree.fromstring(junit([sample(), sample()]))
    counts = ("tests", "failures", "errors", "skipped", "time")
    assert [root.get(count) for count in counts] == ["12", "2", "4", "4", "1.500"]
    assert [case.get("time") for case in root[0].iter("testcase")][:2] == ["0.250", "0.500"]
    assert [case.get("name") for case in root[0].findall("testcase[skipped]")] == ["later", "much later"]


@pytest.mark.parametrize("strict", [False, True])
def test_junit_fails_a_strict_check_for_an_undeclared_penalty(strict):
    evidence = Evidence("p.pl", outcomes={"runs 1": Outcome()}, notes=(Remark("non_ascii", "an accent"),))
    report = Grade(Scheme(sample().scheme.tests[:1], strict=strict), evidence)
    assert ElementTree.fromstring(junit([report])).get("failures") == str(int(strict))


def test_the_page_shows_clauses_as_text(browser):
    with browser.new_page(viewport={"width": 360, "height": 640}) as tab:
        tab.set_content(check_page([sample()]))
        assert "      count(X, Xs, R). % <b>\\x1b\n" in tab.locator("pre").first.inner_text()
        assert tab.locator("summary").inner_text() == "Total 0.33/3 2 tests skipped"
        assert tab.locator("#summary td").nth(2).inner_text() == "-0.5"
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
