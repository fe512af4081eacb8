:- module(towers_rules, [towers/2]).
:- use_module(library(apply)).
:- use_module(library(clpfd)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/words').
:- use_module(map).

/** <module> The rules of tower defence, in plain CLP(FD)

A tower fires two cannons at right angles. A shot passes through attackers and
stops at a wall or the edge. Every attacker must be hit, and no tower may be.

    ?- towers(["nT.", ".n."], Digits), labeling([], Digits).
    Digits = [1].

core/puzzles.pl describes the public predicates.
*/

:- public rules/3, read_answer/4, complaint/3.

%!  towers(+Map:list(string), ?Digits:list) is semidet.
%
%   Constrain Digits, one for each tower in reading order, to defend Map. It
%   does not search.

towers(Map, Digits) :-
    rules(Map, Digits, Rules),
    pairs_values(Rules, Goals),
    maplist(call, Goals).

fires(left,  Digit, Digit in 1\/4).
fires(right, Digit, Digit in 2\/3).
fires(up,    Digit, Digit in 3\/4).
fires(down,  Digit, Digit in 1\/2).

rules(Map, Digits, Rules) :-
    survey(Map, Towers, Attackers),
    pairs_keys_values(Pairs, Towers, Digits),
    compound_name_arguments(Aimed, towers, Pairs),
    foldl(tower_rules(Aimed), Pairs, Rules, AttackerRules),
    maplist(attacker_rule(Aimed), Attackers, AttackerRules).

tower_rules(Aimed, tower(Position, Left, Right, Up, Down)-Digit, [aim(Position)-(Digit in 1..4)|Rules], Rest) :-
    foldl(safety_rule(Aimed, Position, Digit), [left, right, up, down], [Left, Right, Up, Down], Rules, Rest).

safety_rule(Aimed, Position, Digit, Side, Target, Rules, Rest) :-
    (   arg(Target, Aimed, tower(Victim, _, _, _, _)-_)
    ->  fires(Side, Digit, Shot),
        Rules = [spare(Position, Victim)-(#\ Shot)|Rest]
    ;   Rules = Rest
    ).

attacker_rule(Aimed, attacker(Position, ends(Left, Right), ends(Above, Below)), hit(Position)-any(Shots)) :-
    convlist(shot(Aimed), [Left-right, Right-left, Above-down, Below-up], Shots).

shot(Aimed, Tower-Side, Shot) :-
    arg(Tower, Aimed, _-Digit),
    fires(Side, Digit, Shot).

any([First|Others]) :-
    foldl(either, Others, First, Disjunction),
    call(Disjunction).

either(Shot, Others, Shot #\/ Others).

read_answer(Map, Aimed, Digits, Faults) :-
    maplist(string_chars, Map, Rows),
    maplist(string_chars, Aimed, AimedRows),
    (   maplist(same_length, Rows, AimedRows)
    ->  findall(Cell, changed_cell(Rows, AimedRows, Cell), Cells),
        convlist(digit, Cells, Digits),
        convlist(fault, Cells, Faults)
    ;   Digits = unreadable,
        Faults = ["the answer does not have the rows and columns of the map"]
    ).

changed_cell(Rows, AimedRows, cell((Row, Column), Was, Is)) :-
    pairs_keys_values(RowPairs, Rows, AimedRows),
    nth1(Row, RowPairs, Before-After),
    pairs_keys_values(Pairs, Before, After),
    nth1(Column, Pairs, Was-Is),
    once(( Was == 'T' ; Was \== Is )).

digit(cell(_, 'T', Is), Digit) :-
    ( atom_number(Is, Digit) -> true ; Digit = 0 ).

fault(cell(Position, Was, Is), Text) :-
    Was \== 'T',
    sentence('~w is "~w" in the answer, but "~w" on the map', [Position, Is, Was], Text).

complaint(aim(Position), _, Text) :-
    sentence('the tower at ~w has no digit from 1 to 4', [Position], Text).
complaint(spare(Position, Victim), _, Text) :-
    sentence('the tower at ~w hits the tower at ~w', [Position, Victim], Text).
complaint(hit(Position), _, Text) :-
    sentence('the attacker at ~w is not hit', [Position], Text).
