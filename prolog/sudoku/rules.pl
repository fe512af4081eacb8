:- module(sudoku_rules, [sudoku/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module('../core/grid').
:- use_module('../core/named_rules').
:- use_module('../latin/square').
:- use_module(layout).

/** <module> The rules of Sudoku, in plain CLP(FD)

Each row, column and box holds 1 to N once.

    ?- sudoku([[_,_,3,_], [4,_,_,_], [_,_,_,1], [_,2,_,_]], Rows),
       maplist(labeling([ff]), Rows).
    Rows = [[2,1,3,4], [4,3,1,2], [3,4,2,1], [1,2,4,3]].
*/

%!  sudoku(+Puzzle:list(list), ?Rows:list(list)) is semidet.
%
%   Constrain Rows to solve Puzzle, in which _ or 0 is a blank. It does not search.

sudoku(Puzzle, Rows) :-
    problem(Puzzle, Shape),
    unknowns(Shape, _, Rows),
    post_rules(rules(Shape, Rows)).

rules(sudoku(Givens, box(Height, Width)), Rows) -->
    latin_square(Givens, Rows),
    { boxes(Height, Width, Rows, Boxes) },
    distinct_units(box(_, Height, Width), Boxes).

% Cut the rows into bands of Height rows, and each band into boxes of Width columns.
boxes(Height, Width, Rows, Boxes) :-
    rows_of(Height, Rows, Bands),
    maplist(band_boxes(Width), Bands, BoxesByBand),
    append(BoxesByBand, Boxes).

band_boxes(Width, Band, Boxes) :-
    maplist(rows_of(Width), Band, PiecesByRow),
    transpose(PiecesByRow, PiecesByBox),
    maplist(append, PiecesByBox, Boxes).

% The rest connects the rules to pysolve. core/protocol.pl describes it.
:- public read_answer/4, complaint/3.

problem(Puzzle, sudoku(Givens, Box)) :-
    sudoku_parts(Puzzle, Givens, Box).

unknowns(sudoku(Givens, _), Cells, Rows) :-
    square_rows(Givens, Cells, Rows).

read_answer(sudoku(Givens, _), Rows, Values, Faults) :-
    latin_answer(Givens, Rows, Values, Faults).

complaint(Name, Goal, Text) :-
    latin_complaint(Name, Goal, Text).
