"""`pysolve play sudoku`, through pipes and a real terminal."""

import os
import random
import re

import pytest

from pybridge import read_puzzles

from oracles import sudoku
from support import Terminal, pysolve, pysolve_process

FULL = sudoku.full_grid(9, random.Random(3))
START = [[value * ((row * 2 + column) % 3 > 0) for column, value in enumerate(cells)] for row, cells in enumerate(FULL)]
FIRST_MOVE = f"11{FULL[0][0]}"


def game_file(grid):
    return "".join(" ".join(map(str, row)) + "\n" for row in grid)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game.txt").write_text(game_file(START))
    return tmp_path / "game.txt"


def play(file, *lines, **options):
    run = pysolve_process if options else pysolve
    result = run("play", "sudoku", file, input="".join(line + "\n" for line in lines), **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_in_a_terminal(file):
    with Terminal("play", "sudoku", env={"NO_COLOR": "1"}) as terminal:
        terminal.expect("file: ")
        terminal.type("absent.txt\n")
        terminal.expect("Cannot read absent.txt")
        terminal.type(f"{file}\n")
        assert "1 2 3   4 5 6   7 8 9" in terminal.expect("> ")
        terminal.type(FIRST_MOVE + "\n")
        assert f"1  {FULL[0][0]} {FULL[0][1]}" in terminal.expect("> ")
        terminal.type("SALVAR\n")
        terminal.expect("Saved")
        terminal.type("\x04")
        assert terminal.process.wait(30) == 0
    assert file.read_text() == game_file([[FULL[0][0], *START[0][1:]], *START[1:]])


def test_refusals_leave_the_game_going(file):
    clash = START[0][1]
    output = play(
        file, "121", f"11{clash}", "120", "12", "1234", "abc", "undo", "help", FIRST_MOVE, "111", "Sair", "save"
    )
    assert output.count("Refused") == 8 and file.read_text() == game_file(START)
    for words in (f"(1,2) already holds {clash}", f"row 1 already has {clash}, at (1,2)", "from 1 to 9, not 0"):
        assert words in output


def test_undo_and_the_full_grid(file):
    moves = [f"{r + 1}{c + 1}{FULL[r][c]}" for r in range(9) for c in range(9) if not START[r][c]]
    assert play(file, *moves, "undo", "save").count("The grid is full: solved") == 1
    assert file.read_text().count("0") == 1


def test_hints(tmp_path):
    (tmp_path / "small.txt").write_text("..3.4......1.2..")
    output = play(tmp_path / "small.txt", "dica", "111", "434", "hint")
    assert "Hint: 2 fits only at (1,1) in box 1." in output
    assert "Move 1, 1 at (1,1), made the grid impossible: undo 2 moves" in output


@pytest.mark.parametrize("symbols", ["0123456789ABCDEF", "ABCDEFGHIJKLMNOP"])
def test_the_symbol_that_a_hint_names_can_be_typed(file, symbols):
    rows = ["".join(symbols[(4 * row + row // 4 + column) % 16] for column in range(16)) for row in range(16)]
    file.write_text("\n".join([rows[0][:5] + "." + rows[0][6:], *rows[1:]]))
    shown = play(file, "hint", f"1 6 {symbols[4]}", f"1 6 {symbols[5]}")
    assert re.search(f"Hint: {symbols[5]} fits only.*already has {symbols[4]},.*Congratulations", shown, re.DOTALL)


def test_a_file_with_other_puzzles_is_never_overwritten(file):
    file.write_text(two := game_file(START) + "\n" + game_file(FULL))
    assert "other puzzles" in play(file, FIRST_MOVE, "save", f"save {file}.new")
    assert file.read_text() == two and file.with_suffix(".txt.new").read_text().startswith(str(FULL[0][0]))


def test_a_failed_save_loses_neither_file_nor_game(file, full_disk, read_only):
    for failing in (full_disk, read_only(file.parent)):
        output = play(file, FIRST_MOVE, "save", FIRST_MOVE, preexec_fn=failing)
        assert "could not save" in output and "(1,1) already holds" in output
        assert file.read_text() == game_file(START) and os.listdir(file.parent) == [file.name]


def test_saving_keeps_links_and_permissions(file):
    file.chmod(0o600)
    (link := file.with_name("link")).symlink_to(file)
    play(link, FIRST_MOVE, "save")
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o600 and file.read_text() != game_file(START)


def test_a_hint_goes_on_to_a_placement(file):
    file.write_text("571.4.963386...25442965371875...468.948.6537.61....54.237581496195436827864.9.135")
    assert ";\nthen 2 fits only at (5,9) in row 5." in play(file, "hint")


def test_saving_an_impossible_grid_names_the_move(file):
    file.write_text("..3.4......1.2..")
    assert "Warning" not in play(file, "112", f"save {file}.right")
    output = play(file, "434", "111", "salvar")
    assert "Warning: the saved grid has no solution. Move 2, 1 at (1,1)," in output
    assert file.read_text().startswith("1 0 3 0")


def test_saving_keeps_the_pencil_marks_of_the_file(file):
    marks = [[str(given or f"{right}{right % 9 + 1}") for given, right in zip(*rows)] for rows in zip(START, FULL)]
    file.write_text(game_file(marks))
    play(file, FIRST_MOVE, "save")
    (saved,) = read_puzzles("sudoku", file)
    assert saved[0][0] == FULL[0][0] and len(saved.details.candidates) == sum(row.count(0) for row in START) - 1


def test_a_file_with_a_solution_section_is_never_overwritten(file):
    file.write_text(both := "[Puzzle]\n" + game_file(START) + "[Solution]\n" + game_file(FULL))
    assert "holds more than the grid" in play(file, FIRST_MOVE, "save") and file.read_text() == both


def test_a_workbook_is_never_overwritten(tmp_path):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in START:
        workbook.active.append(row)
    workbook.save(file := tmp_path / "game.xlsx")
    before = file.read_bytes()
    assert "holds more than the grid" in play(file, FIRST_MOVE, "save") and file.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        f"puzzle({START}).\nsolve(Rows) :- puzzle(Rows).\n",
        f'{{"title": "Monday", "puzzle": {START}}}',
        "Monday\n" + game_file(START),
        game_file(START) + "% 12\n",
    ],
    ids=["program", "json", "title", "comment"],
)
def test_a_file_with_anything_but_the_grid_is_never_overwritten(file, text):
    file.write_text(text)
    output = play(file, FIRST_MOVE, "save", f"save {file}.new", "undo", "save")
    assert "holds more than the grid" in output and "a new name" in output and file.read_text() == text
    assert file.with_suffix(".txt.new").read_text() == game_file(START)


@pytest.mark.parametrize("text", [str(START), game_file(START).replace(" ", ";").replace("0", "NA")])
def test_a_bare_grid_in_any_form_is_overwritten(file, text):
    file.write_text(text)
    assert "Saved" in play(file, "save") and file.read_text() == game_file(START)
