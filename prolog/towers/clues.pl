:- module(towers_clues, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(random)).
:- use_module('../core/search').
:- use_module('../core/words').
:- use_module(map).
:- use_module(solver, []).

/** <module> The clues of tower defence are the attackers' positions

core/conflict.pl describes the public predicates.
*/

:- public clues/2, with_clues/3, label/4, draft/3.

clues(Map, Positions) :-
    survey(Map, _, Attackers),
    maplist(arg(1), Attackers, Positions).

with_clues(Map, Positions, Lesser) :-
    maplist(replace("n", "."), Map, Empty),
    put(Positions, "n", Empty, Lesser).

label(_, Position, position(Position), Text) :-
    sentence('the attacker at ~w', [Position], Text).

replace(Old, New, Text, Replaced) :-
    split_string(Text, Old, "", Parts),
    atomic_list_concat(Parts, New, Atom),
    atom_string(Atom, Replaced).

% Put Symbol at each of Positions, which are in order.
put(Positions, Symbol, Map, Changed) :-
    foldl(put_in_row(Symbol), Map, Changed, 1-Positions, _).

put_in_row(Symbol, Text, Changed, Row-Positions0, Next-Positions) :-
    Next is Row + 1,
    pieces(Positions0, Row, Text, 0, Symbol, Pieces, Positions),
    atomics_to_string(Pieces, Changed).

pieces(Positions0, Row, Text, Done, Symbol, [Piece|Pieces], Positions) :-
    (   Positions0 = [(Row, Column)|Others]
    ->  Length is Column - 1 - Done,
        sub_string(Text, Done, Length, _, Piece),
        Pieces = [Symbol|More],
        pieces(Others, Row, Text, Column, Symbol, More, Positions)
    ;   sub_string(Text, Done, _, 0, Piece),
        Pieces = [],
        Positions = Positions0
    ).

% Attackers with one shooter go first, as those with two make the longer arguments.
draft(Size, Map, Optional) :-
    random_layout(Size, Layout),
    pinned(Layout, Map),
    survey(Map, [_|_], Attackers),
    Attackers \== [],
    random_permutation(Attackers, Shuffled),
    partition(has_two_shooters, Shuffled, Crossed, Single),
    append(Single, Crossed, InOrder),
    maplist(arg(1), InOrder, Optional).

% Towers that face each other give the game away, so half of the layouts have
% just one in each row and column. Only those are ever hard.
random_layout(Size, Layout) :-
    length(Scattered, Size),
    (   maybe
    ->  maplist(random_row(Size, 13, 6), Scattered),
        Layout = Scattered
    ;   maplist(random_row(Size, 0, 3), Scattered),
        randseq(Size, Size, Columns),
        findall((Row, Column), nth1(Row, Columns, Column), Positions),
        put(Positions, "T", Scattered, Layout)
    ).

random_row(Size, TowerPercent, WallPercent, Text) :-
    length(Symbols, Size),
    maplist(random_symbol(TowerPercent, WallPercent), Symbols),
    atomics_to_string(Symbols, Text).

random_symbol(TowerPercent, WallPercent, Symbol) :-
    random_between(1, 100, Roll),
    (   Roll =< TowerPercent
    ->  Symbol = "T"
    ;   Roll =< TowerPercent + WallPercent
    ->  Symbol = "#"
    ;   Symbol = "."
    ).

has_two_shooters(attacker(_, Across, Along)) :-
    shooter(row, Across, _, _),
    shooter(column, Along, _, _).

% Aim the towers at random and put an attacker on every cell that is hit. A
% tower that has no safe aim, or that this leaves free, becomes a wall.
pinned(Layout, Map) :-
    maplist(replace(".", "n"), Layout, Crowded),
    survey(Crowded, Towers, Everyone),
    (   maplist(random_aim, Towers, Masks)
    ->  compound_name_arguments(Aims, aims, Masks),
        include(is_hit(Aims), Everyone, Hit),
        maplist(arg(1), Hit, Positions),
        put(Positions, "n", Layout, Candidate),
        solver_state(towers_solver, Candidate, State),
        towers_solver:masks(State, Left),
        pairs_keys_values(Pairs, Towers, Left),
        findall(Tower, ( member(Tower-Mask, Pairs), popcount(Mask) > 1 ), Loose)
    ;   exclude(has_safe_aim, Towers, Loose)
    ),
    (   Loose == []
    ->  Map = Candidate
    ;   maplist(arg(1), Loose, Walls),
        put(Walls, "#", Layout, Fewer),
        pinned(Fewer, Map)
    ).

has_safe_aim(Tower) :-
    random_aim(Tower, _).

random_aim(tower(_, Left, Right, Up, Down), Mask) :-
    random_cannon([left-Left, right-Right], Across),
    random_cannon([up-Up, down-Down], Along),
    Mask is Across /\ Along.

random_cannon(Sides, Mask) :-
    findall(Side, member(Side-0, Sides), Safe),
    random_member(Side, Safe),
    cannon(Side, Mask).

is_hit(Aims, attacker(_, Across, Along)) :-
    ( shooter(row, Across, Tower, Side) ; shooter(column, Along, Tower, Side) ),
    arg(Tower, Aims, Aim),
    cannon(Side, Mask),
    Aim /\ Mask =\= 0,
    !.
