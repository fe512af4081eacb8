:- module(skyscrapers_lines, [clued_lines/3, clue_place/4, clue_position/4, line_positions/4]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../core/grid').

/** <module> Which clue looks along which line

A puzzle is skyscrapers(Clues, Rows). Clues are top and bottom from left to
right, then left and right from top to bottom. Rows are the given heights.
A 0 or _ is no clue, or no given.
*/

%!  clued_lines(+Size:integer, +Clues:list(integer), -Lines:list) is det.
%
%   Lines has line(Way, Number, Front, Back) for each row and column with a
%   clue. Front is the clue at the top or left end.

clued_lines(Size, Given, Lines) :-
    must_be(list, Given),
    maplist(blank_as_zero, Given, Clues),
    must_be(list(between(0, Size)), Clues),
    (   maplist(has_length(Size), [Top, Bottom, Left, Right]),
        append([Top, Bottom, Left, Right], Clues)
    ->  findall(Line,
                (   clued_line(column, Top, Bottom, Line)
                ;   clued_line(row, Left, Right, Line)
                ),
                Lines)
    ;   domain_error(four_clues_for_each_row, Clues)
    ).

has_length(Size, List) :-
    length(List, Size).

clued_line(Way, Fronts, Backs, line(Way, Number, Front, Back)) :-
    nth1(Number, Fronts, Front),
    nth1(Number, Backs, Back),
    Front + Back > 0.

%!  clue_place(+Size:integer, +Index:integer, -Side:atom, -Line) is det.
%
%   The clue at Index in the list looks from Side along Line, which is
%   row(Number) or column(Number).

clue_place(Size, Index, Side, Line) :-
    Quarter is (Index - 1) // Size,
    Number is (Index - 1) mod Size + 1,
    nth0(Quarter, [top-column(Number), bottom-column(Number), left-row(Number), right-row(Number)],
         Side-Line).

%!  clue_position(+Size:integer, +Side:atom, +Line, -Position) is det.
%
%   The clue that looks from Side along Line stands at Position, just outside the grid.

clue_position(Size, Side, Line, Position) :-
    ( memberchk(Side, [top, left]) -> K = 0 ; K is Size + 1 ),
    on_line(Line, K, Position).

%!  line_positions(+Size:integer, +Side:atom, +Line, -Positions:list) is det.
%
%   Positions are the cells of Line, as they are met from Side.

line_positions(Size, Side, Line, Positions) :-
    findall(Position, ( between(1, Size, K), on_line(Line, K, Position) ), Forwards),
    (   memberchk(Side, [top, left])
    ->  Positions = Forwards
    ;   reverse(Forwards, Positions)
    ).

on_line(row(Row), Column, (Row, Column)).
on_line(column(Column), Row, (Row, Column)).
