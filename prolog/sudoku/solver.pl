:- module(sudoku_solver, []).
:- use_module('../latin/cover').
:- use_module('../latin/cover_layout').
:- use_module('../search/global').
:- use_module('../core/grid').

/** <module> Sudoku's global constraint: an exact cover with boxes

search/search.pl describes these predicates.
*/

:- public problem/3, start/3, restrict/3, branch/3, masks/2, strategy/1, restart/2, answer/4, solution/2.

problem(Rows, Size, Masks) :-
    given_masks(Rows, Masks),
    length(Rows, Size).

start(Size, Masks, State) :-
    box_shape(Size, Height, Width),
    cover_layout(Size, box(Height, Width), Layout),
    cover_start(Layout, Masks, State).

restrict(State, Cell, Mask) :-
    cover_restrict(State, Cell, Mask).

branch(State, Cell, Mask) :-
    cover_branch(State, Cell, Mask).

masks(State, Masks) :-
    cover_masks(State, Masks).

strategy(restarts(1024)).

restart(_, _).

answer(_, Size, Values, Rows) :-
    rows_of(Size, Values, Rows).

solution(Puzzle, Solution) :-
    global_solution(sudoku_solver, Puzzle, Solution).
