:- module(towers_clues, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(random)).
:- use_module('../core/words').
:- use_module(draft).
:- use_module(map).

/** <module> The clues of tower defence are the attackers' positions

core/protocol.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/3.

clues(Map, Positions) :-
    survey(Map, _, Attackers),
    findall(Position, member(attacker(Position, _, _), Attackers), Positions).

with_clues(Map, Positions, Lesser) :-
    maplist(replace_symbol("n", "."), Map, Empty),
    put_symbol(Positions, "n", Empty, Lesser).

label(_, Position, position(Position), Text) :-
    sentence('the attacker at ~w', [Position], Text).

draft(request(Rows, Columns, Difficulty, _), Map, Groups) :-
    random_map(Rows, Columns, Difficulty, Map),
    clues(Map, Positions),
    Positions \== [],
    random_permutation(Positions, Shuffled),
    findall([Position], member(Position, Shuffled), Groups).
