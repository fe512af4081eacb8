"""The Hashi project's test names, marks, notes, JSON keys and pytest IDs are those of the first release.

`released_hashi.json` holds what that release printed for these projects.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import json_lines, pysolve
from support.faults import PLAUSIBLE, SEEN, UNMARKED
from support.projects import changed, source, write

RELEASED = json.loads(Path(__file__).with_name("released_hashi.json").read_text())
FAULTS = {name: rest for name, *rest in SEEN + PLAUSIBLE}
PROJECTS = {
    "notes.pl": source(
        "p(Sozinha). % ç\n:- writeln(ola).\n",
        **changed(*UNMARKED[0][1:]),
        **changed(*UNMARKED[3][1:]),
        **changed("junta_pontes", "append(Antes, Mais,", "append(Mais, Antes,"),
    ).removeprefix("% 100000 A student\n"),
    "faults.pl": source(
        **changed(*FAULTS["no eights"]),
        **changed(*FAULTS["short sight"]),
        **changed(*FAULTS["first cell only"]),
        **changed(*FAULTS["marked islands throw"]),
        cria_ponte="",
    ),
}


def digest(report):
    """All that a program may rely on. The wording of messages, and the goal that is shown, may change."""
    return {
        "totals": [report["score"], report["max_score"], report["passed"]],
        "tests": [
            " | ".join(
                str(test.get(key, ""))
                for key in ("name", "predicate", "source", "status", "score", "max_score", "caused_by")
            )
            for test in report["tests"]
        ],
        "remarks": [
            " | ".join(str(remark.get(key, "")) for key in ("kind", "lines", "marks", "predicate"))
            for remark in report["errors"] + report["penalties"] + report["notes"]
        ],
    }


def keys(reports):
    tests = [test for report in reports for test in report["tests"]]
    remarks = [remark for report in reports for remark in report["penalties"] + report["notes"]]
    groups = {"report": reports, "test": tests, "remark": remarks}
    return sorted({f"{name}.{key}" for name, group in groups.items() for item in group for key in item})


def checked(folder, mode):
    for name, text in PROJECTS.items():
        write(folder, text, name)
    arguments = ["notes.pl", "--strict"] if mode == "strict" else PROJECTS
    return json_lines(pysolve("check", *arguments, "--json", cwd=folder))


def pytest_ids(folder):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "--pyargs", "pybridge.testing.course"]
    listed = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout
    return [line.partition("::")[2] for line in listed.splitlines() if "::" in line]


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["default", "strict"])
def test_marks_notes_and_keys(tmp_path, mode):
    reports = checked(tmp_path, mode)
    # The release had a further note for each predicate that a cause affects.
    merged = {
        f"{note['kind']} | [] |  | {name}"
        for note in reports[0]["notes"]
        for name in note["message"].partition("The same cause affects ")[2].split(", ")
    }
    released = [{**one, "remarks": [line for line in one["remarks"] if line not in merged]} for one in RELEASED[mode]]
    assert [digest(report) for report in reports] == released
    assert mode == "strict" or set(keys(reports)) >= set(RELEASED["keys"])


def test_pytest_ids(tmp_path):
    assert pytest_ids(tmp_path) == RELEASED["pytest"]
