:- module(skyscrapers_clues, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(random)).
:- use_module('../latin/square').
:- use_module('../latin/clues').
:- use_module('../core/parts').
:- use_module('../core/words').
:- use_module(lines).

/** <module> The clues of Skyscrapers: edge(Index, Count), and the givens

core/protocol.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/3.

clues(skyscrapers(Counts, Rows), Clues) :-
    findall(edge(Index, Count), ( nth1(Index, Counts, Count), integer(Count), Count > 0 ), Edges),
    given_clues(Rows, Givens),
    append(Edges, Givens, Clues).

with_clues(skyscrapers(_, Rows), Clues, Lesser) :-
    length(Rows, Size),
    from_clues(Size, Clues, Lesser).

from_clues(Size, Clues, skyscrapers(Counts, Rows)) :-
    partition(is_edge, Clues, Edges, Givens),
    Last is 4 * Size,
    findall(Count,
            (   between(1, Last, Index),
                ( memberchk(edge(Index, Count), Edges) -> true ; Count = 0 )
            ),
            Counts),
    with_givens(Size, Givens, Rows).

is_edge(edge(_, _)).

label(skyscrapers(_, Rows), edge(Index, Count), clue(Index), Text) :-
    length(Rows, Size),
    clue_place(Size, Index, Side, Line),
    unit_name(Line, Name),
    sentence('the ~w at the ~w of ~w', [Count, Side, Name], Text).
label(_, Given, Where, Text) :-
    given_label(Given, Where, Text).

% The givens are dropped first, because the edge clues are what makes it Skyscrapers.
draft(request(Size, Size, _, _), skyscrapers(Counts, Rows), Groups) :-
    from_clues(Size, [], Blank),
    puzzle_part(skyscrapers, solver, Solver),
    random_rows(Solver, Blank, Size, Rows),
    Last is 4 * Size,
    findall(Count, ( between(1, Last, Index), true_count(Rows, Size, Index, Count) ), Counts),
    clues(skyscrapers(Counts, Rows), Clues),
    random_permutation(Clues, Shuffled),
    partition(is_edge, Shuffled, Edges, Givens),
    append(Givens, Edges, Optional),
    findall([Clue], member(Clue, Optional), Groups).

% Count buildings are seen from where the clue with that Index stands.
true_count(Rows, Size, Index, Count) :-
    clue_place(Size, Index, Side, Line),
    line_positions(Size, Side, Line, Positions),
    foldl(look(Rows), Positions, 0-0, _-Count).

look(Rows, (Row, Column), Tallest0-Count0, Tallest-Count) :-
    nth1(Row, Rows, Heights),
    nth1(Column, Heights, Height),
    Tallest is max(Tallest0, Height),
    Count is Count0 + sign(Tallest - Tallest0).
