:- module(latin_square, [latin_rules/4, latin_answer/4, latin_complaint/3, unit_positions/3, unit_name/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/grid').
:- use_module('../core/words').

/** <module> The rules of a Latin square, which Sudoku and Skyscrapers share

A unit is row(R), column(C) or box(B, Height, Width).
*/

%!  latin_rules(+Givens, ?Cells:list, -Rows:list(list), -Rules:list(pair)) is det.
%
%   Cells, which are Rows end to end, hold 1 to N once in each row and
%   column, and keep the Givens.

latin_rules(Givens, Cells, Rows, Rules) :-
    length(Givens, Size),
    must_be_grid(Givens, Size),
    append(Givens, Numbers),
    same_length(Numbers, Cells),
    rows_of(Size, Cells, Rows),
    transpose(Rows, Columns),
    positions(Size, Positions),
    maplist(cell_rule(Size), Positions, Numbers, Cells, CellRules),
    numlist(1, Size, Indices),
    maplist(unit_rule(row), Indices, Rows, RowRules),
    maplist(unit_rule(column), Indices, Columns, ColumnRules),
    append([CellRules, RowRules, ColumnRules], Rules).

cell_rule(Size, Position, Given, Cell, Rule) :-
    (   Given =:= 0
    ->  Rule = cell(Position)-(Cell in 1..Size)
    ;   Rule = given(Position)-(Cell #= Given)
    ).

unit_rule(Way, Index, Cells, Unit-all_distinct(Cells)) :-
    Unit =.. [Way, Index].

%!  latin_answer(+Givens, +Rows, -Values, -Faults:list(string)) is det.
%
%   Values are the cells of Rows, or `unreadable` if it has the wrong size.

latin_answer(Givens, Rows, Values, Faults) :-
    (   maplist(same_length, Givens, Rows)
    ->  append(Rows, Values),
        Faults = []
    ;   length(Givens, Size),
        sentence('the answer is not a grid of ~w x ~w, as the puzzle is', [Size, Size], Fault),
        Values = unreadable,
        Faults = [Fault]
    ).

%!  latin_complaint(+Name, +Goal, -Text:string) is nondet.
%
%   Text says how an answer breaks that rule. Blanks do not count as repeats.

latin_complaint(cell(Position), Value in 1..Size, Text) :-
    (   Value =:= 0
    ->  sentence('~w is blank', [Position], Text)
    ;   sentence('~w holds ~w, which is not from 1 to ~w', [Position, Value, Size], Text)
    ).
latin_complaint(given(Position), Value #= Given, Text) :-
    sentence('~w holds ~w, but the puzzle gives ~w', [Position, Value, Given], Text).
latin_complaint(Unit, all_distinct(Values), Text) :-
    length(Values, Size),
    unit_positions(Size, Unit, Positions),
    pairs_keys_values(Pairs, Values, Positions),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(Value-[First, Second|More], Groups),
    Value =\= 0,
    unit_name(Unit, Name),
    sentence('~w repeats ~w, at ~w', [Name, Value, and([First, Second|More])], Text).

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
