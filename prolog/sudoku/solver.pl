:- module(sudoku_solver, []).
:- use_module('../latin/cover').
:- use_module('../latin/cover_layout').
:- use_module(rules, []).

/** <module> Sudoku's solver: an exact cover with boxes

core/protocol.pl describes these predicates.
*/

:- public start/2, restrict/3, branch/3, masks/2.

start(sudoku(Givens, Box), State) :-
    length(Givens, Size),
    square_layout(Size, Box, Layout),
    cover_start(Layout, Givens, State).

restrict(State, Cell, Mask) :-
    cover_restrict(State, Cell, Mask).

branch(State, Cell, Mask) :-
    cover_branch(State, Cell, Mask).

masks(State, Masks) :-
    cover_masks(State, Masks).
