:- module(sudoku_rules, [sudoku/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/grid').
:- use_module('../latin/square').

/** <module> The rules of Sudoku, in plain CLP(FD)

Each row, column and box holds 1 to N once.

    ?- sudoku([[0,0,3,0],[4,0,0,0],[0,0,0,1],[0,2,0,0]], Rows),
       maplist(labeling([ff]), Rows).
    Rows = [[2,1,3,4], [4,3,1,2], [3,4,2,1], [1,2,4,3]].

core/puzzles.pl describes the public predicates.
*/

:- public rules/3, read_answer/4, complaint/3.

%!  sudoku(+Givens:list(list(integer)), ?Rows:list(list)) is semidet.
%
%   Constrain Rows to solve Givens, in which 0 is a blank. It does not search.

sudoku(Givens, Rows) :-
    maplist(same_length, Givens, Rows),
    append(Rows, Cells),
    rules(Givens, Cells, Rules),
    pairs_values(Rules, Goals),
    maplist(call, Goals).

rules(Givens, Cells, Rules) :-
    latin_rules(Givens, Cells, Rows, LatinRules),
    length(Rows, Size),
    box_shape(Size, Height, Width),
    rows_of(Height, Rows, Bands),
    maplist(band_boxes(Width), Bands, BoxesByBand),
    append(BoxesByBand, Boxes),
    numlist(1, Size, Numbers),
    maplist(box_rule(Height, Width), Numbers, Boxes, BoxRules),
    append(LatinRules, BoxRules, Rules).

band_boxes(Width, Band, Boxes) :-
    maplist(rows_of(Width), Band, PiecesByRow),
    transpose(PiecesByRow, PiecesByBox),
    maplist(append, PiecesByBox, Boxes).

box_rule(Height, Width, Number, Cells, box(Number, Height, Width)-all_distinct(Cells)).

read_answer(Givens, Rows, Values, Faults) :-
    latin_answer(Givens, Rows, Values, Faults).

complaint(Name, Goal, Text) :-
    latin_complaint(Name, Goal, Text).
