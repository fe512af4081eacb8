:- module(core_grid, [must_be_grid/2, blank_as_zero/2, positions/2, index_position/3, rows_of/3, box_shape/3]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- set_prolog_flag(optimise, true).

/** <module> Grids as lists of rows

A position is (Row, Column), from 1. A cell's index counts from 1 in reading
order.
*/

%!  must_be_grid(+Rows, +Highest:integer) is det.
%
%   Throws unless Rows are lists of one length, of integers from 0 to Highest.

must_be_grid(Rows, Highest) :-
    must_be(list, Rows),
    (   Rows = [First|_],
        is_list(First),
        length(First, Width),
        maplist(is_row(Width, Highest), Rows)
    ->  true
    ;   must_be(list(list(between(0, Highest))), Rows),
        domain_error(rectangular_grid, Rows)
    ).

is_row(Width, Highest, Row) :-
    is_list(Row),
    length(Row, Width),
    up_to(Row, Highest).

up_to([], _).
up_to([Cell|Cells], Highest) :-
    integer(Cell), Cell >= 0, Cell =< Highest,
    up_to(Cells, Highest).

%!  blank_as_zero(?Cell, -Number) is det.
%
%   Number is Cell, or 0 if Cell was left blank with _.

blank_as_zero(Cell, Number) :-
    (   var(Cell)
    ->  Number = 0
    ;   Number = Cell
    ).

%!  positions(+Size:integer, -Positions:list) is det.
%
%   Positions are those of a square grid, in reading order.

positions(Size, Positions) :-
    findall((Row, Column), ( between(1, Size, Row), between(1, Size, Column) ), Positions).

%!  index_position(+Width:integer, ?Index:integer, ?Position) is det.
%
%   Either of Index and Position gives the other.

index_position(Width, Index, (Row, Column)) :-
    (   integer(Index)
    ->  Row is (Index - 1) // Width + 1,
        Column is (Index - 1) mod Width + 1
    ;   Index is (Row - 1) * Width + Column
    ).

%!  rows_of(+Width:integer, +Cells:list, -Rows:list(list)) is semidet.
%
%   Rows are Cells, Width at a time.

rows_of(Width, Cells, Rows) :-
    (   Cells == []
    ->  Rows = []
    ;   length(Row, Width),
        append(Row, Others, Cells),
        Rows = [Row|Rest],
        rows_of(Width, Others, Rest)
    ).

%!  box_shape(+Size:integer, -Height:integer, -Width:integer) is det.
%
%   The squarest box of Size cells that is no taller than wide.

box_shape(Size, Height, Width) :-
    Root is truncate(sqrt(Size)),
    once(( between(0, Root, Less),
           Height is Root - Less,
           Size mod Height =:= 0
         )),
    Width is Size // Height.
