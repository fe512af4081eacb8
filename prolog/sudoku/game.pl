:- module(sudoku_game, [move_verdict/4, grid_faults/2, dead_end/3]).
:- use_module(library(lists)).
:- use_module('../core/grid').
:- use_module('../latin/square').
:- use_module('../latin/clues').
:- use_module('../search/search').
:- use_module('../tutor/steps').
:- use_module('../core/words').
:- use_module(solver, []).

/** <module> The judge of the Sudoku game

A move is given(Position, Value).
*/

%!  move_verdict(+Rows, +Position, +Value:integer, -Verdict) is det.
%
%   Verdict is accepted(NewRows) or refused(Reason).

move_verdict(Rows, Position, Value, Verdict) :-
    (   objection(Rows, Position, Value, Reason)
    ->  Verdict = refused(Reason)
    ;   after_moves(Rows, [given(Position, Value)], NewRows),
        Verdict = accepted(NewRows)
    ).

objection(Rows, (Row, Column), Value, Reason) :-
    length(Rows, Size),
    member(What-Number, [row-Row, column-Column, value-Value]),
    \+ between(1, Size, Number),
    sentence('the ~w must be from 1 to ~w, not ~w', [What, Size, Number], Reason).
objection(Rows, Position, _, Reason) :-
    value_at(Rows, Position, Held),
    Held > 0,
    sentence('~w already holds ~w, and cannot be changed', [Position, Held], Reason).
objection(Rows, Position, Value, Reason) :-
    length(Rows, Size),
    box_shape(Size, Height, Width),
    member(Unit, [row(Number), column(Number), box(Number, Height, Width)]),
    between(1, Size, Number),
    unit_positions(Size, Unit, Positions),
    memberchk(Position, Positions),
    member(Other, Positions),
    value_at(Rows, Other, Value),
    unit_name(Unit, Name),
    sentence('~w already has ~w, at ~w', [Name, Value, Other], Reason).

value_at(Rows, (Row, Column), Value) :-
    nth1(Row, Rows, Cells),
    nth1(Column, Cells, Value).

after_moves(Rows, Moves, NewRows) :-
    given_clues(Rows, Givens),
    append(Givens, Moves, Clues),
    msort(Clues, InOrder),
    length(Rows, Size),
    with_givens(Size, InOrder, NewRows).

%!  grid_faults(+Rows, -Reasons:list(string)) is det.
%
%   Reasons are rules that Rows plainly break. A full grid with none is solved.

grid_faults(Rows, Reasons) :-
    first_clashes(sudoku, Rows, Reasons).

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
    after_moves(Start, Moves, Rows),
    solver_values(sudoku_solver, Rows, _).
