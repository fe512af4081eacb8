"""Rule checkers and brute force in Python. They share no code with the product, which they judge.

Each puzzle's module has `is_solution(puzzle, answer)`, `all_solutions(puzzle)` and `random_puzzle(rng)`.
"""

from . import hashi, skyscrapers, sudoku, towers

ORACLES = {"hashi": hashi, "sudoku": sudoku, "skyscrapers": skyscrapers, "towers": towers}
