:- module(towers_clues, []).
:- use_module(library(apply)).
:- use_module(library(random)).
:- use_module('../core/words').
:- use_module(draft).
:- use_module(map).

/** <module> The clues of tower defence are the attackers' positions

search/conflict.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/4.

clues(Map, Positions) :-
    survey(Map, _, Attackers),
    maplist(arg(1), Attackers, Positions).

with_clues(Map, Positions, Lesser) :-
    maplist(replace_symbol("n", "."), Map, Empty),
    put_symbol(Positions, "n", Empty, Lesser).

label(_, Position, position(Position), Text) :-
    sentence('the attacker at ~w', [Position], Text).

draft(Size, Difficulty, Map, Optional) :-
    random_map(Size, Difficulty, Map),
    clues(Map, Positions),
    Positions \== [],
    random_permutation(Positions, Optional).
