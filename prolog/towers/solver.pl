:- module(towers_solver, []).
:- use_module(library(apply)).
:- use_module('../search/global').
:- use_module(map).
:- set_prolog_flag(optimise, true).

/** <module> The global constraint of tower defence: 2-SAT

A tower picks left or right, and up or down. At most two cannons can hit an
attacker, so when one of them is turned away the other must fire. If a choice
propagates without a failure, what is left is a part of the original problem,
so no choice is ever undone.

A state is defence(Aims, Cursor), where Aims has aim(Mask, Duties) for each
tower. A duty is duty(Mine, Tower, Theirs): with no digit of Mine left, that
Tower must take one of Theirs. search/search.pl describes the public predicates.
*/

:- public problem/3, start/3, restrict/3, branch/3, masks/2, strategy/1, answer/4, solution/2.

problem(Map, Needs, Masks) :-
    survey(Map, Towers, Attackers),
    foldl(safety, Towers, Masks, 1-Needs, _-Needs1),
    foldl(defence, Attackers, Needs1, []).

% A need is fire(Tower, Mask), either(Tower1, Mask1, Tower2, Mask2) or unmet.
safety(tower(_, Left, Right, Up, Down), 0b11110, Tower-Needs0, Next-Needs) :-
    Next is Tower + 1,
    (   Left + Right + Up + Down =:= 0
    ->  Needs0 = Needs
    ;   foldl(spare, [left, right, up, down], [Left, Right, Up, Down], 0b11110, Safe),
        Needs0 = [fire(Tower, Safe)|Needs]
    ).

spare(Side, Target, Mask0, Mask) :-
    (   Target =:= 0
    ->  Mask = Mask0
    ;   cannon(Side, Firing),
        Mask is Mask0 /\ \ Firing
    ).

defence(attacker(_, Across, Along), [Need|Needs], Needs) :-
    (   shooter(row, Across, Tower1, Side1)
    ->  cannon(Side1, Mask1),
        (   shooter(column, Along, Tower2, Side2)
        ->  cannon(Side2, Mask2),
            Need = either(Tower1, Mask1, Tower2, Mask2)
        ;   Need = fire(Tower1, Mask1)
        )
    ;   shooter(column, Along, Tower, Side)
    ->  cannon(Side, Mask),
        Need = fire(Tower, Mask)
    ;   Need = unmet
    ).

start(Needs, Masks, defence(Aims, 0)) :-
    maplist(new_aim, Masks, List),
    compound_name_arguments(Aims, aims, List),
    impose(Needs, Aims).

new_aim(Mask, aim(Mask, [])).

impose([], _).
impose([Need|Needs], Aims) :-
    meet(Need, Aims),
    impose(Needs, Aims).

meet(fire(Tower, Mask), Aims) :-
    turn(Aims, Tower, Mask).
meet(either(Tower1, Mask1, Tower2, Mask2), Aims) :-
    add_duty(Aims, Tower1, duty(Mask1, Tower2, Mask2)),
    add_duty(Aims, Tower2, duty(Mask2, Tower1, Mask1)).

add_duty(Aims, Tower, Duty) :-
    arg(Tower, Aims, Aim),
    Aim = aim(Mask, Duties),
    Duty = duty(Mine, Other, Theirs),
    (   Mask /\ Mine =:= 0
    ->  turn(Aims, Other, Theirs)
    ;   Mask /\ Mine =:= Mask
    ->  true
    ;   setarg(2, Aim, [Duty|Duties])
    ).

turn(Aims, Tower, Allowed) :-
    arg(Tower, Aims, Aim),
    Aim = aim(Before, Duties),
    Mask is Before /\ Allowed,
    (   Mask =:= Before
    ->  true
    ;   Mask =\= 0,
        setarg(1, Aim, Mask),
        hand_over(Duties, Mask, Aims)
    ).

hand_over([], _, _).
hand_over([duty(Mine, Tower, Theirs)|Duties], Mask, Aims) :-
    (   Mask /\ Mine =:= 0
    ->  turn(Aims, Tower, Theirs)
    ;   true
    ),
    hand_over(Duties, Mask, Aims).

restrict(defence(Aims, _), Tower, Mask) :-
    turn(Aims, Tower, Mask).

% Towers are taken in a scattered order. In reading order, a long chain that
% ends in a failure could be walked once from each of its links.
branch(State, Tower, Mask) :-
    State = defence(Aims, Cursor),
    compound_name_arity(Aims, _, Count),
    undecided(Cursor, Count, Aims, Reached, Tower, Mask),
    setarg(2, State, Reached).

undecided(Cursor, Count, Aims, Reached, Tower, Mask) :-
    Cursor < Count,
    Candidate is Cursor * 2654435761 mod Count + 1,     % a prime, so each tower comes once
    arg(Candidate, Aims, aim(Digits, _)),
    (   Digits /\ (Digits - 1) =:= 0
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

masks(defence(Aims, _), Masks) :-
    compound_name_arguments(Aims, _, List),
    maplist(arg(1), List, Masks).

strategy(commit).

answer(Map, _, Digits, Aimed) :-
    aimed_map(Map, Digits, Aimed).

solution(Puzzle, Solution) :-
    global_solution(towers_solver, Puzzle, Solution).
