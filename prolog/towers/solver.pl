:- module(towers_solver, []).
:- use_module(library(apply)).
:- use_module(library(record)).
:- use_module('../core/records').
:- use_module(map).
:- use_module(rules, []).
:- set_prolog_flag(optimise, true).

/** <module> The solver of tower defence: 2-SAT by unit propagation

A tower picks left or right, and up or down. At most two cannons can hit an
attacker, so each attacker is a clause of two literals: when one cannon is
turned away, the other must fire. If a choice propagates without a failure, the
clauses that are left are some of the original ones. So a choice never has to
be undone, as in the algorithm of Even, Itai and Shamir.

core/protocol.pl describes the public predicates.
*/

% Argument I of `aims` is the aim of tower I. `cursor` counts the towers that
% branch/3 has found decided.
:- record state(aims, cursor).

% `mask` holds the digits that a tower may still take. Each of its implications
% is unless(Mine, Tower, Theirs): unless this tower takes a digit of the mask
% Mine, that Tower must take one of Theirs.
:- record aim(mask, implications).

goal_expansion(Goal, Inline) :-
    inline_accessor(towers_solver, Goal, Inline).

:- public start/2, restrict/3, branch/3, masks/2, strategy/1.

strategy(commit).

start(defence(_, Towers, Attackers), state(Aims, 0)) :-
    maplist(safe_aim, Towers, List),
    compound_name_arguments(Aims, aims, List),
    maplist(must_be_hit(Aims), Attackers).

% A tower starts with the digits that hit no other tower.
safe_aim(tower(_, Left, Right, Up, Down), aim(Mask, [])) :-
    (   Left + Right + Up + Down =:= 0
    ->  Mask = 0b11110
    ;   foldl(avoid_tower, [left, right, up, down], [Left, Right, Up, Down], 0b11110, Mask),
        Mask =\= 0
    ).

avoid_tower(Side, Target, Mask0, Mask) :-
    (   Target =:= 0
    ->  Mask = Mask0
    ;   cannon(Side, Firing),
        Mask is Mask0 /\ \ Firing
    ).

must_be_hit(Aims, attacker(_, Across, Along)) :-
    (   shooter(row, Across, Tower1, Side1)
    ->  cannon(Side1, Mask1),
        (   shooter(column, Along, Tower2, Side2)
        ->  cannon(Side2, Mask2),
            add_implication(Aims, Tower1, unless(Mask1, Tower2, Mask2)),
            add_implication(Aims, Tower2, unless(Mask2, Tower1, Mask1))
        ;   narrow(Aims, Tower1, Mask1)
        )
    ;   shooter(column, Along, Tower, Side),
        cannon(Side, Mask),
        narrow(Aims, Tower, Mask)
    ).

add_implication(Aims, Tower, Implication) :-
    arg(Tower, Aims, Aim),
    aim_mask(Aim, Mask),
    Implication = unless(Mine, Other, Theirs),
    (   Mask /\ Mine =:= 0
    ->  narrow(Aims, Other, Theirs)
    ;   Mask /\ Mine =:= Mask
    ->  true
    ;   aim_implications(Aim, Implications),
        set_implications_of_aim([Implication|Implications], Aim)
    ).

narrow(Aims, Tower, Allowed) :-
    arg(Tower, Aims, Aim),
    aim_mask(Aim, Before),
    Mask is Before /\ Allowed,
    (   Mask =:= Before
    ->  true
    ;   Mask =\= 0,
        set_mask_of_aim(Mask, Aim),
        aim_implications(Aim, Implications),
        propagate(Implications, Mask, Aims)
    ).

propagate([], _, _).
propagate([unless(Mine, Tower, Theirs)|Implications], Mask, Aims) :-
    (   Mask /\ Mine =:= 0
    ->  narrow(Aims, Tower, Theirs)
    ;   true
    ),
    propagate(Implications, Mask, Aims).

restrict(State, Tower, Mask) :-
    state_aims(State, Aims),
    narrow(Aims, Tower, Mask).

% Towers are taken in a scattered order. In reading order, a long chain that
% ends in a failure could be walked once from each of its links.
branch(State, Tower, Mask) :-
    state_aims(State, Aims),
    state_cursor(State, Cursor),
    compound_name_arity(Aims, _, Count),
    undecided(Cursor, Count, Aims, Reached, Tower, Mask),
    set_cursor_of_state(Reached, State).

undecided(Cursor, Count, Aims, Reached, Tower, Mask) :-
    Cursor < Count,
    Candidate is Cursor * 2654435761 mod Count + 1,     % The factor is a prime, so each tower comes once.
    arg(Candidate, Aims, Aim),
    aim_mask(Aim, Digits),
    (   popcount(Digits) =:= 1
    ->  Next is Cursor + 1,
        undecided(Next, Count, Aims, Reached, Tower, Mask)
    ;   cannon(left, Left),
        (   Digits /\ Left =\= 0,
            Digits /\ Left =\= Digits
        ->  Mask = Left
        ;   cannon(down, Mask)
        ),
        Reached = Cursor,
        Tower = Candidate
    ).

masks(State, Masks) :-
    state_aims(State, Aims),
    compound_name_arguments(Aims, _, List),
    maplist(aim_mask, List, Masks).
