"""Input far past a limit is refused without being read whole, and `--timeout` covers reading."""

import resource

import pytest

from pybridge import PrologTimeout, PuzzleError, read_puzzles, solve
from pybridge.formats.cursor import Cursor
from pybridge.formats.scanner import scan
from pybridge.puzzles.kind import kind_named
from pybridge.puzzles.reading import entries

from support import json_lines, pysolve, pysolve_process

MEGABYTES = 30


def huge(start, repeated, end=""):
    return start + repeated * (MEGABYTES * 1_000_000 // len(repeated)) + end


@pytest.mark.parametrize(
    "kind, parts, words",
    [
        ("towers", ("[", "[0,0,0],", "[0]]"), "the limit is 2000 x 2000"),
        ("hashi", ("[", "0,", "0]"), "the limit is 200 x 200"),
        ("hashi", ("", "0 " * 1000 + "\n"), "the limit is 200 x 200"),
        ("sudoku", ("", "1\n"), "the limit is 25 x 25"),
        ("hashi", ("", "some words " * 900 + "\n"), "2,000,000 characters in a row hold no puzzle"),
    ],
    ids=lambda value: value[0][:9] + value[1][:9] if isinstance(value, tuple) else "",
)
def test_a_huge_input_is_refused_at_its_start(kind, parts, words, monkeypatch):
    steps = []
    move_to = Cursor.move_to
    monkeypatch.setattr(Cursor, "move_to", lambda cursor, offset: (steps.append(offset), move_to(cursor, offset)))
    (error,) = scan(Cursor(huge(*parts)), kind_named(kind).layout, {})
    assert isinstance(error, PuzzleError) and words in str(error)
    assert len(steps) < 10_000


@pytest.mark.slow
def test_thirty_megabytes_of_newlines_fit_in_a_gigabyte(tmp_path):
    (tmp_path / "map").write_text(huge("", "\n"))
    cap = (2**30, 2**30)
    result = pysolve_process("towers", tmp_path / "map", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    assert result.returncode == 2 and "the input is empty" in result.stderr


def test_reading_stops_after_a_thousand_bad_puzzles():
    found = list(entries(kind_named("hashi"), "[[9]]\n" * 999 + "[[1,1]]\n" + "[[9]]\n" * 5000, {}))
    assert len(found) == 2001 and "1,000 puzzles in a row are bad" in str(found[-1].puzzle)


def test_a_long_list_of_grids_is_no_grid_that_is_too_large():
    assert len(list(read_puzzles("hashi", "[" + "[[1,1]]," * 2999 + "[[2,2]]]"))) == 3000


def test_the_time_limit_covers_reading(tmp_path):
    # A sound map, in a form that takes many seconds to read.
    (tmp_path / "map").write_text("[" + ("[" + '"." , ' * 1999 + '"."],\n') * 2000 + "]")
    result = pysolve("towers", "--json", "--timeout", "0.1", tmp_path / "map")
    assert (result.returncode, json_lines(result)[0]["status"]) == (3, "timeout")
    assert "ran out while reading" in result.stderr
    with pytest.raises(PrologTimeout, match="while reading"):
        solve("towers", tmp_path / "map", timeout=0.1)
