:- module(sudoku_game, [move_verdict/4, dead_end/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/named_rules').
:- use_module('../core/puzzles').
:- use_module('../core/words').
:- use_module('../latin/square').
:- use_module(layout).
:- use_module(rules, []).
:- use_module(solver, []).

/** <module> The judge of the Sudoku game

A move is given(Position, Value). It is judged by the rules of rules.pl.
*/

%!  move_verdict(+Puzzle, +Position, +Value:integer, -Verdict) is det.
%
%   Verdict is accepted(NewRows) or refused(Reason).

move_verdict(Puzzle, Position, Value, Verdict) :-
    sudoku_parts(Puzzle, Givens, Box),
    maplist(maplist(written_value), Givens, Rows),
    (   objection(Rows, Box, Position, Value, Reason)
    ->  Verdict = refused(Reason)
    ;   make_move(given(Position, Value), Rows, NewRows),
        Verdict = accepted(NewRows)
    ).

% A cell that has only candidates is still blank.
written_value(Given, Value) :-
    (   integer(Given)
    ->  Value = Given
    ;   Value = 0
    ).

objection(Rows, _, (Row, Column), Value, Reason) :-
    length(Rows, Size),
    member(What-Number, [row-Row, column-Column, value-Value]),
    \+ between(1, Size, Number),
    sentence('the ~w must be from 1 to ~w, not ~w', [What, Size, Number], Reason).
objection(Rows, _, (Row, Column), _, Reason) :-
    nth1(Row, Rows, Cells),
    nth1(Column, Cells, Held),
    Held > 0,
    sentence('~w already holds ~w, and cannot be changed', [(Row, Column), value(Held)], Reason).
objection(Rows, Box, Position, Value, Reason) :-
    make_move(given(Position, Value), Rows, NewRows),
    failed_rule(sudoku_rules:rules(sudoku(NewRows, Box), NewRows), Unit, all_distinct(Values)),
    length(Rows, Size),
    unit_positions(Size, Unit, Positions),
    repeated_value(Values, Positions, Value, Where),
    selectchk(Position, Where, [Other|_]),
    unit_name(Unit, Name),
    sentence('~w already has ~w, at ~w', [Name, value(Value), Other], Reason).

make_move(given((Row, Column), Value), Rows, NewRows) :-
    nth1(Row, Rows, Cells, OtherRows),
    nth1(Column, Cells, _, OtherCells),
    nth1(Column, NewCells, Value, OtherCells),
    nth1(Row, NewRows, NewCells, OtherRows).

%!  dead_end(+Start, +Moves:list, -Count:integer) is semidet.
%
%   Start has no solution after the first Count of Moves, and had one before.
%   Count is 0 if Start has none. Fails if there is a solution after all Moves.

dead_end(Start, Moves, Count) :-
    \+ solvable(Start, Moves),
    append(Made, _, Moves),
    \+ solvable(Start, Made),
    !,
    length(Made, Count).

solvable(Start, Moves) :-
    puzzle_count(sudoku, Start, 1, [constraints(holds_moves(Moves))], 1).

holds_moves(Moves, Rows) :-
    maplist(holds_move(Rows), Moves).

holds_move(Rows, given((Row, Column), Value)) :-
    nth1(Row, Rows, Cells),
    nth1(Column, Cells, Value).
