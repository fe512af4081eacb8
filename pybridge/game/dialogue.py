"""The game's conversation, in a terminal or through pipes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from ..engine.errors import PrologError, PrologNotFound
from ..formats.errors import PuzzleError, shown
from ..puzzles.sudoku.drawing import show
from ..render.terminal import Look
from . import files, sudoku
from .state import Game, Refused

HELP = """\
  117            put 7 in row 1, column 1 (or, with spaces: 1 1 7)
  undo           take back the last move
  dica, hint     the steps to the next value, or the move that went wrong
  salvar, save   overwrite the file with this grid; save NAME writes a new file
  sair, quit     leave without saving
  help           this list"""

_WARNINGS = 3
_QUIT = ("sair", "quit")
_MOVE = re.compile(r"(\d)(\d)(\d)|(\d{1,2})[\s,]+(\d{1,2})[\s,]+(\d{1,2}|[A-Za-z])", re.ASCII)


class Dialogue:
    """`ask` shows a prompt and returns a line, or None at the end of input."""

    def __init__(self, ask: Callable[[str], str | None], say: Callable[[str], None], look: Look) -> None:
        self._ask, self._say, self._look = ask, say, look

    def run(self, path: str | None) -> None:
        opened = (path, *files.load(path)) if path is not None else self._choose_file()
        if opened is None:
            return
        self._path, game, holds_more = opened
        if holds_more:
            self._say("The file holds several puzzles. This is the first, and the file will not be overwritten.")
        self._show(game)
        if not sudoku.is_full(game):
            for fault in game.faults[:_WARNINGS]:
                self._say(f"Warning: {fault.reason}.")
        self._say("Type row, column and value, such as 117, or help.")
        while (line := self._ask("> ")) is not None and line.lower() not in _QUIT:
            try:
                game = self._obey(game, line)
            except PrologNotFound:
                raise
            except (Refused, PrologError) as reason:
                self._say(f"Refused: {reason}.")

    def _choose_file(self) -> tuple[str, Game, bool] | None:
        while (name := self._ask("Name of the Sudoku file: ")) is not None:
            if not os.path.exists(name):
                if name.lower() in _QUIT:
                    break
                name = os.path.expanduser(name.strip("'\""))
            try:
                if name:
                    return (name, *files.load(name))
            except PuzzleError as error:
                self._say(f"Cannot read {error}")
        return None

    def _obey(self, game: Game, line: str) -> Game:
        word, _, name = line.partition(" ")
        if word.lower() in ("salvar", "save"):
            self._save(game, name.strip())
        elif line.lower() in ("dica", "hint"):
            self._say(sudoku.hint_text(game))
        elif line.lower() in ("help", "ajuda"):
            self._say(HELP)
        elif line.lower() in ("undo", "desfazer"):
            game = game.undo()
            self._show(game)
        elif found := _MOVE.fullmatch(line):
            row, column, symbol = filter(None, found.groups())
            game = sudoku.play_by_the_rules(game, int(row), int(column), sudoku.value_of(game, symbol))
            self._show(game)
        elif line:
            raise Refused(f"{shown(line)} is not a move, which is three digits: row, column and value; try help")
        return game

    def _save(self, game: Game, name: str) -> None:
        if name and name != self._path and os.path.lexists(name):
            raise Refused(f"{name} exists already; choose a new name")
        files.save(game, name or self._path)
        self._path = name or self._path
        self._say(f"Saved to {self._path}.")
        if fatal := sudoku.fatal_move(game):
            self._say(f"Warning: the saved grid has no solution. {fatal}, and save again.")

    def _show(self, game: Game) -> None:
        self._say("\n" + show(game.puzzle, game.position, self._look, numbered=True) + "\n")
        if sudoku.is_full(game) and game.faults:
            self._say(f"The grid is full, but {game.faults[0].reason}.")
        elif sudoku.is_full(game):
            self._say("The grid is full: solved. Congratulations!")
