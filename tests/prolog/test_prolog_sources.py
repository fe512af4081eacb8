"""The Prolog, from plain swipl."""

import re
import subprocess

import pytest

from support import ROOT

SOURCES = sorted([*ROOT.glob("prolog/**/*.pl"), *ROOT.glob("puzzles_publicos/*.pl")])


def swipl(*arguments):
    command = ["swipl", "-f", "none", "-q", "--on-warning=status", "--on-error=status", *map(str, arguments)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/prolog/*.plt")), ids=lambda file: file.name)
def test_plunit(file):
    goal = "current_prolog_flag(argv, [File]), consult(File), once(current_test(_, _, _, _, _)), run_tests"
    result = swipl("-g", goal, "-t", "halt", "--", file)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("file", SOURCES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_file_is_ascii_and_documents_its_exports(file):
    text = file.read_text(encoding="ascii")
    module = re.search(r":- module\(\w+,\s*\[(.*?)\]\s*\)", text, re.DOTALL)
    for name in re.findall(r"(\w+)/\d+", module[1] if module else ""):
        assert re.search(rf"^%!\s+{name}\b.* is \w+\.\n(%!.*\n)*%\n%\s+\S", text, re.MULTILINE), name
