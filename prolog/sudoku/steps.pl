:- module(sudoku_steps, []).
:- use_module(library(ordsets)).
:- use_module('../core/grid').
:- use_module('../latin/square').
:- use_module('../latin/steps').
:- use_module('../latin/words').
:- use_module('../core/words').

/** <module> Sudoku's techniques: singles, locked candidates and pairs

tutor/board.pl describes the public predicates.
*/

:- public first_board/2, technique/2, deduction/5, contradiction/3, written/3, option/3,
          words/4, claim/3, cells/3, outcome/4.

first_board(Givens, Board) :-
    length(Givens, Size),
    box_shape(Size, Height, Width),
    latin_board(Givens, box(Height, Width), none, Board).

technique(hidden_single, easy).
technique(naked_single, easy).
technique(locked_candidates, medium).
technique(naked_pair, medium).
technique(hidden_pair, medium).

% All of a value's places in one unit lie in a second unit too.
deduction(locked_candidates, lock(Unit, Value, Second), Board, Changes,
          locked(Name, Value, SecondName, Places, Changes)) :-
    !,
    Board = board(_, _, latin(Size, _, _, _)),
    latin_unit(Board, Unit, Name, Cells),
    between(1, Size, Value),
    open_places(Board, Cells, Value, Places),
    Places = [First, _|_],
    crossing_unit(Size, Name, First, Second),
    latin_unit(Board, Second, SecondName, SecondCells),
    ord_subset(Places, SecondCells),
    ord_subtract(SecondCells, Places, Others),
    Mask is 1 << Value,
    without(Board, Others, Mask, Changes).
deduction(Name, Place, Board, Changes, Because) :-
    latin_deduction(Name, Place, Board, Changes, Because).

% Units are numbered boxes first, then rows, then columns.
crossing_unit(Size, Name, Cell, Unit) :-
    index_position(Size, Cell, (Row, Column)),
    (   Name = box(_, _, _)
    ->  ( Unit is Size + Row ; Unit is 2 * Size + Column )
    ;   box_shape(Size, Height, Width),
        Unit is (Row - 1) // Height * Height + (Column - 1) // Width + 1
    ).

words(locked(Unit, Value, Second, Places, Changes), Board, Text, Positions) :-
    !,
    unit_name(Unit, Name),
    unit_name(Second, SecondName),
    latin_cells(Board, Places, Positions),
    changed_positions(Board, Changes, Losers),
    sentence('in ~w, ~w fits only where it meets ~w, so ~w is not at ~w',
             [Name, Value, SecondName, Value, or(Losers)], Text).
words(Because, Board, Text, Positions) :-
    latin_words(Because, Board, Text, Positions).

contradiction(Place, Board, Because) :-
    latin_contradiction(Place, Board, Because).

written(Board, Cell, Value) :-
    latin_written(Board, Cell, Value).

option(Board, Cell, Change) :-
    latin_option(Board, Cell, Change).

claim(Change, Board, Text) :-
    latin_claim(Change, Board, Text).

cells(Board, Cell, Positions) :-
    latin_cells(Board, [Cell], Positions).

outcome(Givens, _, Values, Rows) :-
    length(Givens, Size),
    rows_of(Size, Values, Rows).
