:- module(towers_draft, [random_map/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(random)).
:- use_module(library(solution_sequences)).
:- use_module('../core/parts').
:- use_module('../search/search').
:- use_module(map).

/** <module> A random tower defence map with one solution

Aim the towers at random, and put an attacker on the cells that they hit.

A map is hard when no tower faces another and every attacker has two
shooters: there is then nowhere to start but a supposition. Chance almost
never gives such a map one solution, so its towers are turned until it has.
*/

%!  random_map(+Rows:integer, +Columns:integer, +Difficulty, -Map:list(string)) is semidet.
%
%   Map is Rows x Columns and has exactly one solution. May fail.

random_map(Rows, Columns, Difficulty, Map) :-
    length(Scattered, Rows),
    Shorter is min(Rows, Columns),
    (   Difficulty == hard
    ->  maplist(random_row(Columns, 0, 2), Scattered),
        randset(Shorter, Rows, TowerRows),
        randseq(Shorter, Columns, TowerColumns),
        maplist(position, TowerRows, TowerColumns, Positions),
        put_symbol(Positions, "T", Scattered, Layout),
        targets(Layout, Towers, Cells),
        include(has_two_shooters, Cells, Crossings),
        maplist(random_aim, Towers, Masks),
        Turns is 4 * Shorter,
        turn_until_unique(Turns, Layout, Crossings, Masks, Map)
    ;   maplist(random_row(Columns, 13, 6), Scattered),
        wall_up_loose_towers(Scattered, Map)
    ),
    survey(Map, Standing, _),
    length(Standing, Count),
    Count >= Shorter * 2 // 3.

position(Row, Column, (Row, Column)).

random_row(Length, TowerPercent, WallPercent, Text) :-
    length(Symbols, Length),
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

% Map has an attacker on each of Cells that is hit when the towers aim as in Masks.
under_fire(Layout, Cells, Masks, Map) :-
    compound_name_arguments(Aims, aims, Masks),
    include(is_hit(Aims), Cells, Hit),
    findall(Position, member(attacker(Position, _, _), Hit), Positions),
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
        puzzle_part(towers, solver, Solver),
        solver_state(Solver, Candidate, State),
        Solver:masks(State, Left),
        pairs_keys_values(Pairs, Towers, Left),
        findall(Tower, ( member(Tower-Mask, Pairs), popcount(Mask) > 1 ), Loose)
    ;   findall(Tower, ( member(Tower, Towers), \+ random_aim(Tower, _) ), Loose)
    ),
    (   Loose == []
    ->  Map = Candidate
    ;   findall(Position, member(tower(Position, _, _, _, _), Loose), Walls),
        put_symbol(Walls, "#", Layout, Fewer),
        wall_up_loose_towers(Fewer, Map)
    ).

% A tower on which another solution differs takes that solution's aim.
turn_until_unique(Turns, Layout, Cells, Masks, Map) :-
    Turns > 0,
    under_fire(Layout, Cells, Masks, Candidate),
    puzzle_part(towers, solver, Solver),
    (   limit(2, solver_values(Solver, Candidate, Digits)),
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
