"""The Sudoku game."""
