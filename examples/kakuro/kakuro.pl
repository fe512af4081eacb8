% Kakuro. A cell is a blank, x for a black one, or a clue [Down, Across] with 0 for no sum.
% The blanks that follow a clue hold different digits, which add up to it.
:- use_module(library(clpfd)).

kakuro(Rows) :-
    transpose(Rows, Columns),
    maplist(line(across), Rows),
    maplist(line(down), Columns).

line(_, []).
line(Direction, [Cell|Cells]) :-
    run(Cells, Digits, Rest),
    (   Digits == []
    ->  true
    ;   clue(Direction, Cell, Sum),
        Digits ins 1..9,
        all_distinct(Digits),
        sum(Digits, #=, Sum)
    ),
    line(Direction, Rest).

clue(down, [Sum, _], Sum).
clue(across, [_, Sum], Sum).

% Digits are the cells up to the next black one or clue.
run([Cell|Cells], [Cell|Digits], Rest) :-
    ( var(Cell) ; integer(Cell) ),
    !,
    run(Cells, Digits, Rest).
run(Rest, [], Rest).
