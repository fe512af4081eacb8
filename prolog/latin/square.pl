:- module(latin_square,
          [ must_be_square/1,
            given_mask/3,
            square_rows/3,
            latin_square//2,
            distinct_units//2,
            latin_answer/4,
            latin_complaint/3,
            repeated_value/4,
            unit_positions/3,
            unit_name/2
          ]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/grid').
:- use_module('../core/masks').
:- use_module('../core/words').

/** <module> The rules of a Latin square, which Sudoku and Skyscrapers share

The givens of a square are its rows. A cell of them is a value, a blank
(0 or _), or a list of the candidates that it may hold.

A unit is a group of cells that must all differ: row(R), column(C) or
box(B, Height, Width).
*/

%!  latin_square(+Givens, ?Rows:list(list))// is det.
%
%   The rules that Rows keep the Givens, and hold 1 to N once in each row and column.

latin_square(Givens, Rows) -->
    { length(Rows, Size),
      positions(Size, Positions),
      append(Givens, GivenCells),
      append(Rows, Cells),
      transpose(Rows, Columns)
    },
    foldl(cell(Size), Positions, GivenCells, Cells),
    distinct_units(row(_), Rows),
    distinct_units(column(_), Columns).

cell(Size, Position, Given, Cell) -->
    (   { var(Given) }
    ->  { Given = Cell },
        [cell(Position) - (Cell in 1..Size)]
    ;   { Given == 0 }
    ->  [cell(Position) - (Cell in 1..Size)]
    ;   { integer(Given) }
    ->  [given(Position) - (Cell #= Given)]
    ;   { list_to_fdset(Given, Candidates) },
        [candidates(Position) - (Cell in_set Candidates)]
    ).

%!  distinct_units(+Unit, ?Groups:list(list))// is det.
%
%   The rules that the cells of each group differ. They are named after Unit,
%   with 1, 2 and so on as its first argument.

distinct_units(Unit, Groups) -->
    { length(Groups, Count),
      numlist(1, Count, Numbers)
    },
    foldl(distinct_unit(Unit), Numbers, Groups).

distinct_unit(Unit, Number, Cells) -->
    { copy_term(Unit, Name),
      arg(1, Name, Number)
    },
    [Name - all_distinct(Cells)].

%!  must_be_square(+Givens) is det.
%
%   Throws an error unless Givens are those of a square.

must_be_square(Givens) :-
    must_be(list(list), Givens),
    length(Givens, Size),
    (   Size > 0,
        maplist(same_length(Givens), Givens)
    ->  maplist(must_be_givens(Size), Givens)
    ;   domain_error(square_grid, Givens)
    ).

must_be_givens(Size, Row) :-
    maplist(must_be_given(Size), Row).

must_be_given(Size, Given) :-
    (   ( var(Given) ; integer(Given), between(0, Size, Given) )
    ->  true
    ;   Given = [_|_]
    ->  must_be(list(between(1, Size)), Given)
    ;   must_be(between(0, Size), Given)
    ).

%!  given_mask(+Size:integer, +Given, -Mask:integer) is det.
%
%   Mask holds the values that a cell of the givens allows.

given_mask(Size, Given, Mask) :-
    (   ( var(Given) ; Given == 0 )
    ->  range_mask(1, Size, Mask)
    ;   integer(Given)
    ->  Mask is 1 << Given
    ;   values_mask(Given, Mask)
    ).

%!  square_rows(+Givens, ?Cells:list, ?Rows:list(list)) is semidet.
%
%   Rows have the size of Givens, and Cells are their cells in reading order.

square_rows(Givens, Cells, Rows) :-
    maplist(same_length, Givens, Rows),
    append(Rows, Cells).

%!  latin_answer(+Givens, +Rows, -Values, -Faults:list(string)) is det.
%
%   Values are the cells of Rows, or `unreadable` if it has the wrong size.

latin_answer(Givens, Rows, Values, Faults) :-
    (   square_rows(Givens, Values, Rows)
    ->  Faults = []
    ;   length(Givens, Size),
        sentence('the answer is not a grid of ~w x ~w, as the puzzle is', [Size, Size], Fault),
        Values = unreadable,
        Faults = [Fault]
    ).

%!  latin_complaint(+Name, +Goal, -Text:string) is nondet.
%
%   Text says how an answer breaks that rule.

latin_complaint(cell(Position), Value in 1..Size, Text) :-
    (   Value =:= 0
    ->  sentence('~w is blank', [Position], Text)
    ;   sentence('~w holds ~w, which is not from ~w to ~w', [Position, Value, value(1), value(Size)], Text)
    ).
latin_complaint(given(Position), Value #= Given, Text) :-
    sentence('~w holds ~w, but the puzzle gives ~w', [Position, value(Value), value(Given)], Text).
latin_complaint(candidates(Position), Value in_set _, Text) :-
    (   Value =:= 0
    ->  sentence('~w is blank', [Position], Text)
    ;   sentence('~w holds ~w, which is not among its candidates', [Position, value(Value)], Text)
    ).
latin_complaint(Unit, all_distinct(Values), Text) :-
    length(Values, Size),
    unit_positions(Size, Unit, Positions),
    repeated_value(Values, Positions, Value, Where),
    unit_name(Unit, Name),
    sentence('~w repeats ~w, at ~w', [Name, value(Value), and(Where)], Text).

%!  repeated_value(+Values:list(integer), +Positions:list, -Value:integer, -Where:list) is nondet.
%
%   The cells at Positions hold Values, and Value is at two or more of them,
%   which are Where. A 0 is a blank, and may repeat.

repeated_value(Values, Positions, Value, Where) :-
    pairs_keys_values(Pairs, Values, Positions),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    Where = [_, _|_],
    member(Value-Where, Groups),
    Value =\= 0.

%!  unit_positions(+Size:integer, +Unit, -Positions:list) is det.
%
%   Positions are the cells of Unit, in reading order.

unit_positions(Size, Unit, Positions) :-
    findall(Position, ( between(1, Size, Place), unit_position(Unit, Place, Position) ), Positions).

unit_position(row(Row), Column, (Row, Column)).
unit_position(column(Column), Row, (Row, Column)).
unit_position(box(Box, Height, Width), Place, (Row, Column)) :-
    Row is (Box - 1) // Height * Height + (Place - 1) // Width + 1,
    Column is (Box - 1) mod Height * Width + (Place - 1) mod Width + 1.

%!  unit_name(+Unit, -Name:string) is det.
%
%   Name is such as "row 3".

unit_name(Unit, Name) :-
    Unit =.. [Way, Number|_],
    format(string(Name), '~w ~d', [Way, Number]).
