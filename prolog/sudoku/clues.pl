:- module(sudoku_clues, []).
:- use_module(library(random)).
:- use_module('../latin/clues').
:- use_module(solver, []).

/** <module> Sudoku's clues are its givens

search/conflict.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/4.

clues(Rows, Clues) :-
    given_clues(Rows, Clues).

with_clues(Rows, Clues, Lesser) :-
    length(Rows, Size),
    with_givens(Size, Clues, Lesser).

label(_, Clue, Where, Text) :-
    given_label(Clue, Where, Text).

draft(Size, _, Rows, Optional) :-
    blank_rows(Size, Blank),
    random_rows(sudoku_solver, Blank, Size, Rows),
    given_clues(Rows, Clues),
    random_permutation(Clues, Optional).
