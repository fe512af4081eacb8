"""Sudoku and Skyscrapers in OR-Tools CP-SAT, with one worker. Building the model is part of the time."""

from ortools.sat.python import cp_model

from oracles.sudoku import units


def _latin(model, givens):
    size = len(givens)
    return [[model.new_int_var(given or 1, given or size, "") for given in row] for row in givens]


def _solve(model, cells):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return [[solver.value(cell) for cell in row] for row in cells]


def _second(model, cells):
    """The number of solutions, up to 2."""
    first = _solve(model, cells)
    if first is None:
        return 0
    differs = []
    for row, values in zip(cells, first):
        for cell, value in zip(row, values):
            differs.append(model.new_bool_var(""))
            model.add(cell != value).only_enforce_if(differs[-1])
    model.add_bool_or(differs)
    return 1 + (_solve(model, cells) is not None)


def _sudoku(grid):
    model = cp_model.CpModel()
    cells = _latin(model, grid)
    for unit in units(len(grid)):
        model.add_all_different([cells[r][c] for r, c in unit])
    return model, cells


def _skyscrapers(grid):
    model = cp_model.CpModel()
    cells = _latin(model, [row[1:-1] for row in grid[1:-1]])
    for lines, edges in ((cells, grid[1:-1]), (list(zip(*cells)), list(zip(*grid))[1:-1])):
        for line, edge in zip(lines, edges):
            model.add_all_different(line)
            _seen(model, line, edge[0])
            _seen(model, line[::-1], edge[-1])
    return model, cells


def _seen(model, line, clue):
    if not clue:
        return
    size, tallest, visible = len(line), line[0], []
    for distance, height in enumerate(line, 1):
        model.add(height <= size - clue + distance)
    for height in line[1:]:
        visible.append(model.new_bool_var(""))
        model.add(height > tallest).only_enforce_if(visible[-1])
        model.add(height < tallest).only_enforce_if(~visible[-1])
        before, tallest = tallest, model.new_int_var(1, size, "")
        model.add_max_equality(tallest, [before, height])
    model.add(sum(visible) == clue - 1)


MODELS = {"sudoku": _sudoku, "skyscrapers": _skyscrapers}


def solve(kind, puzzle):
    return _solve(*MODELS[kind](puzzle))


def count_to_two(kind, puzzle):
    return _second(*MODELS[kind](puzzle))
