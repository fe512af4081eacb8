:- module(towers_rules, [towers/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module('../core/named_rules').
:- use_module(answers).             % answer/3, read_answer/4 and complaint/3
:- use_module(map).

/** <module> The rules of tower defence, in plain CLP(FD)

A tower fires two cannons at right angles. A shot passes through attackers and
stops at a wall or the edge. Every attacker must be hit, and no tower may be.

    ?- towers(["nT_", "_n_"], Digits), label(Digits).
    Digits = [1].
*/

%!  towers(+Map:list(string), ?Digits:list) is semidet.
%
%   Constrain Digits, one for each tower in reading order, to defend Map. It
%   does not search.

towers(Map, Digits) :-
    problem(Map, Shape),
    unknowns(Shape, Digits, Aims),
    post_rules(rules(Shape, Aims)).

% The last argument is the constraint that a tower with Digit fires to that side.
fires(left,  Digit, Digit in 1\/4).
fires(right, Digit, Digit in 2\/3).
fires(up,    Digit, Digit in 3\/4).
fires(down,  Digit, Digit in 1\/2).

% Towers are numbered from 1, and argument I of ByTower is the Position-Digit of
% tower I. The number 0 stands for a wall or the edge, so arg/3 fails on it.
rules(defence(_Map, Towers, Attackers), Aims) -->
    { compound_name_arguments(ByTower, towers, Aims) },
    foldl(tower(ByTower), Towers, Aims),
    foldl(attacker(ByTower), Attackers).

tower(ByTower, tower(Position, Left, Right, Up, Down), Position-Digit) -->
    [aim(Position) - (Digit in 1..4)],
    foldl(hits_no_tower(ByTower, Position-Digit), [left, right, up, down], [Left, Right, Up, Down]).

hits_no_tower(ByTower, Position-Digit, Side, Target) -->
    (   { arg(Target, ByTower, Victim-_) }
    ->  { fires(Side, Digit, Shot) },
        [hits_no_tower(Position, Victim) - (#\ Shot)]
    ;   []
    ).

% An attacker is hit if the nearest tower on some side fires towards it.
attacker(ByTower, attacker(Position, ends(Left, Right), ends(Above, Below))) -->
    { convlist(shot(ByTower), [Left-right, Right-left, Above-down, Below-up], Shots) },
    [is_hit(Position) - any_of(Shots)].

shot(ByTower, Tower-Side, Shot) :-
    arg(Tower, ByTower, _-Digit),
    fires(Side, Digit, Shot).

any_of([First|Others]) :-
    foldl(either, Others, First, Disjunction),
    call(Disjunction).

either(Shot, Others, Shot #\/ Others).

% The rest connects the rules to pysolve. core/protocol.pl describes it.

problem(Map, defence(Map, Towers, Attackers)) :-
    survey(Map, Towers, Attackers).

unknowns(defence(_, Towers, _), Digits, Aims) :-
    maplist(tower_aim, Towers, Digits, Aims).

tower_aim(tower(Position, _, _, _, _), Digit, Position-Digit).
