"""The rules of Kakuro, for the example. A cell is None, "x" or a clue [down, across]."""

import itertools


def is_solution(puzzle, rows):
    if [len(row) for row in rows] != [len(row) for row in puzzle]:
        return False
    pairs = [pair for row_pair in zip(puzzle, rows) for pair in zip(*row_pair)]
    if not all(cell in range(1, 10) if given is None else cell == given for given, cell in pairs):
        return False
    return all(_keeps_its_clues(row, 1) for row in rows) and all(_keeps_its_clues(column, 0) for column in zip(*rows))


def _keeps_its_clues(line, side):
    for at, cell in enumerate(line):
        if isinstance(cell, list):
            digits = list(itertools.takewhile(lambda item: isinstance(item, int), line[at + 1 :]))
            if sum(digits) != cell[side] or len(set(digits)) < len(digits):
                return False
    return True
