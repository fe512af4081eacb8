:- module(sudoku_steps, []).
:- use_module('../core/grid').
:- use_module('../latin/board').
:- use_module('../latin/steps').
:- use_module('../latin/words').
:- use_module(layout).

/** <module> Sudoku's techniques, from the easiest to the hardest

core/protocol.pl describes the public predicates. Those that are not defined
here are imported from latin/steps.pl and latin/words.pl.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, words/4, outcome/4.

first_board(Puzzle, Board) :-
    sudoku_parts(Puzzle, Givens, Boxes),
    latin_board(sudoku_steps, Givens, Boxes, none, Board).

technique(hidden_single, easy).
technique(naked_single, easy).
technique(locked_candidates, medium).
technique(naked_pair, medium).
technique(hidden_pair, medium).
technique(naked_triple, tricky).
technique(hidden_triple, tricky).
technique(x_wing, tricky).
technique(xy_wing, tricky).
technique(swordfish, tricky).
technique(xyz_wing, tricky).
technique(w_wing, tricky).
technique(colouring, tricky).
technique(naked_quad, tricky).
technique(hidden_quad, tricky).
technique(jellyfish, tricky).
technique(x_chain, tricky).
technique(xy_chain, tricky).
technique(alternating_chain, tricky).

deduction(Name, Place, Board, Changes, Because) :-
    latin_deduction(Name, Place, Board, Changes, Because).

contradiction(Place, Board, Because) :-
    latin_contradiction(Place, Board, Because).

words(Because, Board, Text, Figure) :-
    latin_words(Because, Board, Text, Figure).

outcome(Puzzle, _, Values, Rows) :-
    sudoku_parts(Puzzle, Givens, _),
    length(Givens, Size),
    rows_of(Size, Values, Rows).
