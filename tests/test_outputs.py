"""An output never replaces one of the command's inputs, or a Prolog program."""

import functools

import pytest

from pybridge.outputs import OverwriteError, refuse_to_overwrite

from support import pysolve, pysolve_process

SUDOKU = "..3.4......1.2..\n"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("in.svg", ["sudoku", "in.svg"]),
        ("in.svg", ["sudoku", SUDOKU, "--with", "./in.svg"]),
        ("in.svg", ["sudoku"]),  # the file is standard input
        ("in.html", ["explain", "sudoku", "in.html"]),
        ("in.html", ["explain", "hashi", "[[1,0,1]]", "--project", "in.html"]),
        ("in.html", ["hint", "sudoku", "in.html"]),
        ("in.html", ["hint", "sudoku", SUDOKU, "in.html"]),
    ],
)
def test_an_input_is_not_overwritten(tmp_path, name, arguments):
    (tmp_path / name).write_text(SUDOKU)
    with open(tmp_path / name) as file:
        run = functools.partial(pysolve_process, stdin=file) if len(arguments) == 1 else pysolve
        result = run(*arguments, "-o", name, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and f"{name} is an input" in result.stderr
    assert (tmp_path / name).read_text() == SUDOKU


@pytest.mark.parametrize("name", ["mine.pl", "link.svg"])
def test_a_prolog_program_is_not_overwritten(tmp_path, name):
    (tmp_path / "mine.pl").write_text("fact.\n")
    (tmp_path / "link.svg").symlink_to("mine.pl")
    result = pysolve("generate", "sudoku", "--size", 4, "-o", name, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and name in result.stderr
    assert (tmp_path / "mine.pl").read_text() == "fact.\n"


def test_an_earlier_output_is_replaced(tmp_path):
    (tmp_path / "out.svg").write_text("old")
    assert pysolve("sudoku", SUDOKU * 100, "-o", "out.svg", cwd=tmp_path).returncode == 0
    assert (tmp_path / "out.svg").read_text().startswith("<svg")


@pytest.mark.parametrize("name", ["a.pl", "a.PRO", "a.prolog", "a.Plt"])
def test_only_the_mark_at_the_start_lets_a_prolog_file_be_replaced(tmp_path, name):
    (file := tmp_path / name).write_text("% Ours\nfact.\n")
    refuse_to_overwrite(file, [], own_mark="% Ours")
    for inputs, mark in (([], None), ([], "fact"), ([file], "% Ours")):
        with pytest.raises(OverwriteError, match=name):
            refuse_to_overwrite(file, inputs, own_mark=mark)
