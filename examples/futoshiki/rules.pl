:- module(futoshiki_rules, []).
:- use_module(library(clpfd)).
:- use_module('../../prolog/latin/square').

/** <module> Futoshiki: a Latin square with signs between some neighbouring cells

This is the Prolog half of a new bundled kind. Copy it to prolog/futoshiki/,
and see kind.py for the other half.
*/

% Grid has cells on its even rows and columns, counted from 0, and signs between them.
problem(Grid, futoshiki(Givens, Signs)) :-
    every_other(Grid, CellRows),
    maplist(every_other, CellRows, Givens),
    findall(Low < High, sign(Grid, Low, High), Signs).

every_other(List, Kept) :-
    findall(Item, ( nth0(I, List, Item), I mod 2 =:= 0 ), Kept).

sign(Grid, Low, High) :-
    nth0(R, Grid, Row),
    nth0(C, Row, Sign),
    R1 is R // 2 + 1, C1 is C // 2 + 1,
    R2 is (R + 1) // 2 + 1, C2 is (C + 1) // 2 + 1,
    (   memberchk(Sign, [<, ^]) -> Low = [R1, C1], High = [R2, C2]
    ;   memberchk(Sign, [>, v]) -> Low = [R2, C2], High = [R1, C1]
    ).

unknowns(futoshiki(Givens, _), Cells, Rows) :-
    square_rows(Givens, Cells, Rows).

rules(futoshiki(Givens, Signs), Rows) -->
    latin_square(Givens, Rows),
    foldl(less(Rows), Signs).

less(Rows, Low < High) -->
    { cell(Rows, Low, A), cell(Rows, High, B) },
    [(Low < High) - (A #< B)].

cell(Rows, [R, C], Cell) :-
    nth1(R, Rows, Row),
    nth1(C, Row, Cell).
