"""One game for all puzzles (state.py), and the Sudoku game of the terminal."""
