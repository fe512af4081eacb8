:- module(towers_draft, [random_map/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(random)).
:- use_module(library(solution_sequences)).
:- use_module('../search/search').
:- use_module(map).
:- use_module(solver, []).

/** <module> A random tower defence map with one solution

Aim the towers at random, and put an attacker on the cells that they hit.

A map is hard when no tower faces another and every attacker has two
shooters: there is then nowhere to start but a supposition. Chance almost
never gives such a map one solution, so its towers are turned until it has.
*/

%!  random_map(+Size:integer, +Difficulty, -Map:list(string)) is semidet.
%
%   Map is Size x Size and has exactly one solution. May fail.

random_map(Size, Difficulty, Map) :-
    length(Scattered, Size),
    (   Difficulty == hard
    ->  maplist(random_row(Size, 0, 2), Scattered),
        randseq(Size, Size, Columns),
        findall((Row, Column), nth1(Row, Columns, Column), Positions),
        put_symbol(Positions, "T", Scattered, Layout),
        targets(Layout, Towers, Cells),
        include(has_two_shooters, Cells, Crossings),
        maplist(random_aim, Towers, Masks),
        Turns is 4 * Size,
        turn_until_unique(Turns, Layout, Crossings, Masks, Map)
    ;   maplist(random_row(Size, 13, 6), Scattered),
        wall_up_loose_towers(Scattered, Map)
    ),
    survey(Map, Standing, _),
    length(Standing, Count),
    Count >= Size * 2 // 3.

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

% Cells are the empty cells, each as if an attacker stood there.
targets(Layout, Towers, Cells) :-
    maplist(replace_symbol(".", "n"), Layout, Crowded),
    survey(Crowded, Towers, Cells).

has_two_shooters(attacker(_, Across, Along)) :-
    shooter(row, Across, _, _),
    shooter(column, Along, _, _).

under_fire(Layout, Cells, Masks, Map) :-
    compound_name_arguments(Aims, aims, Masks),
    include(is_hit(Aims), Cells, Hit),
    maplist(arg(1), Hit, Positions),
    put_symbol(Positions, "n", Layout, Map).

is_hit(Aims, attacker(_, Across, Along)) :-
    ( shooter(row, Across, Tower, Side) ; shooter(column, Along, Tower, Side) ),
    arg(Tower, Aims, Aim),
    cannon(Side, Mask),
    Aim /\ Mask =\= 0,
    !.

random_aim(tower(_, Left, Right, Up, Down), Mask) :-
    random_cannon([left-Left, right-Right], Across),
    random_cannon([up-Up, down-Down], Along),
    Mask is Across /\ Along.

random_cannon(Sides, Mask) :-
    findall(Side, member(Side-0, Sides), Safe),
    random_member(Side, Safe),
    cannon(Side, Mask).

% A tower that has no safe aim, or that the attackers leave free, becomes a wall.
wall_up_loose_towers(Layout, Map) :-
    targets(Layout, Towers, Cells),
    (   maplist(random_aim, Towers, Masks)
    ->  under_fire(Layout, Cells, Masks, Candidate),
        solver_state(towers_solver, Candidate, State),
        towers_solver:masks(State, Left),
        pairs_keys_values(Pairs, Towers, Left),
        findall(Tower, ( member(Tower-Mask, Pairs), popcount(Mask) > 1 ), Loose)
    ;   findall(Tower, ( member(Tower, Towers), \+ random_aim(Tower, _) ), Loose)
    ),
    (   Loose == []
    ->  Map = Candidate
    ;   maplist(arg(1), Loose, Walls),
        put_symbol(Walls, "#", Layout, Fewer),
        wall_up_loose_towers(Fewer, Map)
    ).

% A tower on which another solution differs takes that solution's aim.
turn_until_unique(Turns, Layout, Cells, Masks, Map) :-
    Turns > 0,
    under_fire(Layout, Cells, Masks, Candidate),
    (   limit(2, solver_values(towers_solver, Candidate, Digits)),
        findall(Tower-Mask,
                ( nth1(Tower, Digits, Digit), Mask is 1 << Digit, \+ nth1(Tower, Masks, Mask) ),
                Disputed),
        random_member(Turned-Aim, Disputed)
    ->  nth1(Turned, Masks, _, Others),
        nth1(Turned, NewMasks, Aim, Others),
        Left is Turns - 1,
        turn_until_unique(Left, Layout, Cells, NewMasks, Map)
    ;   Map = Candidate
    ).
