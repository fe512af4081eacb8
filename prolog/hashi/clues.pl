:- module(hashi_clues, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../core/words').
:- use_module('../course/projeto', [ilhas/2]).
:- use_module(draft).

/** <module> Hashi's clues are its islands' numbers: Position-N

Lifting one leaves an island with any number. core/protocol.pl describes the
public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/3, variation/4.

clues(Grid, Clues) :-
    ilhas(Grid, Ilhas),
    findall(Position-N, member(ilha(N, Position), Ilhas), Clues).

with_clues(Grid, Clues, Lesser) :-
    ilhas(Grid, Ilhas),
    (   same_length(Ilhas, Clues)
    ->  Lesser = Grid
    ;   foldl(lift, Ilhas, Lifted, Clues, []),
        Lesser = islands(Lifted)
    ).

lift(ilha(N, Position), ilha(Number, Position), Clues0, Clues) :-
    (   Clues0 = [Position-N|Others]
    ->  Number = N,
        Clues = Others
    ;   Number = any,
        Clues = Clues0
    ).

label(_, Position-N, position(Position), Text) :-
    sentence('the ~w at ~w', [N, Position], Text).

% No number can be left out of a real puzzle, so there are no groups.
draft(request(Rows, Columns, Difficulty, _), Grid, []) :-
    random_hashi(Rows, Columns, Difficulty, Grid).

variation(request(Rows, Columns, Difficulty, _), Puzzle, Grid, []) :-
    varied_hashi(Rows, Columns, Difficulty, Puzzle, Grid).
